package discover

import (
	"errors"
	"testing"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/gpu/emulator"
)

// idle is a card that accepts launches and runs nothing.
type idle struct{ cuda.Driver }

func (idle) Launch(cuda.Kernel, int, int, int, []byte) error { return nil }

func TestSurveyTriesEachCard(t *testing.T) {
	errBusy := errors.New("busy")
	working := emulator.ForTest(t)
	var target cuda.Target
	r := machine{
		list: func() (cuda.System, error) {
			return cuda.System{Version: 12040, Cards: []cuda.Info{{Major: 8, Minor: 6}, {}, {}}}, nil
		},
		open: func(ordinal int) (cuda.Driver, error) {
			return []cuda.Driver{working, nil, idle{emulator.ForTest(t)}}[ordinal], []error{nil, errBusy, nil}[ordinal]
		},
		freeMemory: func(ordinal int) (int64, error) { return int64(ordinal), nil },
		findCompiler: func(wanted cuda.Target, _ ...string) (*cuda.Compiler, error) {
			target = wanted
			return &cuda.Compiler{}, nil
		},
		cacheDir: func() (string, error) { return "cache", nil },
		monitor: func(cards []Card) (string, error) {
			cards[0].FreeMemory = 500
			return "550.1", nil
		},
	}.survey(t.Context())

	if want := (cuda.Target{Major: 8, Minor: 6, Driver: 12040}); target != want {
		t.Errorf("looked for a compiler for %+v, want %+v", target, want)
	}
	if r.Cards[0].FreeMemory != 500 || r.Cards[2].FreeMemory != 2 {
		t.Errorf("free memory should come from NVML, or else from the driver: %+v", r.Cards)
	}
	if r.Cards[0].Err != nil || !errors.Is(r.Cards[1].Err, errBusy) || r.Cards[2].Err == nil {
		t.Errorf("only the first card should pass: %+v", r.Cards)
	}
	if working.Launches() != 1 || working.Allocated() != 0 {
		t.Errorf("%d launches, and %d bytes left", working.Launches(), working.Allocated())
	}
}
