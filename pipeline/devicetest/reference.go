package devicetest

import (
	"math/big"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// reference runs a program one row at a time, as the comments of package pipeline define it.
type reference struct {
	*world
	p      *pipeline.Program
	values []value // the current row's
	row    int64

	rows   [][]value // the outputs of each row that has reached the sink
	faults map[string]bool
	marked map[*memory.Buffer]map[int64]bool
}

func (w *world) interpret(p *pipeline.Program, outputs []pipeline.Value) *reference {
	r := &reference{world: w, p: p, values: make([]value, len(p.Steps)), faults: map[string]bool{}, marked: map[*memory.Buffer]map[int64]bool{}}
	for r.row = p.Begin; r.row < p.End; r.row++ {
		r.from(0, func() {
			out := make([]value, len(outputs))
			for i, v := range outputs {
				out[i] = r.values[v]
			}
			r.rows = append(r.rows, out)
		})
	}
	return r
}

// from runs the steps from one on, and calls sink for each row that gets through.
func (r *reference) from(at int, sink func()) {
	for ; at < len(r.p.Steps); at++ {
		switch s := &r.p.Steps[at]; s.Op {
		case pipeline.Keep:
			if !r.values[s.Args[0]].isTrue() {
				return
			}
		case pipeline.Candidate:
			join, rows := r.probe(at)
			for _, row := range rows {
				r.values[join] = intValue(row)
				r.from(join+1, sink)
			}
			return
		default:
			r.values[at] = r.compute(s)
		}
	}
	sink()
}

// probe gives the Join that closes a Candidate, and the build rows that follow it.
func (r *reference) probe(open int) (join int, rows []int64) {
	for join = open; r.p.Steps[join].Op != pipeline.Join; {
		join++
	}
	s, closing := &r.p.Steps[open], &r.p.Steps[join]
	key := r.values[s.Args[0]].i.Int64()
	candidates := r.rowsByKey[s.Index][key]
	if s.Index.Layout == pipeline.AllRows {
		candidates = r.rowsByKey[s.Index][0]
	}
	if lo, hi := pipeline.SpanOf(key); s.Index.Spans {
		candidates = candidates[lo:max(lo, hi)]
	}
	if r.values[s.Guard].isTrue() {
		for _, row := range candidates {
			r.values[open] = intValue(row)
			for at := open + 1; at < join; at++ {
				r.values[at] = r.compute(&r.p.Steps[at])
			}
			if r.values[closing.Args[1]].isTrue() {
				rows = append(rows, row)
			}
		}
	}
	switch {
	case len(rows) == 0 && closing.Mode != pipeline.EachMatch:
		return join, []int64{-1}
	case closing.Mode == pipeline.AnyMatch:
		return join, rows[:1]
	}
	return join, rows
}

// fail notes that the row fails in s, if it reaches it, and gives the filler.
func (r *reference) fail(s *pipeline.Step) value {
	if s.Fault != "" && r.values[s.Guard].isTrue() {
		r.faults[s.Fault] = true
	}
	return filler(s)
}

func filler(s *pipeline.Step) value {
	if s.Class == functions.Int || s.Class == functions.Wide {
		return value{i: s.Range.Lo}
	}
	return value{}
}

func (r *reference) compute(s *pipeline.Step) value {
	var args [3]value
	for i, a := range s.Args[:min(len(s.Args), len(args))] {
		args[i] = r.values[a]
	}
	x, y := args[0], args[1]
	switch s.Op {
	case pipeline.Const:
		return value{s.Int, s.Float, s.Str}
	case pipeline.Row:
		return intValue(r.row)
	case pipeline.Load:
		return r.contents[s.Column.Data][r.row]
	case pipeline.Gather:
		if x.i.Hi < 0 {
			return filler(s)
		}
		return r.contents[s.Column.Data][x.i.Int64()]
	case pipeline.Convert:
		return x
	case pipeline.Check:
		if !s.Range.Has(x.i) {
			return r.fail(s)
		}
		return x
	case pipeline.Add, pipeline.Sub, pipeline.Mul, pipeline.Div, pipeline.Rem:
		return r.arithmetic(s, x, y)
	case pipeline.Round32:
		return value{f: float64(float32(x.f))}
	case pipeline.Eq:
		return boolValue(compare(x, y) == 0)
	case pipeline.Ne:
		return boolValue(compare(x, y) != 0)
	case pipeline.Lt:
		return boolValue(compare(x, y) < 0)
	case pipeline.Le:
		return boolValue(compare(x, y) <= 0)
	case pipeline.And:
		return boolValue(x.isTrue() && y.isTrue())
	case pipeline.Or:
		return boolValue(x.isTrue() || y.isTrue())
	case pipeline.Not:
		return boolValue(!x.isTrue())
	case pipeline.Select:
		if x.isTrue() {
			return y
		}
		return args[2]
	case pipeline.Hash:
		return r.hash(s)
	case pipeline.Call:
		result, _ := r.call(s)
		return result
	case pipeline.Failed:
		_, failed := r.call(&r.p.Steps[s.Args[0]])
		return boolValue(failed)
	case pipeline.Contains:
		return boolValue(len(r.rowsByKey[s.Set][x.i.Int64()]) > 0)
	case pipeline.Mark:
		if r.marked[s.Column.Data] == nil {
			r.marked[s.Column.Data] = map[int64]bool{}
		}
		r.marked[s.Column.Data][x.i.Int64()] = true
		return value{}
	default:
		return r.fail(s)
	}
}

var exactly = map[pipeline.Op]func(z, x, y *big.Int) *big.Int{
	pipeline.Add: (*big.Int).Add, pipeline.Sub: (*big.Int).Sub, pipeline.Mul: (*big.Int).Mul,
	pipeline.Div: (*big.Int).Quo, pipeline.Rem: (*big.Int).Rem,
}

func (r *reference) arithmetic(s *pipeline.Step, x, y value) value {
	switch {
	case s.Class != functions.Float:
		result, fits := wide.FromBig(exactly[s.Op](new(big.Int), x.i.Big(), y.i.Big()))
		if !fits {
			return r.fail(s)
		}
		return value{i: result}
	case s.Op == pipeline.Add:
		return value{f: x.f + y.f}
	case s.Op == pipeline.Sub:
		return value{f: x.f - y.f}
	case s.Op == pipeline.Mul:
		return value{f: x.f * y.f}
	}
	return value{f: x.f / y.f}
}

func (r *reference) hash(s *pipeline.Step) value {
	var h uint64
	for _, a := range s.Args {
		switch v := r.values[a]; r.p.Steps[a].Class {
		case functions.Float:
			h = pipeline.HashFloat(h, v.f)
		case functions.Str:
			h = pipeline.HashStr(h, v.s)
		default:
			h = pipeline.HashWide(h, v.i)
		}
	}
	return intValue(int64(h & r.p.HashMask))
}

// asVector has one row, in every class.
func asVector(v value) functions.Vector {
	return functions.Vector{
		Bools: []bool{v.isTrue()}, Ints: []int64{v.i.Int64()}, Wides: []wide.Int{v.i}, Floats: []float64{v.f}, Strs: []string{v.s},
	}
}

func (r *reference) call(s *pipeline.Step) (result value, failed bool) {
	if !r.values[s.Guard].isTrue() {
		return filler(s), false
	}
	c := &functions.Call{Out: asVector(value{}), Alloc: func(size int) ([]byte, error) { return make([]byte, size), nil }}
	for _, a := range s.Args {
		c.Args = append(c.Args, asVector(r.values[a]))
	}
	if s.Kernel.CPU(c) != nil {
		return r.fail(s), true
	}
	return [...]value{
		functions.Bool: boolValue(c.Out.Bools[0]), functions.Int: intValue(c.Out.Ints[0]), functions.Wide: {i: c.Out.Wides[0]},
		functions.Float: {f: c.Out.Floats[0]}, functions.Str: {s: c.Out.Strs[0]},
	}[s.Class], false
}
