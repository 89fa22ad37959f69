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

// split appends where each field of the row at an offset ends, and gives the offset of the next row.
func (d *dialect) split(text string, at int, ends []uint32) (_ []uint32, next int, err error) {
	for start := at; ; {
		stop := d.plainEnd(text, at)
		count := len(ends)
		if ends = appendPlaces(ends, text, at, stop, d.Delimiter); len(ends) > count {
			start = int(ends[len(ends)-1]) + 1
		}
		switch at = stop; {
		case at == len(text) || isLineEnd(text[at]):
			return append(ends, uint32(at)), nextLine(text, at), nil
		case text[at] != d.Quote || d.Quote == 0:
		case at == start || d.Padded && strings.TrimRight(text[start:at], " ") == "":
			if at, err = d.quotedEnd(text, at); err != nil {
				return ends, 0, err
			}
		default:
			at++
		}
	}
}

// plainEnd is the offset of the next quote or line end, or else of some place before it. To look only so far keeps a mark that
// the text lacks from costing a search of all of it.
func (d *dialect) plainEnd(text string, at int) int {
	plain := text[at:min(at+512, len(text))]
	if n := strings.IndexByte(plain, '\n'); n >= 0 {
		plain = plain[:n]
	}
	if n := strings.IndexByte(plain, d.Quote); n >= 0 && d.Quote != 0 {
		plain = plain[:n]
	}
	if n := strings.IndexByte(plain, '\r'); n >= 0 {
		plain = plain[:n]
	}
	return at + len(plain)
}

// appendPlaces appends each offset, from one up to another, that has a byte. It makes a mask of 64 bytes at a time, so that no
// branch depends on a field's length.
func appendPlaces(places []uint32, text string, from, to int, c byte) []uint32 {
	const ones, lows, gather = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	bytes, wanted := unsafe.Slice(unsafe.StringData(text), len(text)), uint64(c)*ones
	for ; to-from > 8 && from+64 <= len(bytes); from += 64 {
		window := (*[64]byte)(bytes[from:])
		var mask uint64
		for i := 56; i >= 0; i -= 8 {
			x := binary.LittleEndian.Uint64(window[i:]) ^ wanted
			mask = mask<<8 | (^((x&lows+lows)|x|lows)*gather)>>56
		}
		if to-from < 64 {
			mask &= 1<<uint(to-from) - 1
		}
		for ; mask != 0; mask &= mask - 1 {
			places = append(places, uint32(from+bits.TrailingZeros64(mask)))
		}
	}
	for ; from < to; from++ {
		if bytes[from] == c {
			places = append(places, uint32(from))
		}
	}
	return places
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
