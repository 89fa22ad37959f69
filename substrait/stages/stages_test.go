package stages

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/internal/message"
)

type table struct {
	plan.Table
	fields []plan.Field
}

func (*table) Name() string              { return "caf\xe9" }
func (*table) Paths() []string           { return []string{"a.parquet", "b/*.parquet"} }
func (*table) Snapshot() ([]byte, error) { return []byte{0, 1, 2}, nil }
func (t *table) Fields() []plan.Field    { return t.fields }

var (
	bigint, boolean = plan.Of(plan.Int64), plan.Of(plan.Bool)
	stored          = &table{fields: []plan.Field{{Name: "unread", Type: boolean}, {Name: "k\xff", Type: bigint}}}
)

func resolve(context.Context, TableRef) (plan.Table, error) { return stored, nil }

// constants has a literal of every type, and those that need another form than their type's usual one.
func constants() []*plan.Expr {
	all := []*plan.Expr{
		plan.NullOf(plan.Of(plan.Null)), plan.StringLit("é"), plan.StringLit("\xff"),
		plan.Lit(plan.Of(plan.Float32), plan.Value{Float: 0.25}), plan.Lit(plan.Of(plan.Float64), plan.Value{Float: math.Inf(-1)}),
		plan.Lit(plan.Of(plan.Interval), plan.IntervalValue(-14, 3, -2_500_000)),
	}
	for kind := plan.Bool; kind < plan.List; kind++ {
		t := plan.Of(kind)
		if kind == plan.Decimal {
			t = plan.DecimalOf(38, 7)
		}
		if all = append(all, plan.NullOf(t)); t.HeldAsInteger() {
			all = append(all, plan.Lit(t, plan.Value{Int: t.Range().Lo}), plan.Lit(t, plan.Value{Int: t.Range().Hi}))
		} else if t.HeldAsBytes() {
			all = append(all, plan.Lit(t, plan.Value{Str: "\x00\xff"}), plan.Lit(t, plan.Value{Str: "{}"}))
		}
	}
	var members []plan.Member
	for i, e := range all {
		members = append(members, plan.Member{Name: fmt.Sprint("\"\xff", i), Type: e.Type})
	}
	whole, one := message.Packed(plan.StructOf(members...), all...), plan.IntLit(1)
	row := message.Packed(plan.StructOf(members[:2]...), all[:2]...)
	list, byNumber := plan.ListOf(row.Type), plan.MapOf(bigint, row.Type)
	return append(all, whole, plan.NullOf(row.Type), message.Packed(plan.StructOf(plan.Member{Type: bigint}), one),
		message.Packed(list), message.Packed(list, plan.NullOf(row.Type), row),
		message.Packed(byNumber), message.Packed(byNumber, message.Packed(byNumber.Element(), one, row)))
}

// sample has every kind of node, and somewhere gives every field a value.
func sample() *plan.Staged {
	var q plan.Query
	s := &plan.Staged{Names: []string{"n\xff"}}
	stage := func(root plan.Node, exchange plan.Exchange, keys ...plan.ColumnID) *plan.StageInput {
		id := len(s.Stages)
		s.Stages = append(s.Stages, &plan.Stage{ID: id, Root: root, Exchange: exchange, Keys: keys, Ordered: id%2 == 0, Rows: int64(id)})
		last := root.Columns()[len(root.Columns())-1]
		return &plan.StageInput{Stage: s.Stages[id], From: []plan.ColumnID{last.ID}, Cols: []plan.Column{q.NewColumn("read", last.Type)}}
	}
	column := func() plan.Column { return q.NewColumn("c", bigint) }
	first := func(n plan.Node) *plan.Expr { return plan.Ref(n.Columns()[0]).At(7) }

	series := &plan.Series{Col: column(), Start: -3, Step: 2, Count: 9}
	values := &plan.Values{Cols: []plan.Column{column()}, Rows: [][]plan.Value{{plan.IntValue(4)}, {{Null: true}}}}
	union := &plan.UnionAll{Arms: []plan.Node{series, values}, Cols: []plan.Column{column()}}
	build, loop := stage(union, plan.HashExchange, union.Cols[0].ID), stage(&plan.Series{Col: column()}, plan.BroadcastExchange)

	k := column()
	var rows plan.Node = &plan.Scan{Table: stored, Fields: []int{1}, Cols: []plan.Column{k}, KeyFilters: []plan.KeyFilter{{Join: 5, Key: 1, Column: k.ID, Passing: 0.5}}, Pos: 3}
	less := plan.Call(plan.OpLt, boolean, first(rows), plan.IntLit(2).At(11)).At(9)
	key, same := plan.JoinKey{Left: first(rows), Right: first(build)}, plan.JoinKey{Left: first(rows), Right: first(build), NullsEqual: true}
	rows = &plan.Join{Kind: plan.MarkJoin, Left: rows, Right: build, Keys: []plan.JoinKey{same, key}, Cond: plan.And(less, less), Mark: q.NewColumn("m", boolean), LeftRows: 8, ID: 5}
	rows = &plan.Join{Kind: plan.SemiJoin, Left: rows, Right: build, Keys: []plan.JoinKey{key}}
	bounds := []plan.JoinBound{{Left: key.Left, Right: key.Right}, {Left: key.Left, Right: key.Right, Above: true}}
	rows = &plan.Join{Kind: plan.SemiJoin, Left: rows, Right: build, Bounds: bounds, Cond: less}
	rows = &plan.Repeat{Input: rows, Times: first(rows), Copy: column()}
	count := plan.WindowCall{Agg: plan.Agg{Col: column(), Func: plan.AggCount}}
	rows = &plan.Window{
		Input: rows, Partition: []*plan.Expr{first(rows)}, Order: []plan.SortKey{{Expr: first(rows), Desc: true}},
		Ties: []plan.SortKey{{Expr: first(rows), NullsFirst: true}}, Calls: []plan.WindowCall{count, {
			Agg: plan.Agg{Col: column(), Func: plan.AggSum, Args: []*plan.Expr{plan.Ref(count.Col)}, Filter: less, Pos: 4}, Earlier: first(rows),
			Frame: plan.Frame{
				Unit: plan.FrameGroups, Exclude: plan.ExcludeTies,
				Start: plan.Bound{Kind: plan.Preceding, Offset: plan.IntLit(1)}, End: plan.Bound{Kind: plan.Following, Offset: first(rows)},
			},
		}},
	}
	rows = &plan.Join{Kind: plan.AntiJoin, Left: rows, Right: loop, Cond: plan.And(less, less)}
	rows = &plan.Filter{Input: &plan.Join{Left: rows, Right: loop}, Cond: less}
	project := &plan.Project{Input: rows, Values: append([]*plan.Expr{first(rows), plan.Cast(first(rows), plan.Of(plan.Uint8))}, constants()...)}
	for _, v := range project.Values {
		project.Cols = append(project.Cols, q.NewColumn("p", v.Type))
	}
	partial := &plan.Aggregate{Input: project, KeyCols: []plan.Column{column()}, Keys: []*plan.Expr{first(project)}, Phase: plan.Partial, Groups: 6, InputRows: 60, Aggs: []plan.Agg{
		{Col: column(), Func: plan.AggCount},
		{Col: column(), Func: plan.AggMin, Args: []*plan.Expr{first(project)}, Distinct: true, Filter: plan.BoolLit(true), Pos: 21},
	}}
	unsorted := stage(partial, plan.RangeExchange)
	unsorted.Stage.Loop = &plan.Loop{All: 1, Latest: 1, Enough: 5}
	sort := &plan.Sort{Input: unsorted, Top: 12}
	for i := range 4 {
		sort.Keys = append(sort.Keys, plan.SortKey{Expr: first(unsorted), Desc: i&1 > 0, NullsFirst: i&2 > 0})
	}
	stage(&plan.Limit{Input: &plan.Limit{Input: sort, Count: -1}, Offset: 2, Count: 10}, plan.GatherExchange)
	return s
}

func written(t testing.TB) []byte {
	data, err := WriteStaged(sample())
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestRoundTrip(t *testing.T) {
	var asked []TableRef
	got, err := ReadStaged(t.Context(), written(t), func(_ context.Context, ref TableRef) (plan.Table, error) {
		asked = append(asked, ref)
		return stored, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range sample().Stages {
		if !reflect.DeepEqual(got.Stages[i], want) {
			t.Fatalf("stage %d changed", i)
		}
	}
	if !reflect.DeepEqual(got, sample()) {
		t.Error("the plan changed")
	}
	if want := []TableRef{{stored.Name(), stored.Paths(), []byte{0, 1, 2}}}; !reflect.DeepEqual(asked, want) {
		t.Errorf("the resolver was asked for %q, want %q", asked, want)
	}
}

// TestSampleIsComplete makes TestRoundTrip notice a node or a field that is added to package plan and not carried.
func TestSampleIsComplete(t *testing.T) {
	// These are gone once a plan is cut into stages.
	set := map[string]bool{
		"Expr.Subquery": true, "CTERef": true, "Recursive": true, "Working": true, "Join.Lateral": true, "Agg.OrderBy": true,
		"WindowCall.IgnoreNulls": true,
	}
	noteFields(reflect.ValueOf(sample()), set)
	for name, ok := range set {
		if !ok {
			t.Errorf("plan.%s is zero throughout the sample; carry it in WriteStaged and ReadStaged, and set it there", name)
		}
	}
	files, _ := filepath.Glob("../../plan/*.go")
	nodes := 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`(?m)^func \((?:\w+ )?\*?(\w+)\) Columns\(\)`).FindAllSubmatch(source, -1) {
			if nodes++; !set[string(match[1])] {
				t.Errorf("the sample has no plan.%s; carry it in WriteStaged and ReadStaged, and add one", match[1])
			}
		}
	}
	if nodes == 0 {
		t.Error("the source of package plan was not found")
	}
}

// noteFields records each struct in v, and whether each of its fields is anywhere other than zero.
func noteFields(v reflect.Value, set map[string]bool) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		noteFields(v.Elem(), set)
	case reflect.Slice:
		for i := range v.Len() {
			noteFields(v.Index(i), set)
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[table]() || v.Type() == reflect.TypeFor[wide.Int]() {
			return
		}
		set[v.Type().Name()] = true
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.Type.Size() > 0 && field.IsExported() {
				name := v.Type().Name() + "." + field.Name
				set[name] = set[name] || !v.Field(i).IsZero()
				noteFields(v.Field(i), set)
			}
		}
	default:
	}
}

func TestOtherTables(t *testing.T) {
	missing := errors.New("no such table")
	_, err := ReadStaged(t.Context(), written(t), func(context.Context, TableRef) (plan.Table, error) { return nil, missing })
	if !errors.Is(err, missing) {
		t.Errorf("got %v, want the resolver's error", err)
	}
	for _, fields := range [][]plan.Field{nil, {{}, {Name: "other", Type: bigint}}, {{}, {Name: "k\xff", Type: boolean}}} {
		_, err := ReadStaged(t.Context(), written(t), func(context.Context, TableRef) (plan.Table, error) { return &table{fields: fields}, nil })
		if fault.KindOf(err) != fault.Query || !strings.Contains(err.Error(), "the same tables") {
			t.Errorf("with the fields %v: got %v", fields, err)
		}
	}
}

func TestDamage(t *testing.T) {
	data := written(t)
	for i := 0; i < len(data); i += 7 {
		// The end only lists type URLs, and may be lost without harm.
		if got, err := ReadStaged(t.Context(), data[:i], resolve); fault.KindOf(err) != fault.Corrupt && !reflect.DeepEqual(got, sample()) {
			t.Fatalf("cut to %d of %d bytes: got %v", i, len(data), err)
		}
		data[i] ^= 1 << (i % 8)
		if _, err := ReadStaged(t.Context(), data, resolve); fault.KindOf(err) == fault.Internal {
			t.Fatalf("with byte %d changed: %v", i, err)
		}
		data[i] ^= 1 << (i % 8)
	}
}
