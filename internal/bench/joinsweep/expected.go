package joinsweep

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// cutOffs are days since 1970. They keep about 1/64, 1/16, 1/8, 1/5, 1/3, 1/2, 3/4 and all of the orders.
var cutOffs = []int64{8073, 8185, 8336, 8516, 8837, 9238, 9840, 10441}

func dateOf(day int64) string { return time.Unix(day*86400, 0).UTC().Format(time.DateOnly) }

func queryFor(cutOff int) string {
	return fmt.Sprintf(`select l_shipmode, o_orderpriority, count(*) as lines
from lineitem join orders on l_orderkey = o_orderkey
where o_orderdate < date '%s'
group by l_shipmode, o_orderpriority`, dateOf(cutOffs[cutOff]))
}

type group struct{ mode, priority string }

// answer is the lines in each group that has any.
type answer map[group]int64

// choices numbers a column's few strings, which differ in their first two bytes.
type choices struct {
	names  []string
	number [1 << 16]uint8
}

func choicesOf(column string) *choices {
	c := &choices{names: tpch.Choices(column)}
	for i, name := range c.names {
		c.number[int(name[0])<<8|int(name[1])] = uint8(i)
	}
	return c
}

// each calls do with every row of a Text32 column and the number of its string.
func (c *choices) each(column *memory.Column, do func(row int, choice uint8)) {
	text := column.Text.Bytes()
	for row, at := range memory.View[uint32](column.Data)[:column.Len] {
		do(row, c.number[int(text[at])<<8|int(text[at+1])])
	}
}

// expectedAnswers works out the answer at each cut-off from the generator's rows, with no part of the engine.
func expectedAnswers(ctx context.Context, g *tpch.Generator, o tpch.Options) ([]answer, error) {
	const classes = 8 // of ship modes, and of priorities
	modes, priorities := choicesOf("l_shipmode"), choicesOf("o_orderpriority")
	keysOf := func(c *memory.Column) func(row int) int64 {
		if c.Storage == memory.I32 {
			keys := memory.View[int32](c.Data)
			return func(row int) int64 { return int64(keys[row]) }
		}
		keys, shift := memory.View[int64](c.Data), 0
		if o.Scramble {
			shift = 32
		}
		return func(row int) int64 { return keys[row] >> shift }
	}

	// By order key, of which a quarter are used: the first cut-off that keeps the order, and its priority.
	orders := make([]uint8, 4*rowsIn(g.Source("orders"))+32)
	err := eachPart(ctx, g.Source("orders"), o.Threads, func(c []*memory.Column) {
		key, dates := keysOf(c[0]), memory.View[int32](c[1].Data)
		priorities.each(c[2], func(row int, priority uint8) {
			first, _ := slices.BinarySearch(cutOffs, int64(dates[row])+1)
			orders[key(row)] = uint8(first)*classes + priority
		})
	}, "o_orderkey", "o_orderdate", "o_orderpriority")
	if err != nil {
		return nil, err
	}

	answers := make([]answer, len(cutOffs))
	for i := range answers {
		answers[i] = answer{}
	}
	var mu sync.Mutex
	return answers, eachPart(ctx, g.Source("lineitem"), o.Threads, func(c []*memory.Column) {
		var counts [256][classes]int64
		// The look-ups have a loop of their own, so that their cache misses overlap.
		key, found := keysOf(c[0]), make([]uint8, c[0].Len)
		for row := range found {
			found[row] = orders[key(row)]
		}
		modes.each(c[1], func(row int, mode uint8) { counts[found[row]][mode]++ })
		mu.Lock()
		defer mu.Unlock()
		for order, byMode := range &counts {
			for mode, n := range byMode {
				for i := order / classes; n > 0 && i < len(answers); i++ {
					answers[i][group{modes.names[mode], priorities.names[order%classes]}] += n
				}
			}
		}
	}, "l_orderkey", "l_shipmode")
}

func rowsIn(s catalog.Source) (rows int64) {
	for _, n := range s.Parts() {
		rows += n
	}
	return rows
}

// eachPart lends visit the named columns of every part, in parallel.
func eachPart(ctx context.Context, s catalog.Source, threads int, visit func([]*memory.Column), names ...string) (err error) {
	pool := memory.NewHostPool(0)
	defer func() { err = errors.Join(err, pool.Close()) }()
	if threads == 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	return parallel.For(ctx, threads, len(s.Parts()), func(_, part int) (err error) {
		if s.Parts()[part] == 0 {
			return nil
		}
		columns := make([]*memory.Column, len(names))
		defer memory.ReleaseAll(columns)
		for i, name := range names {
			field := slices.IndexFunc(s.Fields(), func(f plan.Field) bool { return f.Name == name })
			if columns[i], err = s.Read(ctx, part, field, pool.Reserve("expected answers")); err != nil {
				return err
			}
		}
		visit(columns)
		return nil
	})
}
