package sqltest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/pprof"
	"strings"
	"time"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/failpoint"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

// trial is work that is done on a fresh engine for each mishap.
type trial struct {
	options engine.Options
	prepare func(context.Context, *engine.Engine) error
	// run does the work, and gives a way to judge what came of it once calls work again.
	run func(context.Context, *engine.Engine) (judge func() (problem string), _ error)

	cached int64 // the bytes that the first run left, which had no mishap
}

// under runs the trial with a mishap and then without. It gives the first run's calls, and says what went wrong.
func (t *trial) under(ctx context.Context, m *mishap) (calls map[failpoint.Call]int, problem string) {
	before, o := holdingsNow(), t.options
	if o.Driver != nil {
		o.Driver = faultyCard{o.Driver, m}
	}
	e, err := engine.Open(o)
	if err != nil {
		return nil, describe(err)
	}
	calls, problem = t.twice(ctx, e, m)
	if err := e.Close(); err != nil {
		return calls, problem + "\nclosing the engine: " + err.Error()
	}
	return calls, problem + eventually(before.exceeded)
}

func (t *trial) twice(ctx context.Context, e *engine.Engine, m *mishap) (calls map[failpoint.Call]int, problem string) {
	err := t.prepare(ctx, e)
	if err != nil {
		return nil, describe(err)
	}
	idle := holdingsNow()
	var judge func() string
	calls = m.during(ctx, func(ctx context.Context) { judge, err = t.run(ctx, e) })
	if err != nil && !m.explains(err) {
		return calls, describe(err)
	} else if problem = judge(); problem != "" {
		return calls, problem
	}
	if m.manner == "" {
		t.cached = bytesIn(e)
	}
	if problem = eventually(func() string {
		if now := bytesIn(e); now > 2*t.cached { // a column may be kept on both the card and the host
			return fmt.Sprintf("%v bytes are in use, where a run that succeeds leaves %v; on the host, %v", now, t.cached, e.Host().Usage())
		} else if t.options.Loopback { // ranks keep their streams
			return ""
		}
		return idle.exceeded()
	}); problem != "" {
		return calls, problem
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	switch judge, err = t.run(ctx, e); {
	case m.manner == fatal && m.hasStruck() && (err == nil || !m.explains(err) || !isKnownToHaveFaulted(e, err)):
		return calls, fmt.Sprintf("the next query on a card that has faulted gave %v", err)
	case err != nil && m.manner != fatal:
		return calls, "in the next query, " + describe(err)
	}
	return calls, judge()
}

// isKnownToHaveFaulted allows for another rank's having found the fault, which only that rank's engine then knows of.
func isKnownToHaveFaulted(e *engine.Engine, err error) bool {
	return strings.Contains(err.Error(), "has faulted") && (e.Faulted() || strings.HasPrefix(err.Error(), "rank "))
}

func bytesIn(e *engine.Engine) (bytes int64) {
	for _, n := range e.Load().InUse {
		bytes += n
	}
	return bytes
}

// explains reports whether err tells a user what m did. A rank may learn only that a stream has ended.
func (m *mishap) explains(err error) bool {
	switch kind := fault.KindOf(err); {
	case !m.hasStruck():
		return false
	case m.manner == cancelled:
		return errors.Is(err, context.Canceled)
	case m.call == failpoint.Send:
		return kind == fault.Transient
	case strings.HasSuffix(string(m.call), string(failpoint.Allocate)) && errors.Is(err, memory.ErrNoRoom):
		return true
	default:
		return kind != 0 && kind != fault.Internal && strings.Contains(err.Error(), errInjected.Error())
	}
}

// holdings is what the whole process has.
type holdings struct{ goroutines, files int }

func holdingsNow() holdings {
	files, _ := os.ReadDir("/dev/fd") // where there is no such folder, files are not counted
	return holdings{runtime.NumGoroutine(), len(files)}
}

func (h holdings) exceeded() string {
	switch now := holdingsNow(); {
	case now.goroutines > h.goroutines:
		var stacks strings.Builder
		_ = pprof.Lookup("goroutine").WriteTo(&stacks, 1) // a Builder never fails
		return fmt.Sprintf("%d goroutines are left:\n%s", now.goroutines-h.goroutines, &stacks)
	case now.files > h.files:
		return fmt.Sprintf("%d files are left open", now.files-h.files)
	}
	return ""
}

// eventually gives what is winding down time to end.
func eventually(problem func() string) string {
	for wait := 50 * time.Microsecond; ; wait *= 2 {
		runtime.Gosched()
		left := problem()
		if left == "" {
			return ""
		} else if wait > 10*time.Second {
			return "\n" + left
		}
		time.Sleep(wait)
	}
}
