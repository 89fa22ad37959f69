package functions

import (
	"math"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/functions/zone"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// unparsed is what try_strptime's kernel gives for NULL. No format has a year so far back.
const unparsed = math.MinInt64

var (
	parseByPattern    = patternKernel("strptime", "could not read a timestamp that exists by the format of strptime")
	tryParseByPattern = patternKernel("try_strptime", "")
)

// patternKernel takes a text, a pattern, a table of zones and a position in that.
func patternKernel(name, failure string) *Kernel {
	return kernel(name, "strptime.cuh", Int, []Class{Str, Str, Str, Int}, func(c *Call) error {
		for i, text := range c.Args[0].Strs {
			v, ok := spell.Pattern(c.Args[1].Strs[i]).Parse(text, zone.Table(c.Args[2].Strs[i]), c.Args[3].Ints[i])
			if !ok && failure != "" {
				return rowError(errRow, failure, text)
			}
			if c.Out.Ints[i] = v; !ok {
				c.Out.Ints[i] = unparsed
			}
		}
		return nil
	}).tries(failure)
}

func init() {
	overloads := func(expand zonedExpansion) []overload {
		return []overload{
			takes(plan.String, plan.String).gives(plan.Timestamp).binds(bindPattern).zoned(expand),
			takes(plan.String, listOf(plan.String)).gives(plan.Timestamp).binds(bindPattern).zoned(expand),
		}
	}
	dates.declare("strptime", "Reads a timestamp by a constant [format](../time.md#formats), or by the first of a list that fits. "+
		"With `%z` or `%Z` it has a time zone.",
		overloads(func(e *plan.Expr, z timeZone) *plan.Expr { return readByPattern(parseByPattern, e, z) })...)
	dates.declare("try_strptime", "As `strptime`, but NULL for text that cannot be read.",
		overloads(func(e *plan.Expr, z timeZone) *plan.Expr {
			v := readByPattern(tryParseByPattern, e, z)
			return when(test(plan.OpNe, v, plan.Lit(e.Type, plan.IntValue(unparsed))), v, plan.NullOf(e.Type))
		})...)
}

// constantTexts is a call's argument number i, which must be a constant string or a list of some.
func constantTexts(e *plan.Expr, i int) (texts []string, _ error) {
	arg := e.Args[i]
	if isLiteral(arg) && arg.Type == varchar {
		return []string{arg.Value.Str}, nil
	}
	ok := isLiteral(arg) && arg.Value.Str != ""
	for element := range packed.Elements(arg.Value.Str) {
		if ok = ok && !packed.IsNull(element); ok {
			texts = append(texts, packed.Text(element))
		}
	}
	if !ok {
		return nil, fault.New(fault.Query, "argument %d of %s must be a constant: a string, or a list of one or more without NULL", i+1, e.Name)
	}
	return texts, nil
}

func patternOf(e *plan.Expr) (spell.Pattern, error) {
	formats, err := constantTexts(e, 1)
	if err != nil {
		return "", err
	}
	return spell.Compile(formats...)
}

func bindPattern(e *plan.Expr) (*plan.Expr, error) {
	if format := e.Args[1]; format.Kind == plan.ExprLiteral && format.Value.Null {
		return plan.NullOf(timestamp), nil
	}
	pattern, err := patternOf(e)
	if zoned, _ := pattern.Zoned(); zoned {
		e.Type = timestampTZ
	}
	return e, err
}

func readByPattern(k *Kernel, e *plan.Expr, z timeZone) *plan.Expr {
	pattern, _ := patternOf(e)
	var names zone.Table
	switch zoned, named := pattern.Zoned(); {
	case named:
		names = zone.All()
	case zoned:
		names = zone.Of(z.name)
	default:
		return k.of(e.Type, e.Args[0], bytesLit(rawBytes, string(pattern)), bytesLit(rawBytes, ""), num(0))
	}
	table, home := z.in(names)
	return k.of(e.Type, e.Args[0], bytesLit(rawBytes, string(pattern)), table, home)
}
