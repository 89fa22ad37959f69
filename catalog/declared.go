package catalog

import (
	"slices"

	"github.com/gqe/gqe/catalog/wanted"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// guessedStringBytes stands in for the length of a string of which nothing is known.
const guessedStringBytes = 32

// declared is what is known of a part: from a survey if there was one, and otherwise from its source.
func (t *Table) declared(part, field int) Declared {
	if f := t.facts[field].Load(); f != nil {
		return Declared{Range: f.parts[part], HasRange: t.fields[field].Type.HeldAsInteger()}
	}
	if d, ok := t.source.(Declarer); ok {
		return d.Declared(part, field)
	}
	return Declared{}
}

// known describes a column without reading it.
func (t *Table) known(field int) plan.Stats {
	if f := t.facts[field].Load(); f != nil {
		return f.Stats
	}
	typ := t.fields[field].Type
	s, ranged := plan.Stats{NoNulls: true}, false
	var most, sum int64 // of the parts' distinct values
	counted, repeats := true, true
	for _, part := range t.filled {
		d := t.declared(part, field)
		s.NoNulls = s.NoNulls && d.NoNulls
		if d.AllNull {
			continue
		}
		values := typ.Range()
		if d.HasRange && typ.HeldAsInteger() {
			values.Lo, values.Hi = values.Clamp(d.Range.Lo), values.Clamp(d.Range.Hi)
		}
		if ranged {
			values = values.Union(s.Range)
		}
		s.Range, ranged = values, true
		most, sum = max(most, d.Distinct), sum+d.Distinct
		counted, repeats = counted && d.Distinct > 0, repeats && d.Distinct <= t.parts[part]/16
	}
	// Parts whose values repeat a lot have probably met the same ones; the others are taken to have their own.
	if s.Distinct = sum; !counted {
		s.Distinct = 0
	} else if repeats {
		s.Distinct = most
	}
	if s.Distinct = min(s.Distinct, t.rows); typ.HeldAsInteger() {
		s.Distinct = min(s.Distinct, s.Range.Size())
	}
	return s
}

// verify fails if a piece is not as its source declared it.
func (t *Table) verify(part, field int, p *piece) error {
	d, f := t.declared(part, field), t.fields[field]
	var found string
	switch {
	case d.NoNulls && p.nulls > 0:
		found = "a NULL"
	case d.AllNull && !p.allNull():
		found = "a value"
	case d.HasRange && f.Type.HeldAsInteger() && !p.allNull() && !p.values.Within(d.Range):
		found = outlier(p.values, d.Range, f.Type)
	default:
		return nil
	}
	if t.facts[field].Load() != nil {
		return t.changed(part)
	}
	return fault.New(fault.Corrupt, "column %q in %s holds %s, which its statistics rule out; "+
		"write the file again, or use --cache on, which does not rely on them", f.Name, t.place(part), found)
}

// excluded reports whether a part's statistics show that it has no row within bounds.
func (t *Table) excluded(part int, bounds []Bound) bool {
	return slices.ContainsFunc(bounds, func(b Bound) bool { return !t.declared(part, b.Field).Allows(b.Wanted()) })
}

// Allows reports whether a row may have one of the values.
func (d Declared) Allows(values wanted.Set) bool {
	possible := wanted.NotNull
	switch {
	case d.AllNull:
		return values.Null
	case d.HasRange:
		possible = wanted.Integers(d.Range)
	case d.Values != nil:
		possible = *d.Values
	}
	possible.Null = !d.NoNulls
	return values.Meets(possible)
}

// rowBytes estimates what a row of a field takes as its source gives it.
func (t *Table) rowBytes(field int) int64 {
	typ := t.fields[field].Type
	if typ.IsFloat() {
		return floatStorage(typ).Width()
	}
	if !typ.HeldAsBytes() {
		return memory.Narrowest(typ.Range()).Width()
	}
	var text int64
	if f := t.facts[field].Load(); f != nil {
		text = f.text
	} else {
		for _, part := range t.filled {
			if bytes := t.declared(part, field).Bytes; bytes > 0 {
				text += bytes
			} else {
				text += t.parts[part] * guessedStringBytes
			}
		}
	}
	return memory.Text32.Width() + text/t.rows
}

// workersFor is how many parts may be decoded at once. Each may hold its pages, its column and a copy, and between them
// they take at most one such share of the host's budget.
func (t *Table) workersFor(rowBytes, shares int64) int {
	fit := t.options.Host.Limit() / shares / (3 * max(1, rowBytes) * t.largest)
	return int(max(1, min(fit, int64(t.options.Threads))))
}

// confine narrows the Range of a batch's column to that of the parts which it spans, if the column is clustered. A grouping by it
// can then use an array the size of the batch. Other columns keep the table's Range, so that one kernel serves all batches.
func (t *Table) confine(c *memory.Column, field int, rows stretch) {
	if c.Valid != nil || !t.fields[field].Type.HeldAsInteger() || c.Range.Size() < 1<<20 {
		return
	}
	first, _ := slices.BinarySearch(t.starts, rows.first+1)
	values := wide.Range{Lo: c.Range.Hi, Hi: c.Range.Lo}
	for part := first - 1; part < len(t.parts) && t.starts[part] < rows.reach; part++ {
		switch d := t.declared(part, field); {
		case t.parts[part] == 0:
		case !d.HasRange:
			return
		default:
			values = values.Union(wide.Range{Lo: c.Range.Clamp(d.Range.Lo), Hi: c.Range.Clamp(d.Range.Hi)})
		}
	}
	if values.Size() <= c.Range.Size()/2 {
		c.Range = values
	}
}
