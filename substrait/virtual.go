package substrait

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/plan"
)

func (r *reader) virtualTable(table *pb.ReadRel_VirtualTable, schema *pb.NamedStruct) relation {
	mark := r.push("baseSchema")
	fields := r.schema(schema)
	r.pop(mark)
	rows := r.virtualRows(table)
	if schema == nil && len(rows) > 0 { // DuckDB's source for a SELECT without FROM
		for i := range rows[0] {
			fields = append(fields, declaredField{name: numbered("col", i)})
		}
	}
	node := &plan.Values{}
	for i, field := range fields {
		t := integer
		if field.typ != nil {
			t = r.typeOf("baseSchema.struct.types["+numbered("", i)+"]", field.typ)
		} else if len(rows) > 0 && i < len(rows[0]) {
			t = rows[0][i].Type
		}
		node.Cols = append(node.Cols, r.out.NewColumn(field.name, t))
	}
	defer r.pop(r.push("virtualTable"))
	for i, row := range rows {
		if len(row) != len(fields) {
			r.fail("row %d has %d values for %d fields", i, len(row), len(fields))
		}
		values := make([]plan.Value, len(row))
		for j, cell := range row {
			col := node.Cols[j]
			if !converts(cell.Type, col.Type) && !cell.Value.Null {
				r.fail("row %d has a %s for the field %q, which is %s", i, cell.Type, col.Name, col.Type)
			}
			values[j] = r.constant(r.byPlace(cell, col.Type))
		}
		node.Rows = append(node.Rows, values)
	}
	return whole(node)
}

//nolint:staticcheck // old plans have the deprecated form
func (r *reader) virtualRows(table *pb.ReadRel_VirtualTable) (rows [][]*plan.Expr) {
	defer r.pop(r.push("virtualTable"))
	for i, row := range table.GetExpressions() {
		mark := r.pushAt("expressions", i)
		rows = append(rows, r.exprs("fields", row.Fields, nil))
		r.pop(mark)
	}
	if len(rows) > 0 && len(table.GetValues()) > 0 {
		r.fail("a virtual table has values or expressions, not both")
	}
	for i, row := range table.GetValues() {
		mark := r.pushAt("values", i)
		cells := make([]*plan.Expr, len(row.Fields))
		for j, cell := range row.Fields {
			inner := r.pushAt("fields", j)
			cells[j] = r.literal(cell)
			r.pop(inner)
		}
		rows = append(rows, cells)
		r.pop(mark)
	}
	return rows
}
