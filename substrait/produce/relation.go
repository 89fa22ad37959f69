package produce

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
	"github.com/gqe/gqe/substrait/internal/message"
)

// node gives a relation whose fields are node's columns, in order.
func (w *writer) node(node plan.Node) *pb.Rel {
	var inputs []*pb.Rel
	var scope []plan.Column
	for _, in := range node.Inputs() {
		depth := len(w.scopes)
		if j, ok := node.(*plan.Join); ok && j.Lateral && in == &j.Right {
			w.scopes = append(w.scopes, scope)
		}
		inputs, scope = append(inputs, w.node(*in)), append(scope, (*in).Columns()...)
		w.scopes = w.scopes[:depth]
	}
	w.scopes = append(w.scopes, scope)
	defer func() { w.scopes = w.scopes[:len(w.scopes)-1] }()

	switch n := node.(type) {
	case *plan.Scan:
		return w.apart(n, read(w.scan(n)))
	case *plan.Series:
		return read(w.Series(n))
	case *plan.Values:
		for _, row := range n.Rows {
			for i, v := range row {
				w.noteConstant(n.Cols[i].Type, v)
			}
		}
		return read(w.Values(n.Cols, n.Rows))
	case *plan.CTERef:
		rel, from := w.cte(n.CTE), n.CTE.Root.Columns()
		w.scopes[len(w.scopes)-1] = from
		return w.project(rel, n.Cols, message.Map(n.From, func(id plan.ColumnID) *plan.Expr { return plan.Ref(from[indexOf(from, id)]) }))
	case *plan.Filter:
		return &pb.Rel{RelType: &pb.Rel_Filter{Filter: &pb.FilterRel{Input: inputs[0], Condition: w.expr(n.Cond).rex}}}
	case *plan.Project:
		return w.project(inputs[0], n.Cols, n.Values)
	case *plan.Join:
		return w.join(n, inputs[0], inputs[1])
	case *plan.Aggregate:
		return w.aggregate(n, inputs[0])
	case *plan.Sort:
		return &pb.Rel{RelType: &pb.Rel_Sort{Sort: &pb.SortRel{Input: inputs[0], Sorts: w.sorts(n.Keys)}}}
	case *plan.Window:
		return w.window(n, inputs[0])
	case *plan.Repeat:
		wider := &widening{writer: w}
		rel := &pb.ExtensionSingleRel{Detail: w.Any(&extension.Copies{Times: wider.field(n.Times)})}
		rel.Input, rel.Common = wider.widen(inputs[0], 1)
		return &pb.Rel{RelType: &pb.Rel_ExtensionSingle{ExtensionSingle: rel}}
	case *plan.Recursive:
		rel := &pb.ExtensionMultiRel{Inputs: inputs, Detail: w.Any(&extension.Recursion{Id: int32(n.ID)})}
		return &pb.Rel{RelType: &pb.Rel_ExtensionMulti{ExtensionMulti: rel}}
	case *plan.Working:
		return &pb.Rel{RelType: &pb.Rel_ExtensionLeaf{ExtensionLeaf: &pb.ExtensionLeafRel{
			Detail: w.Any(&extension.Round{Id: int32(n.ID), All: n.All}), Common: message.EmitOnly(message.Map(n.From, func(i int) int32 { return int32(i) })),
		}}}
	case *plan.Limit:
		return &pb.Rel{RelType: &pb.Rel_Fetch{Fetch: w.Fetch(n, inputs[0])}}
	case *plan.UnionAll:
		for i, c := range n.Cols {
			w.required[c.ID] = !slices.ContainsFunc(n.Arms, func(arm plan.Node) bool { return !w.required[arm.Columns()[i].ID] })
		}
		if len(inputs) == 1 {
			return inputs[0]
		}
		return &pb.Rel{RelType: &pb.Rel_Set{Set: &pb.SetRel{Inputs: inputs, Op: pb.SetRel_SET_OP_UNION_ALL}}}
	}
	w.Fail(fault.New(fault.Unsupported, "a %T cannot be written as Substrait", node))
	return nil
}

func indexOf(cols []plan.Column, id plan.ColumnID) int {
	return slices.IndexFunc(cols, func(c plan.Column) bool { return c.ID == id })
}

func read(rel *pb.ReadRel) *pb.Rel { return &pb.Rel{RelType: &pb.Rel_Read{Read: rel}} }

func (w *writer) scan(n *plan.Scan) *pb.ReadRel {
	fields := n.Table.Fields()
	rel := &pb.ReadRel{BaseSchema: w.Schema(message.Map(n.Fields, func(f int) plan.Column {
		w.NeedsHuge = w.NeedsHuge || fields[f].Type.Kind == plan.Int128
		return plan.Column{Name: fields[f].Name, Type: fields[f].Type}
	}))}
	if paths := message.PathsOf(n.Table); paths != nil {
		if t, ok := n.Table.(plan.Surveyed); ok && t.IsSurveyed() {
			w.Fail(fault.At(fault.Unsupported, n.Pos, "only Parquet files can be named in Substrait; register %s as a table", n.Table.Name()))
		}
		o, bare := reading.Split(paths)
		if o.Filename != "" || o.RowNumber || o.Hive != nil && !*o.Hive || o.Union != nil && !*o.Union {
			w.Fail(fault.At(fault.Unsupported, n.Pos, "Substrait has no place for filename, or for the options of read_parquet; leave them out"))
		}
		rel.ReadType = &pb.ReadRel_LocalFiles_{LocalFiles: &pb.ReadRel_LocalFiles{Items: message.Map(bare, w.file)}}
	} else {
		rel.ReadType = &pb.ReadRel_NamedTable_{NamedTable: &pb.ReadRel_NamedTable{Names: []string{message.Text(n.Table.Name())}}}
	}
	return rel
}

// apart casts each column to its own type, if a subquery scans a table that it also refers to outside. That changes no
// meaning, but DataFusion tells columns by their table and name, and would silently take the outer ones for these.
func (w *writer) apart(n *plan.Scan, rel *pb.Rel) *pb.Rel {
	for _, c := range n.Cols {
		w.origins[c.ID] = n.Table
	}
	if !slices.Contains(w.correlated, n.Table) {
		return rel
	}
	copies := make([]value, len(n.Cols))
	for i, c := range n.Cols {
		copies[i].rex = message.Cast(message.Field(i, 0), w.Type(c.Type))
	}
	return projection(rel, len(copies), copies)
}

func (w *writer) file(path string) *pb.ReadRel_LocalFiles_FileOrFiles {
	uri := message.Text(path)
	if !strings.Contains(path, "://") {
		absolute, err := filepath.Abs(path)
		w.Fail(fault.Place(err, 0))
		uri = (&url.URL{Scheme: "file", Path: absolute}).String()
	}
	item := &pb.ReadRel_LocalFiles_FileOrFiles{
		PathType:   &pb.ReadRel_LocalFiles_FileOrFiles_UriPath{UriPath: uri},
		FileFormat: &pb.ReadRel_LocalFiles_FileOrFiles_Parquet{Parquet: &pb.ReadRel_LocalFiles_FileOrFiles_ParquetReadOptions{}},
	}
	if strings.ContainsAny(path, "*?[") {
		item.PathType = &pb.ReadRel_LocalFiles_FileOrFiles_UriPathGlob{UriPathGlob: strings.ReplaceAll(uri, "%2A", "*")}
	}
	return item
}

// project outputs values, which read the innermost scope, as cols.
func (w *writer) project(input *pb.Rel, cols []plan.Column, values []*plan.Expr) *pb.Rel {
	scope := w.scopes[len(w.scopes)-1]
	written := message.Map(values, w.expr)
	for i, c := range cols {
		w.required[c.ID], w.origins[c.ID] = !written[i].nullable, w.origins[values[i].Column]
	}
	if slices.EqualFunc(values, scope, func(e *plan.Expr, c plan.Column) bool { return e.Kind == plan.ExprColumn && e.Column == c.ID }) {
		return input
	}
	return projection(input, len(scope), written)
}

// projection outputs values in place of input's fields, of which there are width.
func projection(input *pb.Rel, width int, values []value) *pb.Rel {
	return &pb.Rel{RelType: &pb.Rel_Project{Project: &pb.ProjectRel{Input: input, Expressions: rexes(values), Common: message.Emit(width, len(values))}}}
}

func (w *writer) join(n *plan.Join, left, right *pb.Rel) *pb.Rel {
	if len(n.Keys) > 0 || n.Kind == plan.MarkJoin {
		w.Fail(fault.New(fault.Internal, "internal error: a plan must be written as Substrait before it is optimised"))
	}
	cond := n.Cond
	if cond == nil && n.Kind == plan.InnerJoin && !n.Lateral {
		return &pb.Rel{RelType: &pb.Rel_Cross{Cross: &pb.CrossRel{Left: left, Right: right}}}
	} else if cond == nil {
		cond = plan.BoolLit(true)
	}
	rel := &pb.JoinRel{Left: left, Right: right, Type: message.JoinTypes[n.Kind], Expression: w.expr(cond).rex}
	if n.Lateral {
		rel.AdvancedExtension = w.Enhancement(&extension.Lateral{})
	}
	for side, padded := range map[plan.Node]plan.JoinKind{n.Left: plan.RightJoin, n.Right: plan.LeftJoin} {
		if n.Kind == padded || n.Kind == plan.FullJoin {
			for _, c := range side.Columns() {
				delete(w.required, c.ID)
			}
		}
	}
	return &pb.Rel{RelType: &pb.Rel_Join{Join: rel}}
}
