package regex

import "slices"

// A cell of the DFA has in its low half the place, among the cells, of the next state's row, and in its high half the
// place of an action among the actions. Row 0 is the state that can match no more.
//
// An action says how the groups' places move with the nodes. Its words are: one more than the position of the node that
// ends a match here, or 0; that path's tags; a count; and for each node of the next state the position that it comes from
// and that path's tags. Action 0 changes nothing. In a program that only tests, any other action means a match.
const (
	halfWord   = 1 << 16
	mostStates = 2048
)

type dfa struct {
	*automaton
	test     bool
	states   [][]uint32 // the kind of the character before, then the nodes
	rows     map[string]uint32
	actions  []uint32
	actionAt map[string]uint32
	added    []bool
	work     int
}

// writeDFA writes nothing, and is false, if there would be too many states.
func writeDFA(out *image, a *automaton, test bool) bool {
	d := dfa{
		automaton: a, test: test, states: [][]uint32{{kindOther}}, rows: map[string]uint32{},
		actions: []uint32{0}, actionAt: map[string]uint32{}, added: make([]bool, a.nodes()),
	}
	for kind := range uint32(kinds) {
		(*out)[atStarts+kind] = d.row([]uint32{kind, searching})
	}
	var cells []uint32
	width := 1
	for i := 0; i < len(d.states); i++ {
		width = max(width, len(d.states[i])-1)
		for class := range a.kindOf {
			cells = append(cells, d.cell(d.states[i], uint32(class)))
		}
		if len(d.states) > mostStates || len(d.states)*len(a.kindOf) > halfWord || len(d.actions) > halfWord || d.work > mostWork {
			return false
		}
	}
	(*out)[atWidth] = uint32(width)
	out.section(atTable, cells...)
	out.section(atActions, d.actions...)
	return true
}

func (d *dfa) row(state []uint32) uint32 {
	if len(state) == 1 {
		return 0
	}
	name := key(state)
	if d.rows[name] == 0 {
		d.rows[name] = uint32(len(d.states) * len(d.kindOf))
		d.states = append(d.states, state)
	}
	return d.rows[name]
}

func (d *dfa) cell(state []uint32, class uint32) uint32 {
	next, action, moves := d.step(state, class)
	for _, node := range next[1:] {
		d.added[node] = false
	}
	switch {
	case d.test && action[0] != 0:
		return halfWord
	case d.test:
		slices.Sort(next[1:])
		return d.row(next)
	case !moves:
		return d.row(next)
	}
	name := key(action)
	if d.actionAt[name] == 0 {
		d.actionAt[name] = uint32(len(d.actions))
		d.actions = append(d.actions, action...)
	}
	return d.row(next) | d.actionAt[name]*halfWord
}

// step consumes a character. A match ends every path that is preferred less.
func (d *dfa) step(state []uint32, class uint32) (next, action []uint32, moves bool) {
	next, action = []uint32{d.kindOf[class]}, []uint32{0, 0, 0}
	for from, node := range state[1:] {
		for path := range slices.Chunk(d.closure(node, state[0], next[0]), 2) {
			d.work++
			switch target, tags := path[0], path[1]; {
			case target == matched:
				action[0], action[1] = uint32(from)+1, tags
				return next, action, true
			case d.consumes(target, class) && !d.added[target]:
				moves = moves || tags != 0 || from != len(next)-1
				d.added[target], next, action = true, append(next, target), append(action, uint32(from), tags)
				action[2]++
			}
		}
	}
	return next, action, moves
}
