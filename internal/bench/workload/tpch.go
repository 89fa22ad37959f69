package workload

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/internal/bench/answer"
	"github.com/gqe/gqe/internal/fault"
)

//go:embed tpch.sql
var tpchText string

// tpchAnswers is written by ./recordanswers: a Recorded on each line.
//
//go:embed tpch_answers.jsonl
var tpchAnswers string

// Recorded is the right answer to a TPC-H query, with the validation parameters, at one scale factor.
type Recorded struct {
	Scale float64 `json:"sf"`
	Query string  `json:"query"`
	answer.Digest
}

// TPCH is the 22 queries, named q01 to q22. Seed 0 gives the specification's validation parameters, and a Check if the
// answers at that scale factor are recorded. Any other seed draws parameters by the specification's rules.
func TPCH(scale float64, seed uint64) ([]Query, error) {
	queries, err := Parse(tpchText)
	if err != nil {
		return nil, err
	}
	c := chooser{scale: scale}
	if seed != 0 {
		c.random = rand.New(rand.NewPCG(seed, 0))
	}
	for i, values := range parameters(c) {
		for name, value := range values {
			queries[i].SQL = strings.ReplaceAll(queries[i].SQL, "{"+name+"}", fmt.Sprint(value))
		}
	}
	if seed != 0 {
		return queries, nil
	}
	for line := range strings.Lines(tpchAnswers) {
		var want Recorded
		if err := json.Unmarshal([]byte(line), &want); err != nil {
			return nil, fault.New(fault.Internal, "internal error: the recorded answers are damaged: %w", err)
		}
		for i, q := range queries {
			if want.Scale == scale && want.Query == q.Name {
				queries[i].Check = func(got *answer.Table) error { return want.Compare(got, q.SortedBy) }
			}
		}
	}
	return queries, nil
}

// Unscramble makes each Check first restore the keys of a result over scrambled TPC-H tables.
func Unscramble(queries []Query) {
	for i, q := range queries {
		if q.Check == nil {
			continue
		}
		queries[i].Check = func(got *answer.Table) error {
			if err := got.MapIntegers(tpch.IsKey, tpch.UnscrambleKey); err != nil {
				return fmt.Errorf("%w, which is no scrambled key", err)
			}
			return q.Check(got)
		}
	}
}
