package spell

// A scanner is the text that is still to be read.
type scanner string

// scan is text without the spaces around it.
func scan(text string) scanner {
	s := scanner(text)
	for s.skipSpaces(); s != "" && isSpace(s[len(s)-1]); {
		s = s[:len(s)-1]
	}
	return s
}

func isSpace(c byte) bool { return c == ' ' || c-'\t' < 5 }

// peek is the next byte, or 0 at the end.
func (s scanner) peek() byte {
	if s == "" {
		return 0
	}
	return s[0]
}

func isDigit(c byte) bool { return c-'0' < 10 }

// take reads word, which is in lower case, if it comes next in either case.
func (s *scanner) take(word string) bool {
	if len(*s) < len(word) {
		return false
	}
	for i := range len(word) {
		c := (*s)[i]
		if c-'A' < 26 {
			c += 'a' - 'A'
		}
		if c != word[i] {
			return false
		}
	}
	*s = (*s)[len(word):]
	return true
}

// is reports whether word, in either case, is all that is left.
func (s scanner) is(word string) bool { return len(s) == len(word) && s.take(word) }

func (s *scanner) skipSpaces() {
	for isSpace(s.peek()) {
		*s = (*s)[1:]
	}
}

// sign reads an optional sign, and reports whether it is a minus.
func (s *scanner) sign() bool { return !s.take("+") && s.take("-") }

// number reads from one digit to most, which is at most 18.
func (s *scanner) number(most int) (v int64, ok bool) {
	for ; most > 0 && isDigit(s.peek()); most-- {
		v, ok, *s = v*10+int64(s.peek()-'0'), true, (*s)[1:]
	}
	return v, ok
}

// millionths reads an optional point and any digits after it, and drops those past the sixth.
func (s *scanner) millionths() (v int64) {
	if s.take(".") {
		for worth := int64(100000); isDigit(s.peek()); worth /= 10 {
			v, *s = v+worth*int64(s.peek()-'0'), (*s)[1:]
		}
	}
	return v
}

// digits reads digits with single underscores between them, and counts the digits.
func (s *scanner) digits() (count int64) {
	for isDigit(s.peek()) {
		count, *s = count+1, (*s)[1:]
		if s.peek() == '_' && isDigit((*s)[1:].peek()) {
			*s = (*s)[1:]
		}
	}
	return count
}
