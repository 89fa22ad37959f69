package recode

import "github.com/gqe/gqe/memory"

// Finder gives a function that finds the first of some rows whose integer or code lies in one of the runs, or else their end.
// A run is its first and last member, and they are in order. c is not I128, and its NULLs are not looked at.
func Finder(c *memory.Column, runs [][2]int64) func(from, to int64) int64 {
	return codesOf(c).finder(runs)
}

func (in narrow[T]) finder(runs [][2]int64) func(from, to int64) int64 {
	return func(from, to int64) int64 {
		if len(runs) == 0 {
			return to
		}
		least := runs[0][0]
		size := uint64(runs[len(runs)-1][1] - least)
		for i, v := range in[from:to] {
			if uint64(int64(v)-least) > size {
				continue
			}
			at := 0
			for n := len(runs); n > 1; n -= n / 2 {
				next := at + n/2
				if runs[next][0] <= int64(v) {
					at = next
				}
			}
			if int64(v) <= runs[at][1] {
				return from + int64(i)
			}
		}
		return to
	}
}
