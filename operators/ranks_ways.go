package operators

import (
	"cmp"
	"math"
	"slices"

	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle/table"
)

// way is how the rows of one bucket of keys meet.
type way uint8

const (
	atOwner   way = iota // both sides go to the bucket's rank
	copyBuild            // the probe rows stay, and every rank gets the build rows
	copyProbe            // the build rows stay, and the probe rows visit every rank
)

// meeting is the two sides of a join, in buckets. Its arrays have the build side first.
type meeting struct {
	*Runner
	*scattered
	node   *plan.Join
	sides  [2]*split
	keys   [2][]int
	perRow int64
	owners []int // by bucket
}

// bucket is the size of some keys' rows on all ranks, and the bytes of both sides that are away from their owner.
type bucket struct {
	at          int
	rows, bytes [2]int64
	away        float64
}

// apart reports whether rows copied in this way are joined apart from the rest, and all at once: the join asks which of them
// matched, so the ranks must pool their marks.
func (m *meeting) apart(w way) bool {
	kind := m.node.Kind
	return w == copyBuild && marksBuild(kind) || w == copyProbe && (kind == plan.LeftJoin || kind == plan.FullJoin)
}

const (
	// A hot bucket whose other keys are too many to copy is divided into so many, at most so many times.
	refinedBuckets = 32
	refinements    = 3
)

// chooseWays may add buckets.
func (m *meeting) chooseWays() ([]way, error) {
	for round := 0; ; round++ {
		buckets, err := m.measure()
		if err != nil {
			return nil, err
		}
		ways, crowded := m.choose(buckets)
		if len(crowded) == 0 || round == refinements || len(m.node.Keys) == 0 {
			var counts [copyProbe + 1]int
			for _, w := range ways {
				counts[w]++
			}
			m.env.Note("%s join: of %d buckets, %d shuffled, %d with the build rows copied, %d with the probe rows visiting every rank",
				m.node.Kind, len(ways), counts[atOwner], counts[copyBuild], counts[copyProbe])
			return ways, nil
		}
		for _, at := range crowded {
			if err := m.refine(at, table.Hashing{Partitions: refinedBuckets, Seed: -3 - int64(round)}); err != nil {
				return nil, err
			}
		}
	}
}

func (m *meeting) measure() ([]bucket, error) {
	var own []int64
	for i := range m.owners {
		for _, side := range m.sides {
			// A row counts for something even if it has no columns.
			own = append(own, side.parts[i].Count(), side.parts[i].Bytes()+side.parts[i].Count())
		}
	}
	sizes, err := m.tell(own...)
	if err != nil {
		return nil, err
	}
	buckets := make([]bucket, len(m.owners))
	for i, owner := range m.owners {
		b := bucket{at: i}
		for side := range m.sides {
			at := 4*i + 2*side
			b.rows[side], b.bytes[side] = sizes.sum(at), sizes.sum(at+1)
			b.away += float64(b.bytes[side] - sizes[owner][at+1])
		}
		if len(m.node.Keys) == 0 { // one rank would do all the work
			b.away = math.Inf(1)
		}
		buckets[i] = b
	}
	return buckets, nil
}

// choose gives each bucket the way that moves the fewest bytes. A hot key's many rows thus stay where they are, spread as their
// table is. crowded is the hot buckets that go to one rank only because their copies would not fit.
func (m *meeting) choose(buckets []bucket) (ways []way, crowded []int) {
	n, ranks, spare := m.node, int64(m.peers.count()), m.room
	if !marksBuild(n.Kind) {
		spare /= 4 // as room already is, where copies must surely fit
	}
	var all [2]int64
	for _, b := range buckets {
		all[0], all[1] = all[0]+b.bytes[0], all[1]+b.bytes[1]
	}
	// The heaviest have the first claim on the room.
	slices.SortStableFunc(buckets, func(a, b bucket) int { return cmp.Compare(b.away, a.away) })
	ways = make([]way, len(buckets))
	for _, b := range buckets {
		hot := func(side int) bool { return b.bytes[side]*4*ranks > all[side] }
		allowed := [2]bool{
			// If no rank could hold the build side, each keeps its own partition, with a copy only of what the hot keys need.
			m.fits || hot(1) || len(n.Keys) == 0,
			n.Kind != plan.SemiJoin && n.Kind != plan.AntiJoin && n.Kind != plan.MarkJoin,
		}
		least, held, stuck := b.away, int64(0), false
		for side, w := range []way{copyBuild, copyProbe} {
			var need int64
			if m.apart(w) && (w == copyProbe || !m.fits) {
				need = b.rows[side]*m.perRow + b.bytes[side]
			}
			switch moved := float64(b.bytes[side]) * float64(ranks-1); {
			case !allowed[side] || moved >= least:
			case need > spare:
				stuck = stuck || hot(1-side)
			default:
				ways[b.at], least, held = w, moved, need
			}
		}
		if spare -= held; stuck && ways[b.at] == atOwner {
			crowded = append(crowded, b.at)
		}
	}
	return ways, crowded
}

// refine empties a bucket into new ones, which have the same owner.
func (m *meeting) refine(at int, h table.Hashing) error {
	for i, side := range m.sides {
		finer, err := m.route([]string{buildReservation, probeReservation}[i], side.parts[at], side.turn, h, m.ByHash(h, m.keys[i]))
		if err != nil {
			return err
		}
		side.parts = append(side.parts, finer.parts...)
	}
	m.owners = append(m.owners, slices.Repeat([]int{m.owners[at]}, h.Partitions)...)
	return nil
}
