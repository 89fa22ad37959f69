package input

import (
	"bufio"
	"context"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

// Spool keeps all that a reader gives.
func Spool(ctx context.Context, tiers *memory.Tiers, name string, from io.Reader) (*File, error) {
	f := &File{Name: name, spooled: true}
	piece := make([]byte, min(max(tiers.Host().Limit()/256, 16<<10), 1<<20))
	for {
		n, end := fill(piece, from)
		err := ctx.Err()
		if err == nil && n > 0 {
			var p *memory.Parcel
			if p, err = tiers.Stow("keeping "+name, memory.Turn{math.MaxInt64}, piece[:n]); err == nil {
				f.pieces, f.Size = append(f.pieces, p), f.Size+int64(n)
			}
		}
		switch {
		case err != nil:
		case end == nil:
			continue
		case errors.Is(end, io.EOF):
			return f, nil
		default:
			err = Damaged(name, end)
		}
		f.Close()
		return nil, err
	}
}

// fill is io.ReadFull, but tells the end of the input from a decompressor's io.ErrUnexpectedEOF.
func fill(p []byte, from io.Reader) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = from.Read(p[n:])
		n += more
	}
	return n, err
}

// Damaged gives a library's error the file's name. One of gqe's own stays as it is.
func Damaged(name string, err error) error {
	if own, ok := errors.AsType[*fault.Error](err); ok {
		return own
	}
	return fault.New(fault.Corrupt, "%s is damaged or cut short: %w; get the file again", name, err)
}

func (f *File) reader() io.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(f, 0, f.Size), 256<<10)
}

// become replaces f's bytes with what a reader makes of them.
func (f *File) become(ctx context.Context, tiers *memory.Tiers, from io.Reader) error {
	made, err := Spool(ctx, tiers, f.Name, from)
	if err == nil {
		f.Close()
		made.state, made.Remote = f.state, f.Remote
		*f = *made
	}
	return err
}

// Decompress undoes gzip or Zstandard, if the first bytes show either.
func (f *File) Decompress(ctx context.Context, tiers *memory.Tiers) error {
	switch head, err := f.Text(0, 4); {
	case err != nil:
		return err
	case strings.HasPrefix(head, "\x1f\x8b"):
		r, err := gzip.NewReader(f.reader())
		if err != nil {
			return Damaged(f.Name, err)
		}
		return f.become(ctx, tiers, r)
	case head == "\x28\xb5\x2f\xfd" || head == "\x50\x2a\x4d\x18": // pzstd starts with a frame to skip
		// The window is the most that the zstd program accepts unasked.
		r, err := zstd.NewReader(f.reader(), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return Damaged(f.Name, err)
		}
		defer r.Close()
		return f.become(ctx, tiers, r)
	}
	return nil
}

// Decode turns text of another encoding into UTF-8.
func (f *File) Decode(ctx context.Context, tiers *memory.Tiers, from encoding.Encoding) error {
	return f.become(ctx, tiers, from.NewDecoder().Reader(f.reader()))
}
