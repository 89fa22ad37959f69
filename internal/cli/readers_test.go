package cli

import (
	"fmt"
	"strings"
	"testing"
)

func TestTextAndArrowFilesAreTables(t *testing.T) {
	t.Chdir(t.TempDir())
	const want = "n,s\n1,x\n2,\n"
	putFile(t, "a.CSV", "n;s\n1;x\n2;\n")
	putFile(t, "broken.json", "{")
	putFile(t, "bare.txt", "1:x\n2:NA\n")
	for _, name := range []string{"b.json", "c.arrow"} {
		expectOutput(t, "", "", "sql", "from a.CSV", "-o", name)
	}
	for _, from := range []string{
		"'a.CSV'", "'b.json'", "'c.arrow'", "t", "read_csv_auto(['a.CSV'])", "read_ndjson('b.*')", "read_arrow('c.arrow')",
		"read_csv('bare.txt', sep = ':', header := false, nullstr = ['NA'], columns = {'n': 'DECIMAL(3, 0)', s: 'text'})",
		"read_json('b.json', format = 'newline_delimited', columns = {n: 'int', s: 'varchar'})",
	} {
		expectOutput(t, want, "", "sql", "--format", "csv", "--table", "t=*.CSV", "from "+from)
	}
	got := invoke(t, "", "sql", "--format", "csv", "--data", ".", "--cache", "on", "from a union from b union from c order by n")
	if got.stdout != want || !strings.Contains(got.stderr, `no table "broken", since line 1`) {
		t.Errorf("got %+v", got)
	}
}

func TestRanksShareTextFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, "%d,5;03/04/2026\n", i)
	}
	putFile(t, "a.csv", text.String())
	expectOutput(t, "", "", "sql", "select i, [i] l from range(1000) t(i)", "-o", "b.json")
	t.Setenv("GQE_TEST_AS_COMMAND", "1")
	expectOutput(t, "s,d\n500000.0,2026-04-03\n", "", "sql", "--format", "csv", "--device", "cpu", "--ranks", "2",
		"select sum(x) s, max(d) d from read_csv('a.csv', names = ['x', 'd'], dateformat = '%d/%m/%Y') join 'b.json' on l[1] = floor(x)")
}
