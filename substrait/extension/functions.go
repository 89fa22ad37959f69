package extension

import (
	"slices"
	"strings"
	"sync"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
)

// declarations are the functions of gqe.yaml: those of SQL, and the engine's operators that SQL spells otherwise.
var declarations = sync.OnceValue(func() map[string]functions.Declaration {
	all := map[string]functions.Declaration{}
	operator := func(name, doc string, params ...plan.Kind) {
		all[name] = functions.Declaration{Name: name, Doc: doc, Signatures: []functions.Signature{{Params: params, Result: functions.AnyKind}}}
	}
	for name, doc := range map[string]string{
		plan.OpAdd: "Sum of numbers, or of a date and days. An exact result that does not fit the output type is an error.",
		plan.OpSub: "Difference of numbers or days. An exact result that does not fit the output type is an error.",
		plan.OpMul: "Product of numbers. An exact result that does not fit the output type is an error.",
		plan.OpQuo: "Quotient of exact numbers, toward zero. The divisor is known not to be zero.",
		plan.OpRem: "Remainder of exact numbers. The divisor is known not to be zero.",
	} {
		operator(name, doc, functions.AnyKind, functions.AnyKind)
	}
	operator(plan.OpFail, "Fails every row that reaches it, with this message.", plan.String)
	operator(functions.Retype, "The integer that holds its argument, as the output type. One that does not fit is an error.", functions.AnyKind)
	operator(plan.OpRandom, "64 random bits for each row. Calls with the same constant give a row the same bits.", plan.Int64)
	for _, d := range functions.Declarations() {
		all[d.Name] = d
	}
	return all
})

// Function is the name and signature under which gqe.yaml declares a call, such as "left:str_i64". A call that
// binding has left in a form of its own, which no signature takes, goes by the name alone.
func Function(name string, args []*plan.Expr) (string, bool) {
	d, declared := declarations()[name]
	for _, s := range d.Signatures {
		if takes(s, args) {
			return name + ":" + signature(s.Params), true
		}
	}
	return name, declared
}

// FunctionName undoes Function.
func FunctionName(compound string) (string, bool) {
	name, _, _ := strings.Cut(compound, ":")
	_, ok := declarations()[name]
	return name, ok
}

func takes(s functions.Signature, args []*plan.Expr) bool {
	if len(args) != len(s.Params) && (!s.Repeats || len(args) < len(s.Params)) {
		return false
	}
	for i, a := range args {
		if p := s.Params[min(i, len(s.Params)-1)]; p != functions.AnyKind && p != a.Type.Kind {
			return false
		}
	}
	return true
}

// spellings has each standard type as a signature and as a YAML file write it.
var spellings = map[plan.Kind]struct{ short, long string }{
	functions.AnyKind: {"any", "any"}, plan.Bool: {"bool", "boolean"},
	plan.Int8: {"i8", "i8"}, plan.Int16: {"i16", "i16"}, plan.Int32: {"i32", "i32"}, plan.Int64: {"i64", "i64"},
	plan.Float32: {"fp32", "fp32"}, plan.Float64: {"fp64", "fp64"}, plan.Decimal: {"dec", "decimal<P,S>"},
	plan.String: {"str", "string"}, plan.Date: {"date", "date"}, plan.Timestamp: {"pts", "precision_timestamp<6>"},
	plan.Interval: {"icompound", "interval_compound<6>"}, plan.TimestampTZ: {"ptstz", "precision_timestamp_tz<6>"},
	plan.Time: {"pt", "precision_time<6>"}, plan.UUID: {"uuid", "uuid"}, plan.Blob: {"vbin", "binary"},
	plan.List: {"list", "list<any>"}, plan.Map: {"map", "map<any,any>"},
	plan.Struct: {"any", "any"}, // a signature cannot leave the number of members open
}

func spell(kind plan.Kind) (short, long string) {
	if s, ok := spellings[kind]; ok {
		return s.short, s.long
	}
	return "u!" + TypeName(kind), "u!" + TypeName(kind)
}

func signature(params []plan.Kind) string {
	names := slices.Grow([]string(nil), len(params))
	for _, p := range params {
		short, _ := spell(p)
		names = append(names, short)
	}
	return strings.Join(names, "_")
}
