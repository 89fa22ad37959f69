package operators

import (
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// notSole stands for several columns, or one that cannot have a dictionary.
const notSole plan.ColumnID = -1

// soleString is the one string column that e reads, 0 if it reads none, or notSole.
func (f *flow) soleString(e *plan.Expr) plan.ColumnID {
	if e.Kind == plan.ExprColumn {
		if e.Type.HeldAsBytes() {
			return e.Column
		}
		return notSole
	}
	if e.Is(plan.OpRandom) {
		return notSole
	}
	id, known := f.sole[e]
	if known || len(e.Args) == 0 {
		return id
	}
	for _, a := range e.Args {
		if other := f.soleString(a); id == 0 {
			id = other
		} else if other != 0 && other != id {
			id = notSole
		}
	}
	f.sole[e] = id
	return id
}

// onDictionary computes an expression over one dictionary column once for each entry, and then only looks rows up.
func (f *flow) onDictionary(e *plan.Expr, guard pipeline.Value) (datum, bool) {
	id := f.soleString(e)
	if id <= 0 || e.Is(plan.OpIsNull) || e.IsNotNull() {
		return datum{}, false
	}
	codes := f.column(id)
	if codes.dict == nil || codes.dict.Len*4 > f.rows {
		return datum{}, false
	}
	size, entries := codes.dict.Len, codes.dict.Len
	if codes.valid != pipeline.True {
		entries++ // the last is for NULL
	}
	err := f.runner.with(entries, func(g *flow) error {
		row := g.Row()
		if entries > size {
			row = g.Select(g.Compare(pipeline.Lt, row, g.Int(size)), row, g.Int(-1))
		}
		g.columns[id] = func() datum { return g.read(codes.dict, row) }
		out := make([]datum, 1)
		if lower := func() { out[0] = g.eval(e, pipeline.True) }; f.Trying() == nil {
			lower()
		} else if failed := g.Try(lower); failed != pipeline.False {
			out = append(out, datum{v: failed, valid: pipeline.True})
		}
		table, err := g.whole("dictionary lookup", out...)
		if err == nil {
			f.lookups = append(f.lookups, table)
		}
		return err
	})
	if err != nil {
		// An entry that fails may be one that no row reaches, so the rows must be computed one by one.
		if fault.KindOf(err) != fault.Query {
			f.fail(err)
		}
		return datum{}, false
	}
	made, row := f.lookups[len(f.lookups)-1].Columns, f.Select(codes.valid, codes.v, f.Int(size))
	if len(made) > 1 {
		f.Fail(f.Convert(f.Read(made[1], row), functions.Bool), pipeline.Blame{Guard: guard})
	}
	table := made[0]
	d := f.read(table, row)
	if e.Type.Kind == plan.Bool && table.Storage.Width() == 1 {
		d.v = f.ReadFlag(table.Data, row)
	}
	return f.typed(d, e.Type), true
}
