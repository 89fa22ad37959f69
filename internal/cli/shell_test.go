package cli

import (
	"strings"
	"testing"
)

func TestTheShellRunsAPipeAsAScript(t *testing.T) {
	t.Chdir(t.TempDir())
	expectOutput(t, "a\n0.5\nt\n  a  DECIMAL(2,1)\n", ".mode csv\ncreate table t as select\n.5::decimal(2,1) as a; from t;\n.schema T\n.quit\nnonsense")
	expectOutput(t, "  a = 1\nbcd = x\\n\n", `select 1 as a, E'x\n' as bcd`, "--format", "line")
	putFile(t, "self.sql", ".read self.sql")
	putFile(t, "bad.sql", "\n.timer off\nselect nope")
	for script, want := range map[string]string{
		".read bad.sql\nselect 1": "gqe: bad.sql: line 3, column 8", ".read self.sql": "does not read itself", ".read": `".read FILE"`,
		".tabels": `did you mean ".tables"`, ".timer": "on|off", ".maxrows -1": ".maxrows N", ".schema x": `no table "x"`,
	} {
		if got := invoke(t, script); got.code != exitFailed || got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("%q: got %+v, want %q", script, got, want)
		}
	}
}

func TestControlCharactersStayText(t *testing.T) {
	const evil = "\x1b]0;x\a\u009b\u202e"
	const query = `select i as "` + evil + `", i::varchar || '` + evil + `' from range(2) t(i)`
	for _, args := range [][]string{
		{"sql", query}, {"sql", "--format", "line", query}, {"sql", "explain " + query}, {"explain", query}, {"explain", "--as", "dot", query},
		{"sql", "from '" + evil + ".parquet'"}, {"sql", "select '" + evil + "'::int"},
	} {
		got := invoke(t, "", args...)
		if all := got.stdout + got.stderr; strings.ContainsAny(all, "\x1b\a\u009b\u202e") || !strings.Contains(all, "]0;x") {
			t.Errorf("%q: got %q", args, all)
		}
	}
}
