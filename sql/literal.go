package sql

import (
	"encoding/hex"
	"math/big"
	"strconv"
	"strings"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

func literal(e *syntax.Literal) *plan.Expr {
	switch e.Kind {
	case syntax.Bool:
		return plan.BoolLit(e.Text == "true")
	case syntax.String:
		return plan.StringLit(e.Text)
	case syntax.Hex:
		bytes, err := hex.DecodeString(e.Text)
		if err != nil {
			fail(e.Pos(), "X'...' takes two hexadecimal digits for each byte")
		}
		return plan.Lit(plan.Of(plan.Blob), plan.Value{Str: string(bytes)})
	case syntax.Number:
		return number(e)
	default:
		return plan.NullOf(plan.Of(plan.Null))
	}
}

// number is the narrowest of INTEGER, BIGINT and HUGEINT if it has no point, and a DECIMAL of the digits written if it
// has one. With an exponent or too many digits it is a DOUBLE.
func number(e *syntax.Literal) *plan.Expr {
	text := strings.ReplaceAll(e.Text, "_", "")
	whole, fraction, hasPoint := strings.Cut(text, ".")
	digits := len(strings.TrimPrefix(whole, "-")) + len(fraction)
	if strings.ContainsAny(text, "eE") || hasPoint && digits > plan.MaxPrecision {
		f, _ := strconv.ParseFloat(text, 64) // out of range is an infinity
		return plan.Lit(plan.Of(plan.Float64), plan.Value{Float: f})
	}
	v, fits := parseWide(whole + fraction)
	t := plan.Of(plan.Int128)
	switch {
	case !fits:
		refuse(e.Pos(), "an integer beyond HUGEINT is not supported; end it with e0 to make it a DOUBLE")
	case hasPoint:
		t = plan.DecimalOf(digits, len(fraction))
	case wide.Range32.Has(v):
		t = plan.Of(plan.Int32)
	case v.IsInt64():
		t = plan.Of(plan.Int64)
	}
	return plan.Lit(t, plan.Value{Int: v})
}

func parseWide(digits string) (wide.Int, bool) {
	if v, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return wide.From(v), true
	}
	// big.Int takes quadratic time, so it sees only what may fit.
	if len(strings.TrimLeft(digits, "-0")) > plan.MaxPrecision+1 {
		return wide.Int{}, false
	}
	v, _ := new(big.Int).SetString(digits, 10)
	return wide.FromBig(v)
}
