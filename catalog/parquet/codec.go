package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/gqe/gqe/catalog/internal/snappy"
	"github.com/gqe/gqe/internal/fault"
)

// zstdDecoder serves any number of goroutines, and starts none of its own.
var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

var errPageSize = errors.New("its size is not as its header says")

// decompress fills all of out.
func decompress(codec format.CompressionCodec, out, in []byte) (err error) {
	n := len(out)
	switch codec {
	case format.Snappy:
		err = snappy.Decode(out, in)
	case format.Zstd:
		n, err = unzstd(out, in)
	case format.Gzip:
		var r io.Reader
		if r, err = gzip.NewReader(bytes.NewReader(in)); err == nil {
			err = readExactly(r, out)
		}
	case format.Brotli:
		err = readExactly(brotli.NewReader(bytes.NewReader(in)), out)
	case format.Lz4, format.Lz4Raw:
		// The older of the two names was used both for Hadoop's frames and for bare blocks.
		if codec == format.Lz4Raw || !unframeLZ4(out, in) {
			n, err = lz4.UncompressBlock(in, out)
		}
	default:
		return fault.New(fault.Unsupported, "it is compressed with %s; write the file again with Snappy or Zstandard", codec)
	}
	if err == nil && n != len(out) {
		err = errPageSize
	}
	if err != nil {
		return fmt.Errorf("a %s page does not decompress (%w)", codec, err)
	}
	return nil
}

func unzstd(out, in []byte) (int, error) {
	d, err := zstdDecoder()
	if err != nil {
		return 0, err
	}
	got, err := d.DecodeAll(in, out[:0])
	if len(got) == len(out) && &got[0] != &out[0] {
		copy(out, got)
	}
	return len(got), err
}

// readExactly reads on to the stream's end, where its checksum is checked.
func readExactly(r io.Reader, out []byte) error {
	if _, err := io.ReadFull(r, out); err != nil {
		return err
	}
	if n, err := io.ReadFull(r, make([]byte, 1)); n == 0 && !errors.Is(err, io.EOF) {
		return err
	} else if n > 0 {
		return errPageSize
	}
	return nil
}

// unframeLZ4 decodes blocks that each follow their two sizes, and reports whether in was such.
func unframeLZ4(out, in []byte) bool {
	for len(in) >= 8 {
		size, stored := int(binary.BigEndian.Uint32(in)), int(binary.BigEndian.Uint32(in[4:]))
		if in = in[8:]; size > len(out) || stored > len(in) {
			return false
		}
		if n, err := lz4.UncompressBlock(in[:stored], out[:size]); err != nil || n != size {
			return false
		}
		out, in = out[size:], in[stored:]
	}
	return len(in) == 0 && len(out) == 0
}
