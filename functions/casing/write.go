package casing

import (
	"unicode/utf8"

	"github.com/gqe/gqe/functions/draft"
)

// Case is one of the forms of a letter.
type Case int64

// The cases.
const (
	Lower Case = iota
	Upper
	Title
)

// Write writes s with each character that follows a letter in one case, and the others in another. It is false if the result
// depends on the traits of a character that are unknown.
func Write(w *draft.Writer, s string, first, rest Case) bool {
	to := first
	for at, r := range s {
		letter := r < utf8.RuneSelf && byte(r)|0x20-'a' < 26
		switch {
		case letter && to == Lower:
			w.Byte(byte(r) | 0x20)
		case letter:
			w.Byte(byte(r) &^ 0x20)
		case r < utf8.RuneSelf:
			w.Byte(byte(r))
		case r == 'Σ' && to == Lower:
			sigma, known := smallSigma(s, at)
			if w.Text(sigma); !known {
				return false
			}
		case mappings()[r][to] != "":
			w.Text(mappings()[r][to])
		default:
			w.Text(string(r))
		}
		if first != rest && r >= utf8.RuneSelf {
			traits := traitsOf(r)
			if letter = traits&alphabetic != 0; traits == unknown {
				return false
			}
		}
		if to = first; letter {
			to = rest
		}
	}
	return true
}

// smallSigma is the final form if the sigma at an offset has a cased letter before it and none after.
func smallSigma(s string, at int) (sigma string, known bool) {
	before, after := ignorable, ignorable
	for left := s[:at]; before&ignorable != 0 && left != ""; {
		r, size := utf8.DecodeLastRuneInString(left)
		before, left = traitsOf(r), left[:len(left)-size]
	}
	for _, r := range s[at+len("Σ"):] {
		if after = traitsOf(r); after&ignorable == 0 {
			break
		}
	}
	if sigma = "σ"; before&(cased|ignorable) == cased && after&(cased|ignorable) != cased {
		sigma = "ς"
	}
	return sigma, before != unknown && after != unknown
}
