package zone

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func TestOffsetsAreThoseOfTheTimePackage(t *testing.T) {
	r, table := rand.New(rand.NewPCG(1, 1)), All()
	for _, e := range known() {
		position, ok := table.Find(strings.ToUpper(e.name))
		if !ok {
			t.Fatalf("%s is not in the table", e.name)
		}
		location := e.location()
		for range 40 {
			year := 1800 + r.IntN([]int{250, 400, 200_000}[r.IntN(3)])
			at := time.Date(year, 1, 1+r.IntN(366), r.IntN(24), 0, 0, 0, location)
			if _, end := at.ZoneBounds(); !end.IsZero() && r.IntN(2) == 0 {
				at = end.Add(-time.Duration(r.IntN(2)) * time.Microsecond)
			}
			if _, want := at.Zone(); table.Offset(position, at.UnixMicro()) != int64(want) {
				t.Fatalf("%s at %v: the offset is %d", e.name, at, table.Offset(position, at.UnixMicro()))
			}
		}
	}
	if len(table) > 700<<10 {
		t.Errorf("the table of all zones has grown to %d bytes", len(table))
	}
}

func TestTheMachinesZone(t *testing.T) {
	for value, want := range map[string]string{
		"asia/tokyo": "Asia/Tokyo", ":Europe/Paris": "Europe/Paris", "/usr/share/zoneinfo/US/Pacific": "US/Pacific", "": UTC, "nowhere": UTC,
	} {
		if t.Setenv("TZ", value); Machine() != want {
			t.Errorf("TZ=%s gives %s, want %s", value, Machine(), want)
		}
	}
}
