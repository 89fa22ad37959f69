#include "textflag.h"

// Y0 and Y1 are each lane's least and greatest.
#define SCAN(label, MIN, MAX) \
label:                    \
	VMOVDQU (SI), Y2;     \
	MIN     Y2, Y0, Y0;   \
	MAX     Y2, Y1, Y1;   \
	ADDQ    $32, SI;      \
	DECQ    CX;           \
	JNE     label;        \
	JMP     done

TEXT ·laneExtremes(SB), NOSPLIT, $0-33
	MOVQ    out+0(FP), DI
	MOVQ    values+8(FP), SI
	MOVQ    vectors+16(FP), CX
	MOVQ    width+24(FP), AX
	VMOVDQU (SI), Y0
	VMOVDQA Y0, Y1
	CMPQ    AX, $8
	JEQ     int64s
	CMPB    signed+32(FP), $0
	JNE     signed
	CMPQ    AX, $2
	JLT     uint8s
	JEQ     uint16s
	SCAN(uint32s, VPMINUD, VPMAXUD)
	SCAN(uint16s, VPMINUW, VPMAXUW)
	SCAN(uint8s, VPMINUB, VPMAXUB)

signed:
	CMPQ AX, $2
	JLT  int8s
	JEQ  int16s
	SCAN(int32s, VPMINSD, VPMAXSD)
	SCAN(int16s, VPMINSW, VPMAXSW)
	SCAN(int8s, VPMINSB, VPMAXSB)

int64s:
	// AVX2 has no minimum of 64 bits, and a comparison and a blend are slow to wait for. So a pair is ordered first.
	VMOVDQU   (SI), Y2
	VMOVDQU   32(SI), Y3
	VPCMPGTQ  Y3, Y2, Y4
	VPXOR     Y2, Y3, Y5
	VPAND     Y4, Y5, Y5
	VPXOR     Y5, Y2, Y2
	VPXOR     Y5, Y3, Y3
	VPCMPGTQ  Y2, Y0, Y4
	VPCMPGTQ  Y1, Y3, Y5
	VBLENDVPD Y4, Y2, Y0, Y0
	VBLENDVPD Y5, Y3, Y1, Y1
	ADDQ      $64, SI
	SUBQ      $2, CX
	JNE       int64s

done:
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VZEROUPPER
	RET
