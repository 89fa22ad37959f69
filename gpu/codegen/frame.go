package codegen

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// mostUnrolled is the longest program that is written out for each row of a run, which makes it several times slower to compile.
const mostUnrolled = 1000

// frame writes the loop over source rows, as device/pipeline.cuh describes it, and returns the rows that a thread takes
// in one turn.
func (g *generator) frame(s sink) int {
	simple, filters, rest := g.analyse()
	whole := s.inRun && rest == len(g.Steps) && !slices.ContainsFunc(s.inputs, func(v pipeline.Value) bool { return !simple[v] })
	if g.fewRows || len(g.Steps) > mostUnrolled || !whole && len(filters) == 0 {
		g.line("for (u32 at = blockIdx.x * gqe::BLOCK + (threadIdx.x & ~31u); at < end; at += gridDim.x * gqe::BLOCK) {")
		g.line("const u32 i = at + gqe::lane();\nif (i >= skip && i < end)")
		g.tail(0, s)
		g.line("if (__any_sync(gqe::ALL_LANES, watch.stopped(p.control, 16))) break;\n}")
		return 1
	}

	if !whole {
		g.line("__shared__ u32 queues[gqe::BLOCK / 32][gqe::Queue::ROOM];\ngqe::Queue queue{queues[threadIdx.x / 32], 0};")
	}
	g.line("for (u32 first = (blockIdx.x * gqe::BLOCK + threadIdx.x) * gqe::RUN;; first += gridDim.x * gqe::BLOCK * gqe::RUN) {")
	g.line("u32 mask = gqe::rows_present(first, skip, end);")
	g.line("if (__any_sync(gqe::ALL_LANES, watch.stopped(p.control, 64))) break;")
	g.line("const bool last = first - gqe::lane() * gqe::RUN >= end;\ndo {")
	for _, cond := range filters {
		g.eachInRun([]pipeline.Value{cond}, func() { g.line("mask &= ~((u32)!%s << j);", name(cond)) })
	}
	if whole {
		if s.beforeRun != nil {
			s.beforeRun()
		}
		g.eachInRun(s.inputs, func() {
			g.line("if (alive) {")
			s.row()
			g.line("}")
		})
		if s.afterRun != nil {
			s.afterRun()
		}
	}
	g.line("} while (0);")
	if !whole {
		g.line("queue.push(first, mask);\nwhile (queue.size >= (last ? 1u : 32u)) {\nu32 i = 0;\nif (queue.pop(i))")
		g.tail(len(filters), s)
		g.line("__syncwarp();\n}")
	}
	g.line("if (last) break;\n}")
	return Run
}

// analyse finds the steps that need no branch or loop, and the conditions of the leading Keeps that need only those.
// rest is the first step after them that shapes rows.
func (g *generator) analyse() (simple []bool, filters []pipeline.Value, rest int) {
	simple, rest = make([]bool, len(g.Steps)), len(g.Steps)
	for i := range g.Steps {
		s := &g.Steps[i]
		simple[i] = isSimple(s) && (i == 0 || simple[s.Guard]) &&
			!slices.ContainsFunc(s.Args, func(a pipeline.Value) bool { return !simple[a] })
		switch {
		case !s.Shapes() || rest < i:
		case simple[i]:
			filters = append(filters, s.Args[0])
		default:
			rest = i
		}
	}
	return simple, filters, rest
}

func isSimple(s *pipeline.Step) bool {
	switch s.Op {
	case pipeline.Call, pipeline.Fail, pipeline.Candidate, pipeline.Join, pipeline.Mark:
		return false
	case pipeline.Div, pipeline.Rem: // a run's rows past the end hold anything, a zero divisor too
		return s.Class == functions.Float
	case pipeline.Load:
		return s.Column.Storage.Width() <= 8 && s.Class != functions.Str
	default:
		return s.Class != functions.Str
	}
}

// eachInRun writes a loop that computes values for each of a thread's rows, and then use.
func (g *generator) eachInRun(values []pipeline.Value, use func()) {
	g.line("if (!mask) break;")
	steps := g.missing(values...)
	for _, v := range steps {
		if s := &g.Steps[v]; s.Op == pipeline.Load && !g.fetched[v] {
			how, c := "fetch_run", s.Column
			if !c.Storage.IsInteger() || c.Data.Addr()%16 != 0 {
				how = "fetch_each"
			}
			g.line("const auto run%d = gqe::%s<%s>(%s, p.base + first);", v, how, storageType(c.Storage), g.address(c.Data))
			g.fetched[v] = true
		}
	}
	g.line("#pragma unroll\nfor (u32 j = 0; j < gqe::RUN; j++) {\nconst bool alive = mask >> j & 1;")
	g.inRun = true
	for _, v := range steps {
		g.declare(v)
	}
	use()
	g.inRun = false
	g.line("}")
	clear(g.declared)
}

// missing lists, in order, the steps that values need and that have no variable yet, and counts them as declared.
func (g *generator) missing(values ...pipeline.Value) (steps []pipeline.Value) {
	for pending := slices.Clone(values); len(pending) > 0; {
		v := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !g.declared[v] {
			g.declared[v], steps = true, append(steps, v)
			pending = append(append(pending, g.Steps[v].Args...), g.Steps[v].Guard)
		}
	}
	slices.Sort(steps)
	return steps
}

// require declares what values need. Each is computed as late as it can be, after the filters that do not need it.
func (g *generator) require(values ...pipeline.Value) {
	for _, v := range g.missing(values...) {
		g.declare(v)
	}
}

// tail writes the pipeline for source row i, but for the leading filters. A row is dropped with continue.
func (g *generator) tail(filtered int, s sink) {
	g.line("do {\nconst i64 row = p.base + i;")
	loops := 0
	for i := 0; i < len(g.Steps); i++ {
		switch step := &g.Steps[i]; {
		case step.Op == pipeline.Keep && filtered > 0:
			filtered--
		case step.Op == pipeline.Candidate:
			if i = g.probe(i); g.Steps[i].Expands() {
				loops++
			}
		case step.Shapes():
			g.effect(pipeline.Value(i))
		}
	}
	g.require(s.inputs...)
	s.row()
	for range loops {
		g.line("}")
	}
	g.line("} while (0);")
}

func (g *generator) effect(v pipeline.Value) {
	s := &g.Steps[v]
	g.require(append([]pipeline.Value{s.Guard}, s.Args...)...)
	switch s.Op {
	case pipeline.Keep:
		g.line("if (!%s) continue;", name(s.Args[0]))
	case pipeline.Mark:
		g.line("if (%[1]s >= 0) ((u8*)%[2]s)[%[1]s] = 1;", name(s.Args[0]), g.address(s.Column.Data))
	default:
		g.failIf(v, "true")
	}
}

var storageTypes = [...]string{
	memory.U8: "u8", memory.I8: "i8", memory.U16: "u16", memory.I16: "i16", memory.U32: "u32", memory.I32: "i32",
	memory.I64: "i64", memory.I128: "i128", memory.F32: "float", memory.F64: "double",
	memory.Text32: "u32", memory.Text64: "i64", memory.Refs: "Str",
}

// storageType is the type of an element of a column's Data.
func storageType(s memory.Storage) string { return storageTypes[s] }
