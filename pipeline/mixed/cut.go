package mixed

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// draft is a program made from the steps of another.
type draft struct {
	of    *pipeline.Program
	steps []pipeline.Step
	// moved has the place in steps of each of the other's steps that has one.
	moved []pipeline.Value
	// source, if set, is the other's source row. This program's own are then rows that have come part of the way.
	source pipeline.Value
}

func newDraft(of *pipeline.Program) *draft {
	return &draft{of: of, steps: []pipeline.Step{of.Steps[pipeline.True]}, moved: make([]pipeline.Value, len(of.Steps))}
}

func (d *draft) add(s pipeline.Step) pipeline.Value {
	d.steps = append(d.steps, s)
	return pipeline.Value(len(d.steps) - 1)
}

func (d *draft) row(begin, end int64) pipeline.Value {
	return d.add(pipeline.Step{Op: pipeline.Row, Class: functions.Int, Range: wide.Between(begin, max(begin, end-1))})
}

// read is a column at a row, or at the draft's source row if that is True.
func (d *draft) read(c *memory.Column, class functions.Class, row pipeline.Value) pipeline.Value {
	s := pipeline.Step{Op: pipeline.Load, Class: class, Range: c.Range, Column: c}
	if row != pipeline.True {
		s.Op, s.Args = pipeline.Gather, []pipeline.Value{row}
	}
	return d.add(s)
}

// take copies steps from to end-1, but for those that already have a place.
func (d *draft) take(from, end int) {
	for i := max(from, 1); i < end; i++ {
		s := d.of.Steps[i]
		s.Guard, s.Args = d.moved[s.Guard], d.places(s.Args)
		switch {
		case d.moved[i] != pipeline.True:
		case d.source != pipeline.True && s.Op == pipeline.Row:
			d.moved[i] = d.source
		case d.source != pipeline.True && s.Op == pipeline.Load:
			s.Op, s.Args = pipeline.Gather, []pipeline.Value{d.source}
			fallthrough
		default:
			d.moved[i] = d.add(s)
		}
	}
}

func (d *draft) places(values []pipeline.Value) []pipeline.Value {
	out := make([]pipeline.Value, len(values))
	for i, v := range values {
		out[i] = d.moved[v]
	}
	return out
}

// upTo starts the part of p before a cut. Its outputs should begin with numbers: the source row, and the build row of
// each join, from which every other value can be computed again.
func upTo(p *pipeline.Program, cut int) (d *draft, numbers []pipeline.Value) {
	d = newDraft(p)
	numbers = []pipeline.Value{d.row(p.Begin, p.End)}
	d.take(0, cut)
	for i := range cut {
		if p.Steps[i].Op == pipeline.Join {
			numbers = append(numbers, d.moved[i])
		}
	}
	return d, numbers
}

// resume gives the draft the values before a cut, and none of the effects, from the columns of upTo's numbers at row.
func (d *draft) resume(cut int, numbers []*memory.Column, row pipeline.Value) {
	d.source = d.read(numbers[0], functions.Int, row)
	for i := 1; i < cut; i++ {
		switch s := &d.of.Steps[i]; {
		case s.Op == pipeline.Join:
			numbers = numbers[1:]
			d.moved[i] = d.read(numbers[0], functions.Int, row)
		case s.HasValue() && s.Op != pipeline.Candidate:
			d.take(i, i+1)
		}
	}
}

// collect ends the draft as a program over so many rows.
func (d *draft) collect(rows int64, values []pipeline.Value, ordered bool) *pipeline.Program {
	p := pipeline.Program{Name: reservation, End: rows, Steps: d.steps, HashMask: d.of.HashMask}
	p.Collect = &pipeline.Collect{Values: values, Ordered: ordered}
	return p.Trimmed()
}

// finish ends the draft with the other's steps from one on, and with its sink.
func (d *draft) finish(from int, rows int64) *pipeline.Program {
	d.take(from, len(d.of.Steps))
	p := *d.of
	p.Begin, p.End, p.Rows, p.Steps = 0, rows, min(p.Rows, rows), d.steps
	if p.Group == nil {
		p.Collect = &pipeline.Collect{Values: d.places(p.Collect.Values), Ordered: keepsOrder(d.of)}
		return p.Trimmed()
	}
	p.Group = &pipeline.Group{Keys: d.places(p.Group.Keys), Accumulators: slices.Clone(p.Group.Accumulators)}
	for i := range p.Group.Accumulators {
		a := &p.Group.Accumulators[i]
		a.Value, a.Guard = d.moved[a.Value], d.moved[a.Guard]
	}
	return p.Trimmed()
}

func keepsOrder(p *pipeline.Program) bool {
	return p.Group == nil && (p.Collect.Ordered || p.OneToOne())
}

// overNoRows is a program that the card can run, for the one group that there is even then.
func overNoRows(p *pipeline.Program) *pipeline.Program {
	empty := *p
	empty.End, empty.Steps = p.Begin, slices.Clone(p.Steps)
	for i, s := range p.Steps {
		if s.NeedsHost() || s.Op == pipeline.Failed {
			empty.Steps[i] = pipeline.Step{Op: pipeline.Const, Class: s.Class, Range: s.Range, Int: s.Range.Lo}
		}
	}
	return empty.Trimmed()
}
