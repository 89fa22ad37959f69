package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/shuffle"
)

// meeter is a Host whose ranks each do a step, and then wait for one another.
type meeter struct {
	Host
	step func(context.Context, Task) error
}

func (meeter) Tables() *catalog.Catalog { return nil }

func (m meeter) Perform(_ context.Context, task Task) ([]byte, error) {
	ctx, comm, err := task.Connect()
	if err == nil {
		err = m.step(ctx, task)
	}
	if err == nil {
		_, err = shuffle.AllGather(ctx, comm, 1, nil)
	}
	return fmt.Append(nil, task.Rank), err
}

func threeNodes(t *testing.T, o Options, step func(context.Context, Task) error) (nodes []*Node) {
	for _, network := range InProcess(3, false) {
		nodes = append(nodes, New(meeter{step: step}, network, o))
		t.Cleanup(nodes[len(nodes)-1].Close)
	}
	return nodes
}

var order = Order{Exchanges: true, Emit: func(*memory.Batch) error { return nil }}

// accuse has rank 1 of three report that it cannot hear a peer.
func accuse(peer int) func(context.Context, Task) error {
	return func(_ context.Context, task Task) error {
		if task.Ranks == 3 && task.Rank == 1 {
			return &loss{peer, errors.New("silence")}
		}
		return nil
	}
}

func TestALostRankIsLeftOut(t *testing.T) {
	for accused, kept := range map[int]string{2: "local 1", 0: "local 2"} {
		n := threeNodes(t, Options{}, accuse(accused))[0]
		for _, retries := range []int{1, 0} {
			out, err := n.Do(t.Context(), order)
			if err != nil || out.Retries != retries || !slices.Equal(out.Members, []string{"local 0", kept}) || string(out.Notes[1]) != "1" {
				t.Errorf("rank %d was accused: got %+v and %v", accused, out, err)
			}
		}
	}
}

func TestALossIsAnErrorUnderALauncherOrAfterRows(t *testing.T) {
	emitted := make(chan struct{})
	for want, n := range map[string]*Node{
		"mpirun": threeNodes(t, Options{Fixed: true}, accuse(2))[0],
		"already have been sent": threeNodes(t, Options{}, func(ctx context.Context, task Task) error {
			if task.Rank == 0 {
				defer close(emitted)
				return task.Emit(nil)
			}
			<-emitted
			return accuse(2)(ctx, task)
		})[0],
	} {
		_, err := n.Do(t.Context(), order)
		if fault.KindOf(err) != fault.Transient || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "rank 2 (local 2)") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOneRanksErrorOrACancelStopsAll(t *testing.T) {
	for failing := -1; failing < 3; failing++ {
		ctx, cancel := context.WithCancel(t.Context())
		var started, stopped sync.WaitGroup
		started.Add(3)
		stopped.Add(3)
		_, err := threeNodes(t, Options{}, func(ctx context.Context, task Task) error {
			defer stopped.Done()
			started.Done()
			if started.Wait(); task.Rank == failing {
				return fault.At(fault.Corrupt, 7, "bad")
			} else if failing < 0 {
				cancel()
			}
			<-ctx.Done()
			return ctx.Err()
		})[0].Do(ctx, order)
		stopped.Wait()
		cancel()
		e, _ := errors.AsType[*fault.Error](err)
		if failing < 0 && !errors.Is(err, context.Canceled) ||
			failing >= 0 && (e == nil || e.Kind != fault.Corrupt || e.Pos != 7 || e.Error() != fmt.Sprintf("rank %d: bad", failing)) {
			t.Errorf("rank %d failed: got %v", failing, err)
		}
	}
}

func TestADrainingRankFinishesItsPartAndTakesNoMore(t *testing.T) {
	var nodes []*Node
	drained := make(chan error, 1)
	nodes = threeNodes(t, Options{}, func(_ context.Context, task Task) error {
		if task.Rank == 2 && len(task.Note) > 0 {
			go func() { drained <- nodes[2].Drain(t.Context()) }()
		}
		return nil
	})
	first, err := nodes[0].Do(t.Context(), Order{Exchanges: true, Note: []byte("drain")})
	err = errors.Join(err, <-drained)
	second, again := nodes[0].Do(t.Context(), order)
	if err != nil || again != nil || len(first.Members) != 3 || len(second.Members) != 2 || first.Retries+second.Retries != 0 {
		t.Errorf("got %+v and %v, then %+v and %v", first, err, second, again)
	}
}

func TestEveryCoordinatorPassesOneGate(t *testing.T) {
	var running, shortages atomic.Int64
	nodes := threeNodes(t, Options{}, func(ctx context.Context, task Task) error {
		if task.Rank != 0 {
			return nil
		}
		defer running.Add(-1)
		now := running.Add(1)
		if sleep(ctx, 1e6); now > 1 { // there is room for only one
			shortages.Add(1)
			return memory.ErrNoRoom
		}
		return nil
	})
	var all sync.WaitGroup
	for i := range 30 {
		all.Go(func() {
			if out, err := nodes[i%3].Do(t.Context(), order); err != nil || out.Members[0] != fmt.Sprint("local ", i%3) {
				t.Errorf("got %+v and %v", out, err)
			}
		})
	}
	all.Wait()
	t.Logf("%d queries ran again alone", shortages.Load())
}

// deaf is a network on which one member answers no ping.
type deaf struct {
	Network
	member string
}

func (d deaf) Call(ctx context.Context, member string, request []byte) ([]byte, error) {
	if member == d.member && request == nil {
		return nil, errUnreachable
	}
	return d.Network.Call(ctx, member, request)
}

func TestARankThatBlamesAnotherAsItIsCutOffIsTheOneLeftOut(t *testing.T) {
	n := threeNodes(t, Options{}, accuse(2))[0]
	n.network = deaf{n.network, "local 1"}
	if out, err := n.Do(t.Context(), order); err != nil || out.Retries != 1 || !slices.Equal(out.Members, []string{"local 0", "local 2"}) {
		t.Errorf("got %+v and %v", out, err)
	}
}
