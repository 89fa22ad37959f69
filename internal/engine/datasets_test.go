package engine

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
)

// valuesOf has a result's values, row by row.
func valuesOf(t *testing.T, e *Engine, sql string) string {
	t.Helper()
	records, _ := recordsOf(t, e, sql)
	var values []string
	for _, r := range records {
		for row := range int(r.NumRows()) {
			for _, c := range r.Columns() {
				values = append(values, c.ValueStr(row))
			}
		}
		r.Release()
	}
	return strings.Join(values, " ")
}

func TestAFolderOfFilesThatDifferIsOneTable(t *testing.T) {
	t.Chdir(t.TempDir())
	writer := openRanks(t, Options{Device: CPU})
	save := func(region, query string) {
		must(t, os.MkdirAll("d/region="+region, 0o777))
		valuesOf(t, writer, fmt.Sprintf("copy (%s) to 'd/region=%s/f.parquet'", query, region))
	}
	save("eu", "select i::int as n, 'old' as note from range(3) t(i)")
	must(t, os.WriteFile("d/_SUCCESS", nil, 0o666))
	for _, o := range []Options{{}, {Cache: true}, {LocalRanks: 3, Cache: true}, {Ranks: 2}} {
		o.Device = CPU
		e := openRanks(t, o)
		save("us", "select [1] as more, 7.5 as N")
		for sql, want := range map[string]string{
			"select * from 'd/' where n > 1 order by n":                                     "2 old (null) eu 7.5 (null) [1] us",
			"select count(*) from 'd/' where note is null or region = 'us'":                 "1",
			"select filename, count(*) from 'd/' group by all order by all":                 "d/region=eu/f.parquet 3 d/region=us/f.parquet 1",
			"select * from 'd/' t join range(1) on true where t.filename like '%us%'":       "7.5 (null) [1] us 0",
			"select n as filename from 'd/' where filename > 2":                             "7.5",
			"select max(file_row_number) from read_parquet('d', file_row_number = true)":    "2",
			"from read_parquet('d/*us/*', filename = 'f', hive_partitioning = false)":       "[1] 7.5 d/region=us/f.parquet",
			"select sum(n) from read_parquet('d', union_by_name = true) where region < 'f'": "3",
		} {
			if got := valuesOf(t, e, sql); got != want {
				t.Errorf("%+v: %s: got %s, want %s", o, sql, got, want)
			}
		}
		must(t, e.RegisterFiles(t.Context(), "named", "d"))
		valuesOf(t, e, "select max(n) from named")
		save("us", "select [1] as more, 8.5 as N") // of the same size
		if got := valuesOf(t, e, "select max(n), (select max(n) from named) from 'd/'"); got != "8.5 8.5" {
			t.Errorf("%+v: got %s after a file changed", o, got)
		}
		must(t, os.Rename("d", "away"))
		if _, err := e.Query(t.Context(), "select max(n) from named"); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("%+v: got %v after the files went", o, err)
		}
		must(t, os.Rename("away", "d"))
	}
}

func TestFilesOfEveryFormatHaveTheirNames(t *testing.T) {
	t.Chdir(t.TempDir())
	e := openRanks(t, Options{Device: CPU, Ranks: 2})
	for _, format := range []string{"csv", "json", "arrow"} {
		valuesOf(t, e, fmt.Sprintf("copy (select i k, i v from range(2) t(i)) to '%s' (format %[1]s, partition_by k)", format))
		for sql, want := range map[string]string{
			"select *, filename from '%s/' order by k desc limit 1":                          "1 1 %s/k=1/data_0.%[1]s",
			"from read_%s('%[1]s', filename = 'f', hive_partitioning = false) where v::bool": "1 %s/k=1/data_0.%[1]s",
		} {
			if got, want := valuesOf(t, e, fmt.Sprintf(sql, format)), fmt.Sprintf(want, format); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}
