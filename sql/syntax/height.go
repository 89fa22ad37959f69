package syntax

import (
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/limit"
)

// Height measures a tree while it is built. Counting recursion is not enough: a loop builds the chain 1+1+...+1 from the
// bottom up, pushing what it has already read further down with each turn.
type Height struct {
	depth int // of the subtree being built
	peak  int // the depth of that subtree's lowest leaf
}

// Enter starts a subtree. Its result is for Leave.
func (h *Height) Enter() (outer int) {
	outer = h.peak
	h.depth++
	h.peak = h.depth
	return outer
}

// Leave ends the subtree that Enter started.
func (h *Height) Leave(outer int) {
	h.depth--
	h.peak = max(h.peak, outer)
}

// Levels is how far the current subtree reaches below its root.
func (h *Height) Levels() int { return h.peak - h.depth }

// Grow makes the current subtree higher by so many levels, and fails at pos if the whole tree is then too high.
func (h *Height) Grow(levels int, pos fault.Pos) error {
	if h.peak += levels; h.peak > limit.Depth {
		return fault.At(fault.Query, pos, "the query is nested more than %d levels deep; use fewer brackets or shorter chains", limit.Depth)
	}
	return nil
}
