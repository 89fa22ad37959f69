package cli

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/internal/bench/answer"
	"github.com/gqe/gqe/internal/bench/workload"
)

// mishaps are what may befall a worker. To be unlinked is to lose one other worker, and still reach the rest.
var mishaps = []string{"killed", "frozen", "cut off", "unlinked"}

// TestALostRank strikes one worker at a random point of a query. One trial is repeated by -run 'TestALostRank/^SEED$'.
func TestALostRank(t *testing.T) {
	t.Parallel()
	full, trials := os.Getenv("GQE_FULL") == "1", len(mishaps)
	if full {
		trials = 200
	}
	queries := trialQueries(t)
	var mu sync.Mutex
	times := map[string][]time.Duration{}
	// Trials mostly wait, so more run at once than there are cores.
	var running sync.WaitGroup
	seats := make(chan struct{}, 12)
	for seed := range trials {
		seats <- struct{}{}
		running.Go(func() {
			defer func() { <-seats }()
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				ending, took, normal := runTrial(t, seed, queries)
				if limit := 5*time.Second + 3*normal; full && took > limit && strings.Contains(ending, "right") { // the quick suite must pass on a busy machine
					t.Errorf("it took %v, where a normal run takes %v", took, normal)
				}
				mu.Lock()
				defer mu.Unlock()
				times[ending] = append(times[ending], took.Round(10*time.Millisecond))
			})
		})
	}
	running.Wait()
	for _, ending := range slices.Sorted(maps.Keys(times)) {
		all := slices.Sorted(slices.Values(times[ending]))
		t.Logf("%3d trials, median %v, longest %v: %s", len(all), all[len(all)/2], all[len(all)-1], ending)
	}
}

// trialQueries has joins, groupings, a sort that spills and a long result. None reads a comment, which is slow to generate.
func trialQueries(t *testing.T) []workload.Query {
	queries, err := workload.TPCH(0.01, 0, 3, 5, 18, 21)
	alone, refused := gqe.Open(gqe.Options{Device: gqe.CPU})
	if err = errors.Join(err, refused); err != nil {
		t.Fatal(err)
	}
	for _, q := range []workload.Query{
		{Name: "sort", SQL: "select i * 7919 % 400009 as k, i from range(400000) t(i) order by k / 2", SortedBy: []string{"k"}},
		{Name: "full join", SQL: `select coalesce(i, j) % 97 as k, count(*), sum(i), sum(j)
			from range(150000) a(i) full join range(150000) b(j) on i * 3 = j * 2 group by 1 order by 1`, SortedBy: []string{"k"}},
	} {
		want := askEngine(t, alone, q.SQL)
		if want.err != nil {
			t.Fatal(want.err)
		}
		digest := want.table.Digest()
		q.Check = func(got *answer.Table) error { return digest.Compare(got, q.SortedBy) }
		queries = append(queries, q)
	}
	if err := alone.Close(); err != nil {
		t.Fatal(err)
	}
	return queries
}

// relayedCluster starts workers that reach each other only through a relay, and gives their addresses there.
func relayedCluster(t *testing.T, size int) (r *relay, workers []*subject, addresses []string) {
	r = newRelay(t)
	for i := range size {
		front, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = front.Close() })
		addresses = append(addresses, front.Addr().String())
		w := newSubject(t, "--listen", "127.0.0.1:0", "--advertise", addresses[i], "--join", addresses[0], "--host-memory", "6MiB")
		w.start(t)
		r.serve(front, w.await(t, "listening", 1), w.cmd.Process.Pid)
		w.await(t, "joined", 1)
		workers = append(workers, w)
	}
	for _, w := range workers {
		w.await(t, "membership", size-1)
	}
	return r, workers, addresses
}

func runTrial(t *testing.T, seed int, queries []workload.Query) (ending string, took, normal time.Duration) {
	random := rand.New(rand.NewPCG(uint64(seed), 5))
	mishap, q, size := mishaps[seed%len(mishaps)], queries[random.IntN(len(queries))], 3+random.IntN(2)
	order := random.Perm(size)
	coordinator, victim, bystander := order[0], order[1], order[2]
	role := "a worker"
	if seed/len(mishaps)%5 == 4 {
		role, victim = "the coordinator", coordinator
	}
	r, workers, addresses := relayedCluster(t, size)
	client, process := connectTo(t, addresses[coordinator]), workers[victim].cmd.Process
	strike := func() {
		switch mishap {
		case "killed":
			workers[victim].killed = process.Kill() == nil
		case "frozen":
			_ = process.Signal(syscall.SIGSTOP) // if it has gone, its exit code will tell
		case "cut off":
			r.severed = func(from, _ int) bool { return from == victim }
		default:
			r.severed = func(from, to int) bool { return from == victim && to == bystander }
		}
	}
	right := func(when string, got reply) {
		t.Helper()
		if got.err == nil {
			got.err = q.Check(got.table)
		}
		if got.err != nil {
			t.Fatalf("%s, after %v and %d rows: %v", when, got.took, got.rows, got.err)
		}
	}

	// A quarter of the trials strike while the first query connects and plans. The rest learn from it how long the traffic is.
	point := math.MaxInt
	if random.IntN(4) == 0 {
		point = random.IntN(60)
	}
	var got reply
	for {
		r.arm(point, strike)
		got = askEngine(t, client, q.SQL)
		pieces, struck := r.disarm()
		if struck {
			break
		}
		right("before the fault", got)
		normal, point = got.took, random.IntN(pieces)
	}
	t.Logf("%s on %d ranks, %s %s at piece %d: %v, %d retries, error %v", q.Name, size, role, mishap, point, got.took, got.stats.Retries, got.err)

	var failure *gqe.Error
	switch excused := victim == coordinator && mishap != "unlinked" || got.rows > 0; {
	case excused && errors.As(got.err, &failure) && failure.Kind == gqe.KindTransient && !strings.Contains(got.err.Error(), "\n"):
		ending = "a clear error"
	case got.stats.Retries > 0:
		ending = "right, on running again"
		right("after the fault", got)
	default:
		ending = "right, at the first try"
		right("after the fault", got)
	}

	if victim == coordinator && mishap != "unlinked" {
		client = connectTo(t, addresses[bystander])
	}
	next := askEngine(t, client, q.SQL)
	if right("in the next query", next); normal == 0 && next.stats.Retries == 0 {
		normal = next.took
	}
	r.heal()
	_ = process.Signal(syscall.SIGCONT) // it may be dead
	stopSubjects(t, workers)
	return fmt.Sprintf("%s %s: %s", role, mishap, ending), got.took, normal
}
