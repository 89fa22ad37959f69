package parquet

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/gqe/gqe/internal/fault"
)

// Compression is a codec by its name in COPY and on the command line.
type Compression string

// The codecs that are written.
const (
	Snappy       Compression = "snappy"
	Zstd         Compression = "zstd"
	Gzip         Compression = "gzip"
	LZ4          Compression = "lz4"
	Brotli       Compression = "brotli"
	Uncompressed Compression = "uncompressed"
)

var writtenCodecs = map[Compression]format.CompressionCodec{
	Snappy: format.Snappy, Zstd: format.Zstd, Gzip: format.Gzip, LZ4: format.Lz4Raw, Brotli: format.Brotli, Uncompressed: format.Uncompressed,
}

// compressor serves any number of goroutines.
type compressor struct {
	codec format.CompressionCodec
	level zstd.EncoderLevel
}

func newCompressor(name Compression, zstdLevel int) (compressor, error) {
	codec, ok := writtenCodecs[cmp.Or(name, Snappy)]
	if !ok {
		return compressor{}, fault.New(fault.Query, "Parquet cannot be compressed with %q; choose snappy, zstd, gzip, lz4, brotli or uncompressed", name)
	}
	return compressor{codec, zstd.EncoderLevelFromZstd(zstdLevel)}, nil
}

// zstdEncoders keeps the idle ones of each level. One that served all threads would hold the tables of as many as there are cores.
var zstdEncoders [zstd.SpeedBestCompression + 1]sync.Pool

// compressedBound is room enough for n bytes compressed by any of the codecs.
func compressedBound(n int) int { return n + n/6 + 1024 }

// compress may use room, of compressedBound bytes.
func (c compressor) compress(room, in []byte) ([]byte, error) {
	out := bytes.NewBuffer(room[:0])
	var stream io.WriteCloser
	switch c.codec {
	case format.Snappy:
		return s2.EncodeSnappy(room, in), nil
	case format.Zstd:
		return c.zstd(room, in)
	case format.Lz4Raw:
		n, err := lz4.CompressBlock(in, room, nil)
		return room[:n], err
	case format.Gzip:
		stream = gzip.NewWriter(out)
	case format.Brotli:
		stream = brotli.NewWriterOptions(out, brotli.WriterOptions{Quality: 4, LGWin: 18})
	default:
		return in, nil
	}
	_, err := stream.Write(in)
	err = errors.Join(err, stream.Close())
	return out.Bytes(), err
}

func (c compressor) zstd(room, in []byte) (_ []byte, err error) {
	e, ok := zstdEncoders[c.level].Get().(*zstd.Encoder)
	if !ok {
		e, err = zstd.NewWriter(nil, zstd.WithEncoderLevel(c.level), zstd.WithEncoderCRC(false), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(pageBytes))
		if err != nil {
			return nil, err
		}
	}
	defer zstdEncoders[c.level].Put(e)
	return e.EncodeAll(in, room[:0]), nil
}
