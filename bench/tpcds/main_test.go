package main

import (
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gqe/gqe/internal/engine"
)

func TestAllAnswersEqualDuckDBs(t *testing.T) {
	if os.Getenv("GQE_FULL") != "1" {
		t.Skip("set GQE_FULL=1 to run it")
	}
	dir := t.TempDir()
	for _, mode := range []struct {
		name, proof string
		engine      engine.Options
	}{
		{"plain", "ranks: 1", engine.Options{}},
		{"spilling", "spilled", engine.Options{AlwaysSpill: true}},
		{"three ranks", "ranks: 3", engine.Options{LocalRanks: 3}},
	} {
		t.Run(mode.name, func(t *testing.T) {
			o := options{engine: mode.engine, scale: 0.1, dir: dir, timeout: 5 * time.Minute}
			o.engine.Device, o.engine.Threads, o.engine.Cache, o.engine.Verify = engine.CPU, 2, true, true
			var out strings.Builder
			err := run(t.Context(), o, &out, io.Discard)
			if err != nil || !strings.Contains(out.String(), "99 of 99 right") || !strings.Contains(out.String(), mode.proof) {
				t.Errorf("%v\n%s", err, out.String())
			}
		})
	}
}
