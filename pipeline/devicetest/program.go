package devicetest

import (
	"slices"
	"strings"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// column is what the contract says of an output column.
type column struct {
	class  functions.Class
	bounds wide.Range
	from   pipeline.Value
}

func columnsOf(p *pipeline.Program, values []pipeline.Value) (columns []column) {
	for _, v := range values {
		columns = append(columns, column{p.Steps[v].Class, p.Steps[v].Range, v})
	}
	return columns
}

// run gives the device's rows and how many batches they came in. It reports false if the program failed, as it should have.
func (g *generator) run(p *pipeline.Program, columns []column, want *reference) (rows [][]value, batches int, ok bool) {
	err := g.device.Run(g.t.Context(), p, func(b *memory.Batch) error {
		defer b.Release()
		if batches++; b.Rows == 0 || len(b.Columns) != len(columns) {
			g.t.Fatalf("a batch has %d rows and %d columns, of %d", b.Rows, len(b.Columns), len(columns))
		}
		from := len(rows)
		rows = append(rows, make([][]value, b.Rows)...)
		for i, c := range b.Columns {
			g.checkForm(p, c, columns[i], b.Rows)
			for row, v := range g.download(c) {
				rows[from+row] = append(rows[from+row], v)
			}
		}
		return nil
	})
	if len(want.faults) == 0 {
		g.check(err)
		g.checkMarks(want)
		return rows, batches, true
	}
	for message := range want.faults {
		if fault.KindOf(err) == fault.Query && strings.HasPrefix(err.Error(), message) {
			return nil, 0, false
		}
	}
	g.t.Fatalf("got the error %v, want one of %v", err, want.faults)
	return nil, 0, false
}

func (g *generator) checkForm(p *pipeline.Program, c *memory.Column, want column, rows int64) {
	pins, fresh := p.Origins(want.from)
	switch storage := pipeline.StorageOf(want.class, want.bounds); {
	case c.Len != rows:
		g.t.Fatalf("a column has %d rows, and its batch %d", c.Len, rows)
	case storage == memory.Refs && p.NeedsHost():
	case fresh && !c.Storage.IsText(), !fresh && c.Storage != storage:
		g.t.Fatalf("a column is stored as %s, want %s, or text if fresh (%t)", c.Storage, storage, fresh)
	case storage.IsInteger() && c.Range != want.bounds:
		g.t.Fatalf("a column has the range %v, want %v", c.Range, want.bounds)
	case !fresh && slices.ContainsFunc(pins, func(pin *memory.Buffer) bool { return !slices.Contains(c.Pins, pin) }):
		g.t.Fatal("a column does not pin its strings")
	}
}

func (g *generator) checkMarks(want *reference) {
	for _, flags := range g.marks {
		for row, flag := range g.fetch(flags).Bytes() {
			if (flag == 1) != want.marked[flags][int64(row)] {
				g.t.Fatalf("row %d has the mark %d", row, flag)
			}
		}
	}
}

// inParts reports whether p may emit several batches where another program must emit one.
func inParts(p *pipeline.Program) bool { return p.Allocates() || p.NeedsHost() }

// disturb gives the program an estimate that may be far out, and sometimes makes hashes collide.
func (g *generator) disturb(p *pipeline.Program) {
	if p.Rows = anyOf(g.world, 0, 1, g.sourceRows, 1<<18); g.oneIn(5) {
		p.HashMask = anyOf[uint64](g.world, 0x3f, 0xf00000000000000f)
	}
}

func testCollect(w *world) {
	g := w.newGenerator()
	var outputs []pipeline.Value
	if !w.oneIn(15) {
		outputs = append([]pipeline.Value{g.Row()}, g.shown...)
		for range 1 + w.IntN(5) {
			outputs = append(outputs, g.expression(anyOf(w, g.anyClass(), g.anyClass(), functions.Bool), w.IntN(5)))
		}
	}
	p := g.Collect(reservation, outputs, w.oneIn(2))
	g.disturb(p)
	want := w.interpret(p, p.Collect.Values)
	got, batches, ok := g.run(p, columnsOf(p, p.Collect.Values), want)
	if !ok {
		return
	}
	whole := p.OneToOne() && !inParts(p)
	if whole && batches > 1 {
		w.t.Errorf("a one-to-one program gave %d batches", batches)
	}
	bySource := func(a, b []value) int { return compare(a[0], b[0]) }
	if (whole || p.Collect.Ordered) && len(outputs) > 0 && !slices.IsSortedFunc(got, bySource) {
		w.t.Error("the rows are not in source order")
	}
	w.sameRows(got, want.rows)
}
