package functions

import (
	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/plan"
)

var (
	quotePart = try1("quote_part", "nested_text.cuh", "", func(c *Call, text string) (string, error) {
		if !spell.NeedsQuotes(text) {
			return text, nil
		}
		return c.write(func(b []byte) []byte { return spell.AppendQuoted(b, text) })
	})
	splitNested = try2("split_nested", "nested_text.cuh", unreadable("a list, struct or map, such as [1, 2], {a: 1} or {a=1}"),
		func(c *Call, text, marks string) (string, error) {
			ok := false
			parts, err := c.write(func(b []byte) []byte {
				b, ok = spell.AppendParts(b, text, marks)
				return b
			})
			if err != nil {
				return "", err
			}
			return check(parts, ok)
		})
)

func nestedToText(x *plan.Expr) *plan.Expr {
	part := func(v *plan.Expr) *plan.Expr {
		text := coerce(v, varchar)
		if spell.MayQuote(x.Type, v.Type) {
			text = quotePart.of(varchar, text)
		}
		return plan.Call(plan.OpCoalesce, varchar, text, plan.StringLit("NULL"))
	}
	open, labels, end := spell.Punctuation(x.Type)
	pieces := []*plan.Expr{plan.StringLit(open)}
	if x.Type.Kind == plan.Struct {
		for i, label := range labels {
			pieces = append(pieces, plan.StringLit(label), part(Member(x, i)))
		}
	} else {
		pieces = append(pieces, joinTexts.of(varchar, mapList(x, func(element *plan.Expr) *plan.Expr {
			if x.Type.Kind == plan.List {
				return part(element)
			}
			return join(join(part(Member(element, 0)), plan.StringLit("=")), part(Member(element, 1)))
		}), plan.StringLit(", ")))
	}
	return unlessNull(pairwise(append(pieces, plan.StringLit(end)), join), x)
}

func nestedFromText(text *plan.Expr, to plan.Type) *plan.Expr {
	split := func(t plan.Type, marks string) *plan.Expr { return splitNested.of(t, text, plan.StringLit(marks)) }
	texts, pairs := plan.ListOf(varchar), plan.MapOf(varchar, varchar)
	switch to.Kind {
	case plan.List:
		return plan.Cast(split(texts, "[]"), to)
	case plan.Map:
		return castParts(split(pairs, "{}="), to, coerce)
	}
	names := memberNames(to)
	unlike := failure(to, unreadable(to.String()))
	values := make([]*plan.Expr, len(names))
	if isUnnamed(to) {
		parts := split(texts, "()")
		for i, m := range to.Members() {
			values[i] = coerce(elementAt(parts, num(int64(i+1)), varchar), m.Type)
		}
		return when(test(plan.OpGt, ListLength(parts), num(int64(len(names)))), unlike, unlessNull(packAll(to, values...), parts))
	}
	entries := split(pairs, "{}:")
	var known []byte
	for i, m := range to.Members() {
		known = packed.AppendText(known, m.Name)
		values[i] = coerce(unpack(findValue.of(rawBytes, entries, pack(plan.StringLit(m.Name))), varchar), m.Type)
	}
	allKnown := test("list_has_all", bytesLit(texts, string(known)), column(entries, 0))
	return when(not(allKnown), unlike, unlessNull(packAll(to, values...), entries))
}
