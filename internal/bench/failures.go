package bench

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/excerpt"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/screen"
)

// fail records why query did not run, with the place in its file if that is known.
func (q *QueryReport) fail(query workload.Query, err error) {
	q.failure, q.Error, q.Check, q.Seconds = err, err.Error(), Wrong, 0
	q.Refused = fault.KindOf(err) == fault.Unsupported
	if f, ok := errors.AsType[*fault.Error](err); ok && f.Pos > 0 && query.Line > 0 {
		line, column, _ := excerpt.At(query.SQL, int(f.Pos)-1)
		q.Error = fmt.Sprintf("line %d, column %d: %s", query.Line+line-1, column, q.Error)
	}
}

// outcome is the Check, which tells a refusal and a failure from a wrong answer.
func (q QueryReport) outcome() string {
	switch {
	case q.Refused:
		return "refused"
	case q.Error != "":
		return "failed"
	}
	return string(q.Check)
}

// Verdict is the Check, with what went wrong.
func (q QueryReport) Verdict() string {
	if q.Check != Wrong {
		return string(q.Check)
	}
	if q.Error != "" {
		return strings.ToUpper(q.outcome()) + ": " + screen.Line(q.Error)
	}
	return "WRONG: " + screen.Line(q.Difference)
}

// Err names the queries that are Wrong, or is nil if none is. It is Internal if one of them met a bug.
func (r *Report) Err() error {
	var names []string
	var bug error
	for _, q := range slices.Concat(r.SetUp, r.Queries) {
		if q.Check == Wrong {
			names = append(names, q.Name)
		}
		if bug == nil && fault.KindOf(q.failure) == fault.Internal {
			bug = q.failure
		}
	}
	if names == nil {
		return nil
	}
	summary := fault.New(fault.Query, "no right answer to %s", strings.Join(names, ", "))
	return errors.Join(bug, summary)
}

// writeFallbacks lists each reason once, since a missing GPU is the same for every query.
func (r *Report) writeFallbacks(b *strings.Builder) {
	var order []Fallback
	names := map[Fallback][]string{}
	for _, q := range slices.Concat(r.SetUp, r.Queries) {
		for _, f := range q.Fallbacks {
			if names[f] = append(names[f], q.Name); len(names[f]) == 1 {
				order = append(order, f)
			}
		}
	}
	for _, f := range order {
		which := strings.Join(names[f], ", ")
		lacks := func(q QueryReport) bool { return len(q.Runs) > 0 && !slices.Contains(q.Fallbacks, f) }
		if len(names[f]) > 1 && !slices.ContainsFunc(r.Queries, lacks) {
			which = "all"
		}
		fmt.Fprintf(b, "On the CPU (%s): %s\n", screen.Line(which), f.Reason)
	}
}
