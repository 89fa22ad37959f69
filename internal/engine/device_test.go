package engine

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/gqe/gqe/gpu"
	"github.com/gqe/gqe/gpu/emulator"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/limit"
)

// sumOn runs a query over a stored table, which lies on the card.
func sumOn(t *testing.T, o Options, value string) (sum string, r Report, notices string, err error) {
	o.Driver, o.Notice = emulator.ForTest(t), func(line string) { notices += line }
	e, err := Open(o)
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := e.Close(); err != nil {
			t.Error(err)
		}
	}()
	if err := e.RegisterTPCH(0.01); err != nil {
		t.Fatal(err)
	}
	result, err := e.Query(t.Context(), "select sum("+value+") from nation")
	if err != nil {
		t.Fatal(err)
	}
	defer result.Release()
	for result.Next() {
		sum += result.RecordBatch().Column(0).ValueStr(0)
	}
	return sum, result.Report(), notices, result.Err()
}

func TestAutoPrefersTheGPU(t *testing.T) {
	sum, r, notices, err := sumOn(t, Options{Device: Auto}, "n_regionkey")
	if err != nil || sum != "50" || r.Device != GPU || r.PeakGPU == 0 || r.Fallbacks != nil || notices != "" {
		t.Errorf("got %s, %+v, %q, %v", sum, r, notices, err)
	}
}

// damerau has no GPU code. It is 50 in all, as the sum of n_regionkey is.
const damerau = "damerau_levenshtein(repeat('a', n_regionkey), repeat('b', n_regionkey))"

func TestOnlyTheCallThatTheGPULacksRunsOnTheCPU(t *testing.T) {
	for _, ranks := range []int{0, 2} {
		sum, r, notices, err := sumOn(t, Options{LocalRanks: ranks}, damerau)
		named := len(r.Fallbacks) == 1 && r.Fallbacks[0].Step == "damerau_levenshtein" && strings.Count(notices, r.Fallbacks[0].Reason) == 1
		if err != nil || sum != "50" || r.Device != Mixed || r.PeakGPU == 0 || !named {
			t.Errorf("%d ranks: got %s, %+v, %q, %v", ranks, sum, r, notices, err)
		}
	}
}

func TestAPipelineTooLongToCompileRunsOnTheCPU(t *testing.T) {
	long := "case n_regionkey"
	for i := range limit.KernelSteps / 2 {
		long += fmt.Sprintf(" when %d then %[1]d", i)
	}
	long += " end"
	for _, ranks := range []int{0, 2} {
		sum, r, notices, err := sumOn(t, Options{LocalRanks: ranks}, long)
		if err != nil || sum != "50" || r.Device != CPU || len(r.Fallbacks) != 1 || !strings.Contains(notices, "too long to compile") {
			t.Errorf("%d ranks: got %s, %+v, %q, %v", ranks, sum, r, notices, err)
		}
	}
	if _, _, _, err := sumOn(t, Options{Device: GPU}, long); !errors.Is(err, gpu.ErrTooLong) {
		t.Errorf("on the GPU alone, got %v", err)
	}
}

func TestGPUFailsRatherThanUseTheCPU(t *testing.T) {
	for _, ranks := range []int{0, 2} {
		sum, _, _, err := sumOn(t, Options{Device: GPU, LocalRanks: ranks}, damerau)
		e, _ := errors.AsType[*fault.Error](err)
		if sum != "" || !errors.Is(err, gpu.ErrNeedsCPU) || !strings.Contains(err.Error(), "damerau_levenshtein") || e.Pos == 0 {
			t.Errorf("%d ranks: got %q, %v", ranks, sum, err)
		}
	}
}

func TestASelfJoinSendsItsPagesToTheCardOnceForEachQuery(t *testing.T) {
	e := openRanks(t, Options{Device: GPU, Driver: emulator.ForTest(t), AlwaysPaged: true})
	t.Chdir(t.TempDir())
	for _, name := range []string{"a", "b"} {
		valuesOf(t, e, "copy (select range * 7919 % 5000 as k from range(5000)) to '"+name+".parquet'")
		must(t, e.RegisterFiles(t.Context(), name, name+".parquet"))
	}
	var sent []int64
	for _, other := range []string{"b", "a", "a"} {
		before := e.traffic()
		if got := valuesOf(t, e, "select sum(y.k) from a x join "+other+" y on x.k = y.k - 1"); got != "12497500" {
			t.Errorf("joined to %s, the sum is %s", other, got)
		}
		sent = append(sent, e.traffic().ToDevice.Bytes-before.ToDevice.Bytes)
	}
	// The second scan never runs, so only the query's end can release what the first kept.
	if got := valuesOf(t, e, "select count(*) from a where k in (select k from a where k * k = 2)"); got != "0" {
		t.Errorf("%s rows have an irrational key", got)
	}
	if sent[1] == 0 || 2*sent[1] != sent[0] || sent[2] != sent[1] {
		t.Errorf("sent %v bytes, want half as many for each self-join as for the first join", sent)
	}
}
