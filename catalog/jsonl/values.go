package jsonl

import (
	"unsafe"

	"github.com/gqe/gqe/catalog/internal/blocks"
	"github.com/gqe/gqe/catalog/internal/cell"
	"github.com/gqe/gqe/functions/draft"
	"github.com/gqe/gqe/functions/jsontext"
	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// An entry of an index is a field, and where its value starts and ends.
const entrySlots = 3

// Index notes where each row's entries start, and then the entries. A key that a record lacks takes no room.
func (l *Layout) Index(file int, b blocks.Indexed) bool {
	row, used, fits := 0, b.Rows+1, true
	note := func(field int, v string) {
		if fits = fits && used+entrySlots <= len(b.Index); fits {
			start := uint32(uintptr(unsafe.Pointer(unsafe.StringData(v))) - uintptr(unsafe.Pointer(unsafe.StringData(b.Text))))
			used += copy(b.Index[used:], []uint32{uint32(field), start, start + uint32(len(v))})
		}
	}
	err := l.eachRecord(l.Files[file].Framing, b.Text, l.Options.IgnoreErrors, func(record string) {
		b.Index[min(row, b.Rows)] = uint32(used)
		if row++; !l.hasKeys() {
			note(0, record)
		} else {
			l.Root.eachMember(record, note)
		}
	})
	b.Index[b.Rows] = uint32(used)
	return err == nil && fits && row == b.Rows
}

// eachMember visits those of an object's values that s has a place for.
func (s *shape) eachMember(v string, visit func(place int, child string)) {
	if v[0] != '{' {
		return
	}
	place := -1
	for key, child := range jsontext.Children(v) {
		if place = s.find(unquoted(key), place+1); place >= 0 {
			visit(place, child)
		}
	}
}

// Column parses some rows of a field.
func (l *Layout) Column(r memory.Reservation, _, field int, b blocks.Indexed, from, rows int) (*memory.Column, error) {
	s := l.Root
	if l.hasKeys() {
		s = s.Members[field]
	}
	find := func(row int) string {
		for entries := b.Index[b.Index[from+row]:b.Index[from+row+1]]; len(entries) > 0; entries = entries[entrySlots:] {
			if entries[0] == uint32(field) {
				return b.Text[entries[1]:entries[2]]
			}
		}
		return ""
	}
	if !s.typ.IsNested() {
		return l.parser.Build(r, s.Leaf, rows, func(row int) (string, bool) { return s.cell(find(row)) })
	}
	var room []byte
	return l.parser.Build(r, cell.Column{Type: s.typ}, rows, func(row int) (string, bool) {
		v := find(row)
		if isNull(v) {
			return "", false
		}
		room = s.appendParts(room[:0], l.parser, v)
		return unsafe.String(unsafe.SliceData(room), len(room)), true
	})
}

func isNull(v string) bool { return v == "" || v == "null" }

// cell is the text that a scalar is parsed from.
func (s *shape) cell(v string) (_ string, present bool) {
	switch {
	case isNull(v):
		return "", false
	case s.typ.Kind == plan.JSON || v[0] == '[' || v[0] == '{':
		return draft.String(func(w *draft.Writer) { jsontext.Write(w, v, jsontext.Minified) }), true
	}
	return unquoted(v), true
}

// appendParts packs the elements of a list, or the members of a struct.
func (s *shape) appendParts(dst []byte, p *cell.Parser, v string) []byte {
	if s.Class == list {
		for _, child := range jsontext.Children(v) {
			dst = s.Members[0].appendElement(dst, p, child)
		}
		return dst
	}
	children := make([]string, len(s.Members))
	s.eachMember(v, func(place int, child string) {
		if children[place] == "" {
			children[place] = child
		}
	})
	for i, child := range children {
		dst = s.Members[i].appendElement(dst, p, child)
	}
	return dst
}

func (s *shape) appendElement(dst []byte, p *cell.Parser, v string) []byte {
	switch {
	case isNull(v):
		return append(dst, packed.Null...)
	case s.typ.IsNested():
		return append(s.appendParts(append(dst, packed.Open), p, v), packed.Close)
	}
	text, _ := s.cell(v)
	value, _ := p.Value(s.Leaf, text) // the survey has seen it
	return packed.Append(dst, s.typ, value)
}
