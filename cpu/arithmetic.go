package cpu

import (
	"github.com/gqe/gqe/pipeline"
)

// linear reports whether the Int step s is x*scale + shift. Constants that wrap do no harm, since the result fits.
func (l *level) linear(s *pipeline.Step) (x pipeline.Value, scale, shift int64, ok bool) {
	if s.Op != pipeline.Add && s.Op != pipeline.Sub && s.Op != pipeline.Mul {
		return 0, 0, 0, false
	}
	x, c := s.Args[0], l.step(s.Args[1])
	constantFirst := c.Op != pipeline.Const
	if constantFirst {
		x, c = s.Args[1], l.step(s.Args[0])
	}
	switch k := c.Int.Int64(); {
	case c.Op != pipeline.Const:
		return 0, 0, 0, false
	case s.Op == pipeline.Add:
		return x, 1, k, true
	case s.Op == pipeline.Mul:
		return x, k, 0, true
	case constantFirst:
		return x, -1, k, true
	default:
		return x, 1, -k, true
	}
}

func (l *level) intArithmetic(s *pipeline.Step, out []int64) {
	if x, scale, shift, ok := l.linear(s); ok {
		for l.holder(x) == nil {
			inner, innerScale, innerShift, ok := l.linear(l.step(x))
			if !ok {
				break
			}
			x, scale, shift = inner, scale*innerScale, scale*innerShift+shift
		}
		values, w := l.operand(x)
		l.add(func(n int) {
			base, offsets := w.rows(n)
			values.load(out[:n], base, offsets, scale, shift)
		})
		return
	}
	x, y := l.value(s.Args[0]).Ints, l.value(s.Args[1]).Ints
	if s.Op != pipeline.Rem {
		l.add(func(n int) { combine(s.Op, out[:n], x, y) })
		return
	}
	l.add(func(n int) {
		for i, a := range x[:n] {
			out[i] = a % y[i]
		}
	})
}

func combine[T int64 | float64](op pipeline.Op, out, x, y []T) {
	x, y = x[:len(out)], y[:len(out)]
	switch op {
	case pipeline.Add:
		for i := range out {
			out[i] = x[i] + y[i]
		}
	case pipeline.Sub:
		for i := range out {
			out[i] = x[i] - y[i]
		}
	case pipeline.Mul:
		for i := range out {
			out[i] = x[i] * y[i]
		}
	default:
		for i := range out {
			out[i] = x[i] / y[i]
		}
	}
}

func (l *level) floatArithmetic(s *pipeline.Step, out []float64) {
	x := l.value(s.Args[0]).Floats
	if s.Op == pipeline.Round32 {
		l.add(func(n int) {
			for i, a := range x[:n] {
				out[i] = float64(float32(a))
			}
		})
		return
	}
	y := l.value(s.Args[1]).Floats
	l.add(func(n int) { combine(s.Op, out[:n], x, y) })
}

var checked = map[pipeline.Op]func(a, b int128) (int128, bool){
	pipeline.Add: int128.AddChecked, pipeline.Sub: int128.SubChecked, pipeline.Mul: int128.MulChecked,
}

func (l *level) wideArithmetic(s *pipeline.Step, out []int128) {
	x, y := l.value(s.Args[0]).Wides, l.value(s.Args[1]).Wides
	if s.Fault == "" {
		l.add(func(n int) { combineWides(s.Op, out[:n], x, y) })
		return
	}
	guard, apply := l.value(s.Guard).Bools, checked[s.Op]
	l.add(func(n int) {
		for i, a := range x[:n] {
			var fits bool
			if out[i], fits = apply(a, y[i]); !fits && guard[i] {
				l.fail(s.Failure())
				return
			}
		}
	})
}

func combineWides(op pipeline.Op, out, x, y []int128) {
	x, y = x[:len(out)], y[:len(out)]
	switch op {
	case pipeline.Add:
		for i := range out {
			out[i] = x[i].Add(y[i])
		}
	case pipeline.Sub:
		for i := range out {
			out[i] = x[i].Sub(y[i])
		}
	case pipeline.Mul:
		for i := range out {
			out[i] = x[i].Mul(y[i])
		}
	case pipeline.Div:
		for i := range out {
			out[i], _ = x[i].QuoRem(y[i])
		}
	default:
		for i := range out {
			_, out[i] = x[i].QuoRem(y[i])
		}
	}
}
