package recode

import (
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// wides is the integers of an I128 column.
type wides []wide.Int

func (in wides) bounds() wide.Range {
	r := wide.Point(in[0])
	for _, v := range in {
		r = r.Union(wide.Point(v))
	}
	return r
}

func (in wides) ascends() (int64, bool) {
	distinct, last := int64(1), in[0]
	for _, v := range in {
		if v.Less(last) {
			return 0, false
		}
		if v != last {
			distinct, last = distinct+1, v
		}
	}
	return distinct, true
}

func (in wides) copyTo(out *memory.Column) {
	switch out.Storage.Width() {
	case 1:
		lowBits(narrowOf[uint8](out), in)
	case 2:
		lowBits(narrowOf[uint16](out), in)
	case 4:
		lowBits(narrowOf[uint32](out), in)
	default:
		lowBits(narrowOf[int64](out), in)
	}
}

func lowBits[T integer](out narrow[T], in wides) {
	for i, v := range in {
		out[i] = T(v.Lo)
	}
}

// sketch hashes a value that fits 64 bits as a narrow column does, since the parts of one column differ in width.
func (in wides) sketch(s *Sketch) {
	for _, v := range in {
		if v.IsInt64() {
			s.add(mix(v.Lo))
		} else {
			s.add(mix(v.Lo ^ mix(uint64(v.Hi))))
		}
	}
}
