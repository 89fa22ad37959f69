package operators

import (
	"fmt"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// datum is a SQL value in steps: v where valid is true, otherwise NULL. If dict is set, v indexes it.
type datum struct {
	v, valid pipeline.Value
	dict     *memory.Column
}

// flow is a program in the making over one source batch.
type flow struct {
	*pipeline.Builder
	runner *Runner
	rows   int64
	source *memory.Batch // nil if the rows are not those of a batch

	// columns make each column's steps when they are first needed. A column that a node redefines has one ID, and so one
	// value, throughout a flow.
	columns map[plan.ColumnID]func() datum
	others  func(plan.ColumnID) datum // if set, makes those that columns lacks
	// made remembers expressions and columns, and journal the order in which they came, so that a probe can forget those
	// made for its candidates.
	made    map[memoKey]datum
	journal []memoKey
	sole    map[*plan.Expr]plan.ColumnID
	seeds   map[int64]int64 // by the literal of an OpRandom

	lookups []*memory.Batch // tables made for this flow alone
	err     error           // the first failure while lowering, which the sink reports
}

// memoKey is an expression under a guard, or else a column or a cell.
type memoKey struct {
	expr   *plan.Expr
	guard  pipeline.Value
	within pipeline.Attempt
	column plan.ColumnID
	cell   *cell
}

// with starts a flow over so many rows, and frees what it made once use returns.
func (r *Runner) with(rows int64, use func(*flow) error) error {
	f := &flow{
		Builder: pipeline.NewBuilder(0, rows), runner: r, rows: rows,
		columns: map[plan.ColumnID]func() datum{}, made: map[memoKey]datum{}, sole: map[*plan.Expr]plan.ColumnID{},
	}
	defer func() { memory.ReleaseAll(f.lookups) }()
	return use(f)
}

// over is with, for the rows of a batch whose columns are cols. A nil batch has no rows.
func (r *Runner) over(batch *memory.Batch, cols []plan.Column, use func(*flow) error) error {
	return r.with(rowsOf(batch), func(f *flow) error {
		f.source = batch
		f.bind(cols, batch, f.Row())
		return use(f)
	})
}

func rowsOf(batch *memory.Batch) int64 {
	if batch == nil {
		return 0
	}
	return batch.Rows
}

func (f *flow) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

func (f *flow) memo(key memoKey, lower func() datum) datum {
	d, ok := f.made[key]
	if !ok {
		d = lower()
		f.made[key] = d
		f.journal = append(f.journal, key)
	}
	return d
}

// forgetting runs lower and then forgets the values that it made.
func (f *flow) forgetting(lower func()) {
	mark := len(f.journal)
	lower()
	for _, key := range f.journal[mark:] {
		delete(f.made, key)
	}
	f.journal = f.journal[:mark]
}

func (f *flow) column(id plan.ColumnID) datum {
	lower := f.columns[id]
	if lower == nil && f.others != nil {
		lower = func() datum { return f.others(id) }
	}
	if lower == nil {
		panic(fmt.Sprintf("column #%d is not in scope", id))
	}
	return f.memo(memoKey{column: id}, func() (d datum) {
		f.Strictly(func() { d = lower() })
		return d
	})
}

func (f *flow) all(cols []plan.Column) []datum {
	out := make([]datum, len(cols))
	for i, c := range cols {
		out[i] = f.column(c.ID)
	}
	return out
}

// bind makes cols the columns of batch at row. They are NULL where row is -1, and always if batch is nil.
func (f *flow) bind(cols []plan.Column, batch *memory.Batch, row pipeline.Value) {
	for i, c := range cols {
		f.columns[c.ID] = func() datum {
			if batch == nil {
				return f.null(c.Type)
			}
			return f.typed(f.read(batch.Columns[i], row), c.Type)
		}
	}
}

// read is a stored column at row, with a BOOLEAN still as an integer.
func (f *flow) read(c *memory.Column, row pipeline.Value) datum {
	d := datum{v: f.Read(c, row), valid: pipeline.True, dict: c.Dict}
	if c.Valid != nil {
		d.valid = f.ReadFlag(c.Valid, row)
	} else if f.Range(row).Lo.Hi < 0 {
		d.valid = f.Compare(pipeline.Le, f.Int(0), row)
	}
	return d
}

func (f *flow) project(cols []plan.Column, values []*plan.Expr) {
	for i, c := range cols {
		if e := values[i]; e.Kind != plan.ExprColumn || e.Column != c.ID {
			f.columns[c.ID] = func() datum { return f.eval(e, pipeline.True) }
		}
	}
	// A random value belongs to the row as it is now, before any join makes copies of it.
	for i, c := range cols {
		if isRandom(values[i]) {
			f.column(c.ID)
		}
	}
}

// keep drops the rows for which any of conds is not true, testing them in order.
func (f *flow) keep(conds ...*plan.Expr) {
	for _, e := range conds {
		f.Keep(f.truth(f.eval(e, pipeline.True)))
	}
}
