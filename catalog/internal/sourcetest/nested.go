package sourcetest

import (
	"fmt"
	"math/rand/v2"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/plan"
)

// Nested makes columns of lists, structs and maps, with NULLs at every level.
func Nested(seed uint64, rows int) (columns []Column) {
	rng := rand.New(rand.NewPCG(seed, 0))
	var types []plan.Type
	for _, t := range flatTypes() {
		types = append(types, plan.StructOf(plan.Member{Name: "v", Type: t}))
	}
	text, small := plan.Of(plan.String), plan.Of(plan.Int8)
	for _, t := range append(types,
		plan.ListOf(text), plan.ListOf(plan.ListOf(small)), plan.ListOf(plan.Of(plan.Null)),
		plan.ListOf(plan.StructOf(plan.Member{Type: small}, plan.Member{Type: plan.ListOf(text)})), plan.MapOf(small, plan.MapOf(small, text)),
	) {
		columns = append(columns, Make(fmt.Sprint("c", len(columns)), t, rows, func(int) plan.Value { return randomPart(rng, t) }))
	}
	return columns
}

func randomPart(rng *rand.Rand, t plan.Type) plan.Value {
	if t.Kind == plan.Null || rng.IntN(5) == 0 {
		return Null
	}
	var value []byte
	switch t.Kind {
	case plan.List:
		for range rng.IntN(4) {
			value = packed.Append(value, t.Element(), randomPart(rng, t.Element()))
		}
	case plan.Map:
		of := t.Element().Members()[1].Type
		for key := range rng.Int64N(3) {
			value = packed.AppendNested(value, string(packed.Append(packed.AppendInt(nil, key), of, randomPart(rng, of))))
		}
	case plan.Struct:
		for _, m := range t.Members() {
			value = packed.Append(value, m.Type, randomPart(rng, m.Type))
		}
	default:
		return random(rng, t)
	}
	return plan.Value{Str: string(value)}
}
