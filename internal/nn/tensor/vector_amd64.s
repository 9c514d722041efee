//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Each loop has its index in AX and its length in CX.
#define REPEAT ADDQ $8, AX; CMPQ AX, CX; JLT loop

// IN_PLACE combines each value with the number in Y1.
#define IN_PLACE(op) \
	MOVQ    values_base+0(FP), DI \
	MOVQ    values_len+8(FP), CX  \
	XORQ    AX, AX                \
loop:                             \
	op      (DI)(AX*4), Y1, Y0    \
	VMOVUPS Y0, (DI)(AX*4)        \
	REPEAT                        \
	VZEROUPPER

// func addScaledVector(dst, src []float32, scale float32)
TEXT ·addScaledVector(SB), NOSPLIT, $0-52
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         src_base+24(FP), SI
	VBROADCASTSS scale+48(FP), Y1
	XORQ         AX, AX

loop:
	VMULPS  (SI)(AX*4), Y1, Y0
	VADDPS  (DI)(AX*4), Y0, Y0
	VMOVUPS Y0, (DI)(AX*4)
	REPEAT
	VZEROUPPER
	RET

// func scaleVector(values []float32, scale float32)
TEXT ·scaleVector(SB), NOSPLIT, $0-28
	VBROADCASTSS scale+24(FP), Y1
	IN_PLACE(VMULPS)
	RET

// func shiftVector(values []float32, by float32)
TEXT ·shiftVector(SB), NOSPLIT, $0-28
	VBROADCASTSS by+24(FP), Y1
	IN_PLACE(VADDPS)
	RET

// func maxVector(values []float32) float32
TEXT ·maxVector(SB), NOSPLIT, $0-28
	MOVQ    values_base+0(FP), SI
	MOVQ    values_len+8(FP), CX
	VMOVUPS -32(SI)(CX*4), Y0
	SUBQ    $8, CX
	XORQ    AX, AX

loop:
	VMAXPS       (SI)(AX*4), Y0, Y0
	REPEAT
	VEXTRACTF128 $1, Y0, X1
	VMAXPS       X1, X0, X0
	VPERMILPS    $0x4e, X0, X1
	VMAXPS       X1, X0, X0
	VMOVSHDUP    X0, X1
	VMAXPS       X1, X0, X0
	VZEROUPPER
	MOVSS        X0, ret+24(FP)
	RET

// func mulElementsVector(dst, a, b []float32)
TEXT ·mulElementsVector(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), BX
	XORQ AX, AX

loop:
	VMOVUPS (SI)(AX*4), Y0
	VMULPS  (BX)(AX*4), Y0, Y0
	VMOVUPS Y0, (DI)(AX*4)
	REPEAT
	VZEROUPPER
	RET

// func dotVector(a, b []float32) float32
TEXT ·dotVector(SB), NOSPLIT, $0-52
	MOVQ   a_base+0(FP), SI
	MOVQ   a_len+8(FP), CX
	MOVQ   b_base+24(FP), BX
	VXORPS Y0, Y0, Y0
	XORQ   AX, AX

loop:
	VMOVUPS      (SI)(AX*4), Y1
	VFMADD231PS  (BX)(AX*4), Y1, Y0
	REPEAT
	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VHADDPS      X0, X0, X0
	VHADDPS      X0, X0, X0
	VZEROUPPER
	MOVSS        X0, ret+48(FP)
	RET

// func adamVector(value, grad, mean, square []float32, c *adamCoefficients)
TEXT ·adamVector(SB), NOSPLIT, $0-104
	MOVQ         value_base+0(FP), DI
	MOVQ         value_len+8(FP), CX
	MOVQ         grad_base+24(FP), SI
	MOVQ         mean_base+48(FP), R8
	MOVQ         square_base+72(FP), R9
	MOVQ         c+96(FP), BX
	VBROADCASTSS adamCoefficients_meanGain(BX), Y8
	VBROADCASTSS adamCoefficients_squareGain(BX), Y9
	VBROADCASTSS adamCoefficients_rate(BX), Y10
	VBROADCASTSS adamCoefficients_epsilon(BX), Y11
	VBROADCASTSS adamCoefficients_keep(BX), Y12
	VXORPS       Y14, Y14, Y14
	XORQ         AX, AX

loop:
	VMOVUPS      (SI)(AX*4), Y0
	VMOVUPS      Y14, (SI)(AX*4)
	VMOVUPS      (R8)(AX*4), Y1
	VSUBPS       Y1, Y0, Y3
	VFMADD231PS  Y8, Y3, Y1
	VMOVUPS      Y1, (R8)(AX*4)
	VMOVUPS      (R9)(AX*4), Y2
	VFMSUB213PS  Y2, Y0, Y0
	VFMADD231PS  Y9, Y0, Y2
	VMOVUPS      Y2, (R9)(AX*4)
	VSQRTPS      Y2, Y2
	VADDPS       Y11, Y2, Y2
	VDIVPS       Y2, Y1, Y1
	VMULPS       (DI)(AX*4), Y12, Y0
	VFNMADD231PS Y10, Y1, Y0
	VMOVUPS      Y0, (DI)(AX*4)
	REPEAT
	VZEROUPPER
	RET
