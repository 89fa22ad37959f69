package querygen

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gqe/gqe/cpu"
	"github.com/gqe/gqe/exec"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql"
)

var (
	boolean, integer, bigint = plan.Of(plan.Bool), plan.Of(plan.Int32), plan.Of(plan.Int64)
	double, varchar          = plan.Of(plan.Float64), plan.Of(plan.String)
	date, timestamp          = plan.Of(plan.Date), plan.Of(plan.Timestamp)
	pair                     = plan.StructOf(plan.Member{Name: "a", Type: integer}, plan.Member{Name: "b", Type: varchar})

	decimals    = []plan.Type{plan.DecimalOf(4, 1), plan.DecimalOf(9, 2), plan.DecimalOf(18, 3), plan.DecimalOf(18, 0), plan.DecimalOf(38, 10)}
	commonTypes = []plan.Type{integer, integer, integer, bigint, varchar, varchar, double, decimals[1], date, boolean}
	plainTypes  = slices.Concat(decimals, typesOf(plan.Bool, plan.Int8, plan.Int16, plan.Int32, plan.Int64, plan.Int128, plan.Uint8,
		plan.Uint16, plan.Uint32, plan.Uint64, plan.Float32, plan.Float64, plan.String, plan.Date, plan.Timestamp, plan.TimestampTZ,
		plan.Time, plan.Interval, plan.UUID, plan.Blob, plan.JSON))
	nestedTypes = []plan.Type{
		plan.ListOf(integer), plan.ListOf(integer), plan.ListOf(varchar), plan.ListOf(double), plan.ListOf(plan.ListOf(bigint)),
		pair, plan.ListOf(pair), plan.MapOf(varchar, integer),
	}
)

func typesOf(kinds ...plan.Kind) (types []plan.Type) {
	for _, k := range kinds {
		types = append(types, plan.Of(k))
	}
	return types
}

func (g *generator) anyType() plan.Type {
	switch n := g.IntN(10); {
	case n < 6:
		return pick(g, commonTypes...)
	case n < 9:
		return pick(g, plainTypes...)
	}
	return pick(g, nestedTypes...)
}

// holds reports whether t, or any part of it, is of one of the kinds.
func holds(t plan.Type, kinds ...plan.Kind) bool {
	return slices.Contains(kinds, t.Kind) || slices.ContainsFunc(t.Members(), func(m plan.Member) bool { return holds(m.Type, kinds...) })
}

func holdsFloat(t plan.Type) bool { return holds(t, plan.Float32, plan.Float64) }

// usable rules out the types that cannot be written in a cast, and those that gqe is documented to compare differently.
func usable(t plan.Type) bool {
	return !holds(t, plan.Null) && (!t.IsNested() || !holds(t, plan.Interval)) && (t.Kind != plan.Struct || t.Members() != nil)
}

var evaluator = sync.OnceValue(func() plan.Evaluator {
	return exec.Evaluator(cpu.New(memory.NewHostPool(1<<30), cpu.Options{Threads: 1}))
})

// typeOf asks the binder for the type of a template, so that the generator needs no rules of its own. The other engine
// checks the answer, as it does that of every result column.
func typeOf(template string, args []expr) (plan.Type, bool) {
	columns, standIns := []string{"0"}, slices.Clone(args)
	for i, a := range args {
		if !a.constant {
			columns, standIns[i].node = append(columns, fmt.Sprintf("null::%s as a%d", a.typ, i)), cat("a", i)
		}
	}
	statements, err := sql.Parse(fmt.Sprintf("select %s from (select %s)", format(template, standIns...), strings.Join(columns, ", ")))
	if err != nil {
		return plan.Type{}, false
	}
	query, err := sql.Bind(context.Background(), statements[0], sql.Env{Evaluate: evaluator()})
	if err != nil {
		return plan.Type{}, false
	}
	t := query.Root.Columns()[0].Type
	return t, usable(t)
}
