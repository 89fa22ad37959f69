package functions

import (
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/gqe/gqe/functions/casing"
	"github.com/gqe/gqe/functions/draft"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// This file has the mappings of Unicode in which one character may become several.

var (
	recased = draft3("recase", "recase.cuh", "the case of a string depends on a character that is newer than Unicode "+unicode.Version+
		", or "+tooLong, func(w *draft.Writer, s string, first, rest int64) bool {
		return casing.Write(w, s, casing.Case(first), casing.Case(rest))
	})
	inNormalForm = try2("normalize", "", "", func(c *Call, s string, form int64) (string, error) {
		if norm.Form(form).IsNormalString(s) {
			return s, nil
		}
		return c.keep(norm.Form(form).AppendString(nil, s))
	}).calls("")
)

func init() {
	generatedHeaders["full_case_table.cuh"] = sync.OnceValue(casing.Header)
	cases := map[string]int64{"lower": int64(casing.Lower), "upper": int64(casing.Upper), "title": int64(casing.Title)}
	forms := map[string]int64{"nfc": int64(norm.NFC), "nfd": int64(norm.NFD), "nfkc": int64(norm.NFKC), "nfkd": int64(norm.NFKD)}
	text.declare("recase", ownDoc("With the first letter of each word in one case and the rest in another: `'lower'`, `'upper'` or `'title'`. "+
		"`ß` becomes `SS`, and a sigma that ends a word `ς`."),
		withChoices(takes(plan.String, plan.String, plan.String), recased, cases, "'lower', 'upper' or 'title'"))
	text.declare("normal_form", ownDoc("In one of Unicode's normal forms: `'nfc'`, `'nfd'`, `'nfkc'` or `'nfkd'`."),
		withChoices(takes(plan.String, plan.String), inNormalForm, forms, "'nfc', 'nfd', 'nfkc' or 'nfkd'"))
}

// withChoices declares a function of a string whose other arguments are constant words, which the kernel takes as numbers.
func withChoices(o overload, k *Kernel, choices map[string]int64, spelled string) overload {
	return o.gives(plan.String).binds(func(e *plan.Expr) (*plan.Expr, error) {
		for _, a := range e.Args[1:] {
			if _, ok := choices[a.Value.Str]; !ok || !isLiteral(a) {
				return nil, fault.At(fault.Query, a.Pos, "%s takes the constant %s", e.Name, spelled)
			}
		}
		return e, nil
	}).expands(func(e *plan.Expr) *plan.Expr {
		args := []*plan.Expr{e.Args[0]}
		for _, a := range e.Args[1:] {
			args = append(args, num(choices[a.Value.Str]))
		}
		return k.of(varchar, args...)
	})
}
