package substrait

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
	"github.com/gqe/gqe/substrait/internal/message"
)

func (r *reader) read(rel *pb.ReadRel) (out relation) {
	switch source := rel.ReadType.(type) {
	case *pb.ReadRel_NamedTable_:
		out = r.scan(r.namedTable(source.NamedTable.GetNames()), rel.BaseSchema, false)
	case *pb.ReadRel_LocalFiles_:
		options := r.fileOptions(source.LocalFiles, rel.BaseSchema)
		out = r.scan(r.files(source.LocalFiles.GetItems(), options), rel.BaseSchema, options != nil)
	case *pb.ReadRel_VirtualTable_:
		out = r.virtualTable(source.VirtualTable, rel.BaseSchema)
	case *pb.ReadRel_ExtensionTable_:
		start, step, count, err := extension.ReadSeries(source.ExtensionTable.GetDetail())
		r.check(err)
		out = whole(&plan.Series{Col: r.out.NewColumn("range", bigint), Start: start, Step: step, Count: count})
	case nil:
		r.fail("the read has no source")
	default:
		name, _ := variant(rel)
		r.refuse("reading an %s is not supported", name)
	}
	// A best-effort filter is one that the plan's result does not depend on.
	if rel.Filter != nil {
		out = r.filter(out, "filter", rel.Filter)
	}
	if rel.Projection != nil {
		all := out.fields
		out.fields = nil
		for i, item := range rel.Projection.GetSelect().GetStructItems() {
			mark := r.pushAt("projection.select.structItems", i)
			if item.Child != nil {
				r.refuse("selecting part of a nested field is not supported")
			}
			out.fields = append(out.fields, r.pick(all, item.Field))
			r.pop(mark)
		}
	}
	return out
}

// defaultSchemas are what producers call the one catalog and schema that gqe has.
var defaultSchemas = []string{"main", "memory", "public", "datafusion", "default", "gqe"}

func (r *reader) namedTable(names []string) plan.Table {
	defer r.pop(r.push("namedTable"))
	for len(names) > 1 && slices.Contains(defaultSchemas, strings.ToLower(names[0])) {
		names = names[1:]
	}
	name := strings.Join(names, ".")
	if tables, ok := r.env.Tables.(plan.Refresher); ok {
		r.check(tables.Refresh(r.ctx, name))
	}
	table, ok := r.env.Tables.Table(name)
	if !ok {
		r.fail("no table %q%s", name, fault.DidYouMean(name, r.env.Tables.TableNames()))
	}
	return table
}

func (r *reader) files(items []*pb.ReadRel_LocalFiles_FileOrFiles, options *reading.Options) plan.Table {
	defer r.pop(r.push("localFiles"))
	if len(items) == 0 {
		r.fail("the read names no file")
	}
	paths := make([]string, len(items))
	for i, item := range items {
		mark := r.pushAt("items", i)
		if item.FileFormat != nil && item.GetParquet() == nil {
			r.refuse("only Parquet files are supported, unless the enhancement gqe.Files names another format")
		}
		if item.Start != 0 || item.Length != 0 {
			r.refuse("reading a range of a file's bytes is not supported; leave out start and length")
		}
		paths[i] = item.GetUriPath() + item.GetUriPathGlob() + item.GetUriFile() + item.GetUriFolder()
		if rest, ok := strings.CutPrefix(paths[i], "file:"); ok {
			if onHost, ok := strings.CutPrefix(rest, "//"); ok {
				if rest = strings.TrimPrefix(onHost, "localhost"); !strings.HasPrefix(rest, "/") {
					r.refuse("%s is on another host; a local file is file:///PATH", paths[i])
				}
			}
			path, err := url.PathUnescape(rest)
			r.check(err)
			paths[i] = path
		}
		if paths[i] == "" {
			r.fail("the item has no path")
		}
		r.pop(mark)
	}
	if options != nil {
		paths = reading.Join(*options, paths)
	}
	table, err := r.env.Tables.File(r.ctx, paths...)
	r.check(err)
	return table
}

// declaredField is a top-level field of a schema. Its type is nil if the producer left types out.
type declaredField struct {
	name  string
	typ   *pb.Type
	inner []string // the names of the members of its structs
}

func (r *reader) schema(s *pb.NamedStruct) (fields []declaredField) {
	names, types := s.GetNames(), s.GetStruct().GetTypes()
	if len(types) == 0 {
		types = make([]*pb.Type, len(names))
	}
	next := 0
	for _, t := range types {
		if next < len(names) {
			fields = append(fields, declaredField{names[next], t, names[next+1 : min(next+1+innerNames(t), len(names))]})
		}
		next += 1 + innerNames(t)
	}
	if next != len(names) {
		r.fail("the schema has %d names, but its types need %d", len(names), next)
	}
	return fields
}

// scan finds each field of the schema in the table by name, and converts it to the type that the plan expects.
func (r *reader) scan(table plan.Table, schema *pb.NamedStruct, exactNames bool) relation {
	defer r.pop(r.push("baseSchema"))
	if schema == nil {
		r.fail("the read has no schema")
	}
	scan := &plan.Scan{Table: table}
	node := &plan.Project{Input: scan}
	out := relation{node: node}
	r.scans = append(r.scans, node)
	for i, declared := range r.schema(schema) {
		mark := r.pushAt("names", i)
		index := r.findField(table, declared.name, exactNames)
		stored := table.Fields()[index]
		t, err := stored.Type, error(nil)
		if declared.typ != nil {
			t, err = r.tryType(declared.typ)
		}
		if stored.Type.Kind == plan.Opaque {
			err = fault.New(fault.Unsupported, "the column %q of %s cannot be read: %s", stored.Name, table.Name(), stored.Reason)
		}
		if err != nil {
			col := r.out.NewColumn(stored.Name, plan.Of(plan.Opaque))
			out.fields, r.unreadable[col.ID] = append(out.fields, col), err
			r.pop(mark)
			continue
		}
		if !converts(stored.Type, t) || len(declared.inner) > 0 && !slices.EqualFunc(message.InnerNames(stored.Type), declared.inner, strings.EqualFold) {
			r.fail("the plan expects the column %q of %s to be %s, but it is %s", stored.Name, table.Name(), r.named(t, declared.inner), stored.Type)
		}
		at := slices.Index(scan.Fields, index)
		if at < 0 {
			at, scan.Fields, scan.Cols = len(scan.Cols), append(scan.Fields, index), append(scan.Cols, r.out.NewColumn(stored.Name, stored.Type))
		}
		out.fields = append(out.fields, relational.Add(r.out, node, stored.Name, r.byPlace(plan.Ref(scan.Cols[at]), t)))
		if isRequired(declared.typ) {
			r.required = append(r.required, requirement{table, index, node, len(node.Cols) - 1})
		}
		r.pop(mark)
	}
	return out
}

func (r *reader) findField(table plan.Table, name string, exact bool) int {
	fields := table.Fields()
	index := slices.IndexFunc(fields, func(f plan.Field) bool { return f.Name == name })
	if index < 0 && !exact {
		index = slices.IndexFunc(fields, func(f plan.Field) bool { return strings.EqualFold(f.Name, name) })
	}
	if index < 0 {
		var known []string
		for _, f := range fields {
			known = append(known, f.Name)
		}
		r.fail("no column %q in %s%s", name, table.Name(), fault.DidYouMean(name, known))
	}
	return index
}

func numbered(name string, i int) string { return name + strconv.Itoa(i) }
