package pipeline

import (
	"math"
	"slices"
)

// Trimmed is a copy of p with only the steps that shape its rows or that its sink needs.
func (p *Program) Trimmed() *Program {
	out := *p
	roots := out.ownSink()
	needed := make([]bool, len(p.Steps))
	needed[True] = true
	for _, v := range roots {
		needed[*v] = true
	}
	for i := len(p.Steps) - 1; i >= 0; i-- {
		if s := &p.Steps[i]; needed[i] || s.Shapes() {
			needed[i], needed[s.Guard] = true, true
			for _, a := range s.Args {
				needed[a] = true
			}
		}
	}
	out.Steps = nil
	moved := make([]Value, len(p.Steps))
	for i, s := range p.Steps {
		if !needed[i] {
			continue
		}
		s.Guard, s.Args = moved[s.Guard], slices.Clone(s.Args)
		for j, a := range s.Args {
			s.Args[j] = moved[a]
		}
		moved[i] = Value(len(out.Steps))
		out.Steps = append(out.Steps, s)
	}
	for _, v := range roots {
		*v = moved[*v]
	}
	return &out
}

// ownSink gives p a copy of its sink, and lists the values in that.
func (p *Program) ownSink() (values []*Value) {
	if p.Group == nil {
		p.Collect = &Collect{Values: slices.Clone(p.Collect.Values), Ordered: p.Collect.Ordered}
		for i := range p.Collect.Values {
			values = append(values, &p.Collect.Values[i])
		}
		return values
	}
	p.Group = &Group{Keys: slices.Clone(p.Group.Keys), Accumulators: slices.Clone(p.Group.Accumulators), Sorted: p.Group.Sorted}
	for i := range p.Group.Keys {
		values = append(values, &p.Group.Keys[i])
	}
	for i := range p.Group.Accumulators {
		values = append(values, &p.Group.Accumulators[i].Value, &p.Group.Accumulators[i].Guard)
	}
	return values
}

// finish makes a program of the steps and one of the sinks.
func (b *Builder) finish(name string, collect *Collect, group *Group) *Program {
	p := Program{Name: name, Begin: b.begin, End: b.end, Steps: b.steps, Collect: collect, Group: group, HashMask: math.MaxUint64}
	return p.Trimmed()
}
