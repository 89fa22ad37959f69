package parquet

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/catalog/wanted"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/version"
	"github.com/gqe/gqe/plan"
)

// where is the bound of a filter that applies op to a field and some constants.
func where(table *catalog.Table, field int, op string, constants ...plan.Value) catalog.Bound {
	typ := table.Fields()[field].Type
	args := []*plan.Expr{plan.Ref(plan.Column{ID: 1, Type: typ})}
	for _, v := range constants {
		args = append(args, &plan.Expr{Kind: plan.ExprLiteral, Type: typ, Value: v})
	}
	return catalog.Bound{Field: field, Values: new(wanted.By(plan.Call(op, plan.Of(plan.Bool), args...))[1])}
}

// reads fails t unless a scan within the bound gives so many rows, and so do the shares of three ranks between them.
func reads(t *testing.T, table *catalog.Table, want int, b catalog.Bound) {
	t.Helper()
	count := func(table *catalog.Table) int {
		got, err := sourcetest.Scan(t, table, b.Field, b)
		if err != nil {
			t.Fatal(err)
		}
		return len(got)
	}
	if whole, shared := count(table), count(table.Share(0, 3))+count(table.Share(1, 3))+count(table.Share(2, 3)); whole != want || shared != want {
		t.Errorf("read %d rows, and %d on three ranks, want %d", whole, shared, want)
	}
}

func str(s string) plan.Value { return plan.Value{Str: s} }

func float(x float64) plan.Value { return plan.Value{Float: x} }

func TestStringsFloatsListsAndNullsPruneRowGroups(t *testing.T) {
	words := []string{"apple", "avocado", "melon", "pear", "zucchini", "éclair"}
	numbers := []plan.Value{float(-1), float(0), float(2), float(math.NaN()), float(5), sourcetest.Null}
	path := write(t, filepath.Join(t.TempDir(), "f.parquet"), sourcetest.New(2,
		sourcetest.Strings("s", 6, func(i int) string { return words[i] }),
		sourcetest.Make("x", plan.Of(plan.Float32), 6, func(i int) plan.Value { return numbers[i] }),
		sourcetest.Integers("n", 6, func(i int) int { return i })), "")
	table := mustOpen(t, true, path)
	reads(t, table, 2, where(table, 0, plan.OpEq, str("éclair")))
	reads(t, table, 0, where(table, 0, plan.OpEq, str("banana")))
	reads(t, table, 2, where(table, 0, "like", str("m%n")))
	reads(t, table, 4, where(table, 1, plan.OpGt, float(4)))
	reads(t, table, 2, where(table, 1, plan.OpIsNull))
	reads(t, table, 4, where(table, 2, plan.OpIn, plan.IntValue(0), plan.IntValue(5)))

	editFooter(t, path, func(m *fileMetadata) {
		m.CreatedBy = "one that leaves NaN out of its bounds, and cuts strings short"
		for i := range m.RowGroups {
			c := m.RowGroups[i].Columns
			c[0].BoundsOffset, c[1].BoundsOffset = 0, 0
			s := &c[0].Metadata.V.Statistics.V
			s.Min, s.Max = s.Min[:1], s.Max[:1]
		}
		s := &m.RowGroups[1].Columns[1].Metadata.V.Statistics.V
		s.Min = le.AppendUint32(nil, math.Float32bits(2))
		s.Max = s.Min
	})
	table = mustOpen(t, true, path)
	reads(t, table, 2, where(table, 0, plan.OpEq, str("pear")))
	reads(t, table, 6, where(table, 1, plan.OpGt, float(4)))
	reads(t, table, 2, where(table, 1, plan.OpLt, float(2)))

	editFooter(t, path, func(m *fileMetadata) { m.ColumnOrders = nil })
	table = mustOpen(t, true, path)
	reads(t, table, 6, where(table, 0, plan.OpEq, str("pear")))
}

func TestBoundsInAnUnknownOrderPruneNothing(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "f.parquet"), sourcetest.New(2,
		sourcetest.Integers("n", 6, func(i int) int { return i }),
		sourcetest.Make("x", plan.Of(plan.Float64), 6, func(i int) plan.Value { return float(float64(i)) }),
		sourcetest.Make("b", plan.Of(plan.Blob), 6, func(i int) plan.Value { return str("abcdef"[i : i+1]) })), "")
	expect := func(rows ...int) {
		t.Helper()
		table := mustOpen(t, true, path)
		for field, v := range []plan.Value{plan.IntValue(3), float(3), str("d")} {
			reads(t, table, rows[field], where(table, field, plan.OpEq, v))
		}
	}
	editFooter(t, path, func(m *fileMetadata) {
		if m.ColumnOrders[1] = (columnOrder{TotalOrder: thrift.New(empty{})}); m.CreatedBy != "gqe version "+version.Release {
			t.Errorf("it was created by %q", m.CreatedBy)
		}
	})
	expect(2, 2, 2)
	editFooter(t, path, func(m *fileMetadata) {
		m.ColumnOrders[0], m.ColumnOrders[1], m.Schema[3].LogicalType.Value = columnOrder{}, columnOrder{}, &format.GeometryType{}
	})
	expect(6, 6, 6)
}

func TestDuckDBsBloomFiltersPruneRowGroups(t *testing.T) {
	table := mustOpen(t, true, "testdata/indexed/bloom.parquet")
	for field := range table.Fields() {
		values, err := sourcetest.Scan(t, table, field)
		if err != nil {
			t.Fatal(err)
		}
		var groups int
		for row := range 150 {
			b := where(table, field, plan.OpEq, values[row/50*2048+row%50])
			got, err := sourcetest.Scan(t, table, field, b)
			if groups += len(got) / 2048; err != nil || !slices.Contains(got, values[row/50*2048+row%50]) {
				t.Fatalf("field %d lost its value %d, or gave %v", field, row, err)
			}
		}
		if groups > 165 {
			t.Errorf("field %d: read %d row groups for 150 values", field, groups)
		}
	}
	reads(t, table, 0, where(table, 1, plan.OpEq, plan.IntValue(55)))
	reads(t, table, 4096, where(table, 2, plan.OpIn, str("key 50"), str("key 52")))
}

func TestPyarrowsPageIndexPrunesPages(t *testing.T) {
	table := mustOpen(t, true, "testdata/indexed/pages.parquet")
	reads(t, table, 100, where(table, 0, plan.OpEq, plan.IntValue(499)))
	reads(t, table, 200, where(table, 0, plan.OpIn, plan.IntValue(0), plan.IntValue(999)))
	reads(t, table, 300, where(table, 1, plan.OpGe, str("é0750")))
	reads(t, table, 200, where(table, 2, plan.OpLt, float(200)))
	reads(t, table, 100, where(table, 3, plan.OpIsNull))
	if got, err := sourcetest.Scan(t, table, 0, where(table, 2, plan.OpGt, float(990))); err != nil || !slices.Contains(got, plan.IntValue(5)) {
		t.Errorf("the row with NaN is lost, or %v", err)
	}
}

func TestPrunedPagesAreNotDecoded(t *testing.T) {
	content := []byte(readFile(t, "testdata/indexed/pages.parquet"))
	var places format.OffsetIndex
	at := mustOpen(t, true, "testdata/indexed/pages.parquet").Source().(*source).files[0].groups[0].chunks[0].indexes
	if _, err := unmarshal(content[at.places:], &places); err != nil {
		t.Fatal(err)
	}
	for i, p := range places.PageLocations {
		if i != 4 {
			content[p.Offset+int64(p.CompressedPageSize)-1]++
		}
	}
	table, err := openTable(t, true, 450, put(t, t.TempDir(), "f.parquet", string(content)))
	if err != nil {
		t.Fatal(err)
	}
	got, err := sourcetest.Scan(t, table, 0, where(table, 1, plan.OpEq, str("é0444")))
	if err != nil {
		t.Fatal(err)
	}
	sourcetest.Same(t, sourcetest.Integers("n", 100, func(i int) int { return 400 + i }), got)
	_, err = sourcetest.Scan(t, table, 0)
	sourcetest.Fails(t, err, fault.Corrupt, "checksum")
}

func TestAnIndexThatMakesNoSenseIsPassedOver(t *testing.T) {
	for name, rows := range map[string]int{"pages.parquet": 1000, "bloom.parquet": 6144} {
		for _, offset := range []int64{-1, 4, 1 << 40} {
			path := put(t, t.TempDir(), name, readFile(t, "testdata/indexed/"+name))
			editFooter(t, path, func(m *fileMetadata) {
				for _, g := range m.RowGroups {
					g.Columns[0].PlacesOffset, g.Columns[0].Metadata.V.BloomOffset = offset, offset
				}
			})
			table := mustOpen(t, true, path)
			reads(t, table, rows, where(table, 0, plan.OpEq, plan.IntValue(55)))
		}
	}
}

func TestPruningLosesNoRowOfTheFormatsOwnFiles(t *testing.T) {
	var checked int
	for _, path := range conformanceFiles(t) {
		table, err := openTable(t, true, maxPartRows, filepath.Join(conformance(t), path))
		if err != nil || table.Rows() == 0 || table.Rows() > 20_000 {
			continue
		}
		for field, f := range table.Fields() {
			if f.Type.IsNested() {
				continue
			}
			all, _ := sourcetest.Scan(t, table, field) // none if the file is a bad one
			for row := 0; row < len(all); row += 1 + len(all)/12 {
				v, b := all[row], where(table, field, plan.OpIsNull)
				if !v.Null {
					b = where(table, field, plan.OpEq, v)
				}
				others := func(w plan.Value) bool { return w != v && (!math.IsNaN(w.Float) || !math.IsNaN(v.Float)) }
				got, err := sourcetest.Scan(t, table, field, b)
				if checked++; err != nil || len(slices.DeleteFunc(got, others)) != len(slices.DeleteFunc(slices.Clone(all), others)) {
					t.Errorf("%s, column %s: rows with %s are lost, or %v", path, f.Name, v.Literal(f.Type), err)
				}
			}
		}
	}
	if checked < 1000 {
		t.Errorf("only %d values were looked for", checked)
	}
}
