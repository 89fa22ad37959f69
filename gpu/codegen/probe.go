package codegen

import (
	"fmt"
	"slices"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/pipeline"
)

// ExactTags reports whether a hashed index's tags are its keys.
func ExactTags(x *pipeline.Index) bool { return x.Keys.Size() <= 1<<32 }

// offset is a key's distance from the least of keys, and the greatest distance, as two arguments of a call.
func (g *generator) offset(key pipeline.Value, keys wide.Range) string {
	return fmt.Sprintf("(u64)%s - %s, %s", g.inClass(key), g.arg(keys.Lo.Lo), g.arg(keys.Hi.Lo-keys.Lo.Lo))
}

func (g *generator) contains(s *pipeline.Step) string {
	need(&g.headers, "join.cuh")
	bits, wanted := g.address(s.Set.Bits), g.reached(s)
	if s.Set.Exact {
		return fmt.Sprintf("gqe::in_bitmap(%s, %s, %s)", bits, g.offset(s.Args[0], s.Set.Keys), wanted)
	}
	return fmt.Sprintf("gqe::in_bloom(%s, %s, %s, %s)", bits, g.arg(uint64(s.Set.Words-1)), name(s.Args[0]), wanted)
}

// firstRow is the first build row with a Candidate's key, or -1.
func (g *generator) firstRow(s *pipeline.Step) string {
	x, key := s.Index, s.Args[0]
	switch x.Layout {
	case pipeline.AllRows:
		if x.Spans {
			return fmt.Sprintf("((i32)((i64)%s >> 32) < (i32)%[1]s ? (i32)((i64)%[1]s >> 32) : -1)", name(key))
		}
		return "(" + g.arg(uint64(x.Rows)) + " ? 0 : -1)"
	case pipeline.Identity:
		return "gqe::identity_row(" + g.offset(key, x.Keys) + ")"
	case pipeline.Direct:
		return "gqe::direct_row(" + g.address(x.Slots) + ", " + g.offset(key, x.Keys) + ")"
	case pipeline.Ranked:
		// An argument even when it is null, so that one kernel serves sorted keys and others.
		var slots uint64
		if x.Slots != nil {
			slots = uint64(x.Slots.Addr())
		}
		return fmt.Sprintf("gqe::ranked_row(%s, %s, %s, %s)", g.address(x.Bits), g.address(x.Ranks), g.arg(slots), g.offset(key, x.Keys))
	}
	confirm := "true"
	if !ExactTags(x) {
		confirm = "(i64)" + g.fetch(x.KeyColumn, "found") + " == " + name(key)
	}
	return fmt.Sprintf("gqe::hashed_row(%s, %s, %s, %t, [&](i32 found) { return %s; })",
		g.address(x.Slots), g.arg(uint64(x.Capacity)), g.offset(key, x.Keys), ExactTags(x), confirm)
}

// nextRow is the build row with the same key as row, or -1.
func (g *generator) nextRow(s *pipeline.Step, row string) string {
	x := s.Index
	switch {
	case x.Unique:
		return "-1"
	case x.Spans:
		return fmt.Sprintf("%s + 1 < (i32)%s ? %[1]s + 1 : -1", row, name(s.Args[0]))
	case x.Layout == pipeline.AllRows:
		return fmt.Sprintf("%s + 1 < (i32)%s ? %[1]s + 1 : -1", row, g.arg(uint64(x.Rows)))
	}
	return "gqe::next_row(" + g.address(x.Next) + ", " + row + ")"
}

// probe writes the steps from the Candidate at open to its Join, and returns the Join's position. If that expands rows,
// it leaves a loop open for the rest of the pipeline.
func (g *generator) probe(open int) int {
	need(&g.headers, "join.cuh")
	end := open + slices.IndexFunc(g.Steps[open:], func(s pipeline.Step) bool { return s.Op == pipeline.Join })
	candidate, join := &g.Steps[open], &g.Steps[end]
	row, match := name(pipeline.Value(open)), name(pipeline.Value(end))

	// What the condition needs from outside the probe is computed once, not for each candidate.
	outside := []pipeline.Value{candidate.Args[0], candidate.Guard}
	for _, s := range g.Steps[open+1 : end+1] {
		for _, v := range append([]pipeline.Value{s.Guard}, s.Args...) {
			if int(v) < open {
				outside = append(outside, v)
			}
		}
	}
	g.require(outside...)
	g.count(pipeline.Value(open))
	g.declared[open], g.declared[end] = true, true
	first := name(candidate.Guard) + " ? " + g.firstRow(candidate) + " : -1"
	condition := func() string {
		g.count(pipeline.Value(end))
		for i := open + 1; i < end; i++ {
			if g.Steps[i].Shapes() {
				g.effect(pipeline.Value(i))
			}
		}
		g.require(join.Args[1])
		return name(join.Args[1])
	}

	if !join.Expands() {
		g.line("i32 %s = -1;\nfor (i32 %s = %s; %[2]s >= 0; %[2]s = %[4]s) {", match, row, first, g.nextRow(candidate, row))
		g.line("if (%s) { %s = %s; break; }", condition(), match, row)
		if !join.Index.Unique {
			g.line("if (watch.stopped(p.control, 1)) break;")
		}
		g.line("}")
		if join.Mode == pipeline.EachMatch {
			g.line("if (%s < 0) continue;", match)
		}
		return end
	}
	g.line("bool owed%d = %t;", end, join.Mode == pipeline.EachMatchOrNone)
	g.line("for (i32 next%d = %s; (next%[1]d >= 0 || owed%[1]d) && !watch.stopped(p.control, 1);) {", end, first)
	g.line("const i32 %s = next%d, %s = %[1]s;\nif (%[1]s >= 0) {\nnext%[2]d = %[4]s;", row, end, match, g.nextRow(candidate, row))
	g.line("if (!%s) continue;\n}\nowed%d = false;", condition(), end)
	return end
}
