#include "textflag.h"

// SI and DI are the next input and output. A token reads and writes at most MARGIN bytes from there.
#define MARGIN 72

TEXT ·run(SB), NOSPLIT, $0-88
	MOVQ out_base+0(FP), R8
	MOVQ out_len+8(FP), R9
	LEAQ -MARGIN(R8)(R9*1), R9
	MOVQ in_base+24(FP), SI
	MOVQ in_len+32(FP), R10
	LEAQ -MARGIN(SI)(R10*1), R10
	MOVQ done+48(FP), DI
	ADDQ R8, DI
	ADDQ at+56(FP), SI
	MOVQ tokens+64(FP), R11
	CMPQ SI, R10
	JGE  stop
	MOVBLZX (SI), AX

next:
	// AX is the tag, CX the length, DX the distance, and BX the source.
	CMPQ    SI, R10
	JGE     stop
	CMPQ    DI, R9
	JGE     stop
	MOVBLZX (R11)(AX*8), CX
	MOVL    1(SI), DX
	ANDL    4(R11)(AX*8), DX
	MOVWLZX 2(R11)(AX*8), BX
	ADDL    BX, DX
	MOVQ    DI, BX
	SUBQ    DX, BX
	CMPQ    BX, R8
	JLT     stop
	TESTL   DX, DX
	JEQ     stop

	// Each place for the next tag is loaded before the kind picks one, which shortens the chain from token to token.
	MOVBLZX 1(R11)(AX*8), R13
	MOVL    AX, R12
	SHRL    $2, R12
	MOVBLZX 2(SI)(R12*1), R12
	MOVBLZX 5(SI), R14
	LEAQ    1(SI), R15
	ANDL    $3, AX
	CMOVQEQ R15, BX
	CMOVLEQ R12, R14
	MOVBLZX (R15)(AX*1), R12
	DECL    AX
	CMPL    AX, $2
	MOVL    R14, AX
	CMOVLCS R12, AX
	ADDQ    R13, SI

	CMPL  DX, CX
	JCS   overlap
	MOVOU (BX), X0
	CMPL  CX, $16
	JGT   long
	MOVOU X0, (DI)
	ADDQ  CX, DI
	JMP   next

long:
	MOVOU 16(BX), X1
	MOVOU 32(BX), X2
	MOVOU 48(BX), X3
	MOVOU X0, (DI)
	MOVOU X1, 16(DI)
	MOVOU X2, 32(DI)
	MOVOU X3, 48(DI)
	ADDQ  CX, DI
	JMP   next

overlap:
	// Each word is right for as many bytes as the distance, which doubles until it is a word.
	ADDQ DI, CX

widen:
	CMPL DX, $8
	JGE  words
	MOVQ (BX), R12
	MOVQ R12, (DI)
	ADDQ DX, DI
	ADDL DX, DX
	JMP  widen

words:
	MOVQ (BX), R12
	MOVQ R12, (DI)
	ADDQ $8, BX
	ADDQ $8, DI
	CMPQ DI, CX
	JLT  words
	MOVQ CX, DI
	JMP  next

stop:
	SUBQ R8, DI
	MOVQ DI, newDone+72(FP)
	SUBQ in_base+24(FP), SI
	MOVQ SI, newAt+80(FP)
	RET
