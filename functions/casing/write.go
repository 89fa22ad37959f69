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

// Write writes s with each character that follows a letter in one case, and the others in another.
func Write(w *draft.Writer, s string, first, rest Case) {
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
		case r == 'Σ' && to == Lower && endsWord(s, at):
			w.Text("ς")
		case mappings()[r][to] != "":
			w.Text(mappings()[r][to])
		default:
			w.Text(string(r))
		}
		if to = first; first != rest && (letter || r >= utf8.RuneSelf && traitsOf(r)&alphabetic != 0) {
			to = rest
		}
	}
}

// endsWord reports whether the sigma at an offset has a cased letter before it and none after.
func endsWord(s string, at int) bool {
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
	return before&(cased|ignorable) == cased && after&(cased|ignorable) != cased
}
