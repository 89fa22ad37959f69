#include "textflag.h"

// DI is the output, SI and DX the inputs, and CX the rows left. A test leaves all ones in the lanes that pass, packs
// 32 rows' lanes into the bytes of Y0, and stores those as Bools. Y15 holds bytes of 1, and Y14 the order of PACK32.

DATA packOrder<>+0(SB)/8, $0x0000000400000000
DATA packOrder<>+8(SB)/8, $0x0000000500000001
DATA packOrder<>+16(SB)/8, $0x0000000600000002
DATA packOrder<>+24(SB)/8, $0x0000000700000003
GLOBL packOrder<>(SB), RODATA|NOPTR, $32

#define SPLAT(op, from, X, Y) VMOVQ from, X; op X, Y

#define BEGIN_TEST \
	MOVL $1, AX; SPLAT(VPBROADCASTB, AX, X15, Y15); \
	VMOVDQU packOrder<>(SB), Y14

#define PACK16 VPACKSSWB Y1, Y0, Y0; VPERMQ $0xd8, Y0, Y0

#define PACK32 \
	VPACKSSDW Y1, Y0, Y0; VPACKSSDW Y3, Y2, Y2; \
	VPACKSSWB Y2, Y0, Y0; VPERMD Y0, Y14, Y0

#define NEXT(bytes, loop) \
	VPAND Y15, Y0, Y0; VMOVDQU Y0, (DI); \
	ADDQ $32, DI; ADDQ $bytes, SI; ADDQ $bytes, DX; SUBQ $32, CX; JNZ loop; \
	VZEROUPPER; RET

// Y12 is lo and Y13 the span: a value passes if its distance from lo is the least of the two.
#define WITHIN(sub, min, eq, at, Y) VMOVDQU at(SI), Y; sub Y12, Y, Y; min Y13, Y, Y4; eq Y4, Y, Y

// Y12 flips the sign bit of unsigned values.
#define LESS(gt, at, Y) VPXOR at(SI), Y12, Y4; VPXOR at(DX), Y12, Y; gt Y4, Y, Y

// Y holds keys, Y12 lo and Y13 the number of words at BX. A word beyond them is not loaded, and stays zero.
// Shifting left by 31 less the bit's position puts the bit on top.
#define IN_BITMAP(Y) \
	VPSUBD Y12, Y, Y4; VPSRLD $5, Y4, Y5; VPCMPGTD Y5, Y13, Y6; VPXOR Y, Y, Y; \
	VPGATHERDD Y6, (BX)(Y5*4), Y; \
	VPANDN Y11, Y4, Y4; VPSLLVD Y4, Y, Y; VPSRAD $31, Y, Y

// SELECT8 appends the positions for the low byte of AX, from Y1 on, at index R8.
#define SELECT8 \
	MOVBLZX AX, R9; VPMOVZXBD (BX)(R9*8), Y0; VPADDD Y1, Y0, Y0; VMOVDQU Y0, (DI)(R8*4); \
	POPCNTL R9, R9; ADDQ R9, R8; VPADDD Y2, Y1, Y1; SHRL $8, AX

#define WIDEN(op, width, loop) \
loop: \
	op (SI), Y0; op (4*width)(SI), Y1; op (8*width)(SI), Y2; op (12*width)(SI), Y3; \
	VMOVDQU Y0, (DI); VMOVDQU Y1, 32(DI); VMOVDQU Y2, 64(DI); VMOVDQU Y3, 96(DI); \
	ADDQ $(16*width), SI; ADDQ $128, DI; SUBQ $16, CX; JNZ loop; \
	VZEROUPPER; RET

TEXT ·within(SB), NOSPLIT, $0-40
	MOVQ  out+0(FP), DI
	MOVQ  values+8(FP), SI
	MOVQ  n+16(FP), CX
	MOVL  lo+32(FP), R8
	MOVL  span+36(FP), R9
	TESTQ CX, CX
	JZ    none
	BEGIN_TEST
	CMPQ  width+24(FP), $2
	JEQ   two
	JGT   four
	SPLAT(VPBROADCASTB, R8, X12, Y12)
	SPLAT(VPBROADCASTB, R9, X13, Y13)

loop1:
	WITHIN(VPSUBB, VPMINUB, VPCMPEQB, 0, Y0)
	NEXT(32, loop1)

two:
	SPLAT(VPBROADCASTW, R8, X12, Y12)
	SPLAT(VPBROADCASTW, R9, X13, Y13)

loop2:
	WITHIN(VPSUBW, VPMINUW, VPCMPEQW, 0, Y0)
	WITHIN(VPSUBW, VPMINUW, VPCMPEQW, 32, Y1)
	PACK16
	NEXT(64, loop2)

four:
	SPLAT(VPBROADCASTD, R8, X12, Y12)
	SPLAT(VPBROADCASTD, R9, X13, Y13)

loop4:
	WITHIN(VPSUBD, VPMINUD, VPCMPEQD, 0, Y0)
	WITHIN(VPSUBD, VPMINUD, VPCMPEQD, 32, Y1)
	WITHIN(VPSUBD, VPMINUD, VPCMPEQD, 64, Y2)
	WITHIN(VPSUBD, VPMINUD, VPCMPEQD, 96, Y3)
	PACK32
	NEXT(128, loop4)

none:
	RET

TEXT ·less(SB), NOSPLIT, $0-44
	MOVQ  out+0(FP), DI
	MOVQ  x+8(FP), SI
	MOVQ  y+16(FP), DX
	MOVQ  n+24(FP), CX
	MOVL  flip+40(FP), R8
	TESTQ CX, CX
	JZ    none
	BEGIN_TEST
	CMPQ  width+32(FP), $2
	JEQ   two
	JGT   four
	SPLAT(VPBROADCASTB, R8, X12, Y12)

loop1:
	LESS(VPCMPGTB, 0, Y0)
	NEXT(32, loop1)

two:
	SPLAT(VPBROADCASTW, R8, X12, Y12)

loop2:
	LESS(VPCMPGTW, 0, Y0)
	LESS(VPCMPGTW, 32, Y1)
	PACK16
	NEXT(64, loop2)

four:
	SPLAT(VPBROADCASTD, R8, X12, Y12)

loop4:
	LESS(VPCMPGTD, 0, Y0)
	LESS(VPCMPGTD, 32, Y1)
	LESS(VPCMPGTD, 64, Y2)
	LESS(VPCMPGTD, 96, Y3)
	PACK32
	NEXT(128, loop4)

none:
	RET

// A value's low nibble picks a byte from the half of the set that its top bit names, and its other bits a bit of that.
TEXT ·inByteSet(SB), NOSPLIT, $0-32
	MOVQ           out+0(FP), DI
	MOVQ           values+8(FP), SI
	MOVQ           n+16(FP), CX
	MOVQ           set+24(FP), BX
	TESTQ          CX, CX
	JZ             none
	BEGIN_TEST
	VBROADCASTI128 (BX), Y12
	VBROADCASTI128 16(BX), Y13
	MOVQ           $0x8040201008040201, AX
	SPLAT(VPBROADCASTQ, AX, X11, Y11)
	MOVL           $7, AX
	SPLAT(VPBROADCASTB, AX, X10, Y10)
	VPSLLW         $7, Y15, Y9

loop:
	VMOVDQU  (SI), Y1
	VPSHUFB  Y1, Y12, Y0
	VPXOR    Y9, Y1, Y2
	VPSHUFB  Y2, Y13, Y2
	VPOR     Y2, Y0, Y0
	VPSRLW   $4, Y1, Y1
	VPAND    Y10, Y1, Y1
	VPSHUFB  Y1, Y11, Y1
	VPAND    Y1, Y0, Y0
	VPCMPEQB Y1, Y0, Y0
	NEXT(32, loop)

none:
	RET

// Values of two bytes are unsigned.
TEXT ·inBitmap(SB), NOSPLIT, $0-56
	MOVQ  out+0(FP), DI
	MOVQ  values+8(FP), SI
	MOVQ  n+16(FP), CX
	MOVL  lo+32(FP), R8
	MOVQ  bitmap+40(FP), BX
	MOVQ  words+48(FP), R9
	TESTQ CX, CX
	JZ    none
	BEGIN_TEST
	SPLAT(VPBROADCASTD, R8, X12, Y12)
	SPLAT(VPBROADCASTD, R9, X13, Y13)
	MOVL  $31, AX
	SPLAT(VPBROADCASTD, AX, X11, Y11)
	CMPQ  width+24(FP), $2
	JGT   loop4

loop2:
	VPMOVZXWD (SI), Y0
	VPMOVZXWD 16(SI), Y1
	VPMOVZXWD 32(SI), Y2
	VPMOVZXWD 48(SI), Y3
	IN_BITMAP(Y0)
	IN_BITMAP(Y1)
	IN_BITMAP(Y2)
	IN_BITMAP(Y3)
	PACK32
	NEXT(64, loop2)

loop4:
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	VMOVDQU 64(SI), Y2
	VMOVDQU 96(SI), Y3
	IN_BITMAP(Y0)
	IN_BITMAP(Y1)
	IN_BITMAP(Y2)
	IN_BITMAP(Y3)
	PACK32
	NEXT(128, loop4)

none:
	RET

TEXT ·and(SB), NOSPLIT, $0-32
	MOVQ  out+0(FP), DI
	MOVQ  x+8(FP), SI
	MOVQ  n+16(FP), CX
	XORL  R8, R8
	TESTQ CX, CX
	JZ    done

loop:
	VMOVDQU   (DI), Y0
	VPAND     (SI), Y0, Y0
	VMOVDQU   Y0, (DI)
	VPSLLW    $7, Y0, Y0
	VPMOVMSKB Y0, AX
	POPCNTL   AX, AX
	ADDQ      AX, R8
	ADDQ      $32, DI
	ADDQ      $32, SI
	SUBQ      $32, CX
	JNZ       loop
	VZEROUPPER

done:
	MOVQ R8, ret+24(FP)
	RET

TEXT ·selectTrue(SB), NOSPLIT, $0-40
	MOVQ  out+0(FP), DI
	MOVQ  values+8(FP), SI
	MOVQ  n+16(FP), CX
	MOVQ  positions+24(FP), BX
	XORL  R8, R8
	TESTQ CX, CX
	JZ    done
	VPXOR Y1, Y1, Y1
	MOVL  $8, AX
	SPLAT(VPBROADCASTD, AX, X2, Y2)

loop:
	VMOVDQU   (SI), Y0
	VPSLLW    $7, Y0, Y0
	VPMOVMSKB Y0, AX
	SELECT8
	SELECT8
	SELECT8
	SELECT8
	ADDQ      $32, SI
	SUBQ      $32, CX
	JNZ       loop
	VZEROUPPER

done:
	MOVQ R8, ret+32(FP)
	RET

TEXT ·widen(SB), NOSPLIT, $0-33
	MOVQ  out+0(FP), DI
	MOVQ  values+8(FP), SI
	MOVQ  n+16(FP), CX
	MOVQ  width+24(FP), AX
	TESTQ CX, CX
	JZ    none
	CMPB  signed+32(FP), $0
	JNE   extendSign
	CMPQ  AX, $2
	JEQ   u16
	JGT   u32
	WIDEN(VPMOVZXBQ, 1, u8)
	WIDEN(VPMOVZXWQ, 2, u16)
	WIDEN(VPMOVZXDQ, 4, u32)

extendSign:
	CMPQ AX, $2
	JEQ  i16
	JGT  i32
	WIDEN(VPMOVSXBQ, 1, i8)
	WIDEN(VPMOVSXWQ, 2, i16)
	WIDEN(VPMOVSXDQ, 4, i32)

none:
	RET
