package functions

import (
	"github.com/gqe/gqe/functions/draft"
	"github.com/gqe/gqe/functions/jsontext"
	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// This file has the functions that look into JSON. Between kernels a value is a part of its document, as jsontext has it.

const jsonTopic topic = "JSON"

var jsonType = plan.Of(plan.JSON)

const badPath = "invalid JSON path; only a constant one may have wildcards"

var (
	jsonValid       = map1("json_valid", "json_find.cuh", jsontext.Valid)
	jsonRoot        = map1("json_root", "json_find.cuh", jsontext.Root)
	jsonKind        = map1("json_kind", "json_find.cuh", jsontext.KindOf).between(jsontext.Absent, jsontext.Object)
	jsonCount       = map1("json_count", "json_find.cuh", jsontext.Count).between(0, longestString)
	jsonElement     = map2("json_element", "json_find.cuh", jsontext.Element)
	jsonMember      = map2("json_member", "json_find.cuh", jsontext.Member)
	jsonFind        = map2("json_find", "json_find.cuh", func(document, path string) string { v, _ := jsontext.Find(document, path); return v })
	jsonCheckedPath = try1("json_checked_path", "json_find.cuh", badPath, func(_ *Call, path string) (string, error) {
		_, ok := jsontext.Find("", path)
		return check(path, ok)
	})
	jsonGather = draft3("json_gather", "json_find.cuh", "", func(w *draft.Writer, array, path string, then int64) bool {
		jsontext.Gather(w, array, path, jsontext.StepKind(then))
		return true
	})
	jsonDescend = draft2("json_extract at any depth", "", "", func(w *draft.Writer, array string, themselves bool) bool {
		jsontext.Descend(w, array, themselves)
		return true
	}).calls("")

	jsonHas   = map2("json_has", "json_write.cuh", jsontext.Has)
	jsonWrite = draft2("json_write", "json_write.cuh", "", func(w *draft.Writer, v string, form int64) bool {
		jsontext.Write(w, v, form)
		return true
	})
	jsonList = draft2("json_list", "json_write.cuh", "", writeChildren)
)

// writeChildren writes a list of an array's values in a form, or of an object's keys.
func writeChildren(w *draft.Writer, v string, form jsontext.Form) bool {
	for key, child := range jsontext.Children(v) {
		each := form
		if (key != "") != (form == jsontext.Key) {
			break
		}
		if form == jsontext.Key {
			child, each = key, jsontext.Text
		}
		if jsontext.Has(child, each) {
			putPiece(w, draft.String(func(w *draft.Writer) { jsontext.Write(w, child, each) }))
		} else {
			putNullPiece(w)
		}
	}
	return true
}

func isKind(v *plan.Expr, kind jsontext.Kind) *plan.Expr {
	return test(plan.OpEq, jsonKind.of(bigint, v), num(kind))
}

// inForm is a value as a string of type t, or NULL if it has no such form.
func inForm(v *plan.Expr, form jsontext.Form, t plan.Type) *plan.Expr {
	return when(jsonHas.of(boolean, v, num(form)), jsonWrite.of(t, v, num(form)), plan.NullOf(t))
}

// A jsonReader is what a function gives for a value that a path finds, or fails to.
type jsonReader struct {
	result plan.Type
	read   func(v *plan.Expr) *plan.Expr
	// form is how a list of all that wildcards find is written. It is negative if no form will do.
	form jsontext.Form
}

func readsAs(form jsontext.Form, t plan.Type) jsonReader {
	return jsonReader{t, func(v *plan.Expr) *plan.Expr { return inForm(v, form, t) }, form}
}

func readsIfFound(t plan.Type, read func(v *plan.Expr) *plan.Expr) jsonReader {
	return jsonReader{t, func(v *plan.Expr) *plan.Expr { return when(not(isKind(v, jsontext.Absent)), read(v), plan.NullOf(t)) }, -1}
}

// with is the overloads that take a document and each of some kinds of path. Null stands for none.
func (r jsonReader) with(paths ...plan.Kind) (all []overload) {
	for _, path := range paths {
		o := takes(plan.JSON, path).gives(r.result.Kind).binds(r.bind).expands(r.expand)
		if r.result.IsNested() || isListOf(path) {
			o.result = anyKind
		}
		if path == plan.Null {
			o.params = o.params[:1]
		}
		all = append(all, o)
	}
	return all
}

func init() {
	every := []plan.Kind{plan.String, plan.Int64, listOf(plan.String)}
	optional := []plan.Kind{plan.Null, plan.String, listOf(plan.String)}
	jsonTopic.declare("json_extract, json_extract_path", "The value at a path or index, or a list for wildcards or several paths. Also written `->`.",
		readsAs(jsontext.Minified, jsonType).with(every...)...)
	jsonTopic.declare("json_extract_string, json_extract_path_text, ->>", "As `json_extract`, with a string's own text, and NULL for `null`.",
		readsAs(jsontext.Text, varchar).with(every...)...)
	jsonTopic.declare("json_value", "As `json_extract`, but NULL for `null`, an array or an object.", readsAs(jsontext.Scalar, varchar).with(every...)...)
	jsonTopic.declare("json", "Without spaces or needless escapes.", readsAs(jsontext.Minified, jsonType).with(plan.Null)...)
	jsonTopic.declare("json_type", "The name of a value's type, such as `OBJECT` or `UBIGINT`.", readsAs(jsontext.TypeName, varchar).with(optional...)...)
	jsonTopic.declare("json_exists", "Whether there is a value at a path.",
		jsonReader{boolean, func(v *plan.Expr) *plan.Expr { return not(isKind(v, jsontext.Absent)) }, -1}.with(optional[1:]...)...)
	count, keys := plan.Of(plan.Uint64), plan.ListOf(varchar)
	jsonTopic.declare("json_array_length", "The number of an array's elements, or 0 for any other value.", readsIfFound(count, func(v *plan.Expr) *plan.Expr {
		return when(isKind(v, jsontext.Array), jsonCount.of(count, v), zero(count))
	}).with(optional...)...)
	jsonTopic.declare("json_keys", "An object's keys, or none for any other value.", readsIfFound(keys, func(v *plan.Expr) *plan.Expr {
		return jsonList.of(keys, v, num(jsontext.Key))
	}).with(optional...)...)
	jsonTopic.declare("json_valid", "Whether a string is JSON.",
		takes(plan.String).gives(plan.Bool).runs(jsonValid), takes(plan.JSON).gives(plan.Bool).runs(jsonValid))
}

// A pathPart is a path without wildcards, and the wildcard that follows it, if any.
type pathPart struct {
	path string
	then jsontext.StepKind
}

func splitPath(path string) (parts []pathPart, err error) {
	prefix, from := "", 0
	for at := jsontext.Start(path); at < len(path); {
		step, end := jsontext.Next(path, at)
		if step.Kind == jsontext.Invalid {
			return nil, fault.New(fault.Query, `invalid JSON path from %.40q on; write it like $.name."other name"[0]`, path[at:])
		}
		if step.Kind >= jsontext.AllMembers {
			parts, prefix, from = append(parts, pathPart{prefix + path[from:at], step.Kind}), "$", end
		}
		at = end
	}
	return append(parts, pathPart{path: prefix + path[from:]}), nil
}

func (r jsonReader) bind(e *plan.Expr) (*plan.Expr, error) {
	if e.Type = r.result; len(e.Args) == 1 {
		return e, nil
	}
	path := e.Args[1]
	if path.Type.Kind == plan.List {
		e.Type = plan.ListOf(r.result)
		return e, fault.Place(checkPaths(path), path.Pos)
	}
	if path.Type != varchar || !isLiteral(path) {
		return e, nil
	}
	parts, err := splitPath(path.Value.Str)
	if len(parts) > 1 {
		e.Type = plan.ListOf(r.result)
	}
	return e, fault.Place(err, path.Pos)
}

func checkPaths(list *plan.Expr) error {
	if !isLiteral(list) {
		return fault.New(fault.Query, "a list of JSON paths must be a constant")
	}
	for _, path := range packed.Parts(list.Type, list.Value.Str) {
		parts, err := splitPath(path.Str)
		if err != nil {
			return err
		}
		if path.Null || len(parts) > 1 {
			return fault.New(fault.Query, "a list of JSON paths cannot have NULLs or wildcards")
		}
	}
	return nil
}

func (r jsonReader) expand(e *plan.Expr) *plan.Expr {
	document := e.Args[0]
	if len(e.Args) == 1 {
		return r.read(jsonRoot.of(jsonType, document))
	}
	switch path := e.Args[1]; {
	case path.Type.Kind == plan.List:
		var found []*plan.Expr
		for _, each := range packed.Parts(path.Type, path.Value.Str) {
			found = append(found, r.read(jsonFind.of(jsonType, document, plan.StringLit(each.Str))))
		}
		return unlessNull(packAll(e.Type, found...), document)
	case path.Type != varchar:
		return r.read(jsonElement.of(jsonType, jsonRoot.of(jsonType, document), path))
	case e.Type != r.result && r.form < 0:
		return mapArray(gathered(document, path.Value.Str), r.read)
	case e.Type != r.result:
		return jsonList.of(e.Type, gathered(document, path.Value.Str), num(r.form))
	default:
		if _, ok := jsontext.Find("", path.Value.Str); !ok || !isLiteral(path) {
			path = jsonCheckedPath.of(varchar, path)
		}
		return r.read(jsonFind.of(jsonType, document, path))
	}
}

// mapArray is the list of what f gives for each value of an array.
func mapArray(array *plan.Expr, f func(v *plan.Expr) *plan.Expr) *plan.Expr {
	return mapList(jsonList.of(plan.ListOf(jsonType), array, num(jsontext.Minified)), f)
}

// gathered is an array of all that a path with wildcards finds.
func gathered(document *plan.Expr, path string) *plan.Expr {
	found := enclosed("[", document, "]")
	parts, _ := splitPath(path)
	for _, part := range parts {
		deep := part.then >= jsontext.Descendants
		then := part.then
		if deep {
			then = jsontext.Invalid
		}
		if found = jsonGather.of(jsonType, found, plan.StringLit(part.path), num(int64(then))); deep {
			found = jsonDescend.of(jsonType, found, plan.BoolLit(part.then == jsontext.Anywhere))
		}
	}
	return found
}

func enclosed(before string, inside *plan.Expr, after string) *plan.Expr {
	return concatenate.of(jsonType, join(plan.StringLit(before), inside), plan.StringLit(after))
}
