package sqltest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
)

const (
	// budget is far more than any test needs, and keeps a runaway query from taking the machine.
	budget = 2 << 30
	// cardBudget is taken whole by each of the dozens of engines that may share a real card.
	cardBudget = 512 << 20
	// patience ends a query that hangs with its own name, long before go test would end the whole suite.
	patience = 3 * time.Minute
)

// replayer runs one file's records in one mode.
type replayer struct {
	engine *engine.Engine
	plain  *engine.Engine // on the CPU, in no variant; it computes the tables
	tally  spillTally
}

// replay runs a file in a mode, and fails the test for each record that goes wrong.
func replay(t *testing.T, f *file, m mode) {
	watchGoroutines(t)
	plain, options := optionsFor(t, onCPU), optionsFor(t, m.on)
	if f.hostMemory > 0 {
		plain.HostMemory, options.HostMemory = f.hostMemory, f.hostMemory
	}
	if m.variant != nil {
		m.variant.set(&options, f.tiny)
	}
	r := replayer{plain: openEngine(t, plain), engine: openEngine(t, options)}

	for _, rec := range f.records {
		if rec.skippedIn(m) {
			continue
		}
		if problem := r.run(t.Context(), rec); problem != "" {
			t.Errorf("%s\n%s%s\n%s", rec.place, rec.comment, rec.sql, problem)
			if rec.words[0] == "table" {
				t.FailNow()
			}
		}
	}
	if err := r.tally.prove(); err != nil && m.spills() {
		t.Errorf("the mode did not take effect: %v", err)
	}
	if m.variant != nil {
		if err := m.variant.prove(t.Context(), r.engine, r.plain, f.tiny); err != nil {
			t.Errorf("the mode did not take effect: %v", err)
		}
	}
}

func optionsFor(t *testing.T, on hardware) engine.Options {
	o := engine.Options{Device: engine.CPU, Verify: true, HostMemory: budget, GPUMemory: cardBudget, TimeZone: "UTC"}
	if on != onCPU {
		o.Device, o.Driver = engine.Auto, openCard(t, on)
	}
	return o
}

// openEngine closes the engine when the test ends, which fails it if a buffer is left.
func openEngine(t *testing.T, o engine.Options) *engine.Engine {
	e, err := engine.Open(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := e.Close(); err != nil {
			t.Errorf("closing the engine: %v", err)
		}
	})
	if o.Device == engine.Auto && e.Device() != engine.GPU {
		t.Fatal("the engine could not open the card")
	}
	return e
}

// run says what is wrong with the engine's answer to a record, if anything is.
func (r *replayer) run(ctx context.Context, rec record) (problem string) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if rec.words[0] == "table" {
		return describe(r.store(ctx, rec.words[1], rec.sql))
	}
	got, err := query(ctx, r.engine, rec.sql)
	if err == nil {
		r.tally.add(got.report)
	}
	return check(rec, got, err, r.engine.Device())
}

// check compares what a statement or a query gave with what its record wants.
func check(rec record, got *result, err error, device engine.Device) (problem string) {
	if rec.fallsBack && device == engine.GPU {
		device = engine.Mixed
	}
	switch {
	case rec.words[0] == "statement" && rec.words[1] != "ok":
		return compareError(rec, err)
	case err != nil:
		return describe(err)
	case got.report.Device != device:
		return fmt.Sprintf("its device was %s and not %s, with the fallbacks %v", got.report.Device, device, got.report.Fallbacks)
	case rec.words[0] == "query":
		return got.compare(rec)
	default:
		return ""
	}
}

func (r *replayer) store(ctx context.Context, name, sql string) error {
	rows, err := query(ctx, r.plain, sql)
	if err != nil {
		return err
	}
	return errors.Join(
		r.plain.RegisterRecords(name, rows.schema, rows.records...),
		r.engine.RegisterRecords(name, rows.schema, rows.records...))
}

func compareError(rec record, err error) string {
	kind, text := fault.KindOf(err), strings.Join(rec.words[2:], " ")
	switch {
	case err == nil:
		return "got no error"
	case kind == 0 || kind == fault.Internal:
		return describe(err)
	case rec.words[1] == "unsupported" && kind != fault.Unsupported:
		return describe(err) + "\nwant one that says that it is not supported"
	case !strings.Contains(strings.ToLower(err.Error()), strings.ToLower(text)):
		return fmt.Sprintf("%s\nwant one that says %q", describe(err), text)
	default:
		return ""
	}
}

func describe(err error) string {
	if err == nil {
		return ""
	}
	if e, ok := errors.AsType[*fault.Error](err); ok && e.Stack != nil {
		return fmt.Sprintf("got the error: %v\n%s", err, e.Stack)
	}
	return fmt.Sprintf("got the error: %v", err)
}
