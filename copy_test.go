package gqe_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/catalog/parquet"
)

// copying is an engine that works in an empty folder.
type copying struct {
	*testing.T
	engine *gqe.Engine
}

func newCopying(t *testing.T, o gqe.Options) copying {
	t.Chdir(t.TempDir())
	return copying{t, open(t, o)}
}

func (c copying) try(sql string) (written int64, _ error) {
	for rows, err := range c.engine.Script(c.Context(), sql) {
		if err != nil {
			return 0, err
		}
		written = rows.RowsAffected()
	}
	return written, nil
}

func (c copying) writes(rows int64, sql string) {
	c.Helper()
	if written, err := c.try(sql); written != rows || err != nil {
		c.Fatalf("%s: wrote %d rows and gave %v", sql, written, err)
	}
}

func (c copying) text(path string) string {
	c.Helper()
	data, err := os.ReadFile(path)
	check(c.T, err)
	return string(data)
}

// holds compares all the files, and any temporary folders.
func (c copying) holds(want string) {
	c.Helper()
	var paths []string
	check(c.T, filepath.WalkDir(".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && (!d.IsDir() || strings.Contains(path, ".gqe-")) {
			paths = append(paths, path)
		}
		return err
	}))
	if got := strings.Join(paths, " "); got != want {
		c.Errorf("the files are %q, want %q", got, want)
	}
}

func TestCopySpellsTextAsAsked(t *testing.T) {
	c := newCopying(t, gqe.Options{})
	c.writes(2, `create table t as from (values (-1, 'a"\b', date '2024-03-01'), (null, '', null)) v(n, s, d)`)
	for _, test := range [][3]string{
		{"t to 'x'", "x", "n,s,d\n-1,\"a\"\"\\b\",2024-03-01\n,\"\",\n"},
		{"t (d, N) to 'x.TSV' (header false)", "x.TSV", "2024-03-01\t-1\n\t\n"},
		{`t to 'x' (sep ';', escape '\', nullstr '\N', force_quote (n), new_line '\r\n')`, "x", "\"n\";s;d\r\n\"-1\";\"a\\\"\\\\b\";2024-03-01\r\n\\N;;\\N\r\n"},
		{"t (n, d) to 'x' (force_quote *, quote '''', dateformat '%d.%m.', bom)", "x", "\ufeff'n','d'\n'-1','01.03.'\n,\n"},
		{"t (n, d) to 'x' with delimiter as '|' csv header", "x", "n|d\n-1|2024-03-01\n|\n"},
		{"(select n, n from t) to ('x' || '.json')", "x.json", "{\"n\":-1,\"n_1\":-1}\n{\"n\":null,\"n_1\":null}\n"},
		{"(select [n] l from t) to 'x' (array, format JSON)", "x", "[\n\t{\"l\":[-1]},\n\t{\"l\":[null]}\n]\n"},
		{
			`(select -1 "=h", s from unnest(['=1+1', ' @a']) u(s)) to 'x' (escape_formulas)`, "x",
			"\"'=h\",\"s\"\n-1,\"'=1+1\"\n-1,\"' @a\"\n",
		},
	} {
		if c.writes(2, "copy "+test[0]); c.text(test[1]) != test[2] {
			t.Errorf("%s: got %q, want %q", test[0], c.text(test[1]), test[2])
		}
	}
	c.writes(0, "prepare p as copy (from t limit 0) to $1 (format json, array true); execute p('none')")
	if got := c.text("none"); got != "[\n]\n" {
		t.Errorf("no rows gave %q", got)
	}
}

func TestCopyKeepsTheOrderOfManyRowsInEachFormat(t *testing.T) {
	c := newCopying(t, gqe.Options{Threads: 3})
	const rows, query = 10000, "copy (select i, nullif(i % 7, 0)::decimal(9, 2) d, nullif(i, 9000)::varchar s from range(10000) t(i)) to "
	for _, to := range []string{"'a.csv'", "'a.csv.gz'", "'a.feather' (compression lz4)", "'a.parquet' (row_group_size 3000, codec zstd)"} {
		c.writes(rows, query+to)
	}
	c.writes(rows, "copy 'a.parquet' to 'b.csv'")
	unpacker, err := gzip.NewReader(strings.NewReader(c.text("a.csv.gz")))
	check(t, err)
	unpacked, err := io.ReadAll(unpacker)
	if want := c.text("a.csv"); err != nil || string(unpacked) != want || c.text("b.csv") != want || !strings.Contains(want, "\n9000,5.00,\n9001,") {
		t.Errorf("the files differ: %v", err)
	}
	source, err := parquet.Open(t.Context(), "a.parquet")
	if check(t, err); fmt.Sprint(source.Parts()) != "[3000 3000 3000 1000]" {
		t.Errorf("the row groups are %v", source.Parts())
	}
	feather, err := ipc.NewFileReader(strings.NewReader(c.text("a.feather")))
	check(t, err)
	if record, err := feather.RecordBatchAt(0); err != nil || record.Column(2).ValueStr(5) != "5" {
		t.Errorf("the Feather file gives %v", err)
	}
}

func TestCopyNamesPartitionsSafely(t *testing.T) {
	c := newCopying(t, gqe.Options{})
	c.writes(7, `create table t as select k "_k/", n from (values ('../..', 0), ('', 1), (null, 2), ('NULL', 3), ('__HIVE_DEFAULT_PARTITION__', 4),
		('é=%41*', 5), ('../..', 6)) v(k, n); copy t to 'a/b' (format parquet, partition_by "_k/")`)
	values := []string{"", "%4EULL", "%5F_HIVE_DEFAULT_PARTITION__", "%C3%A9%3D%2541%2A", "..%2F..", "__HIVE_DEFAULT_PARTITION__"}
	c.holds("a/b/_k%2F=" + strings.Join(values, "/data_0.parquet a/b/_k%2F=") + "/data_0.parquet")
	expect(t, c.engine, `select count(*) from 'a/b' f join t on f.n = t.n and f."_k/" is not distinct from t."_k/"`, "7")

	c.writes(3, "copy (from (values (0::double, 1), (-(0::double), 2), (0, 3)) v(f, n) order by n desc) to 'z' (partition_by (f), write_partition_columns)")
	if got := c.text("z/f=0.0/data_0.csv") + c.text("z/f=-0.0/data_0.csv"); got != "f,n\n0.0,3\n0.0,1\nf,n\n-0.0,2\n" {
		t.Errorf("got %q", got)
	}
}

func TestCopyIntoAFolderThatHasFiles(t *testing.T) {
	c := newCopying(t, gqe.Options{})
	into := func(keys, options string) string {
		return "copy (select k, 1 n from unnest([" + keys + "]) u(k)) to 'd' (partition_by k" + options + ")"
	}
	c.writes(2, into("1, 2", ""))
	_, err := c.try(into("3", ""))
	expectError(t, err, gqe.KindQuery, "d is not empty")
	c.writes(2, into("2, 3", ", overwrite_or_ignore"))
	c.holds("d/k=1/data_0.csv d/k=2/data_0.csv d/k=3/data_0.csv")
	c.writes(1, into("3", ", append"))
	if files, _ := filepath.Glob("d/k=3/*.csv"); len(files) != 2 {
		t.Errorf("appending left %v", files)
	}
	c.writes(1, into("4", ", overwrite, filename_pattern 'part', compression zstd"))
	c.holds("d/k=4/part0.csv.zst")
	check(t, os.WriteFile("d/notes.txt", nil, 0o600))
	_, err = c.try(into("5", ", overwrite"))
	expectError(t, err, gqe.KindQuery, `also holds "notes.txt"`)
	c.holds("d/k=4/part0.csv.zst d/notes.txt")
}

func TestCopyKeepsToASmallBudget(t *testing.T) {
	c := newCopying(t, gqe.Options{HostMemory: 16 << 20, Threads: 4})
	const rows, query = 400_000, "copy (select i % 200 k, i, repeat('x', 60) || i s from range(400000) t(i)) to "
	c.writes(rows, query+"'keyed' (format parquet, partition_by k)")
	c.writes(rows, query+"'sized' (format parquet, file_size_bytes '1MB')")
	for _, folder := range []string{"keyed", "sized"} {
		expect(t, c.engine, "select count(*), sum(i) from '"+folder+"/' where k = i % 200 and s[61:] = i::varchar", "400000,79999800000")
	}
	if files, _ := filepath.Glob("sized/*"); len(files) < 3 {
		t.Errorf("the files are %v", files)
	}
}

func TestACopyThatFailsChangesNothing(t *testing.T) {
	c := newCopying(t, gqe.Options{})
	c.writes(1, "create table t as select 1 a, 2 b; copy t to 'old'; copy t to 'd' (partition_by a)")
	const failing = "(select i // 100000 a, (i * 5000)::int b from range(1000000) t(i)) to "
	for sql, message := range map[string]string{
		failing + "'old' (format parquet)":                                       "out of range",
		failing + "'d' (partition_by a, overwrite)":                              "out of range",
		failing + "'new/d' (per_thread_output)":                                  "out of range",
		"(select repeat('é', 50) a, 1) to 'd' (partition_by a, overwrite)":       "longer than 255",
		"(select interval 1 day, 1 a limit 0) to 'e.parquet' (partition_by (a))": "cast it to VARCHAR",
		"t to 'no/x.csv'":                                    "cannot write no/x.csv",
		"t to ''":                                            "cannot write",
		"t to 'd'":                                           "is a directory",
		"t to 'old' (partition_by a)":                        "not a directory",
		"t to 'gs://bucket/x'":                               "gs://bucket/x is not supported",
		"t from 'old'":                                       "not supported",
		"t to old":                                           "single quotes",
		"t (c) to 'old'":                                     `no column "c"`,
		"t to 'old' (heder)":                                 `did you mean "header"`,
		"t to 'old' (header, header)":                        "twice",
		"t to 'old' (header 2)":                              "true or false",
		"t to 'old' (header null)":                           "cannot be NULL",
		"t to 'old' (format xml)":                            "takes parquet",
		"t to 'old' (row_group_size 5)":                      "add FORMAT parquet",
		"t to 'old' (compression snappy)":                    "choose gzip",
		"t to 'old' (compression_level 3)":                   "add COMPRESSION zstd",
		`t to 'old' (delimiter '"')`:                         "told apart",
		"t to 'old' (kv_metadata {a: 'b'})":                  "not supported",
		"t to 'old' (append)":                                "writes one file",
		"t to 'd' (partition_by (a, b))":                     "leaves no column",
		"t to 'd' (partition_by a, append, overwrite)":       "only one of",
		"t to 'e' (partition_by a, filename_pattern '../x')": "not a path",
	} {
		if _, err := c.try("copy " + sql); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%s: got %v, want %q", sql, err, message)
		}
	}
	if c.holds("d/a=1/data_0.csv old"); c.text("old") != "a,b\n1,2\n" {
		t.Errorf("the old file holds %q", c.text("old"))
	}
}
