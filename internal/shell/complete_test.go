package shell

import (
	"strings"
	"testing"
)

func TestComplete(t *testing.T) {
	tables := []table{{name: "trips", columns: []string{"zone_id", "Zone Name", "東京", "zone\x1b"}}, {name: "zones", columns: []string{"zid", "order"}}}
	for text, want := range map[string]string{ // @ is the cursor
		"SEL@": "SELECT", "from zones; sel@": "select", "from @": "trips,zones", "select 1 from zones join tr@": "trips",
		"select zon@ from trips": `"Zone Name",zone_id,zones`, `select "zone @`: `"Zone Name"`, "select 東@": "東京",
		"select z.@ from trips t, zones as z": `"order",zid`, "select @ from zones": `"order",zid`, "select COALE@": "COALESCE",
		"select 'zon@": "", "select 1 /* zon@": "", "select 1 -- zon@": "", ".ta@": ".tables", ".timer o@": "off,on", ".schema z@": "zones",
	} {
		before, after, _ := strings.Cut(text, "@")
		if _, got := complete(before, after, func() []table { return tables }); strings.Join(got, ",") != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
