package workload

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/internal/bench/answer"
)

func TestParse(t *testing.T) {
	got, err := Parse("-- about\n\n-- name: one\r\n--sorted by: a , b\nselect 'name: x'\n-- why: so\n;\n  -- name: two\nselect 2")
	want := []Query{{Name: "one", Line: 5, SortedBy: []string{"a", "b"}, SQL: "select 'name: x'\n-- why: so\n;\n"}, {Name: "two", Line: 9, SQL: "select 2"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for text, want := range map[string]string{
		"": "no query", "\nselect 1": "line 2: this query has no name", "-- name:": "line 1", "-- name: a\n-- name: a": "line 2",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestParseNumbers(t *testing.T) {
	if got, err := ParseNumbers("6, Q01,22,6"); err != nil || !reflect.DeepEqual(got, []int{6, 1, 22}) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, text := range []string{"", "0", "23", "1,,2", "six"} {
		if _, err := ParseNumbers(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func mustTPCH(t *testing.T, scale float64, seed uint64) []Query {
	t.Helper()
	queries, err := TPCH(scale, seed)
	if err != nil || len(queries) != tpchQueries {
		t.Fatalf("got %d queries, %v", len(queries), err)
	}
	return queries
}

func TestSeedsVaryEveryQuery(t *testing.T) {
	texts := map[string]map[string]bool{}
	for seed := range uint64(30) {
		again := mustTPCH(t, 1, seed)
		for i, q := range mustTPCH(t, 1, seed) {
			if strings.ContainsAny(q.SQL, "{}") || q.SQL != again[i].SQL || (q.Check != nil) != (seed == 0) {
				t.Fatalf("seed %d, checked %t:\n%s", seed, q.Check != nil, q.SQL)
			}
			if texts[q.Name] == nil {
				texts[q.Name] = map[string]bool{}
			}
			texts[q.Name][q.SQL] = true
		}
	}
	for name, distinct := range texts {
		if len(distinct) < 4 {
			t.Errorf("%s has only %d forms", name, len(distinct))
		}
	}
}

func TestSortKeysFollowTheSQL(t *testing.T) {
	orderBy := regexp.MustCompile(`(?m)^order by ([^;\n]*)`)
	for _, q := range mustTPCH(t, 1, 0) {
		var want []string
		if match := orderBy.FindStringSubmatch(q.SQL); match != nil {
			want = strings.Split(strings.ReplaceAll(match[1], " desc", ""), ", ")
		}
		if !reflect.DeepEqual(q.SortedBy, want) {
			t.Errorf("%s says it is sorted by %v, but is by %v", q.Name, q.SortedBy, want)
		}
	}
}

var recordedScales = []float64{0.01, 0.1, 1, 10, 100}

func TestEveryRecordedScaleIsWhole(t *testing.T) {
	for _, scale := range append([]float64{2}, recordedScales...) {
		for _, q := range mustTPCH(t, scale, 0) {
			if (q.Check != nil) != (scale != 2) {
				t.Errorf("%s at scale %v: checked is %t", q.Name, scale, q.Check != nil)
			}
		}
	}
}

func TestRecordedAnswersEqualTheOutsideOnes(t *testing.T) {
	root := os.Getenv("GQE_CONFORMANCE")
	if root == "" {
		t.Skip("set GQE_CONFORMANCE to the folder of outside test data")
	}
	for i, scale := range recordedScales {
		for _, q := range mustTPCH(t, scale, 0) {
			check := func(scale float64) error {
				got, err := answer.ReadParquet(t.Context(), q.AnswerFile(filepath.Join(root, "tpch", "answers", fmt.Sprintf("sf%v", scale))))
				if err != nil {
					t.Fatal(err)
				}
				return q.Check(got)
			}
			if err := check(scale); err != nil {
				t.Errorf("%s at scale %v: %v", q.Name, scale, err)
			}
			if other := recordedScales[(i+1)%len(recordedScales)]; check(other) == nil {
				t.Errorf("%s at scale %v accepts the answer at %v", q.Name, scale, other)
			}
		}
	}
}

func TestUnscrambleRestoresOnlyTrueKeys(t *testing.T) {
	row := func(key int64) *answer.Table {
		bigint := arrow.PrimitiveTypes.Int64
		schema := arrow.NewSchema([]arrow.Field{{Name: "o_orderkey", Type: bigint}, {Name: "n", Type: bigint}}, nil)
		record, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema,
			strings.NewReader(fmt.Sprintf(`[{"o_orderkey": "%d", "n": 5}]`, key)))
		if err != nil {
			t.Fatal(err)
		}
		table, err := answer.FromRecords(t.Context(), schema, record)
		if err != nil {
			t.Fatal(err)
		}
		return table
	}
	queries := []Query{{Check: func(got *answer.Table) error { return row(7).Compare(got, nil) }}, {}}
	if Unscramble(queries); queries[1].Check != nil {
		t.Error("a query with no answer became checked")
	}
	for key, right := range map[int64]bool{tpch.ScrambleKey(7): true, tpch.ScrambleKey(8): false, tpch.ScrambleKey(7) ^ 1: false, 7: false} {
		if err := queries[0].Check(row(key)); (err == nil) != right {
			t.Errorf("key %d gave %v", key, err)
		}
	}
}
