package workload

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/gqe/gqe/internal/bench/answer"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/sql/syntax"
)

// Query is one statement of a benchmark.
type Query struct {
	Name string
	SQL  string
	// Line is where SQL starts in its file, or 0 if it has none.
	Line int
	// SetUp marks a statement that returns no rows. It runs once, and is not timed as a query.
	SetUp bool
	// Plan, if set, is the same query as Substrait, and runs in place of the SQL.
	Plan []byte
	// SortedBy names the result's columns that decide its order. Rows that tie on all of them may come in any order.
	SortedBy []string
	// Check says how a result, which it may reorder, differs from the right answer. It is nil if that is not known.
	Check func(*answer.Table) error
}

// Parse splits a file of queries. Each starts at a line "-- name: NAME", and may have a line "-- sorted by: COLUMN, ...".
func Parse(text string) ([]Query, error) {
	queries, err := cut(text)
	if err != nil {
		return nil, err
	}
	if spans, _ := syntax.Split(queries[0].SQL); len(spans) > 0 {
		line := 1 + strings.Count(queries[0].SQL[:spans[0].Start], "\n")
		return nil, fault.New(fault.Query, `line %d: this query has no name; put a line "-- name: NAME" before it`, line)
	}
	if len(queries) == 1 {
		return nil, fault.New(fault.Query, `there is no query; start each with a line "-- name: NAME"`)
	}
	return queries[1:], nil
}

// cut divides a file at its names. The first piece is what comes before any.
func cut(text string) ([]Query, error) {
	queries := []Query{{Line: 1}}
	number := 0
	for line := range strings.Lines(text) {
		number++
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "--")
		key, value, isField := strings.Cut(comment, ":")
		key, value, isField = strings.TrimSpace(key), strings.TrimSpace(value), isField && isComment
		switch last := &queries[len(queries)-1]; {
		case isField && key == "name":
			if value == "" || hasName(queries, value) {
				return nil, fault.New(fault.Query, "line %d: the name %q is empty or taken; give each query its own", number, value)
			}
			queries = append(queries, Query{Name: value, Line: number + 1})
		case isField && key == "sorted by":
			for name := range strings.SplitSeq(value, ",") {
				last.SortedBy = append(last.SortedBy, strings.TrimSpace(name))
			}
			if last.SQL == "" {
				last.Line++
			} else {
				last.SQL += "\n"
			}
		default:
			last.SQL += line
		}
	}
	return queries, nil
}

// AnswerFile is where a folder of answers keeps this query's.
func (q Query) AnswerFile(dir string) string { return filepath.Join(dir, q.Name+".parquet") }

// UseAnswers makes each query check its result against its AnswerFile.
func UseAnswers(ctx context.Context, queries []Query, dir string) error {
	for i, q := range queries {
		want, err := answer.ReadParquet(ctx, q.AnswerFile(dir))
		if err != nil {
			return fault.New(cmp.Or(fault.KindOf(err), fault.Query), "cannot read the answer to %s: %w", q.Name, err)
		}
		if err := want.SettleTies(q.SortedBy); err != nil {
			return fault.New(fault.Query, "the answer to %s: %w", q.Name, err)
		}
		queries[i].Check = func(got *answer.Table) error { return want.Compare(got, q.SortedBy) }
	}
	return nil
}

// SaveAnswers makes each query write its result to its AnswerFile, unchecked.
func SaveAnswers(queries []Query, dir string) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return fault.New(fault.Query, "cannot save the answers: %w", err)
	}
	for i, q := range queries {
		if !q.SetUp {
			text, path := strings.TrimRight(q.SQL, "; \t\r\n"), strings.ReplaceAll(q.AnswerFile(dir), "'", "''")
			queries[i].SQL, queries[i].Check = "COPY ("+text+"\n) TO '"+path+"'", nil
		}
	}
	return nil
}
