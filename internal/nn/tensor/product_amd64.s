//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Y0-Y11 hold the sums, two registers for a row. Y12 and Y13 hold a row of the
// panel. Rows 0-2 of a are reached from SI and rows 3-5 from R8.

#define LOAD(lo, hi) VMOVUPS (DX), lo; VMOVUPS 32(DX), hi; ADDQ R11, DX
#define STORE(lo, hi) VMOVUPS lo, (DI); VMOVUPS hi, 32(DI); ADDQ R11, DI
#define FMA(a, x, lo, hi) VBROADCASTSS a, x; VFMADD231PS Y12, x, lo; VFMADD231PS Y13, x, hi

#define EACH1(op) op(Y0, Y1)
#define EACH2(op) EACH1(op); op(Y2, Y3)
#define EACH3(op) EACH2(op); op(Y4, Y5)
#define EACH4(op) EACH3(op); op(Y6, Y7)
#define EACH5(op) EACH4(op); op(Y8, Y9)
#define EACH6(op) EACH5(op); op(Y10, Y11)

#define FMA1 FMA((SI), Y14, Y0, Y1)
#define FMA2 FMA1; FMA((SI)(R9*1), Y15, Y2, Y3)
#define FMA3 FMA2; FMA((SI)(R9*2), Y14, Y4, Y5)
#define FMA4 FMA3; FMA((R8), Y15, Y6, Y7)
#define FMA5 FMA4; FMA((R8)(R9*1), Y14, Y8, Y9)
#define FMA6 FMA5; FMA((R8)(R9*2), Y15, Y10, Y11)

#define CLEAR(lo, hi) VXORPS lo, lo, lo; VXORPS hi, hi, hi

#define TILE(loop, load, fma, store) \
	CMPB    tile_accumulate(AX), $0 \
	JEQ     loop                    \
	load                            \
loop:                               \
	VMOVUPS (BX), Y12               \
	VMOVUPS 32(BX), Y13             \
	fma                             \
	ADDQ    R13, BX                 \
	ADDQ    R10, SI                 \
	ADDQ    R10, R8                 \
	DECQ    CX                      \
	JNZ     loop                    \
	store                           \
	VZEROUPPER                      \
	RET

#define OPERANDS \
	MOVQ tile_a(AX), SI     \
	MOVQ tile_b(AX), BX     \
	MOVQ tile_c(AX), DI     \
	MOVQ DI, DX             \
	MOVQ tile_depth(AX), CX \
	MOVQ tile_aCol(AX), R10 \
	MOVQ tile_bRow(AX), R13 \
	SHLQ $2, R10            \
	SHLQ $2, R13            \
	EACH6(CLEAR)

// func tileVector(t *tile)
TEXT ·tileVector(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	OPERANDS
	MOVQ tile_aRow(AX), R9
	MOVQ tile_cRow(AX), R11
	SHLQ $2, R9
	SHLQ $2, R11
	LEAQ (SI)(R9*2), R8
	ADDQ R9, R8
	MOVQ tile_rows(AX), R12
	CMPQ R12, $5
	JGT  six
	JEQ  five
	CMPQ R12, $3
	JGT  four
	JEQ  three
	CMPQ R12, $2
	JEQ  two
	TILE(loop1, EACH1(LOAD), FMA1, EACH1(STORE))

two:
	TILE(loop2, EACH2(LOAD), FMA2, EACH2(STORE))

three:
	TILE(loop3, EACH3(LOAD), FMA3, EACH3(STORE))

four:
	TILE(loop4, EACH4(LOAD), FMA4, EACH4(STORE))

five:
	TILE(loop5, EACH5(LOAD), FMA5, EACH5(STORE))

six:
	TILE(loop6, EACH6(LOAD), FMA6, EACH6(STORE))

// func rowVector(t *tile, panelStep int)
TEXT ·rowVector(SB), NOSPLIT, $0-16
	MOVQ t+0(FP), AX
	OPERANDS
	MOVQ panelStep+8(FP), R9
	SHLQ $2, R9
	LEAQ (BX)(R9*2), R8
	MOVQ $64, R11
	CMPB tile_accumulate(AX), $0
	JEQ  loop
	EACH4(LOAD)

loop:
	VBROADCASTSS (SI), Y14
	VFMADD231PS  (BX), Y14, Y0
	VFMADD231PS  32(BX), Y14, Y1
	VFMADD231PS  (BX)(R9*1), Y14, Y2
	VFMADD231PS  32(BX)(R9*1), Y14, Y3
	VFMADD231PS  (R8), Y14, Y4
	VFMADD231PS  32(R8), Y14, Y5
	VFMADD231PS  (R8)(R9*1), Y14, Y6
	VFMADD231PS  32(R8)(R9*1), Y14, Y7
	ADDQ         R13, BX
	ADDQ         R13, R8
	ADDQ         R10, SI
	DECQ         CX
	JNZ          loop
	EACH4(STORE)
	VZEROUPPER
	RET
