package exec

import (
	"testing"

	"github.com/gqe/gqe/shuffle"
)

type directTo struct {
	shuffle.Communicator
	rank int
}

func (d directTo) Direct(rank int) bool { return rank == d.rank }

func TestTheMeterSaysWhichRanksAreDirect(t *testing.T) {
	plain := shuffle.InProcess(3)[0]
	m := &meter{Communicator: directTo{plain, 2}}
	if m.Direct(1) || !m.Direct(2) || (&meter{Communicator: plain}).Direct(2) {
		t.Error("the meter does not answer as its communicator does")
	}
}
