#include "textflag.h"

// PLACES sets a bit of mask for each of the 32 places from offset(BX) that have the needle's three bytes.
#define PLACES(offset, mask) \
	VPCMPEQB offset(BX), Y0, Y3        \
	VPCMPEQB offset(BX)(R13*1), Y1, Y4 \
	VPCMPEQB offset(BX)(R12*1), Y2, Y5 \
	VPAND    Y3, Y4, Y4                \
	VPAND    Y4, Y5, Y5                \
	VPMOVMSKB Y5, mask

// func skipAheadAVX2(out, starts []int64, rows []string, needle string)
TEXT ·skipAheadAVX2(SB), NOSPLIT, $0-88
	MOVQ out_base+0(FP), R8
	MOVQ starts_base+24(FP), R9
	MOVQ rows_base+48(FP), R10
	MOVQ rows_len+56(FP), R11
	MOVQ needle_base+72(FP), SI
	MOVQ needle_len+80(FP), R12
	DECQ R12                       // the needle's last byte
	MOVQ R12, R13
	SHRQ $1, R13                   // and its middle one
	VPBROADCASTB (SI), Y0
	VPBROADCASTB (SI)(R13*1), Y1
	VPBROADCASTB (SI)(R12*1), Y2
	JMP  more

row:
	MOVQ  (R9), AX                 // the next place
	TESTQ AX, AX
	JS    none
	MOVQ  (R10), SI
	MOVQ  8(R10), DX
	LEAQ  -1(SI)(DX*1), DI
	ORQ   $4095, DI
	SUBQ  R12, DI
	SUBQ  $63, DI                  // the last address from which a step stays on the row's pages
	SUBQ  R12, DX                  // the number of places

step:
	CMPQ AX, DX
	JGE  none
	LEAQ (SI)(AX*1), BX
	CMPQ BX, DI
	JGT  store
	PLACES(0, CX)
	PLACES(32, BX)
	ADDQ $64, AX
	SHLQ $32, BX
	ORQ  BX, CX
	JZ   step
	BSFQ CX, CX
	LEAQ -64(AX)(CX*1), AX
	CMPQ AX, DX
	JLT  store

none:
	MOVQ $-1, AX

store:
	MOVQ AX, (R8)
	ADDQ $8, R8
	ADDQ $8, R9
	ADDQ $16, R10

more:
	DECQ R11
	JGE  row
	VZEROUPPER
	RET
