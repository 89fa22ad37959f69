package csv

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unsafe"

	"github.com/gqe/gqe/catalog/internal/blocks"
	"github.com/gqe/gqe/catalog/internal/cell"
)

// dialect is how rows are cut into fields. A line ends with CR, LF or both.
type dialect struct {
	Delimiter     byte
	Quote, Escape byte // Quote is 0 if there is none
	Padded        bool // the spaces before a field are no part of it
}

const ones = 0x0101010101010101

// split appends where each field of the row at an offset ends, and gives the offset of the next row.
func (d *dialect) split(text string, at int, ends []uint32) (_ []uint32, next int, err error) {
	bytes := unsafe.Slice(unsafe.StringData(text), len(text))
	delimiter, quote, delimiters := d.Delimiter, d.Quote, uint64(d.Delimiter)*ones
	for ; ; at++ {
		for d.Padded && at < len(text) && text[at] == ' ' {
			at++
		}
		if at < len(text) && text[at] == quote && quote != 0 {
			if at, err = d.quotedEnd(text, at); err != nil {
				return ends, 0, err
			}
		}
		for ; at < len(text); at++ {
			if at+8 <= len(bytes) {
				// The lowest bit that is set marks the first delimiter, or byte up to CR, of these eight.
				word := binary.LittleEndian.Uint64(bytes[at:])
				other := word ^ delimiters
				marks := ((other-ones)&^other | (word-('\r'+1)*ones)&^word) & (0x80 * ones)
				if marks == 0 {
					at += 7
					continue
				}
				at += bits.TrailingZeros64(marks) >> 3
			}
			if c := text[at]; c == delimiter || isLineEnd(c) {
				break
			}
		}
		if ends = append(ends, uint32(at)); at == len(text) || text[at] != delimiter {
			return ends, nextLine(text, at), nil
		}
	}
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// nextLine steps over the line end at an offset.
func nextLine(text string, at int) int {
	if at+1 < len(text) && text[at] == '\r' && text[at+1] == '\n' {
		at++
	}
	return min(at+1, len(text))
}

const unclosed = "opens a quote that is never closed; get the whole file, or give quote = '' if its quotes are plain text"

// quotedEnd is the end of the field whose quote opens at an offset.
func (d *dialect) quotedEnd(text string, open int) (int, error) {
	at := d.closing(text, open)
	if at < 0 {
		return 0, blocks.Flawed(open, unclosed)
	}
	for at < len(text) && text[at] == ' ' && d.Delimiter != ' ' {
		at++
	}
	if at < len(text) && text[at] != d.Delimiter && !isLineEnd(text[at]) {
		return 0, blocks.Flawed(open, "has text after the closing quote of %s; double the quotes inside a value, or give the option quote or escape",
			cell.Excerpt(text[open:at]))
	}
	return at, nil
}

// closing is the offset after the quote that closes the one at an offset, or -1.
func (d *dialect) closing(text string, open int) int {
	for at := open + 1; at < len(text); {
		if d.Escape != d.Quote {
			if at++; text[at-1] == d.Quote {
				return at
			} else if text[at-1] == d.Escape {
				at++
			}
			continue
		}
		n := strings.IndexByte(text[at:], d.Quote)
		if n < 0 {
			break
		} else if at += n + 1; at == len(text) || text[at] != d.Quote {
			return at
		}
		at++
	}
	return -1
}

// cut gives the length of the whole rows that text starts with. It need look only at the quotes.
func (d *dialect) cut(text string) (length int) {
	text = strings.TrimSuffix(text, "\r") // an LF may follow
	for at := 0; at >= 0; {
		open := len(text)
		if n := strings.IndexByte(text[at:], d.Quote); n >= 0 && d.Quote != 0 {
			open = at + n
		}
		for end := open; end > at; end-- {
			if isLineEnd(text[end-1]) {
				length = end
				break
			}
		}
		if open == len(text) {
			break
		}
		before := open - 1
		for d.Padded && before >= 0 && text[before] == ' ' {
			before--
		}
		if at = open + 1; before < 0 || text[before] == d.Delimiter || isLineEnd(text[before]) {
			at = d.closing(text, open)
		}
	}
	return length
}

// value is what a field stands for. It allocates only if the field has an escape.
func (d *dialect) value(field string) (v string, quoted bool) {
	if d.Padded {
		field = strings.TrimLeft(field, " ")
	}
	if field == "" || field[0] != d.Quote || d.Quote == 0 {
		return field, false
	}
	if v = field[1:strings.LastIndexByte(field, d.Quote)]; strings.IndexByte(v, d.Escape) < 0 {
		return v, true
	}
	out := make([]byte, 0, len(v))
	for i := 0; i < len(v); i++ {
		if v[i] == d.Escape && i+1 < len(v) && (v[i+1] == d.Quote || v[i+1] == d.Escape) {
			i++
		}
		out = append(out, v[i])
	}
	return unsafe.String(unsafe.SliceData(out), len(out)), true
}
