package exec

import (
	"context"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle"
)

// exchange is a stage's output on its way to the stages that read it. One rank whose data fits has one partition, so
// batches pass through as they are.
type exchange struct {
	*shuffle.Shuffle[*memory.Batch]
	purpose string // the reservation for the batches
	readers int    // that have yet to read
	held    []*memory.Batch
}

type exchanges []*exchange

func newExchanges(stages []*plan.Stage) exchanges {
	all := make(exchanges, len(stages))
	for i := range all {
		all[i] = &exchange{Shuffle: shuffle.New[*memory.Batch](1), purpose: "shared rows"}
	}
	all[len(all)-1].purpose = "result"
	name := func(input plan.Node, purpose string) {
		if in, ok := input.(*plan.StageInput); ok {
			all[in.Stage.ID].purpose = purpose
		}
	}
	for _, s := range stages {
		plan.Walk(s.Root, func(n plan.Node) {
			switch n := n.(type) {
			case *plan.StageInput:
				all[n.Stage.ID].readers++
			case *plan.Join:
				name(n.Right, "join build")
			case *plan.Sort:
				name(n.Input, "sort")
			case *plan.Aggregate:
				name(n.Input, "group by")
			}
		})
	}
	return all
}

// read hands the batches to one reader, and keeps a reference while others remain.
func (x *exchange) read(ctx context.Context) ([]*memory.Batch, error) {
	extracted, err := x.Extract(ctx, 0)
	if err != nil {
		return nil, err
	}
	batches := append(x.held, extracted...)
	x.held = nil
	if x.readers--; x.readers > 0 {
		for _, b := range batches {
			x.held = append(x.held, b.Slice(0, b.Rows))
		}
	}
	return batches, nil
}

func (all exchanges) close() {
	for _, x := range all {
		x.Close()
		for _, b := range x.held {
			b.Release()
		}
	}
}
