package functions

import (
	"maps"
	"slices"
)

// Names lists every name under which a function or an operator is declared, in order.
func Names() []string { return slices.Sorted(maps.Keys(declared)) }
