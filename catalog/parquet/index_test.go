package parquet

import (
	"path/filepath"
	"testing"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/plan"
)

func TestThePageIndexFindsAndBoundsEveryPage(t *testing.T) {
	const groupRows = 2*pageRows + 7
	columns := []sourcetest.Column{
		sourcetest.Integers("rising", 2*groupRows, func(i int) int { return i - 100 }),
		sourcetest.Strings("coded", 2*groupRows, func(i int) string { return "zyxwvuts"[i/10000:][:1] }),
		sourcetest.Strings("plain", 2*groupRows, func(i int) string { return string(rune(0x10000 + i)) }),
	}
	for i := pageRows; i < 2*pageRows+2; i++ {
		columns[1].Values[i] = sourcetest.Null
	}
	file := []byte(readFile(t, write(t, filepath.Join(t.TempDir(), "f.parquet"), sourcetest.New(groupRows, columns...), "")))
	decode := func(at int64, size int32, v any) int32 {
		n, err := unmarshal(file[at:][:size], v)
		if err != nil {
			t.Fatal(err)
		}
		return int32(n)
	}
	var footer fileMetadata
	size := le.Uint32(file[len(file)-8:])
	decode(int64(len(file)-8)-int64(size), int32(size), &footer)
	for g, group := range footer.RowGroups {
		for field, c := range group.Columns {
			var places format.OffsetIndex
			var index format.ColumnIndex
			decode(c.PlacesOffset, c.PlacesSize, &places)
			if decode(c.BoundsOffset, c.BoundsSize, &index); len(places.PageLocations) != 3 {
				t.Fatalf("a chunk has the pages %v", places)
			}
			for page, place := range places.PageLocations {
				var h pageHeader
				if decode(place.Offset, place.CompressedPageSize, &h)+h.CompressedSize != place.CompressedPageSize {
					t.Fatalf("%+v lies at %+v", h, place)
				}
				values := columns[field].Values[g*groupRows+int(place.FirstRowIndex):][:h.V1.V.NumValues]
				checkBounds(t, values, &index, page, field > 0)
			}
		}
	}
}

func checkBounds(t *testing.T, values []plan.Value, index *format.ColumnIndex, page int, isText bool) {
	t.Helper()
	lo, hi := index.MinValues[page], index.MaxValues[page]
	var nulls int64
	for _, v := range values {
		switch {
		case v.Null:
			nulls++
		case isText && (v.Str < string(lo) || v.Str > string(hi)):
			t.Fatalf("%q is not from %q to %q", v.Str, lo, hi)
		}
	}
	if !isText && (le.Uint64(lo) != values[0].Int.Lo || le.Uint64(hi) != values[len(values)-1].Int.Lo) {
		t.Errorf("page %d has the bounds %x and %x", page, lo, hi)
	}
	if nulls != index.NullCounts[page] || index.NullPages[page] != (nulls == int64(len(values))) {
		t.Errorf("page %d has %d NULLs, but the index says %v and %v", page, nulls, index.NullCounts, index.NullPages)
	}
}
