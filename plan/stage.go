package plan

// Staged is a plan cut at its shuffle boundaries, ready to run.
type Staged struct {
	// Stages are in running order, and the last gives the result. A stage comes after those that it reads, and after the
	// build side of every join whose KeyFilter it holds.
	Stages []*Stage
	Names  []string
}

// Columns lists the result's columns.
func (s *Staged) Columns() []Column { return s.Stages[len(s.Stages)-1].Root.Columns() }

// Stage is the nodes that run without an exchange between them. Within it, the Right of every Join and the Input of every
// Sort, Window and Final Aggregate is a StageInput, a Partial Aggregate is found only at the Root, and there is no CTERef,
// Recursive or Working.
type Stage struct {
	ID       int // its index in Stages
	Root     Node
	Exchange Exchange
	Keys     []ColumnID // the columns of Root that a HashExchange routes by
	// Ordered asks that rows reach the consumer in the order in which Root gives them.
	Ordered bool
	// Rows is the optimizer's estimate of the output, or 0.
	Rows int64
	// Loop is set if the stage is the step of a recursion.
	Loop *Loop
}

// Loop ends a round of a recursion. If its stage gave any rows, they are added to those of the stage All and take the place
// of those of Latest, and the stages after Latest run again. All three have columns of the same types.
type Loop struct {
	All, Latest int
	// Enough, if above zero, ends the recursion once All has so many rows.
	Enough int64
}

// Exchange says how a stage's rows reach their consumers when there are several partitions.
type Exchange uint8

// The exchanges.
const (
	GatherExchange    Exchange = iota // to one place: the result, a LIMIT, an aggregate with no keys, a CTE
	HashExchange                      // by the hash of Keys: a grouping, or a build side, which may be broadcast instead
	BroadcastExchange                 // to every rank: a build side with no keys
	RangeExchange                     // by ranges of the consuming Sort's keys
)

func (e Exchange) String() string { return [...]string{"gather", "hash", "broadcast", "range"}[e] }

// StageInput reads an earlier stage: Cols[i] is the column From[i] of its root, and may have the same ID.
type StageInput struct {
	leaf
	Stage *Stage
	From  []ColumnID
	Cols  []Column
}
