package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/gqe/gqe/gpu"
	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/gpu/emulator"
)

// refusingCard has no code for any kernel.
type refusingCard struct{ cuda.Driver }

func (refusingCard) Load(context.Context, string) (cuda.Module, error) {
	return nil, fmt.Errorf("sum: %w", gpu.ErrNeedsCPU)
}

// sumOn runs a query over a stored table, which lies on the card if there is one.
func sumOn(t *testing.T, device Device, driver cuda.Driver) (sum string, r Report, notices string, err error) {
	e, err := Open(Options{Device: device, Driver: driver, Notice: func(line string) { notices += line }})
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
	result, err := e.Query(t.Context(), "select sum(n_regionkey) from nation")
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
	sum, r, notices, err := sumOn(t, Auto, emulator.ForTest(t))
	if err != nil || sum != "50" || r.Device != GPU || r.PeakGPU == 0 || r.Fallbacks != nil || notices != "" {
		t.Errorf("got %s, %+v, %q, %v", sum, r, notices, err)
	}
}

func TestAutoSaysWhyItUsedTheCPU(t *testing.T) {
	sum, r, notices, err := sumOn(t, Auto, refusingCard{emulator.ForTest(t)})
	if err != nil || sum != "50" || r.Device != CPU || len(r.Fallbacks) != 1 || !strings.HasSuffix(notices, r.Fallbacks[0].Reason) {
		t.Errorf("got %s, %+v, %q, %v", sum, r, notices, err)
	}
}

func TestGPUFailsRatherThanUseTheCPU(t *testing.T) {
	if sum, _, _, err := sumOn(t, GPU, refusingCard{emulator.ForTest(t)}); sum != "" || !errors.Is(err, gpu.ErrNeedsCPU) {
		t.Errorf("got %q, %v", sum, err)
	}
}
