package functions

import "golang.org/x/sys/cpu"

// skipAhead moves each start toward the first match of a needle that is not empty, or to -1 if it sees that there is none.
func skipAhead(out, starts []int64, rows []string, needle string) {
	if !cpu.X86.HasAVX2 {
		copy(out, starts)
		return
	}
	skipAheadAVX2(out[:len(rows)], starts[:len(rows)], rows, needle)
}

// skipAheadAVX2 tests 64 places at once for the needle's first, middle and last bytes, so most rows take one step and
// no branch that is hard to predict. Like the runtime's own searches it reads past a string, but never onto another page.
//
//go:noescape
func skipAheadAVX2(out, starts []int64, rows []string, needle string)
