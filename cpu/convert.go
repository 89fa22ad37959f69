package cpu

import (
	"slices"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/pipeline"
)

func (l *level) convert(s *pipeline.Step, out *vector) {
	from := l.value(s.Args[0])
	l.add(func(n int) { convert(out, from, n) })
}

// convert copies n rows between two different classes among Bool, Int and Wide.
func convert(out, from *vector, n int) {
	bools, ints, wides := out.Bools, out.Ints, out.Wides
	switch {
	case from.Ints != nil && wides != nil:
		for i, v := range from.Ints[:n] {
			wides[i] = wide.From(v)
		}
	case from.Ints != nil:
		for i, v := range from.Ints[:n] {
			bools[i] = v != 0
		}
	case from.Wides != nil && ints != nil:
		for i, v := range from.Wides[:n] {
			ints[i] = v.Int64()
		}
	case from.Wides != nil:
		for i, v := range from.Wides[:n] {
			bools[i] = v.Lo != 0
		}
	case ints != nil:
		for i, v := range from.Bools[:n] {
			ints[i] = int64(one(v))
		}
	default:
		for i, v := range from.Bools[:n] {
			wides[i] = wide.From(int64(one(v)))
		}
	}
}

func (l *level) check(s *pipeline.Step, out *vector) {
	from := l.value(s.Args[0])
	var guard []bool
	if s.Fault != "" {
		guard = l.value(s.Guard).Bools
	}
	if from.Ints != nil {
		allowed := between(s.Range.Lo.Int64(), s.Range.Hi.Int64())
		l.add(func(n int) {
			if !confine(out.Ints[:n], from.Ints, allowed, guard) {
				l.fail(s.Failure())
			}
		})
		return
	}
	l.add(func(n int) {
		for i, v := range from.Wides[:n] {
			if !s.Range.Has(v) {
				if v = s.Range.Lo; guard != nil && guard[i] {
					l.fail(s.Failure())
					return
				}
			}
			if out.Ints != nil {
				out.Ints[i] = v.Int64()
			} else {
				out.Wides[i] = v
			}
		}
	})
}

// confine reports false if a row that has a guard, and a true one, is not allowed.
func confine(out, from []int64, allowed interval, guard []bool) bool {
	for i, v := range from[:len(out)] {
		if !allowed.has(v) {
			if v = allowed.lo; guard != nil && guard[i] {
				return false
			}
		}
		out[i] = v
	}
	return true
}

func (l *level) failWhere(s *pipeline.Step) {
	guard := l.value(s.Guard).Bools
	l.add(func(n int) {
		if slices.Contains(guard[:n], true) {
			l.fail(s.Failure())
		}
	})
}
