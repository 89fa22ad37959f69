package parquet

import "errors"

// prefixed is a page of DELTA_BYTE_ARRAY: each value is the start of the one before, then bytes of its own.
type prefixed struct {
	shared, added []int64 // lengths
	suffixes      []byte
}

// parsePrefixed checks every length. Its result lies in d.small and in data.
func (d *chunkDecoder) parsePrefixed(data []byte, count int) (p prefixed, err error) {
	lengths, err := sized[int64](&d.small, 2*count)
	if err != nil {
		return p, err
	}
	p.shared, p.added = lengths[:count], lengths[count:]
	if data, err = decodeDeltas(p.shared, data); err != nil {
		return p, err
	}
	if p.suffixes, err = decodeLengths(p.added, data); err != nil {
		return p, err
	}
	var last int64
	for i, shared := range p.shared {
		if shared < 0 || shared > last {
			return p, errors.New("a value shares more bytes with the one before than that one has")
		}
		last = shared + p.added[i]
	}
	return p, nil
}

// spell writes the values end to end.
func (p prefixed) spell(out []byte) {
	last, suffixes := out[:0], p.suffixes
	for i, shared := range p.shared {
		copy(out, last[:shared])
		copy(out[shared:], suffixes[:p.added[i]])
		last, out, suffixes = out, out[shared+p.added[i]:], suffixes[p.added[i]:]
	}
}

// decodeLengths fills lengths from the start of data, and gives the bytes that they add up to.
func decodeLengths(lengths []int64, data []byte) ([]byte, error) {
	text, err := decodeDeltas(lengths, data)
	if err != nil {
		return nil, err
	}
	var total int64
	for _, n := range lengths {
		if n < 0 || n > int64(len(text))-total {
			return nil, errShortPage
		}
		total += n
	}
	return text[:total], nil
}
