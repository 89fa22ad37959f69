package parquet

import (
	"fmt"
	"math/bits"

	"github.com/parquet-go/parquet-go/format"
)

// decodeLevels fills out with levels of at most highest, and gives the rest of data. A version 1 page has them at the start
// of data, in this encoding, and a version 2 page apart.
func (d *chunkDecoder) decodeLevels(out []uint8, highest uint8, h *page, encoding format.Encoding, apart, data []byte) ([]byte, error) {
	if highest == 0 {
		clear(out)
		return data, nil
	}
	levels, err := sized[uint32](&d.small, len(out))
	if err != nil {
		return nil, err
	}
	switch width := bits.Len8(highest); {
	case h.Type == format.DataPageV2:
		err = decodeHybrid(levels, apart, width)
	case encoding == format.BitPacked:
		data, err = decodeHighBitsFirst(levels, data, width)
	default:
		if apart, data, err = cutPrefixed(data); err == nil {
			err = decodeHybrid(levels, apart, width)
		}
	}
	if err != nil {
		return nil, err
	}
	var most uint32
	for i, level := range levels {
		out[i], most = uint8(level), max(most, level)
	}
	if most > uint32(highest) {
		return nil, fmt.Errorf("a page has level %d where its schema allows %d", most, highest)
	}
	return data, nil
}

// decodeHighBitsFirst decodes BIT_PACKED, which only old writers use.
func decodeHighBitsFirst(out []uint32, in []byte, width int) (rest []byte, err error) {
	size := (len(out)*width + 7) / 8
	if size > len(in) {
		return nil, errShortPage
	}
	clear(out)
	for bit := range len(out) * width {
		out[bit/width] = out[bit/width]<<1 | uint32(in[bit/8]>>(7-bit%8)&1)
	}
	return in[size:], nil
}
