package uncached

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestCopyIsTheBuiltInAtEveryAlignment(t *testing.T) {
	src := make([]byte, 5*line)
	_, _ = rand.NewChaCha8([32]byte{}).Read(src)
	for at := range line + 1 {
		for n := range 3*line + 1 {
			for _, spare := range []int{0, line} {
				got, want := make([]byte, 6*line), make([]byte, 6*line)
				Copy(got[at:at+n+spare], src[n%7:][:n+line-spare])
				if copy(want[at:], src[n%7:][:n]); !bytes.Equal(got, want) {
					t.Fatalf("%d bytes to offset %d differ", n, at)
				}
			}
		}
	}
}
