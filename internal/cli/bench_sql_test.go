package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/bench"
)

func TestBenchSQL(t *testing.T) {
	t.Chdir(t.TempDir())
	putFile(t, "q.sql", `create table t (a integer); insert into t values (1), (2);
-- name: right
select a, 'x'::blob as b from t order by a desc;
-- name: wrong
select 1 as a
-- name: refused
-- sorted by: a
  vacuum;
-- name: broken
select 1; select nope;
drop table t; drop table t;
select ';'`)
	expectOutput(t, "", "", "sql", "select a, 'x'::blob as b from (values (1), (2)) t(a)", "-o", "right.parquet")
	expectOutput(t, "", "", "sql", "select 2 as a", "-o", "wrong.parquet")
	got := invoke(t, "", strings.Fields("bench sql -f q.sql --device cpu --runs 2 --answers . --json out.json")...)
	for _, want := range []string{
		"REFUSED: line 8, column 3", "FAILED: line 10, column 18", "The set-up at line 11 FAILED", "cpu     WRONG: row 1",
		"1 ok, 1 wrong, 1 refused, 1 failed, 2 unchecked",
	} {
		if got.code != exitFailed || !strings.Contains(got.stdout, want) {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
	var report bench.Report
	if err := json.Unmarshal([]byte(fileText(t, "out.json")), &report); err != nil {
		t.Fatal(err)
	}
	var summary string
	for _, q := range report.Queries {
		summary += fmt.Sprintf("%s %d %d %t; ", q.Name, len(q.Runs), q.Rows, q.Refused)
	}
	if want := "right 3 2 false; wrong 3 1 false; refused 0 0 true; broken 3 1 false; 5 0 0 false; 6 3 1 false; "; summary != want {
		t.Errorf("got %s\nwant %s", summary, want)
	}
	if got := invoke(t, "select 1", "bench", "sql", "-f", "-"); got.code != exitDone || !strings.Contains(got.stdout, "1 unchecked") {
		t.Errorf("got %+v", got)
	}
	expectExit(t, exitUsage, "-f FILE", "bench", "sql")
	expectExit(t, exitFailed, "cannot read the answers", "bench", "sql", "-f", "q.sql", "--answers", "missing")
}
