package cpu

import (
	"github.com/gqe/gqe/cpu/internal/simd"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

type int128 = wide.Int

// integers is a column or vector of Ints in any storage. Where a method takes a base and offsets, its rows are base plus
// each offset; with no offsets they are consecutive from base.
type integers interface {
	// load sets out to each row's value times scale, plus shift.
	load(out []int64, base int64, offsets []int32, scale, shift int64)
	// gather reads the given rows, and gives filler for -1.
	gather(out, rows []int64, filler int64)
	store(base int64, values []int64)
}

// testable is integers that a filter can test where they lie.
type testable interface {
	integers
	within(out []bool, base int64, offsets []int32, r interval)
	// selectWithin and selectMembers write the positions of the rows that pass, of which there are len(out), and count them.
	selectWithin(out []int32, base int64, offsets []int32, r interval) int
	selectMembers(out []int32, base int64, offsets []int32, set bitmap) int
}

func integersOf(s memory.Storage, data []byte) integers {
	switch s {
	case memory.U8:
		return narrow[uint8](data)
	case memory.I8:
		return narrow[int8](viewAs[int8](data))
	case memory.U16:
		return narrow[uint16](viewAs[uint16](data))
	case memory.I16:
		return narrow[int16](viewAs[int16](data))
	case memory.U32:
		return narrow[uint32](viewAs[uint32](data))
	case memory.I32:
		return narrow[int32](viewAs[int32](data))
	case memory.I64:
		return narrow[int64](viewAs[int64](data))
	}
	return lowWords(viewAs[int128](data))
}

func integersIn(c *memory.Column) integers { return integersOf(c.Storage, c.Data.Bytes()) }

type integer interface {
	uint8 | int8 | uint16 | int16 | uint32 | int32 | int64
}

type narrow[T integer] []T

func (c narrow[T]) load(out []int64, base int64, offsets []int32, scale, shift int64) {
	switch c = c[base:]; {
	case offsets != nil:
		for i, at := range offsets[:len(out)] {
			out[i] = int64(c[at])*scale + shift
		}
	case scale == 1 && shift == 0:
		simd.Widen(out, c)
	default:
		for i, v := range c[:len(out)] {
			out[i] = int64(v)*scale + shift
		}
	}
}

func (c narrow[T]) gather(out, rows []int64, filler int64) {
	for i, row := range rows[:len(out)] {
		if row >= 0 {
			out[i] = int64(c[row])
		} else {
			out[i] = filler
		}
	}
}

func (c narrow[T]) store(base int64, values []int64) {
	c = c[base:][:len(values)]
	for i, v := range values {
		c[i] = T(v)
	}
}

func (c narrow[T]) within(out []bool, base int64, offsets []int32, r interval) {
	c = c[base:]
	if offsets == nil {
		for i, v := range c[:len(out)] {
			out[i] = r.has(int64(v))
		}
		return
	}
	for i, at := range offsets[:len(out)] {
		out[i] = r.has(int64(c[at]))
	}
}

func (c narrow[T]) selectWithin(out []int32, base int64, offsets []int32, r interval) (n int) {
	c = c[base:]
	if offsets == nil {
		for i, v := range c[:len(out)] {
			out[n] = int32(i)
			n += one(r.has(int64(v)))
		}
		return n
	}
	for i, at := range offsets {
		out[n] = int32(i)
		n += one(r.has(int64(c[at])))
	}
	return n
}

func (c narrow[T]) selectMembers(out []int32, base int64, offsets []int32, set bitmap) (n int) {
	c = c[base:]
	if offsets == nil {
		for i, v := range c[:len(out)] {
			out[n] = int32(i)
			n += set.count(int64(v))
		}
		return n
	}
	for i, at := range offsets {
		out[n] = int32(i)
		n += set.count(int64(c[at]))
	}
	return n
}

// lowWords is a 128-bit column whose values all fit 64.
type lowWords []int128

func (c lowWords) load(out []int64, base int64, offsets []int32, scale, shift int64) {
	for i := range out {
		out[i] = c[base+offsetOf(offsets, i)].Int64()*scale + shift
	}
}

func (c lowWords) gather(out, rows []int64, filler int64) {
	for i, row := range rows[:len(out)] {
		if out[i] = filler; row >= 0 {
			out[i] = c[row].Int64()
		}
	}
}

func (c lowWords) store(base int64, values []int64) {
	for i, v := range values {
		c[base+int64(i)] = wide.From(v)
	}
}

func offsetOf(offsets []int32, i int) int64 {
	if offsets == nil {
		return int64(i)
	}
	return int64(offsets[i])
}
