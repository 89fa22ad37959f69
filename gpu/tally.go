package gpu

import (
	"fmt"
	"strings"

	"github.com/gqe/gqe/gpu/codegen"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan/explain"
)

// blockGroups is about how many groups a block combines in shared memory, so that their rows never reach the table.
const blockGroups = 1 << 9

// report tells the Observer of an attempt that has ended with a batch, which may be nil, or with an error. One whose work is
// dropped has no ceiling. fresh is the control block as it was at the start.
func (a *attempt) report(fresh control, out *memory.Batch, err error) {
	if a.observer == nil || a.ran.Launches == 0 {
		return
	}
	k := explain.Kernel{Name: a.p.Name + ", dropped"}
	if err == nil {
		defer a.observer.stopClock()()
		arrived, l := a.tally(fresh, out)
		k = a.observer.ceilings.kernel(a.p.Name, l)
		k.Rows, k.Kept = a.p.End-a.p.Begin, arrived
	}
	k.Steps = outline(a.p)
	k.Add(a.ran)
	a.observer.record(k)
}

// tally takes the rows through the program again, counting. With no room for that, it counts nothing.
func (a *attempt) tally(fresh control, out *memory.Batch) (arrived int64, l load) {
	var updated int64
	if a.p.Group != nil && out != nil && out.Rows > blockGroups {
		updated = max(out.Rows, a.p.DirectGroups()) * 8 * int64(max(len(a.p.Group.Accumulators), 1))
	}
	k, sites := codegen.Tally(a.p, a.constants(), updated)
	again := &attempt{job: a.observer.plain.newJob(a.ctx, "counting accesses"), p: a.p}
	defer again.close()
	counts := make([]int64, 2+2*len(sites))
	counters := again.zeros(8 * int64(len(counts)))
	again.block, k.Args[0] = again.upload(fresh.bytes()), address(counters)
	again.start(k)
	again.outcome(again.block)
	again.do(func() error { return again.Read(memory.AsBytes(counts), counters, 0) })

	arrived, l.bytes = counts[0], counts[1]
	for i, s := range sites {
		near, far := counts[2+2*i], counts[3+2*i]
		if s.Scanned {
			near, far = near+far, 0
		}
		l.bytes += min(near*codegen.SectorBytes, s.Bytes)
		l.random = append(l.random, accesses{count: far, within: s.Bytes, updates: s.Updates})
	}
	if a.p.Collect != nil && out != nil {
		for _, c := range out.Columns {
			l.bytes += c.Data.Size()
		}
	}
	return arrived, l
}

// outline lists the steps that cost the most, by which a reader can find the program in the plan.
func outline(p *pipeline.Program) string {
	var steps []string
	for i := range p.Steps {
		switch s := &p.Steps[i]; s.Op {
		case pipeline.Load:
			steps = append(steps, s.Column.Storage.String())
		case pipeline.Gather:
			steps = append(steps, fmt.Sprintf("%s[%d]", s.Column.Storage, s.Column.Len))
		case pipeline.Keep:
			steps = append(steps, "keep")
		case pipeline.Call:
			steps = append(steps, s.Kernel.Name+"()")
		case pipeline.Contains:
			kind := "bloom"
			if s.Set.Exact {
				kind = "bitmap"
			}
			steps = append(steps, fmt.Sprintf("%s(%s)", kind, memory.FormatBytes(8*s.Set.Words)))
		case pipeline.Join:
			steps = append(steps, fmt.Sprintf("probe(%s, %d rows)", s.Index.Layout, s.Index.Rows))
		}
	}
	if p.Group != nil {
		steps = append(steps, "group")
	}
	return strings.Join(steps, " ")
}
