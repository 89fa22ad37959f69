package sqltest

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"time"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/sqltest/querygen"
)

// The outcomes of a generated query that are no failure. Only the first two compare anything.
const (
	agreed          = "agreed"
	agreedEmpty     = "agreed, on no rows"
	refusedByBoth   = "refused by both"
	refusedByOther  = "refused by the reference alone"
	unsupported     = "unsupported"
	failedInOne     = "may fail, and did in only one"
	duckDBOptimizer = "agreed with DuckDB only without its optimizer"
	duckDBOrder     = "DuckDB's answer depends on the order of rows"
)

// referee holds generated queries to a reference, which is DuckDB or else the plain engine.
type referee struct {
	replayer
	ctx    context.Context
	duckDB *duckDB
	tables []*querygen.Table
	// folder, if set, is where the engine under test reads its tables from.
	folder string
	files  int
}

// verdict is an outcome, and what there is to say of it. The outcome of a failure is its kind, which shrinking keeps.
type verdict struct {
	outcome, detail string
	failed          bool
	want            *answer
}

func (rf *referee) load(tables []*querygen.Table) error {
	var fresh []*querygen.Table
	for _, t := range tables {
		if !slices.Contains(rf.tables, t) {
			fresh = append(fresh, t)
		}
	}
	rf.tables = tables
	for _, t := range fresh {
		if err := rf.store(rf.ctx, t.Name, t.SQL()); err != nil {
			return fmt.Errorf("%s: %w", t.SQL(), err)
		}
		if err := rf.moveToFile(t); err != nil {
			return err
		}
	}
	if rf.duckDB == nil {
		return nil
	}
	err := rf.duckDB.load(fresh)
	rf.duckDB.tables = tables
	return err
}

// moveToFile leaves a table where it is if Parquet would change one of its types.
func (rf *referee) moveToFile(t *querygen.Table) error {
	if sql := t.SQL(); rf.folder == "" || strings.Contains(sql, "::HUGEINT") || strings.Contains(sql, "::INTERVAL") {
		return nil
	}
	rf.files++
	path := filepath.Join(rf.folder, fmt.Sprint(rf.files, ".parquet"))
	if _, err := query(rf.ctx, rf.plain, fmt.Sprintf("copy %s to '%s' (row_group_size %d)", t.Name, path, t.Rows()/5+2)); err != nil {
		return err
	}
	return rf.engine.RegisterFiles(rf.ctx, t.Name, path)
}

// mostHeap is far more than the Go heap needs for all the queries that run at once. The engine's budgets do not cover it.
const mostHeap = 4 << 30

// watch ends the process, naming a query, if that ignores its cancellation or would take the machine's memory.
func watch(sql string) (stop func()) {
	done, started := make(chan struct{}), time.Now()
	go func() {
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for {
			select {
			case <-done:
				return
			case <-time.After(200 * time.Millisecond):
			}
			if metrics.Read(heap); heap[0].Value.Uint64() > mostHeap || time.Since(started) > 2*patience {
				debug.SetTraceback("all")
				panic(fmt.Sprintf("after %v the heap has %d bytes, and this still runs: %s", time.Since(started), heap[0].Value.Uint64(), sql))
			}
		}
	}()
	return func() { close(done) }
}

func (rf *referee) ask(e *engine.Engine, sql string) (*answer, error) {
	ctx, cancel := context.WithTimeout(rf.ctx, patience)
	defer cancel()
	defer watch(sql)()
	r, err := query(ctx, e, sql)
	if err != nil {
		return nil, err
	}
	if r.report.Device == engine.CPU && e.Device() == engine.GPU {
		return nil, fault.New(fault.Internal, "the query left the GPU: %v", r.report.Fallbacks)
	}
	return r.answer(), nil
}

func (rf *referee) reference(sql string) (*answer, error) {
	if rf.duckDB != nil {
		return rf.duckDB.answer(sql)
	}
	return rf.ask(rf.plain, sql)
}

// isFault reports whether an error of gqe's is one that no query may cause.
func isFault(err error) bool {
	kind := fault.KindOf(err)
	return err != nil && kind != fault.Query && kind != fault.Unsupported
}

// isLimit reports whether an error is that of the limit on intervals in docs/time.md, which only some plans meet.
func isLimit(err error) bool { return err != nil && strings.Contains(err.Error(), "too many months") }

func (rf *referee) judge(q *querygen.Query) verdict {
	sql := q.SQL()
	got, err := rf.ask(rf.engine, sql)
	want, wantErr := rf.reference(sql)
	failure := func(kind, detail string) verdict { return verdict{kind, detail, true, want} }
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return failure("hung", describe(err))
	case isFault(err):
		return failure("crashed", describe(err))
	case rf.duckDB == nil && isFault(wantErr):
		return failure("crashed on the plain engine", describe(wantErr))
	case err != nil && wantErr != nil:
		return verdict{outcome: refusedByBoth, detail: fmt.Sprint(err, "\n", wantErr)}
	case fault.KindOf(err) == fault.Unsupported && rf.duckDB != nil, isLimit(err), isLimit(wantErr):
		return verdict{outcome: unsupported, detail: errors.Join(err, wantErr).Error()}
	case q.MayFail && (err != nil || wantErr != nil):
		return verdict{outcome: failedInOne, detail: errors.Join(err, wantErr).Error()}
	case err != nil:
		return failure("refused", describe(err))
	case wantErr != nil && rf.duckDB == nil:
		return failure("refused by the plain engine", describe(wantErr))
	case wantErr != nil:
		return verdict{outcome: refusedByOther, detail: wantErr.Error()}
	}
	problem := got.differs(want, q.Columns())
	switch kind, detail, _ := strings.Cut(problem, "\n"); {
	case problem == "" && len(got.Rows) == 0:
		return verdict{outcome: agreedEmpty}
	case problem == "":
		return verdict{outcome: agreed}
	case rf.duckDB != nil && rf.agreesUnoptimized(q, got):
		return verdict{outcome: duckDBOptimizer, detail: problem}
	default:
		return failure(kind, detail)
	}
}

func (rf *referee) agreesUnoptimized(q *querygen.Query, got *answer) bool {
	want, err := rf.duckDB.unoptimized(q.SQL())
	return err == nil && got.differs(want, q.Columns()) == ""
}

// dependsOnOrder reports whether DuckDB gives another answer when its tables are reversed.
func (rf *referee) dependsOnOrder(q *querygen.Query, want *answer) (bool, error) {
	var reversed []*querygen.Table
	for _, t := range rf.tables {
		reversed = append(reversed, t.Reversed())
	}
	if err := rf.duckDB.load(reversed); err != nil {
		return false, err
	}
	other, err := rf.duckDB.answer(q.SQL())
	return err == nil && other.differs(want, q.Columns()) != "", rf.duckDB.load(rf.tables)
}

// shrink gives the text of a test file that fails as a query does.
func (rf *referee) shrink(q *querygen.Query, first verdict, deadline time.Time) (file string, _ error) {
	all, last := rf.tables, first
	tables := q.Shrink(all, func(tables []*querygen.Table) bool {
		if time.Now().After(deadline) || rf.load(tables) != nil {
			return false
		}
		v := rf.judge(q)
		if !v.failed || v.outcome != first.outcome {
			return false
		}
		last = v
		return true
	})
	if rf.folder != "" {
		file = "# This may fail only with its tables in Parquet files.\n\n"
	}
	for _, t := range tables {
		file += fmt.Sprintf("table %s\n%s\n\n", t.Name, t.SQL())
	}
	return file + last.record(q), rf.load(all)
}

// record is a query with what went wrong as its comment, and the reference's answer.
func (v verdict) record(q *querygen.Query) string {
	comment := "# " + strings.ReplaceAll(v.outcome+"\n"+v.detail, "\n", "\n# ")
	if v.want == nil {
		return fmt.Sprintf("%s\nstatement error\n%s\n", comment, q.SQL())
	}
	var lines []string
	for _, row := range v.want.Rows {
		lines = append(lines, v.want.line(row))
	}
	heading := "query"
	if slices.ContainsFunc(q.Columns(), func(c querygen.Column) bool { return !c.Sorted }) {
		heading = "query rowsort"
		slices.Sort(lines)
	}
	return strings.Join(slices.Concat([]string{comment, heading, q.SQL(), "----", strings.Join(v.want.Types, separator)}, lines), "\n") + "\n"
}
