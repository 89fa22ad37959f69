package engine

import (
	"errors"
	"net"
	"strings"
	"sync"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/cluster/gossip"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/fault"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openRanks(t *testing.T, o Options) *Engine {
	e, err := Open(o)
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	return e
}

func recordsOf(t *testing.T, e *Engine, sql string) (records []arrow.RecordBatch, _ Report) {
	t.Helper()
	result, err := e.Query(t.Context(), sql)
	must(t, err)
	defer result.Release()
	for result.Next() {
		result.RecordBatch().Retain()
		records = append(records, result.RecordBatch())
	}
	must(t, result.Err())
	return records, result.Report()
}

func TestRecordsThatOnlyTheCoordinatorHasReachOtherProcesses(t *testing.T) {
	e := openRanks(t, Options{Device: CPU, Ranks: 3})
	wanted, _ := recordsOf(t, e, "select i * 2 as k from range(1, 6) t(i)")
	must(t, errors.Join(e.RegisterTPCH(0.01), e.RegisterRecords("wanted", wanted[0].Schema(), wanted...)))
	got, r := recordsOf(t, e, "select count(*) from partsupp join wanted on ps_suppkey = k")
	if count := got[0].Column(0).ValueStr(0); count != "400" || len(r.Ranks) != 3 || r.Ranks[2].Received == 0 {
		t.Errorf("got %s from %+v", count, r.Ranks)
	}
}

func TestPlanningLoadsOnlyTheCoordinatorsShare(t *testing.T) {
	const sql = "select count(*) from lineitem join orders on l_orderkey = o_orderkey where l_partkey < o_custkey and l_tax > 0.01"
	var kept [2]int64
	for i, ranks := range []int{1, 4} {
		e := openRanks(t, Options{Device: CPU, LocalRanks: ranks})
		must(t, errors.Join(e.RegisterTPCH(0.01), e.Preload(t.Context(), sql)))
		kept[i] = e.host.InUse()
	}
	if kept[1] == 0 || kept[1] > kept[0]/3 {
		t.Errorf("one of four ranks keeps %d bytes of %d", kept[1], kept[0])
	}
}

func TestRanksShareCardsEvenly(t *testing.T) {
	for c, want := range map[[3]int][2]int{{1, 2, 1}: {0, 2}, {3, 4, 8}: {3, 1}, {2, 3, 2}: {0, 2}, {1, 3, 2}: {1, 1}} {
		if ordinal, sharers := cardOf(c[0], c[1], c[2]); want != [2]int{ordinal, sharers} {
			t.Errorf("rank %d of %d on %d cards has card %d, with %d sharers", c[0], c[1], c[2], ordinal, sharers)
		}
	}
}

func TestAWorkerOfAnotherVersionIsRefused(t *testing.T) {
	enlist := func(version string) (*Member, string) {
		l, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
		must(t, err)
		m, err := openRanks(t, Options{Device: CPU}).Enlist(gossip.Options{Address: l.Addr().String(), Listen: "127.0.0.1:0", Version: version}, nil)
		must(t, err)
		m.transport.Serve(l, nil)
		return m, l.Addr().String()
	}
	old, address := enlist("v1")
	newer, _ := enlist("v2")
	err := newer.Join(t.Context(), address)
	if fault.KindOf(err) != fault.Query || !strings.Contains(err.Error(), "version") || len(old.Members()) != 1 {
		t.Errorf("got %v, and the members %q", err, old.Members())
	}
}

func TestRanksRunTPCHAllAtOnceUnderATightBudget(t *testing.T) {
	e := openRanks(t, Options{Device: CPU, Ranks: 2, HostMemory: 4 << 20, MaxQueries: 8, SpillDir: t.TempDir()})
	queries, err := workload.TPCH(0.01, 0)
	must(t, errors.Join(err, e.RegisterTPCH(0.01)))
	var all sync.WaitGroup
	for _, q := range queries {
		if !strings.Contains(q.SQL, "_comment") { // generating those takes 300 MiB
			all.Go(func() {
				if err := checkQuery(t.Context(), e, q); err != nil {
					t.Errorf("%s: %v", q.Name, err)
				}
			})
		}
	}
	all.Wait()
}
