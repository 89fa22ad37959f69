package substrait

import (
	"github.com/gqe/gqe/plan"
)

const patterns group = "Regular expressions"

// patternOptions are those of every such function. The last value of each turns on the flag of the same place in patternFlags.
var patternOptions = []option{
	choice("case_sensitivity", "CASE_SENSITIVE CASE_INSENSITIVE"),
	choice("multiline", "MULTILINE_DISABLED MULTILINE_ENABLED"),
	choice("dotall", "DOTALL_DISABLED DOTALL_ENABLED"),
}

const patternFlags = "ims"

func init() {
	patterns.scalar("regexp_match_substring", 2, 5, func(c *call) *plan.Expr {
		return c.bind("list_extract", c.matches(c.count(4, 0)), c.count(3, 1))
	}, patternOptions...)
	patterns.scalar("regexp_match_substring_all", 2, 4, func(c *call) *plan.Expr { return c.matches(c.count(3, 0)) }, patternOptions...)
	patterns.scalar("regexp_count_substring", 2, 3, func(c *call) *plan.Expr {
		return c.bind("length", c.matches(plan.IntLit(0)))
	}, patternOptions...)
	patterns.scalar("regexp_replace", 3, 5, replaceMatches, patternOptions...)
	patterns.scalar("regexp_string_split", 2, 2, func(c *call) *plan.Expr {
		return c.unlessAnyNull(c.bind("regexp_split_to_array", c.args[0], c.pattern()))
	}, patternOptions...)
	patterns.scalar("regexp_matches regexp_like", 2, 2, same("regexp_matches"))
}

// pattern is the second argument, with the options in it. A constant stays one, so that it is compiled once.
func (c *call) pattern() *plan.Expr {
	flags, pattern := "", c.args[1]
	for i, o := range patternOptions {
		if c.chosen[o.name] == o.values[1] {
			flags += "(?" + patternFlags[i:i+1] + ")"
		}
	}
	switch {
	case flags == "" || pattern.Value.Null:
		return pattern
	case pattern.Kind == plan.ExprLiteral && pattern.Type == varchar:
		return plan.StringLit(flags + pattern.Value.Str)
	}
	return c.bind("||", plan.StringLit(flags), pattern)
}

// count is the argument at a place as a BIGINT. least is both its default and the least that it may be.
func (c *call) count(place int, least int64) *plan.Expr {
	if place >= len(c.args) {
		return plan.IntLit(least)
	}
	n := c.convert(c.args[place], bigint)
	if n.Kind == plan.ExprLiteral && n.Value.Int.Int64() >= least {
		return n
	}
	complaint := numbered("argument ", place+1) + " of " + c.name + numbered(" must be at least ", int(least))
	return when(c.bind(plan.OpLt, n, plan.IntLit(least)), failing(bigint, complaint), n)
}

// from is the first argument from a position on.
func (c *call) from(position *plan.Expr) *plan.Expr {
	if position.Equal(plan.IntLit(1)) {
		return c.args[0]
	}
	return c.bind("substring", c.args[0], position)
}

func (c *call) matches(group *plan.Expr) *plan.Expr {
	return c.bind("regexp_extract_all", c.from(c.count(2, 1)), c.pattern(), c.convert(group, integer))
}

func replaceMatches(c *call) *plan.Expr {
	if len(c.args) == 4 { // DuckDB's and DataFusion's, with flags
		return c.bind("regexp_replace", c.args[0], c.pattern(), c.args[2], c.args[3])
	}
	one, position := plan.IntLit(1), c.count(3, 1)
	args := []*plan.Expr{c.from(position), c.pattern(), c.args[2]}
	first := c.bind("regexp_replace", args...)
	if len(c.args) == 3 {
		return first
	}
	const later = "regexp_replace can replace only the first occurrence, or all"
	occurrence := c.count(4, 0)
	if occurrence.Kind == plan.ExprLiteral && occurrence.Value.Int.Int64() > 1 {
		c.refuse(later)
	}
	all := c.bind("regexp_replace", append(args, plan.StringLit("g"))...)
	rest := plan.Call(plan.OpCase, varchar, c.bind(plan.OpLt, occurrence, one), all, c.bind(plan.OpEq, occurrence, one), first,
		c.bind(plan.OpGt, occurrence, one), failing(varchar, later), plan.NullOf(varchar))
	return c.bind("||", c.bind("left", c.args[0], c.bind(plan.OpSub, position, one)), rest)
}
