package workload

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/bench/answer"
	"github.com/gqe/gqe/internal/fault"
)

// Query is one statement of a benchmark.
type Query struct {
	Name string
	SQL  string
	// Plan, if set, is the same query as Substrait, and runs in place of the SQL.
	Plan []byte
	// SortedBy names the result's columns that decide its order. Rows that tie on all of them may come in any order.
	SortedBy []string
	// Check says how a result, which it may reorder, differs from the right answer. It is nil if that is not known.
	Check func(*answer.Table) error
}

// Parse splits a file of queries. Each starts at a line "-- name: NAME", and may have a line "-- sorted by: COLUMN, ...".
func Parse(text string) ([]Query, error) {
	var queries []Query
	number := 0
	for line := range strings.Lines(text) {
		number++
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "--")
		key, value, isField := strings.Cut(comment, ":")
		key, value, isField = strings.TrimSpace(key), strings.TrimSpace(value), isField && isComment
		switch last := len(queries) - 1; {
		case isField && key == "name":
			if value == "" || slices.ContainsFunc(queries, func(q Query) bool { return q.Name == value }) {
				return nil, fault.New(fault.Query, "line %d: the name %q is empty or taken; give each query its own", number, value)
			}
			queries = append(queries, Query{Name: value})
		case last < 0:
			if !isComment && comment != "" {
				return nil, fault.New(fault.Query, `line %d: this query has no name; put a line "-- name: NAME" before it`, number)
			}
		case isField && key == "sorted by":
			for name := range strings.SplitSeq(value, ",") {
				queries[last].SortedBy = append(queries[last].SortedBy, strings.TrimSpace(name))
			}
		default:
			queries[last].SQL += line
		}
	}
	if len(queries) == 0 {
		return nil, fault.New(fault.Query, `there is no query; start each with a line "-- name: NAME"`)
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
			return fault.New(fault.Query, "cannot read the answer to %s: %w", q.Name, err)
		}
		if err := want.SettleTies(q.SortedBy); err != nil {
			return fault.New(fault.Query, "the answer to %s: %w", q.Name, err)
		}
		queries[i].Check = func(got *answer.Table) error { return want.Compare(got, q.SortedBy) }
	}
	return nil
}
