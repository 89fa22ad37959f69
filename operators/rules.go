package operators

import (
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Need is the rule by which a stage's rows are held and divided, for whoever predicts what a Runner will do.
type Need struct {
	demand
	// Turn is when the rows will be read, and Readers how many nodes read them.
	Turn    memory.Turn
	Readers int
	top     int64
}

// Needs has a Need for each stage.
func Needs(stages []*plan.Stage) []Need {
	needs := make([]Need, len(stages))
	for i, x := range planExchanges(stages) {
		needs[i] = Need{x.demand, x.turn, x.readers, topOf(x.reader)}
	}
	return needs
}

// Of is the most that the reader holds to work on so many rows and bytes at once.
func (n Need) Of(rows, bytes int64) int64 { return n.of(rows, bytes) }

// Kept is how many rows the exchange keeps of a batch of so many, other than the first.
func (n Need) Kept(rows float64) float64 {
	if n.top > 0 && rows/ledRows >= float64(n.top) {
		return float64(n.top)
	}
	return rows
}

// Keyed reports whether a hash can divide the rows.
func (n Need) Keyed() bool { return n.keys != nil }

// FanOut is how many partitions the rows get if their reader was granted so many bytes.
func (n Need) FanOut(pool *memory.Pool, granted, rows, bytes int64) int {
	return allowance{n.demand, granted}.fanOutIn(pool, rows, bytes)
}

// Revisits reports whether a join whose build side is taken in so many passes reads its probe side again for each, and does
// not shuffle it. A pass reads near and far bytes and keeps so many, and room is what is left for those.
func Revisits(passes int, near, far, kept, room int64) bool {
	return probeSide{near: near, far: far, bytes: kept}.revisits(passes, room)
}

// Rescanned is the Scan that a join can read again in place of shuffling its probe side, or nil.
func Rescanned(j *plan.Join) *plan.Scan { return scanUnder(j.Left) }

// GoesByStretches reports whether a join on one rank neither divides nor shuffles, if its build rows come in the order of its first key.
func GoesByStretches(j *plan.Join) bool {
	_, ok := clusteredProbe(j)
	return ok
}

// ProbeColumns is the columns that a join in stage s carries if it shuffles its probe side.
func ProbeColumns(s *plan.Stage, j *plan.Join) []plan.Column {
	used := (&Runner{stage: s}).usedAbove(j)
	used.addNode(j)
	return used.among(j.Left.Columns())
}

// Granted is what an operator may hold if it starts when the pool has so much room.
func Granted(pool *memory.Pool, room int64) int64 {
	return max((room-pool.Margin())/pool.Sharers(), pool.ChunkBytes())
}
