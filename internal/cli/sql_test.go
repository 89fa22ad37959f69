package cli

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/fault"
)

// outcome is what a command line did.
type outcome struct {
	code           int
	stdout, stderr string
}

func invoke(t *testing.T, stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	code := run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

func expectOutput(t *testing.T, want, stdin string, args ...string) {
	t.Helper()
	if got := invoke(t, stdin, args...); got != (outcome{stdout: want}) {
		t.Errorf("%q: got %+v, want %q", args, got, want)
	}
}

func putFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func fileText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestSQLComesFromAnArgumentAFileOrAPipe(t *testing.T) {
	t.Chdir(t.TempDir())
	const sql, want = "-- two results\nselect 1 as a; select 'x' as b;", "a\n-\n1\n(1 row)\n\nb\n-\nx\n(1 row)\n"
	putFile(t, "q.sql", "\ufeff"+sql)
	expectOutput(t, want, "", "sql", sql)
	expectOutput(t, want, "", "sql", "-f", "q.sql")
	expectOutput(t, want, sql, "sql")
	expectOutput(t, `{"a":1}`+"\n"+`{"b":"x"}`+"\n", sql, "sql", "-", "--format", "json")
}

func TestStatementsWithoutRowsPrintNothing(t *testing.T) {
	const script = "create table t (a integer); insert into t values (7); set integer_division = true;"
	expectOutput(t, "", "", "sql", script)
	expectOutput(t, "h\n3\n", "", "sql", "--format", "csv", script+"select a / 2 as h from t; drop table t")
	plan := invoke(t, "", "explain", "--device", "cpu", "--host-memory", "1GiB", "select 1").stdout
	expectOutput(t, plan, "", "sql", "--device", "cpu", "--host-memory", "1GiB", "explain select 1")
}

func TestFilesAreWrittenAndReadBack(t *testing.T) {
	t.Chdir(t.TempDir())
	const values = `select i, i * 1.5 as d, case when i = 1 then 'a,b' when i = 2 then '' end as s, date '2024-02-28' + i::integer as day from range(3) t(i)`
	const want = "i,d,s,day\n0,0.0,,2024-02-28\n1,1.5,\"a,b\",2024-02-29\n2,3.0,\"\",2024-03-01\n"
	expectOutput(t, "", "", "sql", values, "-o", "t.parquet")
	expectOutput(t, want, "", "sql", "from 't.parquet'", "--format", "csv")
	expectOutput(t, want, "", "sql", "from u", "--table", "u=*.parquet", "--format", "csv", "--cache", "on", "--threads", "1")

	// A query may replace the file that it reads.
	expectOutput(t, "", "", "sql", "from t union all from t where false", "--data", ".", "-o", "t.parquet")
	expectOutput(t, "", "", "sql", "from t", "--data", ".", "-o", "t.csv")
	if got := fileText(t, "t.csv"); got != want {
		t.Errorf("t.csv holds %q", got)
	}
}

func TestAFailureLeavesTheOldOutput(t *testing.T) {
	t.Chdir(t.TempDir())
	putFile(t, "out.csv", "old")
	got := invoke(t, "", "sql", "select 1; select nope", "-o", "out.csv", "--stats", "stats.json")
	if entries, _ := os.ReadDir("."); got.code != exitFailed || fileText(t, "out.csv") != "old" || len(entries) != 1 {
		t.Errorf("got %+v and the files %v", got, entries)
	}
}

func TestStatsHoldThePromisedFields(t *testing.T) {
	path := filepath.Join(t.TempDir(), "stats.json")
	expectOutput(t, "a\n1\nn\n5\n5\n", "", "sql", "--tpch", "0.01", "--device", "cpu", "--format", "csv", "--stats", path,
		"select 1 as a; select count(*) as n from nation where n_regionkey < 2 group by n_regionkey")
	var stats map[string]json.RawMessage
	if err := json.Unmarshal([]byte(fileText(t, path)), &stats); err != nil {
		t.Fatal(err)
	}
	for field, want := range map[string]string{
		"seconds": ".", "rows": "2", "device": `"cpu"`, "fallbacks": "[]", "ranks": "1", "stages": "2", "retries": "0",
		"shuffled_bytes": "0", "peak_bytes": `"gpu": 0`, "spilled_bytes": `"host": 0`, "predicted_spill_bytes": `"disk": 0`,
	} {
		if got := string(stats[field]); !strings.Contains(got, want) {
			t.Errorf("%s is %s, want %s", field, got, want)
		}
	}
}

func TestExplainFormats(t *testing.T) {
	const sql = "select r_name, count(*) from nation join region on n_regionkey = r_regionkey group by 1"
	for format, want := range map[string]string{"text": "nation", "json": `"stages": [`, "dot": "digraph"} {
		planned := invoke(t, sql, "explain", "--tpch", "0.01", "--as", format)
		analyzed := invoke(t, sql, "explain", "--tpch", "0.01", "--as", format, "--analyze")
		if planned.code != 0 || analyzed.code != 0 || !strings.Contains(planned.stdout, want) || len(analyzed.stdout) <= len(planned.stdout) {
			t.Errorf("%s: got %+v, and with --analyze %+v", format, planned, analyzed)
		}
	}
}

func TestBadInputGetsOneMessageThatNamesThePlace(t *testing.T) {
	t.Chdir(t.TempDir())
	expectOutput(t, "", "", "sql", "select i * i as n from range(10000) t(i)", "-o", "good.parquet")
	good := fileText(t, "good.parquet")
	putFile(t, "cut.parquet", good[:len(good)/2])
	putFile(t, "empty.parquet", "")
	putFile(t, "zeroed.parquet", good[:4]+strings.Repeat("\x00", 64)+good[68:])
	const deep = 500_000
	for _, c := range []struct {
		sql, message string // @ in sql marks where the caret must be, or else "~" that there must be one
		flags        []string
	}{
		{sql: "select 1 + @from t", message: "from"},
		{sql: "select @'open", message: "'"},
		{sql: "select sum(@l_quantty) from lineitem", message: `did you mean "l_quantity"`, flags: []string{"--tpch", "0.01"}},
		{sql: "select 1 from @lineitme", message: `did you mean "lineitem"`, flags: []string{"--tpch", "0.01"}},
		{sql: "select @lenght('a')", message: "length"},
		{sql: "select * from @'gone.parquet'", message: "gone.parquet"},
		{sql: "select * from @'cut.parquet'", message: "cut.parquet"},
		{sql: "select * from @'empty.parquet'", message: "empty.parquet"},
		{sql: "select sum(n) from 'zeroed.parquet'", message: "zeroed.parquet"},
		{sql: "select 2147483647 @+ 1", message: "overflow"},
		{sql: "select max(n @* 999999999999) from 'good.parquet'", message: "overflow"},
		{sql: "~select " + strings.Repeat("(", deep) + "1" + strings.Repeat(")", deep), message: "deep"},
		{sql: "~select 1" + strings.Repeat("+1", deep), message: "deep"},
		{sql: "~from " + strings.Repeat("(from ", deep), message: "deep"},
		{sql: "~select \x00\xff\x1b[2J"},
		{sql: " ; -- nothing", message: "no statement"},
		{sql: "from range(100000000) t(i) order by -i", message: "--host-memory", flags: []string{"--host-memory", "16MiB", "--spill-limit", "1MiB", "--device", "cpu"}},
		{sql: "select 1", message: "gone.parquet", flags: []string{"--table", "t=gone.parquet"}},
		{sql: "select 1", message: "gone", flags: []string{"--data", "gone"}},
		{sql: "select 1", message: "gone.sql", flags: []string{"-f", "gone.sql"}},
		{sql: "select 1", message: "cannot write gone/out.csv", flags: []string{"-o", "gone/out.csv"}},
		{sql: "select 1; select 2", message: "one result", flags: []string{"-o", "two.parquet"}},
	} {
		sql, anywhere := strings.CutPrefix(c.sql, "~")
		at := strings.Index(sql, "@")
		sql = strings.Replace(sql, "@", "", 1)
		got := invoke(t, sql, append([]string{"sql"}, c.flags...)...)
		message, excerpt, _ := strings.Cut(got.stderr, "\n")
		ok := got.code == exitFailed && got.stdout == "" && strings.HasPrefix(message, "gqe: ") && len(got.stderr) < 600 &&
			strings.Contains(strings.ToLower(message), c.message) && !strings.ContainsAny(got.stderr, "\x00\x1b")
		if at >= 0 {
			ok = ok && excerpt == "  "+sql+"\n  "+strings.Repeat(" ", at)+"^\n"
		} else if anywhere {
			ok = ok && strings.HasSuffix(excerpt, "^\n")
		}
		if !ok {
			t.Errorf("%.60q: got exit code %d, %q and\n%.1000s", c.sql, got.code, got.stdout, got.stderr)
		}
	}
}

func TestWrongUsage(t *testing.T) {
	for args, want := range map[string]string{
		"sqll": "sql", "sql --nope": "--nope", "sql select 1": "put it in quotes", "sql x -f y": "not both",
		"sql --format xml": "choose one of table", "sql --device tpu": "auto, gpu, cpu", "sql --threads 0": "from 1 to",
		"sql --host-memory lots": "lots", "sql --gpu-memory 0": "above zero", "sql --table t": "NAME=PATH",
		"sql --table t=a --table T=b": "already a table", "sql --tpch -1": "scale", "sql --tpch NaN": "scale", "explain --as pdf": "text, json, dot",
	} {
		got := invoke(t, "select 1", strings.Fields(args)...)
		if got.code != exitUsage || got.stdout != "" || !strings.Contains(got.stderr, want) || !strings.Contains(got.stderr, "--help") {
			t.Errorf("%s: got %+v", args, got)
		}
	}
}

func TestABugShowsItsStackOnlyOnRequest(t *testing.T) {
	bug := func() (err error) {
		defer fault.Recover(&err)
		panic("oops")
	}()
	for debug, wantStack := range map[string]bool{"": false, "1": true} {
		t.Setenv("GQE_DEBUG", debug)
		var stderr strings.Builder
		if code := exitCode(&stderr, nil, errors.Join(bug)); code != exitBug || strings.Contains(stderr.String(), "goroutine") != wantStack {
			t.Errorf("GQE_DEBUG=%s: got exit code %d and %s", debug, code, &stderr)
		}
	}
}
