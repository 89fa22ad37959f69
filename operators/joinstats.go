package operators

import (
	"fmt"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Strategy is how a join brought its two sides together.
type Strategy uint8

// The strategies, from the cheapest.
const (
	Resident    Strategy = iota // the whole build side stayed in memory
	ByStretches                 // both sides are in key order, and met a stretch at a time
	Revisited                   // the probe side visited each partition of it in turn
	Shuffled                    // the probe side was divided as the build side was
	InBlocks                    // some build rows, which no hash divides, met their probe rows block by block
)

func (s Strategy) String() string {
	return [...]string{"resident", "by stretches of keys", "probe side visits each partition", "probe side shuffled", "in blocks"}[s]
}

// JoinStats is what one join did.
type JoinStats struct {
	Stage int
	Kind  plan.JoinKind
	// Rows and Bytes are what the build side held while it was probed, over all partitions: columns, index and filters.
	Rows, Bytes int64
	// Need is what was reckoned for holding the build side at once. It is divided if that is more than Allowance.
	Need, Allowance int64
	Partitions      int
	Strategy        Strategy // the dearest that any partition needed
}

func (s *JoinStats) use(strategy Strategy) { s.Strategy = max(s.Strategy, strategy) }

func (s *JoinStats) String() string {
	partitions := "1 partition"
	if s.Partitions > 1 {
		partitions = fmt.Sprintf("%d partitions", s.Partitions)
	}
	return fmt.Sprintf("%s join: build side of %d rows, %s, %s, %s", s.Kind, s.Rows, memory.FormatBytes(s.Bytes), partitions, s.Strategy)
}

// count adds what the build side holds, with these buffers, to the join's statistics.
func (b *build) count(held []*memory.Buffer) {
	if b.stats == nil {
		return
	}
	columns := []*memory.Column{b.key}
	if b.index != nil {
		held, columns = append(held, b.index.Slots, b.index.Next, b.index.Bits, b.index.Ranks), append(columns, b.index.KeyColumn)
	}
	if b.batch != nil {
		columns, b.stats.Rows, b.stats.Partitions = append(columns, b.batch.Columns...), b.stats.Rows+b.batch.Rows, b.stats.Partitions+1
	}
	for _, c := range columns {
		if c != nil {
			held = append(held, c.Data, c.Text, c.Valid)
		}
	}
	seen := map[uintptr]bool{}
	for _, buffer := range held {
		if buffer != nil && !seen[buffer.Addr()] {
			seen[buffer.Addr()], b.stats.Bytes = true, b.stats.Bytes+buffer.Size()
		}
	}
}
