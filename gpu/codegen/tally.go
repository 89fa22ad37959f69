package codegen

import (
	"fmt"
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// SectorBytes is the least that the card reads from its memory at once.
const SectorBytes = 32

// Site is a place in a pipeline that touches an array.
type Site struct {
	Bytes   int64 // of the array
	Scanned bool  // by source row, so that every access is in order
	Updates bool
}

// Tally is a kernel that takes p's rows as far as the sink, and only counts. Its first argument, which the caller must set, is
// the address of zeroed words: the rows that arrive, the bytes of text that are read, and for each site the sectors touched
// in order and out of order. updated is the bytes of a group table that the rows would update, or 0.
func Tally(p *pipeline.Program, constants uintptr, updated int64) (*Kernel, []Site) {
	g := newGenerator(p, Setting{Constants: constants})
	need(&g.headers, "tally.cuh")
	counts := g.arg(0)
	g.sites = []Site{}
	s := sink{row: func() {
		g.line("arrived++;")
		if updated > 0 {
			g.countText(p.Group.Keys)
			place := g.mix(p.Group.Keys)
			if p.DirectGroups() > 0 {
				place = "8 * (u64)" + name(p.Group.Keys[0])
			}
			g.touch(Site{Bytes: updated, Updates: true}, "true", place)
		}
	}}
	if p.Group == nil {
		s.inputs = p.Collect.Values
	} else {
		s.inputs = slices.Clone(p.Group.Keys)
		for _, a := range p.Group.Accumulators {
			s.inputs = append(s.inputs, a.Value, a.Guard)
		}
	}
	g.line("const u64 stretch = end / (gridDim.x * gqe::BLOCK) + 1, from = (blockIdx.x * gqe::BLOCK + threadIdx.x) * stretch;")
	g.line("for (u64 i = from; i < from + stretch && i < end && !watch.stopped(p.control, 1); i++) if (i >= skip)")
	g.tail(0, s)
	g.line("if (arrived) atomicAdd((u64*)%s, arrived);\nif (text) atomicAdd((u64*)%[1]s + 1, text);", counts)
	for i := range g.sites {
		g.line("sites[%d].publish((u64*)%s + %d);", i, counts, 2+2*i)
	}
	s.start = fmt.Sprintf("u64 arrived = 0, text = 0;\ngqe::Site sites[%d] = {};", len(g.sites)+1)
	return g.assemble(s, 1<<12), g.sites
}

func (g *generator) touch(s Site, wanted, place string) {
	g.line("sites[%d].touch(%s, %s);", len(g.sites), wanted, place)
	g.sites = append(g.sites, s)
}

func (g *generator) touchColumn(c *memory.Column, scanned bool, row string) {
	g.touch(Site{Bytes: c.Data.Size(), Scanned: scanned}, row+" >= 0", fmt.Sprintf("(u64)%s * %d", row, c.Storage.Width()))
}

// touchKey counts an access of an array in which the keys of a range are spread evenly.
func (g *generator) touchKey(b *memory.Buffer, s *pipeline.Step, least uint64, keys int64) {
	offset := fmt.Sprintf("((u64)%s - %s)", g.inClass(s.Args[0]), g.arg(least))
	wanted := fmt.Sprintf("%s && %s < %s", name(s.Guard), offset, g.arg(uint64(keys)))
	g.touch(Site{Bytes: b.Size()}, wanted, fmt.Sprintf("(u64)((double)%s * %s / %s)", offset, g.arg(uint64(b.Size())), g.arg(uint64(keys))))
}

func (g *generator) countText(values []pipeline.Value) {
	for _, v := range values {
		if s := &g.Steps[v]; s.Class == functions.Str && s.Column != nil {
			g.line("text += %s.n;", name(v))
		}
	}
}

// count writes what a Tally adds to a step. In other kernels it writes nothing.
func (g *generator) count(v pipeline.Value) {
	if g.sites == nil {
		return
	}
	switch s := &g.Steps[v]; {
	case s.Op == pipeline.Load:
		g.touchColumn(s.Column, true, "row")
	case s.Op == pipeline.Gather:
		g.touchColumn(s.Column, false, name(s.Args[0]))
	case s.Op == pipeline.Call || s.Op == pipeline.Hash:
		g.countText(s.Args)
	case s.Op == pipeline.Contains && s.Set.Exact:
		g.touchKey(s.Set.Bits, s, s.Set.Keys.Lo.Lo, s.Set.Keys.Size())
	case s.Op == pipeline.Contains:
		g.touch(Site{Bytes: s.Set.Bits.Size()}, name(s.Guard), g.mix(s.Args))
	case s.Op == pipeline.Candidate && s.Index.Layout == pipeline.Hashed:
		g.touch(Site{Bytes: s.Index.Slots.Size()}, name(s.Guard), g.mix(s.Args))
	case s.Op == pipeline.Candidate:
		for _, b := range []*memory.Buffer{s.Index.Bits, s.Index.Ranks, s.Index.Slots} {
			if b != nil {
				g.touchKey(b, s, s.Index.Keys.Lo.Lo, s.Index.Keys.Size())
			}
		}
	case s.Op == pipeline.Join && s.Index.Next != nil:
		g.touch(Site{Bytes: s.Index.Next.Size()}, "true", "4 * (u64)"+name(s.Args[0]))
	}
}
