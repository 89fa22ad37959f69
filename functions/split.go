package functions

import (
	"strings"

	"github.com/gqe/gqe/functions/draft"
	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// This file has the functions that cut a string into pieces: at a separator, or as the path of a file.

var stringSplit = draft2("string_split", "pieces.cuh", "", func(w *draft.Writer, s, separator string) bool {
	for piece := range strings.SplitSeq(s, separator) {
		putPiece(w, piece)
	}
	if s == "" && separator == "" {
		putPiece(w, "")
	}
	return true
})

// putPiece writes an element of a list of strings.
func putPiece(w *draft.Writer, s string) {
	if w.Size+2*len(s)+2 <= len(w.Room) { // room enough even if every byte is escaped
		w.Size = len(packed.AppendText(w.Room[:w.Size], s))
		return
	}
	size := packed.TextSize(s)
	if w.Size+size <= len(w.Room) {
		packed.AppendText(w.Room[:w.Size], s)
	}
	w.Size += size
}

func putNullPiece(w *draft.Writer) { w.Text(packed.Null) }

// orWhole is the pieces of s, or a list of s alone if the separator is NULL.
func orWhole(pieces, s, separator *plan.Expr) *plan.Expr {
	if isLiteral(separator) {
		return pieces
	}
	return plan.Call(plan.OpCoalesce, pieces.Type, pieces, packText.of(pieces.Type, s))
}

func init() {
	text.declare("string_split, str_split, string_to_array, split", "The pieces between separators; with an empty one, the characters.",
		takes(plan.String, plan.String).gives(listOf(plan.String)).expands(func(e *plan.Expr) *plan.Expr {
			return orWhole(stringSplit.of(e.Type, e.Args...), e.Args[0], e.Args[1])
		}))

	const choice = " The separator is `'system'` or `'forward_slash'` for `/`, `'backslash'`, or by default either."
	text.declare("parse_path", "The folders and the file in a path."+choice, onPath(listOf(plan.String), func(p filePath) *plan.Expr {
		return callOf("regexp_extract_all", p.text, p.pattern(`^[/]|[^/]+`))
	})...)
	text.declare("parse_dirname", "The first folder in a path.", onPath(plan.String, func(p filePath) *plan.Expr {
		return callOf("regexp_replace", p.text, p.pattern(`(?s)^(?:([/]).*|([^/]+)[/].*|.*)`), plan.StringLit(`\1\2`))
	})...)
	text.declare("parse_dirpath", "A path up to its last separator.", onPath(plan.String, func(p filePath) *plan.Expr {
		return callOf("regexp_replace", p.text, p.pattern(`(?s)^(?:([/])$|(.*)[/].*|.*)`), plan.StringLit(`\1\2`))
	})...)
	named := onPath(plan.String, func(p filePath) *plan.Expr {
		name := callOf("regexp_extract", p.text, p.pattern(`[^/]*$`))
		if p.trim == nil {
			return name
		}
		return when(p.trim, callOf("regexp_replace", name, plan.StringLit(`\.[^.]*$`), plan.StringLit("")), name)
	})
	trimmed, both := named[0], named[0]
	trimmed.params, both.params = []plan.Kind{plan.String, plan.Bool}, []plan.Kind{plan.String, plan.Bool, plan.String}
	text.declare("parse_filename", "The last part of a path, without its extension if that is asked.", append(named, trimmed, both)...)
}

// A filePath is the arguments of a function of paths.
type filePath struct {
	text, trim *plan.Expr
	separators string
}

// pattern is a regular expression in which / stands for the separators.
func (p filePath) pattern(template string) *plan.Expr {
	return plan.StringLit(strings.ReplaceAll(template, "/", p.separators))
}

func onPath(result plan.Kind, compute func(filePath) *plan.Expr) []overload {
	bind := func(e *plan.Expr) (*plan.Expr, error) {
		p := filePath{text: e.Args[0], separators: `/\\`}
		for _, a := range e.Args[1:] {
			switch {
			case a.Type.Kind == plan.Bool:
				p.trim = a
			case a.Kind != plan.ExprLiteral:
				return nil, fault.New(fault.Unsupported, "the separator of %s must be a constant", e.Name)
			case a.Value.Str == "system" || a.Value.Str == "forward_slash":
				p.separators = "/"
			case a.Value.Str == "backslash":
				p.separators = `\\`
			}
		}
		return compute(p), nil
	}
	return []overload{takes(plan.String).gives(result).binds(bind), takes(plan.String, plan.String).gives(result).binds(bind)}
}

// callOf binds a call that is known to be right.
func callOf(name string, args ...*plan.Expr) *plan.Expr {
	e, err := bindCall(name, args, 0)
	if err != nil {
		panic("functions: " + err.Error())
	}
	return e
}
