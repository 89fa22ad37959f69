package codegen

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// Addressing is how a row finds its slot in a group table.
type Addressing uint8

// The ways, each with what Table.Taken then holds for a slot. Zero is always an empty one.
const (
	OneSlot      Addressing = iota // no keys, and no Taken
	ByOffset                       // the key less its least value is the slot; a byte, 1
	ByWord                         // one Int key, hashed; a word, that offset plus one
	ByTaggedKeys                   // any keys, hashed, and stored in Keys; a 32-bit tag
)

// Table is a group table, with an array for each part of a slot.
type Table struct {
	Addressing Addressing
	Slots      int64 // a power of two if hashed
	Tries      int64 // how many slots a row looks at before it calls the table full
	Taken      *memory.Buffer
	Keys       []*memory.Buffer
	// States and Versions have one for each accumulator, as its Reduction says.
	States, Versions []*memory.Buffer
}

// Group is the kernel that adds p's rows to t. sharedBytes is the most shared memory that a block may have.
func Group(p *pipeline.Program, setting Setting, t *Table, sharedBytes int64) *Kernel {
	g := newGenerator(p, setting)
	need(&g.headers, "reduce.cuh", "group.cuh")
	s := sink{inputs: slices.Clone(p.Group.Keys), inRun: t.Addressing <= ByOffset, finish: "groups.finish(p);"}
	for _, a := range p.Group.Accumulators {
		s.inputs = append(s.inputs, a.Value, a.Guard)
		s.inRun = s.inRun && !ReductionOf(p, a).Versioned
	}
	words := g.stateType(&s, t)
	way, cells, shared := g.combining(t, words, sharedBytes)
	s.start = fmt.Sprintf("gqe::%s<State> groups;\ngroups.start(%s);", way, g.arg(uint64(cells)))
	s.row = func() {
		g.findSlot(t)
		g.line("u64 state[State::WORDS] = {};")
		at := 0
		for i, a := range p.Group.Accumulators {
			r, value := ReductionOf(p, a), name(a.Value) // a Count's is the constant true
			if r.Versioned {
				g.line("if (%s) gqe::keep_extreme<%t>(%s, %s, slot, %s);",
					name(a.Guard), a.Reduce == pipeline.Max, g.address(t.Versions[i]), g.address(t.States[i]), value)
				continue
			}
			if a.Reduce == pipeline.Count {
				value = "1"
			}
			g.line("gqe::%s::set(state + %d, %s, %s);", r.code, at, name(a.Guard), value)
			at += r.words
		}
		g.line("groups.add(p, slot, state);")
	}
	k := g.kernel(s)
	k.SharedBytes = int(shared)
	return k
}

// stateType writes the type that device/group.cuh asks for, and returns the words in a state.
func (g *generator) stateType(s *sink, t *Table) int64 {
	var reset, combine, atomic, publish strings.Builder
	words := 0
	for i, a := range g.Group.Accumulators {
		r := ReductionOf(g.Program, a)
		if r.Versioned {
			continue
		}
		fmt.Fprintf(&reset, "gqe::%s::set(s + %d, false, 0);\n", r.code, words)
		fmt.Fprintf(&combine, "gqe::%s::combine(s + %d, t + %[2]d);\n", r.code, words)
		fmt.Fprintf(&atomic, "gqe::%s::atomic(s + %d, t + %[2]d);\n", r.code, words)
		fmt.Fprintf(&publish, "gqe::%s::atomic((u64*)%s + (u64)slot * %d, t + %d);\n", r.code, g.address(t.States[i]), r.Stride, words)
		words += r.words
	}
	if t.Addressing == ByOffset {
		fmt.Fprintf(&publish, "((u8*)%s)[slot] = 1;\n", g.address(t.Taken))
	}
	if words == 0 {
		words = 1
		reset.WriteString("s[0] = 0;\n")
	}
	s.types = fmt.Sprintf(`struct State {
static constexpr u32 WORDS = %d;
GQE_FN void clear(u64* s) {
%s}
GQE_FN void combine(u64* s, const u64* t) {
%s}
GQE_FN void atomic(u64* s, const u64* t) {
%s}
GQE_FN void publish(const Params& p, u32 slot, const u64* t) {
%s}
};`, words, &reset, &combine, &atomic, &publish)
	return int64(words)
}

// combining chooses where rows are combined before they reach the table.
func (g *generator) combining(t *Table, words, sharedBytes int64) (way string, cells, shared int64) {
	// Shared memory costs occupancy, which probes need to hide their latency and a plain scan does not.
	perThread := int64(400)
	if slices.ContainsFunc(g.Steps, func(s pipeline.Step) bool { return s.Op == pipeline.Join || s.Op == pipeline.Call }) {
		perThread = 64
	}
	const queueBytes, blockBytes = 10 << 10, 16 << 10
	perThread = min(perThread, (sharedBytes-queueBytes)/Threads)
	switch cell := words*8 + 4; {
	case t.Addressing == OneSlot:
		return "InRegisters", 0, 0
	case t.Addressing == ByOffset && t.Slots*words*8 <= perThread:
		return "PerThread", t.Slots, t.Slots * words * 8 * Threads
	case g.Group.Sorted || cell > blockBytes:
		return "InRuns", 0, 0
	default:
		cells = 1 << (bits.Len64(uint64(blockBytes/cell)) - 1)
		return "PerBlock", cells, cells * cell
	}
}

func (g *generator) findSlot(t *Table) {
	keys := g.Group.Keys
	if t.Addressing == OneSlot {
		g.line("const u32 slot = 0;")
		return
	}
	least := g.Steps[keys[0]].Range.Lo.Lo
	if t.Addressing == ByOffset {
		g.line("const u32 slot = (u32)%s - (u32)%s;", name(keys[0]), g.arg(least))
		return
	}
	table := fmt.Sprintf("p.control, %s, %s, %s, %s", g.address(t.Taken), g.arg(uint64(t.Slots-1)), g.arg(uint64(t.Tries)), g.hash(keys))
	if t.Addressing == ByWord {
		g.line("const u32 slot = gqe::word_slot(%s, (u64)%s - %s);", table, g.inClass(keys[0]), g.arg(least-1))
	} else {
		var write, same []string
		for i, k := range keys {
			args := "(" + g.address(t.Keys[i]) + ", at, " + g.inClass(k) + ")"
			write, same = append(write, "gqe::put"+args), append(same, "gqe::holds"+args)
		}
		g.line("const u32 slot = gqe::tagged_slot(%s,\n[&](u32 at) { %s; },\n[&](u32 at) { return %s; });",
			table, strings.Join(write, "; "), strings.Join(same, " && "))
	}
	g.line("if (slot == gqe::NO_SLOT) continue;")
}
