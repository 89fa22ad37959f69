package cpu

import (
	"github.com/gqe/gqe/cpu/internal/simd"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
)

// part is finished groups of one table, which come out together.
type part struct {
	table    *table
	from, to int
	// sparse says that only the groups marked in table.seen exist, of which there are rows.
	sparse bool
	rows   int64
}

func span(t *table, from, to int) part {
	return part{table: t, from: from, to: to, rows: int64(to - from)}
}

// each calls do with the part's groups, as many at a time as fit the buffer.
func (p part) each(buffer []int32, do func(groups []int32)) {
	for from := p.from; from < p.to; from += len(buffer) {
		groups := buffer[:min(len(buffer), p.to-from)]
		if p.sparse {
			groups = groups[:simd.Select(groups, p.table.seen.items[from:][:len(groups)])]
			for i := range groups {
				groups[i] += int32(from)
			}
		} else {
			countUp(groups, from)
		}
		do(groups)
	}
}

// output is the batch of every part's groups, or nil if there are none.
func (g *grouping) output(parts []part) (*memory.Batch, error) {
	starts := make([]int64, len(parts)+1)
	for i, p := range parts {
		starts[i+1] = starts[i] + p.rows
	}
	rows := starts[len(parts)]
	if rows == 0 {
		return nil, nil
	}
	fields := g.fields(g.p.Group.Keys)
	for _, a := range g.p.Group.Accumulators {
		fields = append(fields, field{a.Class, a.Range, a.Value})
	}
	batch, err := g.newBatch(fields, rows)
	if err != nil {
		return nil, err
	}
	err = parallel.For(g.ctx, min(g.threads, g.chunks(rows)), len(parts), func(_, i int) error {
		return parts[i].write(batch, starts[i], fields, g.vectorRows)
	})
	if err != nil {
		batch.Release()
		return nil, err
	}
	return g.settle(batch, fields)
}

func (p part) write(batch *memory.Batch, start int64, fields []field, size int) (err error) {
	if p.rows == 0 {
		return nil
	}
	buffer, t := make([]int32, min(size, p.to-p.from)), p.table
	for i := 0; i < len(fields) && err == nil; i++ {
		values, row := newVector(fields[i].class, len(buffer)), start
		p.each(buffer, func(groups []int32) {
			if i < len(t.keys) {
				t.keys[i].read(values, groups)
			} else if k := i - len(t.keys); !t.reducers[k].read(values, groups) {
				err = t.p.Group.Accumulators[k].Overflow
			}
			store(batch.Columns[i], row, values, len(groups))
			row += int64(len(groups))
		})
	}
	return err
}
