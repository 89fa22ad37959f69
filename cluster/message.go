package cluster

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/fault"
)

// request is what a coordinator asks of one rank: a task, or else surveys.
type request struct {
	Attempt uint64
	Members []string // by rank
	Rank    int
	Tables  []description

	Columns []columnKey // to survey

	Stages    []byte
	Note      []byte
	Exchanges bool
	Keeper    int  // the rank whose gate admits the attempt
	Alone     bool // with no other query beside it
}

type reply struct {
	Note    []byte
	Surveys []catalog.Survey
	Crowded bool // another query ran on the rank meanwhile
	Leaving bool // the rank is draining, and did nothing
	Failure *failure
}

// failure is an error on its way between ranks.
type failure struct {
	Message string
	Kind    fault.Kind
	Pos     fault.Pos
	Stack   []byte
	Causes  []int // positions in Options.Causes
	Lost    bool
	Peer    int // the rank that was lost
}

// loss says that a rank died, froze or was cut off.
type loss struct {
	Rank  int
	Cause error
}

func (l *loss) Error() string { return fmt.Sprintf("rank %d was lost: %v", l.Rank, l.Cause) }
func (l *loss) Unwrap() error { return l.Cause }

// relayed is an error of another rank.
type relayed struct {
	message string
	causes  []error
}

func (r relayed) Error() string   { return r.message }
func (r relayed) Unwrap() []error { return r.causes }

func (n *Node) replyOf(r reply, err error) reply {
	if err == nil {
		return r
	}
	f := &failure{Message: err.Error(), Kind: fault.Query}
	if e, ok := errors.AsType[*fault.Error](err); ok {
		f.Kind, f.Pos, f.Stack = e.Kind, e.Pos, e.Stack
	}
	if lost := lossIn(err); lost != nil {
		f.Lost, f.Peer, f.Message = true, lost.Rank, lost.Cause.Error()
	}
	for i, cause := range n.options.Causes {
		if errors.Is(err, cause) {
			f.Causes = append(f.Causes, i)
		}
	}
	return reply{Crowded: r.Crowded, Failure: f}
}

func (n *Node) errorOf(f *failure) error {
	if f == nil {
		return nil
	}
	err := relayed{message: f.Message}
	for _, i := range f.Causes {
		if 0 <= i && i < len(n.options.Causes) {
			err.causes = append(err.causes, n.options.Causes[i])
		}
	}
	if f.Lost {
		return &loss{f.Peer, err}
	}
	return &fault.Error{Kind: f.Kind, Pos: f.Pos, Stack: f.Stack, Err: err}
}

// onRank says where an error came about, and keeps its kind and its place in the query.
func onRank(rank int, err error) error {
	out := &fault.Error{Kind: fault.Query, Err: fmt.Errorf("rank %d: %w", rank, err)}
	if e, ok := errors.AsType[*fault.Error](err); ok {
		out.Kind, out.Pos, out.Stack = e.Kind, e.Pos, e.Stack
	}
	return out
}

// Messages are gobs, since both ends are the same version of gqe, and names and paths need not be UTF-8.
func encode(message any) ([]byte, error) {
	var out bytes.Buffer
	if err := gob.NewEncoder(&out).Encode(message); err != nil {
		return nil, fault.New(fault.Internal, "internal error: cannot encode a message for another rank: %w", err)
	}
	return out.Bytes(), nil
}

func decode(data []byte, message any) error {
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(message); err != nil {
		return fault.New(fault.Corrupt, "a message from another rank is damaged: %w", err)
	}
	return nil
}
