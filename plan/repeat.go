package plan

import "slices"

// Repeat outputs each row of Input so many times running, with a number for each copy. It is what unnests a list.
type Repeat struct {
	Input Node
	Times *Expr  // a BIGINT; NULL and negative numbers give no rows
	Copy  Column // a BIGINT, from 0
}

// Columns implements Node.
func (n *Repeat) Columns() []Column { return append(slices.Clip(n.Input.Columns()), n.Copy) }

// Inputs implements Node.
func (n *Repeat) Inputs() []*Node { return []*Node{&n.Input} }

// Exprs implements Node.
func (n *Repeat) Exprs() []**Expr { return []**Expr{&n.Times} }

// Recursive outputs Seed's rows, and then Step's again and again until it gives none. Column i of both has the type of Cols[i].
type Recursive struct {
	ID         int // unique in the query; only the optimizer makes negative ones
	Seed, Step Node
	Cols       []Column
	// Top, if above zero, says that only so many leading rows are needed.
	Top int64
}

// Working reads the rows of the round before, inside the Step of the nearest Recursive with that ID, and never inside a CTE.
// Cols[i] is that node's column number From[i].
type Working struct {
	leaf
	ID   int
	All  bool // the rows of every round so far
	From []int
	Cols []Column
}

// Columns implements Node.
func (n *Recursive) Columns() []Column { return n.Cols }

// Inputs implements Node.
func (n *Recursive) Inputs() []*Node { return []*Node{&n.Seed, &n.Step} }

// Exprs implements Node.
func (n *Recursive) Exprs() []**Expr { return nil }

// Columns implements Node.
func (n *Working) Columns() []Column { return n.Cols }
