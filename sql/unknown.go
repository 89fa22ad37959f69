package sql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/sql/syntax"
)

// This file words the errors about names that refer to nothing.

func unknownName(c *syntax.Column, from scope) error {
	last := len(c.Path) - 1
	name, qualifiers := c.Path[last].Text, c.Path[:last]
	var tables, known []string
	for s := from; s.block != nil; s = s.outer {
		columns, _ := s.under(qualifiers)
		for _, col := range columns {
			if known = append(known, col.name); !slices.Contains(tables, col.table) && col.table != "" {
				tables = append(tables, col.table)
			}
		}
		if last > 0 {
			continue
		}
		if findAlias(s.items[s.aliases:], name) >= 0 {
			return fault.At(fault.Query, c.Pos(), "the alias %q is used before it is defined", name)
		}
		for _, it := range s.items[:s.aliases] {
			known = append(known, it.alias)
		}
	}
	switch {
	case last > 0 && len(tables) == 0:
		return unknownQualifier(qualifiers, from)
	case len(tables) == 0 && from.clause == inResultOrder:
		return fault.At(fault.Query, c.Pos(), "no column %q in the result%s", name, suggest(name, known, "columns"))
	case len(tables) == 0:
		return fault.At(fault.Query, c.Pos(), "no column %q: %s reads no table here%s", name, from.clause, suggest(name, known, ""))
	}
	return fault.At(fault.Query, c.Path[last].Pos(), "no column %q in %s%s", name, someOf(tables), suggest(name, known, "columns"))
}

func unknownQualifier(qualifiers []syntax.Name, from scope) error {
	var known []string
	for s := from; s.block != nil; s = s.outer {
		for _, t := range s.tables {
			known = append(known, t.name)
		}
	}
	name := dotted(qualifiers)
	return fault.At(fault.Query, qualifiers[0].Pos(), "no table %q in FROM%s", name, suggest(name, known, "tables"))
}

func dotted(path []syntax.Name) string {
	return strings.Join(mapped(path, func(n syntax.Name) string { return n.Text }), ".")
}

// suggest ends a message about an unknown name: with the nearest known one or, if none is near, with a list of them
// under their plural, if that is given.
func suggest(name string, known []string, plural string) string {
	known = slices.DeleteFunc(slices.Clone(known), func(k string) bool { return k == "" })
	if near := fault.DidYouMean(name, known); near != "" || len(known) == 0 || plural == "" {
		return near
	}
	return fmt.Sprintf("; the %s are %s", plural, someOf(known))
}

func someOf(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
