//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Z0-Z23 hold the sums, four registers for a row and one for each panel. Z24-Z27
// hold a row of the panels. Rows 0-2 of a are reached from SI and rows 3-5 from R8.

#define EACH1(op) op(Z0, Z1, Z2, Z3)
#define EACH2(op) EACH1(op); op(Z4, Z5, Z6, Z7)
#define EACH3(op) EACH2(op); op(Z8, Z9, Z10, Z11)
#define EACH4(op) EACH3(op); op(Z12, Z13, Z14, Z15)
#define EACH5(op) EACH4(op); op(Z16, Z17, Z18, Z19)
#define EACH6(op) EACH5(op); op(Z20, Z21, Z22, Z23)

#define FMA1 FMA((SI), Z0, Z1, Z2, Z3)
#define FMA2 FMA1; FMA((SI)(R9*1), Z4, Z5, Z6, Z7)
#define FMA3 FMA2; FMA((SI)(R9*2), Z8, Z9, Z10, Z11)
#define FMA4 FMA3; FMA((R8), Z12, Z13, Z14, Z15)
#define FMA5 FMA4; FMA((R8)(R9*1), Z16, Z17, Z18, Z19)
#define FMA6 FMA5; FMA((R8)(R9*2), Z20, Z21, Z22, Z23)

#define TILE(loop, each, fma) \
	each(CLEAR)                     \
	CMPB    tile_accumulate(AX), $0 \
	JEQ     loop                    \
	each(LOAD)                      \
loop:                               \
	PANELS                          \
	fma                             \
	ADDQ    R15, BX                 \
	ADDQ    R10, SI                 \
	ADDQ    R10, R8                 \
	DECQ    CX                      \
	JNZ     loop                    \
	each(STORE)                     \
	VZEROUPPER                      \
	RET

#define KERNEL \
	MOVQ t+0(FP), AX          \
	MOVQ panelStep+8(FP), R12 \
	MOVQ tile_a(AX), SI       \
	MOVQ tile_b(AX), BX       \
	MOVQ tile_c(AX), DI       \
	MOVQ tile_depth(AX), CX   \
	MOVQ tile_aRow(AX), R9    \
	MOVQ tile_aCol(AX), R10   \
	MOVQ tile_cRow(AX), R11   \
	MOVQ tile_bRow(AX), R15   \
	SHLQ $2, R15              \
	SHLQ $2, R9               \
	SHLQ $2, R10              \
	SHLQ $2, R11              \
	SHLQ $2, R12              \
	LEAQ (R12)(R12*2), R13    \
	LEAQ (SI)(R9*2), R8       \
	ADDQ R9, R8               \
	MOVQ DI, DX               \
	CMPQ tile_rows(AX), $5    \
	JGT  six                  \
	JEQ  five                 \
	CMPQ tile_rows(AX), $3    \
	JGT  four                 \
	JEQ  three                \
	CMPQ tile_rows(AX), $2    \
	JEQ  two                  \
	TILE(loop1, EACH1, FMA1)  \
two:                          \
	TILE(loop2, EACH2, FMA2)  \
three:                        \
	TILE(loop3, EACH3, FMA3)  \
four:                         \
	TILE(loop4, EACH4, FMA4)  \
five:                         \
	TILE(loop5, EACH5, FMA5)  \
six:                          \
	TILE(loop6, EACH6, FMA6)

#define PANELS VMOVUPS (BX), Z24; VMOVUPS (BX)(R12*1), Z25; VMOVUPS (BX)(R12*2), Z26; VMOVUPS (BX)(R13*1), Z27
#define LOAD(p, q, r, s) VMOVUPS (DX), p; VMOVUPS 64(DX), q; VMOVUPS 128(DX), r; VMOVUPS 192(DX), s; ADDQ R11, DX
#define STORE(p, q, r, s) VMOVUPS p, (DI); VMOVUPS q, 64(DI); VMOVUPS r, 128(DI); VMOVUPS s, 192(DI); ADDQ R11, DI
#define CLEAR(p, q, r, s) VPXORD p, p, p; VPXORD q, q, q; VPXORD r, r, r; VPXORD s, s, s
#define FMA(a, p, q, r, s) VBROADCASTSS a, Z28; VFMADD231PS Z24, Z28, p; VFMADD231PS Z25, Z28, q; VFMADD231PS Z26, Z28, r; VFMADD231PS Z27, Z28, s

// func wideTileVector(t *tile, panelStep int)
TEXT ·wideTileVector(SB), NOSPLIT, $0-16
	KERNEL

#undef PANELS
#undef LOAD
#undef STORE
#undef CLEAR
#undef FMA

#define PANELS VMOVUPS (BX), Z24; VMOVUPS (BX)(R12*1), Z25
#define LOAD(p, q, r, s) VMOVUPS (DX), p; VMOVUPS 64(DX), q; ADDQ R11, DX
#define STORE(p, q, r, s) VMOVUPS p, (DI); VMOVUPS q, 64(DI); ADDQ R11, DI
#define CLEAR(p, q, r, s) VPXORD p, p, p; VPXORD q, q, q
#define FMA(a, p, q, r, s) VBROADCASTSS a, Z28; VFMADD231PS Z24, Z28, p; VFMADD231PS Z25, Z28, q

// func halfWideTileVector(t *tile, panelStep int)
TEXT ·halfWideTileVector(SB), NOSPLIT, $0-16
	KERNEL
