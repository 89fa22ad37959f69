package jsontext

import (
	"strings"
	"testing"
)

func TestNestingIsBounded(t *testing.T) {
	for depth, want := range map[int]bool{66: true, Deepest: true, Deepest + 2: false} {
		opening, closing := strings.Repeat(`[{"a":`, depth/2), strings.Repeat("}]", depth/2)
		if Valid(opening+"1"+closing) != want || Valid(opening+"1]"+closing[1:]) {
			t.Errorf("at a depth of %d only the balanced document should give %v", depth, want)
		}
	}
}
