//go:build !purego

#include "textflag.h"

// Each half of a register holds the four columns' values for one row of the panel.
#define STORE(y, x, row) VMOVUPS x, (64*row)(DI); VEXTRACTF128 $1, y, (64*row+256)(DI)

// func transposeVector(panel, src []float32, stride, depth int)
TEXT ·transposeVector(SB), NOSPLIT, $0-64
	MOVQ panel_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ stride+48(FP), AX
	MOVQ depth+56(FP), CX
	SHLQ $2, AX
	LEAQ (AX)(AX*2), BX

loop:
	VMOVUPS   (SI), Y0
	VMOVUPS   (SI)(AX*2), Y2
	VUNPCKLPS (SI)(AX*1), Y0, Y4
	VUNPCKHPS (SI)(AX*1), Y0, Y5
	VUNPCKLPS (SI)(BX*1), Y2, Y6
	VUNPCKHPS (SI)(BX*1), Y2, Y7
	VUNPCKLPD Y6, Y4, Y0
	VUNPCKHPD Y6, Y4, Y1
	VUNPCKLPD Y7, Y5, Y2
	VUNPCKHPD Y7, Y5, Y3
	STORE(Y0, X0, 0)
	STORE(Y1, X1, 1)
	STORE(Y2, X2, 2)
	STORE(Y3, X3, 3)
	ADDQ      $32, SI
	ADDQ      $512, DI
	SUBQ      $8, CX
	JGT       loop
	VZEROUPPER
	RET
