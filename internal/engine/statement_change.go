package engine

import (
	"context"
	"strings"

	"github.com/gqe/gqe/internal/engine/stored"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql"
)

// collect stores the rows of a query, or none if it is nil, in j.fresh. Those of a change must keep the table's rules.
func (j *job) collect(ctx context.Context, query *plan.Query, d *sql.Definition, change *sql.Change) (err error) {
	// The query holds memory meanwhile, so if there is no room it must run again rather than wait.
	b := stored.NewBuilder(d.Fields, j.shelf(j.ingested.keep))
	defer b.Close()
	if query != nil {
		j.report.Changed = 0
		err = j.run(ctx, query, j.report, func(batch *memory.Batch) error {
			if change != nil {
				if err := j.inspect(batch, d, change); err != nil {
					return err
				}
			}
			return b.Add(batch)
		})
	}
	if err == nil {
		j.fresh, err = b.Finish()
	}
	return err
}

// run lends each batch of a query's result to use.
func (e *Engine) run(ctx context.Context, query *plan.Query, report *Report, use func(*memory.Batch) error) error {
	staged, err := e.optimize(ctx, query)
	if err != nil {
		return err
	}
	report.Fallbacks = nil
	return e.execute(ctx, staged, report, func(batch *memory.Batch) error {
		defer batch.Release()
		return use(batch)
	})
}

// inspect checks the rules that concern one row at a time, and counts the rows that an UPDATE set.
func (j *job) inspect(batch *memory.Batch, d *sql.Definition, c *sql.Change) error {
	count := func(column int, test func(*memory.Column, int64) bool) (n int64) {
		for i := range batch.Rows {
			if test(batch.Columns[column], i) {
				n++
			}
		}
		return n
	}
	isFalse := func(c *memory.Column, i int64) bool { return !c.IsNull(i) && c.Int(i).Lo == 0 }
	for _, field := range d.NotNull {
		if batch.Columns[field].Valid != nil && count(field, (*memory.Column).IsNull) > 0 {
			return fault.At(fault.Query, c.Pos, "the column %q of %s is NOT NULL, but a row has NULL there; give it a value", d.Fields[field].Name, c.Name)
		}
	}
	for i, check := range d.Checks {
		if count(len(d.Fields)+i, isFalse) > 0 {
			return fault.At(fault.Query, c.Pos, "a row breaks CHECK %s of %s; mend it or leave it out", check, c.Name)
		}
	}
	if c.Kind == sql.Update {
		j.report.Changed += batch.Rows - count(len(batch.Columns)-1, isFalse)
	}
	return nil
}

// change puts j.fresh after a table's rows, or in their place.
func (j *job) change(ctx context.Context, c *sql.Change) (err error) {
	old, shelf := current(ctx, c.Name), j.patientShelf(ctx)
	var rows *stored.Rows
	switch c.Kind {
	case sql.Insert:
		rows, err = old.Plus(j.fresh, shelf)
		j.report.Changed = j.fresh.Count()
	case sql.Delete:
		j.report.Changed = old.Count() - j.fresh.Count()
		fallthrough
	default:
		rows = j.fresh.Share()
	}
	defer rows.Close()
	if err != nil || j.report.Changed == 0 {
		return err
	}
	for _, key := range old.definition.Keys {
		doubt := c.Kind == sql.Update
		if c.Kind == sql.Insert {
			doubt, err = old.MayRepeat(j.fresh, key.Fields, shelf)
		}
		if err == nil && doubt {
			err = j.checkKey(ctx, c.Object, rows, key)
		}
		if err != nil {
			return err
		}
	}
	j.replace(ctx, c.Name, created{rows.Share(), old.definition})
	return nil
}

// checkKey fails if two rows have the same key.
func (j *job) checkKey(ctx context.Context, o sql.Object, rows *stored.Rows, key sql.Key) error {
	table := j.tables.Unlisted(o.Name, rows.Share(), false)
	defer table.Close()
	return j.admission.run(ctx, func(*ticket) error {
		query, err := key.Repeated(ctx, table, j.env(ctx, nil))
		if err != nil {
			return err
		}
		var values []string
		err = j.run(ctx, query, &Report{}, func(batch *memory.Batch) error {
			for i := 0; i < len(key.Fields) && batch.Rows > 0; i++ {
				values = append(values, table.Fields()[key.Fields[i]].Name+" = "+batch.Columns[i].Str(0))
			}
			return nil
		})
		if err != nil || values == nil {
			return err
		}
		rule := "UNIQUE"
		if key.Primary {
			rule = "PRIMARY KEY"
		}
		return fault.At(fault.Query, o.Pos, "%s would have a duplicate key, %.200s, which its %s constraint forbids; leave one of the rows out",
			o.Name, strings.Join(values, ", "), rule)
	})
}
