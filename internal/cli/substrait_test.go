package cli

import (
	"strings"
	"testing"
)

const countRegions = `{"extensions": [{"extensionFunction": {"name": "count"}}], "relations": [{"root": {"names": ["n"], "input": {"aggregate": {
	"measures": [{"measure": {}}], "input": {"read": {"namedTable": {"names": ["region"]}, "baseSchema": {"names": ["r_regionkey"]}}}}}}}]}`

func TestAPlanComesFromAFileOrAPipe(t *testing.T) {
	t.Chdir(t.TempDir())
	putFile(t, "plan.json", countRegions)
	expectOutput(t, "n\n5\n", "", "substrait", "--tpch", "0.01", "--format", "csv", "plan.json")
	expectOutput(t, "n\n5\n", countRegions, "substrait", "--tpch", "0.01", "--format", "csv", "-")
	expectExit(t, 1, "relations[0].root.input.aggregate.input.read.namedTable", "substrait", "plan.json")
	expectExit(t, 1, "cannot read the plan", "substrait", "absent.pb")
	expectExit(t, 2, "one argument", "substrait")
}

func TestBenchChecksPlansAgainstTheirSQL(t *testing.T) {
	t.Chdir(t.TempDir())
	args := []string{"bench", "tpch", "--sf", "0.01", "--queries", "6", "--runs", "0", "--plans", "."}
	expectExit(t, 1, "q06.pb", args...)
	expectOutput(t, "", "", "explain", "--tpch", "0.01", "--as", "substrait", "-o", "q06.pb", `select sum(l_extendedprice * l_discount) from lineitem
		where year(l_shipdate) = 1994 and l_discount between 0.05 and 0.07 and l_quantity < 24`)
	if table := expectExit(t, 0, "", args...); !strings.Contains(table, "2 ok") || !strings.Contains(table, "Plans took") {
		t.Errorf("got %s", table)
	}
	putFile(t, "q06.pb", countRegions)
	expectExit(t, 1, "no right answer to q06.plan", args...)
}
