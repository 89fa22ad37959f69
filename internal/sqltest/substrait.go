package sqltest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// checkTrip fails a query whose stages did not make the trip through Substrait, or did not come back the same.
func checkTrip(sent, received *plan.Staged) error {
	if sent == received || sent.Stages[0] == received.Stages[0] {
		return fault.New(fault.Internal, "the stages were not written and read")
	}
	if path, differs := divergence(reflect.ValueOf(sent), reflect.ValueOf(received), map[[2]uintptr]bool{}); differs {
		return fault.New(fault.Internal, "the trip through Substrait changed Staged%s", path)
	}
	return nil
}

// divergence is the path to where a and b differ. Unlike reflect.DeepEqual, it lets NaN equal itself, and nil an empty slice.
func divergence(a, b reflect.Value, seen map[[2]uintptr]bool) (path string, differs bool) {
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		switch {
		case a.IsNil() || b.IsNil():
			return "", a.IsNil() != b.IsNil()
		case a.Type() == reflect.TypeFor[plan.Table]():
			return "", a.Interface().(plan.Table).Name() != b.Interface().(plan.Table).Name()
		case a.Elem().Type() != b.Elem().Type():
			return "", true
		case a.Kind() == reflect.Pointer:
			pair := [2]uintptr{a.Pointer(), b.Pointer()}
			if seen[pair] {
				return "", false
			}
			seen[pair] = true
		}
		return divergence(a.Elem(), b.Elem(), seen)
	case reflect.Slice:
		for i := range min(a.Len(), b.Len()) {
			if path, differs := divergence(a.Index(i), b.Index(i), seen); differs {
				return fmt.Sprintf("[%d]%s", i, path), true
			}
		}
		return "", a.Len() != b.Len()
	case reflect.Struct:
		for i := range a.NumField() {
			if path, differs := divergence(a.Field(i), b.Field(i), seen); differs {
				return "." + a.Type().Field(i).Name + path, true
			}
		}
		return "", false
	case reflect.Float64:
		return "", math.Float64bits(a.Float()) != math.Float64bits(b.Float())
	default:
		return "", !a.Equal(b)
	}
}

// proveViaSubstrait relies on a logical plan's having no room for places in the SQL text.
func proveViaSubstrait(ctx context.Context, e, plain *engine.Engine, _ int64) error {
	var places [2]fault.Pos
	for i, e := range []*engine.Engine{e, plain} {
		_, err := query(ctx, e, "select i::tinyint from range(200) t(i)")
		failure, ok := errors.AsType[*fault.Error](err)
		if !ok || failure.Kind != fault.Query {
			return fmt.Errorf("a cast that must fail gave: %w", err)
		}
		places[i] = failure.Pos
	}
	if places[0] == places[1] {
		return errors.New("a failing cast still knows its place in the SQL text")
	}
	return nil
}
