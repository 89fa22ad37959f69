package substrait_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestStrictFiles(t *testing.T) {
	e := open(t)
	read := func(options string, texts ...string) string {
		folder := filepath.Join(t.TempDir(), "n=9") // which must not become a column
		if err := os.Mkdir(folder, 0o777); err != nil {
			t.Fatal(err)
		}
		items := make([]string, len(texts))
		for i, text := range texts {
			path := filepath.Join(folder, fmt.Sprint(i))
			if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
			items[i] = `{"uriFile":` + quote(path) + `}`
		}
		return planOf(`{"read":{"baseSchema":{"names":["n"],"struct":{"types":[{"i64":{}}]}},"localFiles":{"items":`+list(items...)+
			`,"advancedExtension":{"enhancement":{"@type":"type.googleapis.com/gqe.Files",`+options+`}}}}}`, 1)
	}
	const csv = `"format":"CSV","delimiter":";","quote":"\"","header":true`
	expect(t, e, read(csv, "s;n\n\"a;b\";007\n", "s;n\r\ntotal;-2\r\n"), "-2 7")
	expect(t, e, read(`"format":"JSON_LINES"`, `{"n": 3}`), "3")
	for _, c := range []struct{ plan, want string }{
		{read(csv, "N\n1\n"), `no column "n"`},
		{read(csv, "n\n 1\n"), `" 1"`},
		{read(csv, "n;s\n1\n"), "1 of 2 values"},
		{read(csv, "n;s\n1;a\"b\"\n"), "does not enclose"},
		{read(csv, "n;s\n1;a\n", "s;n\na;1\n"), "different columns"},
		{read(`"format":"CSV","delimiter":"ab"`, "n\n"), "one ASCII character"},
		{read(`"format":"CSV"`, "n\n"), "needs a delimiter"},
		{read(`"format":"JSON_LINES"`, `{"N": 3}`), `no column "n"`},
	} {
		if _, err := query(t, e, c.plan); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("the error is %v, without %s", err, c.want)
		}
	}
}
