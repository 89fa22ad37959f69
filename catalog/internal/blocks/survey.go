package blocks

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unsafe"

	"github.com/gqe/gqe/catalog/internal/input"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
)

// Block is whole rows of a file.
type Block struct {
	Offset, Size int64
	Rows         int
	Slots        int // in its index
}

// Flaw is an error at an offset of the text that a reader was given.
type Flaw struct {
	At      int
	Problem string // and the next step
}

func (f *Flaw) Error() string { return f.Problem }

// Flawed makes a Flaw.
func Flawed(at int, format string, args ...any) error { return &Flaw{at, fmt.Sprintf(format, args...)} }

// Place gives a Flaw, of the text that starts at an offset, its file and line. Any other error stays as it is.
func Place(f *input.File, offset int64, err error) error {
	flaw, ok := errors.AsType[*Flaw](err)
	if !ok {
		return err
	}
	const step = 1 << 18
	feeds, returns := 0, 0
	for at, end := int64(0), offset+int64(flaw.At); at < end; at += step {
		text, err := f.Text(at, min(step, end-at))
		if err != nil {
			return err
		}
		feeds, returns = feeds+strings.Count(text, "\n"), returns+strings.Count(text, "\r")
	}
	return fault.New(fault.Corrupt, "line %d of %s %w", 1+max(feeds, returns), f.Name, flaw)
}

// Survey is one pass over the bytes of a file from Start up to End. T is what the reader learns from a block.
type Survey[T any] struct {
	Start, End int64
	// Cut gives the length of the whole rows that text starts with.
	Cut func(text string) int
	// Check sets the block's Rows and Slots. It is called concurrently.
	Check func(text string, b *Block) (T, error)
}

// Run gives the file's blocks and their findings in order, or else its first flaw.
func (s Survey[T]) Run(ctx context.Context, t *Text) (blocks []Block, found []T, _ error) {
	var mu sync.Mutex
	var failure error
	failedAt := s.End
	next := func() (i int, offset int64, b *memory.Buffer, err error) {
		mu.Lock()
		defer mu.Unlock()
		if offset = s.Start; failure != nil || offset >= s.End {
			return 0, 0, nil, nil
		}
		if b, err = s.take(t); err == nil {
			s.Start += b.Size()
			blocks, found = append(blocks, Block{}), append(found, *new(T))
		}
		return len(blocks) - 1, offset, b, err
	}
	check := func(i int, offset int64, b *memory.Buffer) error {
		defer b.Release()
		block := Block{Offset: offset, Size: b.Size()}
		if err := t.checkEncoding(textOf(b)); err != nil {
			return err
		}
		finding, err := s.Check(textOf(b), &block)
		mu.Lock()
		defer mu.Unlock()
		blocks[i], found[i] = block, finding
		return err
	}
	err := parallel.For(ctx, t.workers, t.workers, func(_, _ int) error {
		for ctx.Err() == nil {
			i, offset, b, err := next()
			if b != nil {
				err = check(i, offset, b)
			}
			if mu.Lock(); err != nil && offset < failedAt {
				failure, failedAt = err, offset
			}
			if mu.Unlock(); b == nil {
				return nil
			}
		}
		return ctx.Err()
	})
	if err == nil {
		err = Place(t.File, failedAt, failure)
	}
	return blocks, found, err
}

// take reads the next block, which is larger than most if one row is.
func (s Survey[T]) take(t *Text) (*memory.Buffer, error) {
	longest := max(t.store.blockSize, min(t.store.tiers.Host().Limit()/8, 1<<30))
	for size := t.store.blockSize; ; size = min(4*size, longest) {
		b, err := t.store.read(t.File, s.Start, min(size, s.End-s.Start))
		if err != nil || s.Start+size >= s.End {
			return b, err
		}
		if n := s.Cut(textOf(b)); n > 0 {
			b.Shrink(int64(n))
			return b, nil
		}
		if b.Release(); size == longest {
			return nil, Flawed(0, "starts a row of more than %s; close its quotes and brackets, or raise --host-memory", memory.FormatBytes(size))
		}
	}
}

func textOf(b *memory.Buffer) string { return unsafe.String(unsafe.SliceData(b.Bytes()), b.Size()) }
