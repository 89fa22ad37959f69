package cpu

import "github.com/gqe/gqe/pipeline"

// trueWord is eight true Bools.
const trueWord = 0x0101010101010101

// words is the first n Bools of a vector, and up to seven more.
func words(bools []bool, n int) []uint64 { return viewAs[uint64](bools[:(n+7)&^7]) }

func negate(out, x []bool, n int) {
	to := words(out, n)
	for i, w := range words(x, n) {
		to[i] = w ^ trueWord
	}
}

func (l *level) logic(s *pipeline.Step, out []bool) {
	x := l.value(s.Args[0]).Bools
	if s.Op == pipeline.Not {
		l.add(func(n int) { negate(out, x, n) })
		return
	}
	y := l.value(s.Args[1]).Bools
	l.add(func(n int) {
		out, x, y := words(out, n), words(x, n), words(y, n)
		if s.Op == pipeline.And {
			for i := range out {
				out[i] = x[i] & y[i]
			}
			return
		}
		for i := range out {
			out[i] = x[i] | y[i]
		}
	})
}

func (l *level) choose(s *pipeline.Step, out *vector) {
	cond, yes, no := l.value(s.Args[0]).Bools, l.value(s.Args[1]), l.value(s.Args[2])
	switch {
	case out.Ints != nil:
		l.add(func(n int) { blend(out.Ints[:n], cond, yes.Ints, no.Ints) })
	case out.Floats != nil:
		to, yes, no := viewAs[int64](out.Floats), viewAs[int64](yes.Floats), viewAs[int64](no.Floats)
		l.add(func(n int) { blend(to[:n], cond, yes, no) })
	case out.Bools != nil:
		l.add(func(n int) {
			blend(viewAs[uint8](out.Bools[:n]), cond, viewAs[uint8](yes.Bools), viewAs[uint8](no.Bools))
		})
	case out.Wides != nil:
		l.add(func(n int) { branch(out.Wides[:n], cond, yes.Wides, no.Wides) })
	default:
		l.add(func(n int) { branch(out.Strs[:n], cond, yes.Strs, no.Strs) })
	}
}

func blend[T integer](out []T, cond []bool, yes, no []T) {
	yes, no = yes[:len(out)], no[:len(out)]
	for i, c := range cond[:len(out)] {
		out[i] = no[i] ^ (yes[i]^no[i])&-T(one(c))
	}
}

func branch[T any](out []T, cond []bool, yes, no []T) {
	for i, c := range cond[:len(out)] {
		if c {
			out[i] = yes[i]
		} else {
			out[i] = no[i]
		}
	}
}

// hash mixes values into out.
func (l *level) hash(values []pipeline.Value, out []uint64) { l.maskedHash(values, l.p.HashMask, out) }

func (l *level) bucket(s *pipeline.Step, out []int64) {
	l.maskedHash(s.Args, ^uint64(0), viewAs[uint64](out))
	partitions := s.Range.Size()
	l.add(func(n int) {
		for i, h := range out[:n] {
			out[i] = pipeline.BucketOf(uint64(h), partitions)
		}
	})
}

func (l *level) maskedHash(values []pipeline.Value, mask uint64, out []uint64) {
	vectors := make([]*vector, len(values))
	for i, v := range values {
		vectors[i] = l.contents(v)
	}
	l.add(func(n int) {
		out := out[:n]
		clear(out)
		for _, v := range vectors {
			mix(out, head(v, n))
		}
		if ^mask != 0 {
			for i := range out {
				out[i] &= mask
			}
		}
	})
}

func mix(hashes []uint64, values vector) {
	for i, v := range values.Ints {
		hashes[i] = pipeline.HashInt(hashes[i], v)
	}
	for i, v := range values.Wides {
		hashes[i] = pipeline.HashWide(hashes[i], v)
	}
	for i, v := range values.Floats {
		hashes[i] = pipeline.HashFloat(hashes[i], v)
	}
	for i, v := range values.Strs {
		hashes[i] = pipeline.HashStr(hashes[i], v)
	}
}
