package tpch

// A stream's state is multiplied by `multiplier`, modulo the Mersenne prime `modulus`, before each draw.
const (
	modulus    = 1<<31 - 1
	multiplier = 16807
)

// mulMod is a*b mod modulus, for a and b between 1 and modulus-1.
func mulMod(a, b uint64) uint64 {
	p := a * b
	p = p&modulus + p>>31
	return p&modulus + p>>31
}

// powerTable holds the first powers of one number.
type powerTable [chunkSlots]uint32

func newPowerTable(base uint64) *powerTable {
	t := &powerTable{1}
	for i := 1; i < len(t); i++ {
		t[i] = uint32(mulMod(uint64(t[i-1]), base))
	}
	return t
}

// leap moves a stream forward by whole rows. It has a table for each digit of the number of rows, in base chunkSlots.
type leap [3]*powerTable

// newLeap is the leap of streams whose rows own so many draws each.
func newLeap(draws int) *leap {
	base := uint64(1)
	for range draws {
		base = mulMod(base, multiplier)
	}
	var l leap
	for digit := range l {
		l[digit] = newPowerTable(base)
		base = mulMod(base, uint64(l[digit][chunkSlots-1]))
	}
	return &l
}

// over is the factor that skips so many rows.
func (l *leap) over(rows int64) uint64 {
	n := uint64(rows)
	if n >= chunkSlots*chunkSlots*chunkSlots {
		n %= modulus - 1 // the period of every stream
	}
	low := mulMod(uint64(l[0][n%chunkSlots]), uint64(l[1][n/chunkSlots%chunkSlots]))
	return mulMod(low, uint64(l[2][n/chunkSlots/chunkSlots%chunkSlots]))
}

// The leaps, by the number of draws that a row owns.
var leaps = map[int]*leap{1: newLeap(1), 2: newLeap(2), 3: newLeap(3), 9: newLeap(9), 92: newLeap(92)}

// stream is one of the draws that each row owns in a column's random stream.
type stream struct {
	first uint64 // the state at the first row's draw
	leap  *leap
}

// newStream is the first of each row's draws.
func newStream(seed uint64, drawsPerRow int) stream {
	return stream{mulMod(seed, multiplier), leaps[drawsPerRow]}
}

// next is each row's following draw.
func (s stream) next() stream { return stream{mulMod(s.first, multiplier), s.leap} }

// at is the state at the draw of the row in that slot.
func (s stream) at(slot int64) uint64 { return mulMod(s.first, s.leap.over(slot)) }

// exactSpan bounds the ranges in which dbgen's floating-point draw always rounds as integer division does: the true
// quotient is at least 2^-31 from any integer, and the error is below span * 2^-52.
const exactSpan = 1 << 20

// pick maps a state to 0..span-1, for a span of at most exactSpan.
func pick(state, span uint64) uint64 {
	p := state * span
	return (p + p>>31 + 1) >> 31 // p / modulus
}

// pickWide is pick for any span, with dbgen's rounding.
func pickWide(state int64, span float64) int64 { return int64(float64(state) / modulus * span) }

// draw sets each row's value to one from lo to hi. No row waits for the one before, so the multiplications overlap.
func (s stream) draw(c *chunk, lo, hi int64, out []int64) {
	out = out[:len(c.slots)]
	if span := uint64(hi - lo + 1); span <= exactSpan && c.near {
		start, powers, base := s.at(c.base), s.leap[0], c.base
		for i, slot := range c.slots {
			out[i] = lo + int64(pick(mulMod(start, uint64(powers[uint64(slot-base)%chunkSlots])), span))
		}
		return
	}
	s.states(c, out)
	span := float64(hi - lo + 1)
	for i, state := range out {
		out[i] = lo + pickWide(state, span)
	}
}

// states sets each row's value to the state at its draw.
func (s stream) states(c *chunk, out []int64) {
	out = out[:len(c.slots)]
	if !c.near {
		for i, slot := range c.slots {
			out[i] = int64(s.at(slot))
		}
		return
	}
	start, powers, base := s.at(c.base), s.leap[0], c.base
	for i, slot := range c.slots {
		out[i] = int64(mulMod(start, uint64(powers[uint64(slot-base)%chunkSlots])))
	}
}
