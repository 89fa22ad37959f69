package cli

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
)

// pageText reads a page strictly, and gives its text. It allows nothing that could run or fetch.
func pageText(t *testing.T, args ...string) string {
	t.Helper()
	got := invoke(t, "", append([]string{"explain", "--device", "cpu", "--as", "html"}, args...)...)
	if got.code != exitDone || strings.Contains(got.stdout, "%!") || strings.Contains(got.stdout, "NaN") {
		t.Fatalf("got %+v", got)
	}
	allowed := strings.Fields("html head meta title style body h1 h2 h3 p b a span dl dt dd div pre section table tr th td details summary svg g rect path text")
	var text strings.Builder
	for decoder := xml.NewDecoder(strings.NewReader(got.stdout)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text.String()
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			text.WriteString(string(token) + "|")
		case xml.StartElement:
			if !slices.Contains(allowed, token.Name.Local) || slices.ContainsFunc(token.Attr, func(a xml.Attr) bool {
				return strings.HasPrefix(a.Name.Local, "on") || a.Name.Local == "href" && !strings.HasPrefix(a.Value, "#stage")
			}) {
				t.Errorf("the page has %v", token)
			}
		}
	}
}

func TestAPlanAsAPage(t *testing.T) {
	const evil = "</title><script>x</script><img src=x onerror=y>&lt;%s\x1b"
	const hostile = `select i % 3 as "` + evil + `", count(*) from range(9) t(i) where i::varchar <> '` + evil + `' group by 1 order by 1`
	for _, c := range []struct{ flags, query, want string }{
		{"", hostile, "The query has not run,about ,Predicted peak," + evil[:len(evil)-1] + `\x1b`},
		{"--analyze", hostile, "|Timeline|,|3 rows|,Estimated against real rows,Host memory in use,Nothing spilled"},
		{"--analyze --ranks 2", hostile, "|rank 1|,stage 0: ,skew"},
		{"--analyze --host-memory 16MiB --threads 1", "select i, sin(i), cos(i) from range(1500000) t(i) order by 2", "Spilled to disk so far,Disk in use,|budget|"},
		{"--analyze", "with recursive r(n) as (select 1 union all select n + 1 from r where n < 1500) from r", "recurse,500 rows"},
	} {
		text := pageText(t, append(strings.Fields(c.flags), c.query)...)
		for want := range strings.SplitSeq(c.want, ",") {
			if !strings.Contains(text, want) {
				t.Errorf("%s %s: the page lacks %q", c.flags, c.query, want)
			}
		}
	}
}
