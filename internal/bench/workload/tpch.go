package workload

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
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

// tpchQueries is how many there are.
const tpchQueries = 22

// ParseNumbers reads a list of TPC-H's queries, such as "1,6" or "q01, q06".
func ParseNumbers(list string) (numbers []int, _ error) {
	for entry := range strings.SplitSeq(strings.ToLower(list), ",") {
		n, err := strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(entry), "q"))
		if err != nil || n < 1 || n > tpchQueries {
			return nil, fault.New(fault.Query, "there is no query %q; give numbers from 1 to %d, such as 1,6", entry, tpchQueries)
		}
		if !slices.Contains(numbers, n) {
			numbers = append(numbers, n)
		}
	}
	return numbers, nil
}

// TPCH is the queries with those numbers, or with none all 22, named q01 to q22. Seed 0 gives the specification's
// validation parameters, and a Check if the answers at that scale factor are recorded. Any other seed draws parameters by
// the specification's rules.
func TPCH(scale float64, seed uint64, numbers ...int) ([]Query, error) {
	all, err := Parse(tpchText)
	if err != nil {
		return nil, err
	}
	c := chooser{scale: scale}
	if seed != 0 {
		c.random = rand.New(rand.NewPCG(seed, 0))
	} else if err := useRecorded(all, scale); err != nil {
		return nil, err
	}
	for i, values := range parameters(c) {
		for name, value := range values {
			all[i].SQL = strings.ReplaceAll(all[i].SQL, "{"+name+"}", fmt.Sprint(value))
		}
	}
	if len(numbers) == 0 {
		return all, nil
	}
	var chosen []Query
	for _, n := range numbers {
		chosen = append(chosen, all[n-1])
	}
	return chosen, nil
}

func useRecorded(queries []Query, scale float64) error {
	for line := range strings.Lines(tpchAnswers) {
		var want Recorded
		if err := json.Unmarshal([]byte(line), &want); err != nil {
			return fault.New(fault.Internal, "internal error: the recorded answers are damaged: %w", err)
		}
		for i, q := range queries {
			if want.Scale == scale && want.Query == q.Name {
				queries[i].Check = func(got *answer.Table) error { return want.Compare(got, q.SortedBy) }
			}
		}
	}
	return nil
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
