package tpch

import (
	"context"
	"io"
	"strconv"
	"sync"
	"time"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// WriteTbl writes a table as dbgen does: a line for each row, and "|" after every field. Parts are formatted in parallel
// and written in order. progress may be nil.
func (g *Generator) WriteTbl(ctx context.Context, w io.Writer, name string, progress func(catalog.Progress)) error {
	s, ok := g.sources[name]
	if !ok {
		return fault.New(fault.Query, "TPC-H has no table %q; choose from %v", name, TableNames())
	}
	done := catalog.Progress{What: name}
	// turns[i] is closed when the parts before i have been written.
	turns := make([]chan struct{}, len(s.parts)+1)
	for i := range turns {
		turns[i] = make(chan struct{})
	}
	for _, rows := range s.parts {
		done.Total += rows
	}
	close(turns[0])
	writePart := func(ctx context.Context, part int) (err error) {
		defer fault.Recover(&err)
		text, err := s.formatPart(ctx, part)
		if err != nil {
			return err
		}
		defer text.Release()
		select {
		case <-turns[part]:
		case <-ctx.Done():
			return ctx.Err()
		}
		if _, err := w.Write(text.Bytes()); err != nil {
			return err
		}
		if done.Done += s.parts[part]; progress != nil {
			progress(done)
		}
		close(turns[part+1])
		return nil
	}
	// A part that fails must wake those that wait for their turn.
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	err := parallel.For(ctx, g.options.Threads, len(s.parts), func(_, part int) error {
		err := writePart(ctx, part)
		if err != nil {
			fail(err)
		}
		return err
	})
	if err != nil {
		return context.Cause(ctx)
	}
	return nil
}

// dateTexts spells every date in the tables, from firstOrderDate.
var dateTexts = sync.OnceValue(func() (texts []string) {
	for day := int64(firstOrderDate); day <= lastOrderDate+maxShipDays+maxReceiptDays; day++ {
		texts = append(texts, time.Unix(day*24*60*60, 0).UTC().Format(time.DateOnly))
	}
	return texts
})

func (s *source) formatPart(ctx context.Context, part int) (*memory.Buffer, error) {
	const maxNumberBytes = len("-9223372036854775808")
	r, batch := s.generator.host.Reserve("TPC-H rows as text"), &memory.Batch{Rows: s.parts[part]}
	defer batch.Release()
	size := batch.Rows * int64(len(s.columns)+1)
	for field := range s.columns {
		c, err := s.Read(ctx, part, field, r)
		if err != nil {
			return nil, err
		}
		if batch.Columns = append(batch.Columns, c); c.Text != nil {
			size += c.Text.Size()
		} else {
			size += batch.Rows * int64(maxNumberBytes)
		}
	}
	text, err := r.Alloc(size)
	if err != nil {
		return nil, err
	}
	out, dates := text.Bytes()[:0], dateTexts()
	for row := range batch.Rows {
		for field, c := range batch.Columns {
			switch col := &s.columns[field]; {
			case col.text != nil:
				out = append(out, c.Str(row)...)
			case col.Type.Kind == plan.Date:
				out = append(out, dates[c.Int(row).Int64()-firstOrderDate]...)
			case col.isWhole:
				out = strconv.AppendInt(out, c.Int(row).Int64()/100, 10)
			case col.Type.Kind == plan.Decimal:
				out = appendCents(out, c.Int(row).Int64())
			default:
				out = strconv.AppendInt(out, c.Int(row).Int64(), 10)
			}
			out = append(out, '|')
		}
		out = append(out, '\n')
	}
	text.Shrink(int64(len(out)))
	return text, nil
}

func appendCents(out []byte, cents int64) []byte {
	if cents < 0 {
		out, cents = append(out, '-'), -cents
	}
	return append(strconv.AppendInt(out, cents/100, 10), '.', byte('0'+cents/10%10), byte('0'+cents%10))
}
