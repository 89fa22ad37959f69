package substrait

import (
	"strings"

	"github.com/gqe/gqe/plan"
)

const text group = "Strings"

func init() {
	anyCase, exactCase := choice("case_sensitivity", "CASE_SENSITIVE CASE_INSENSITIVE"), choice("case_sensitivity", "CASE_SENSITIVE")
	for _, name := range []string{"contains", "starts_with", "ends_with", "strpos"} {
		text.scalar(name, 2, 2, func(c *call) *plan.Expr {
			if c.chosen[anyCase.name] == "CASE_INSENSITIVE" {
				return c.bind(name, c.bind("lower", c.args[0]), c.bind("lower", c.args[1]))
			}
			return c.bind(name, c.args...)
		}, anyCase)
	}
	text.scalar("like ilike", 2, 3, like, anyCase)
	text.scalar("replace", 3, 3, same("replace"), exactCase)
	for _, name := range []string{"lower", "upper"} {
		text.scalar(name, 1, 1, same(name), choice("char_set", "UTF8"), choice("full_unicode", "TRUE"))
	}
	for names, name := range map[string]string{"trim btrim": "trim", "ltrim": "ltrim", "rtrim": "rtrim"} {
		text.scalar(names, 1, 2, same(name), choice("spaces_only", "FALSE"))
	}
	for _, name := range []string{"lpad", "rpad"} {
		text.scalar(name, 2, 3, func(c *call) *plan.Expr {
			args := append(c.args, plan.StringLit(" "))
			return c.bind(name, args[0], c.convert(args[1], integer), args[2])
		})
	}
	for _, name := range []string{"left", "right", "repeat"} {
		text.scalar(name, 2, 2, same(name))
	}
	text.scalar("char_length character_length length", 1, 1, same("length"))
	text.scalar("octet_length", 1, 1, same("strlen"))
	text.scalar("bit_length", 1, 1, same("bit_length"))
	text.scalar("reverse", 1, 1, same("reverse"))
	text.scalar("substring substr", 2, 3, substring, choice("negative_start", "WRAP_FROM_END LEFT_OF_BEGINNING"))
	text.scalar("concat_ws", 2, many, same("concat_ws"))
	text.scalar("concat", 1, many, func(c *call) *plan.Expr {
		e := c.bind("concat", c.args...)
		// With no option, Isthmus means SQL's ||, and DuckDB and DataFusion their own concat.
		if nulls := c.chosen["null_handling"]; nulls == "ACCEPT_NULLS" || nulls == "" && !c.producer.duckDB && !c.producer.dataFusion {
			return c.unlessAnyNull(e)
		}
		return e
	}, choice("null_handling", "ACCEPT_NULLS IGNORE_NULLS"))
	text.scalar("string_split", 2, 2, same("string_split"))
	text.scalar("str_concat", 2, 2, same("||"))
}

func like(c *call) *plan.Expr {
	name, args := "like", c.args
	if c.name == "ilike" || c.chosen["case_sensitivity"] == "CASE_INSENSITIVE" {
		name = "ilike"
	}
	// DataFusion writes NULL for its default escape character, the backslash.
	if len(args) == 3 && args[2].Value.Null && c.producer.dataFusion {
		args[2] = plan.StringLit(`\`)
		if args[1].Kind == plan.ExprLiteral && !strings.Contains(args[1].Value.Str, `\`) {
			args = args[:2]
		}
	}
	return c.bind(name, args...)
}

func substring(c *call) *plan.Expr {
	negative := c.chosen["negative_start"]
	if negative == "" && c.producer.dataFusion {
		negative = "LEFT_OF_BEGINNING"
	}
	start := c.args[1]
	if negative != "LEFT_OF_BEGINNING" || start.Kind == plan.ExprLiteral && start.Type.IsInteger() && start.Value.Int.Hi >= 0 {
		return c.bind("substring", c.args...)
	}
	// The places before the first hold nothing, but count toward the length.
	one, start := plan.IntLit(1), c.convert(start, bigint)
	early := c.bind(plan.OpLt, start, one)
	args := []*plan.Expr{c.args[0], when(early, one, start)}
	if len(c.args) == 3 {
		length := c.convert(c.args[2], bigint)
		rest := c.bind(plan.OpAdd, length, c.bind(plan.OpSub, start, one))
		args = append(args, when(early, when(c.bind(plan.OpLt, rest, one), plan.IntLit(0), rest), length))
	}
	return c.bind("substring", args...)
}
