package codegen

import (
	"slices"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// Output is where a Collect writes.
type Output struct {
	// Columns has one for each value, with Room rows.
	Columns []*memory.Column
	Room    int64
	// Limit is the count of rows past which the launch stops instead of counting on.
	Limit int64
	// Sources, if set, is an I64 column that gets each row's source row.
	Sources *memory.Column
}

// Collect is the kernel that writes p's rows to out. Unless p is OneToOne, they come in any order and are counted in
// the control block.
func Collect(p *pipeline.Program, setting Setting, out Output) *Kernel {
	g := newGenerator(p, setting)
	s := sink{inputs: p.Collect.Values}
	// A run of each narrow column is stored as whole words. Those past the last row fall in the buffer's slack.
	s.inRun = p.OneToOne() && p.Begin%Run == 0 && len(out.Columns) <= 4 &&
		!slices.ContainsFunc(out.Columns, func(c *memory.Column) bool { return c.Storage > memory.I64 })
	s.beforeRun = func() {
		for i, c := range out.Columns {
			g.line("gqe::Run<%s> out%d = {};", storageType(c.Storage), i)
		}
	}
	s.afterRun = func() {
		for i, c := range out.Columns {
			g.line("gqe::store_run(%s, p.base + first - %s, out%d);", g.address(c.Data), g.arg(uint64(p.Begin)), i)
		}
	}
	s.row = func() {
		if g.inRun {
			for i, v := range p.Collect.Values {
				g.line("out%d.at[j] = %s;", i, name(v))
			}
			return
		}
		if p.OneToOne() {
			g.line("const u64 to = row - %s;\n{", g.arg(uint64(p.Begin)))
		} else {
			g.line("const u64 to = gqe::claim_row(p.control, %s);\nif (to < %s) {", g.arg(uint64(out.Limit)), g.arg(uint64(out.Room)))
		}
		for i, c := range out.Columns {
			g.line("((%s*)%s)[to] = %s;", storageType(c.Storage), g.address(c.Data), name(p.Collect.Values[i]))
		}
		if out.Sources != nil {
			g.line("((i64*)%s)[to] = row;", g.address(out.Sources.Data))
		}
		g.line("}")
	}
	return g.kernel(s)
}
