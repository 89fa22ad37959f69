package cuda

import "github.com/gqe/gqe/internal/fault"

// Open opens the card with this ordinal, as CUDA_VISIBLE_DEVICES numbers them.
func Open(ordinal int) (Driver, error) {
	return nil, fault.New(fault.Resource, "cannot open GPU %d: the CUDA binding is not written yet", ordinal)
}
