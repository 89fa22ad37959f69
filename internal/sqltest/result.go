package sqltest

import (
	"context"
	"crypto/md5"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/output"
	"github.com/gqe/gqe/plan"
)

const (
	separator = " | "
	tolerance = 1e-9
)

// result is all that a query gave. Its records lie in the Go heap.
type result struct {
	schema  *arrow.Schema
	types   []plan.Type
	records []arrow.RecordBatch
	report  engine.Report
}

func query(ctx context.Context, e *engine.Engine, sql string) (*result, error) {
	rows, err := e.Query(ctx, sql)
	if err != nil {
		return nil, err
	}
	defer rows.Release()
	r := &result{schema: rows.Schema(), types: rows.Types()}
	for rows.Next() {
		rows.RecordBatch().Retain()
		r.records = append(r.records, rows.RecordBatch())
	}
	r.report = rows.Report()
	return r, rows.Err()
}

// cells spells every value that is not NULL through spell.
func (r *result) cells(spell func(column int, text []byte) string) (rows [][]string) {
	for _, record := range r.records {
		columns := output.Spellers(record)
		for row := range int(record.NumRows()) {
			cells := make([]string, len(columns))
			for i, column := range columns {
				if cells[i] = "NULL"; !column.IsNull(row) {
					cells[i] = spell(i, column.Append(nil, row))
				}
			}
			rows = append(rows, cells)
		}
	}
	return rows
}

// compare describes how the result differs from what the record wants, or is empty if it does not.
func (r *result) compare(rec record) string {
	if rec.typeLetters() != "" {
		return r.compareValues(rec)
	}
	var names, types, got, rows []string
	for i, t := range r.types {
		names, types = append(names, r.schema.Field(i).Name), append(types, t.String())
	}
	if rec.has("names") {
		got = append(got, strings.Join(names, separator))
	}
	if !rec.has("notypes") {
		got = append(got, strings.Join(types, separator))
	}
	header := len(got)
	for _, cells := range r.cells(func(column int, text []byte) string {
		if r.types[column].Kind == plan.String {
			text = output.AppendQuoted(nil, text)
		}
		return string(text)
	}) {
		rows = append(rows, strings.Join(cells, separator))
	}
	if rec.has("rowsort") {
		slices.Sort(rows)
	}
	got = append(got, hashLike(rec.want, rows, "rows")...)

	// A row that is close enough takes the wanted spelling. Its last digits may also have sorted it to another place.
	for i := header; i < min(len(got), len(rec.want)); i++ {
		candidates := got[i : i+1]
		if rec.has("rowsort") {
			candidates = got[i:]
		}
		if j := slices.IndexFunc(candidates, func(row string) bool { return r.same(row, rec.want[i]) }); j >= 0 {
			copy(candidates[1:j+1], candidates)
			got[i] = rec.want[i]
		}
	}
	return difference(got, rec.want)
}

// cell matches a quoted string, which may hold the separator, or any other value.
var cell = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[^ |][^|]*[^ |]|[^ |]`)

// same compares two rows, their floats to the tolerance.
func (r *result) same(got, want string) bool {
	if got == want || !slices.ContainsFunc(r.types, plan.Type.IsFloat) {
		return got == want
	}
	gots, wants := cell.FindAllString(got, -1), cell.FindAllString(want, -1)
	if len(gots) != len(r.types) || len(wants) != len(r.types) {
		return false
	}
	for i, t := range r.types {
		if gots[i] != wants[i] && (!t.IsFloat() || !near(gots[i], wants[i])) {
			return false
		}
	}
	return true
}

func near(got, want string) bool {
	// The sign of a NaN depends on the processor.
	if strings.TrimPrefix(got, "-") == "nan" {
		return strings.TrimPrefix(want, "-") == "nan"
	}
	a, errA := strconv.ParseFloat(got, 64)
	b, errB := strconv.ParseFloat(want, 64)
	return errA == nil && errB == nil && math.Abs(a-b) <= tolerance*min(math.Abs(a), math.Abs(b))
}

// compareValues is compare for SQLite's form.
func (r *result) compareValues(rec record) string {
	letters := rec.typeLetters()
	if len(letters) != len(r.types) {
		return fmt.Sprintf("got %d columns, want %d", len(r.types), len(letters))
	}
	rows := r.cells(func(column int, text []byte) string { return sqliteValue(letters[column], string(text)) })
	if rec.has("rowsort") {
		slices.SortFunc(rows, slices.Compare)
	}
	values := slices.Concat(rows...)
	if rec.has("valuesort") {
		slices.Sort(values)
	}
	return difference(hashLike(rec.want, values, "values"), rec.want)
}

func sqliteValue(letter byte, text string) string {
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case text == "":
		return "(empty)"
	case letter == 'I' && text == "true":
		return "1"
	case letter == 'I' && text == "false":
		return "0"
	case letter == 'I' && err == nil && strings.ContainsAny(text, ".e"):
		return strconv.FormatInt(int64(number), 10)
	case letter == 'R' && err == nil:
		return strconv.FormatFloat(number, 'f', 3, 64)
	default:
		return text
	}
}

var hashLine = regexp.MustCompile(`^\d+ \w+ hashing to [0-9a-f]{32}$`)

// hashLike replaces lines with their hash if that is what is wanted.
func hashLike(want, lines []string, noun string) []string {
	if len(want) == 0 || !hashLine.MatchString(want[len(want)-1]) {
		return lines
	}
	sum := md5.Sum([]byte(strings.Join(lines, "\n") + "\n"))
	return []string{fmt.Sprintf("%d %s hashing to %x", len(lines), noun, sum)}
}

// difference shows the first few lines that differ.
func difference(got, want []string) string {
	const most = 6
	line := func(lines []string, i int) string {
		if i < len(lines) {
			return lines[i]
		}
		return "(nothing)"
	}
	var shown []string
	for i := 0; i < max(len(got), len(want)) && len(shown) < most; i++ {
		if i >= len(got) || i >= len(want) || got[i] != want[i] {
			shown = append(shown, fmt.Sprintf("line %d: got  %s\nline %[1]d: want %[3]s", i+1, line(got, i), line(want, i)))
		}
	}
	if len(got) != len(want) {
		shown = append(shown, fmt.Sprintf("got %d lines, want %d", len(got), len(want)))
	}
	return strings.Join(shown, "\n")
}
