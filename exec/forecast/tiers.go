package forecast

import (
	"slices"

	"github.com/gqe/gqe/memory"
)

// usable is the share of a budget that is in use when an allocation first fails; the rest lies in gaps.
const usable = 15.0 / 16

// pile stands for the parcels of one shuffle. They are read from the top tier down, as those needed last leave first.
type pile struct {
	turn        memory.Turn
	rows, bytes float64    // all that was put in
	in          [3]float64 // what is left, by tier
	batches     float64
	readers     int
}

func (p *pile) left() float64 { return p.in[memory.Device] + p.in[memory.Host] + p.in[memory.Disk] }

// tier stands for a memory.Pool.
type tier struct {
	rules    *memory.Pool // is never allocated from
	held     float64      // cannot be spilled
	parked   float64
	idle     float64
	strained bool
}

// tiers stands for memory.Tiers.
type tiers struct {
	top           memory.Tier
	of            [3]tier
	piles         []*pile // the one needed last is first
	peak, spilled [3]float64
	starved       bool
}

func newTiers(b Budgets) *tiers {
	t := &tiers{top: b.Top()}
	for at, budget := range [...]Budget{memory.Host: b.Host, memory.Device: b.Device} {
		t.of[at] = tier{rules: memory.NewPool(memory.Tier(at), budget.Limit, 0, nil), held: float64(budget.Held), idle: float64(budget.Idle)}
	}
	return t
}

func (t *tiers) pool() *memory.Pool { return t.of[t.top].rules }

// room is the top pool's Room.
func (t *tiers) room() int64 { return t.pool().Limit() - whole(t.of[t.top].held) }

func (t *tiers) newPile(turn memory.Turn) *pile {
	p := &pile{turn: turn}
	at, _ := slices.BinarySearchFunc(t.piles, turn, func(q *pile, turn memory.Turn) int { return slices.Compare(turn, q.turn) })
	t.piles = slices.Insert(t.piles, at, p)
	return p
}

func (t *tiers) shift(p *pile, at memory.Tier, bytes float64) {
	p.in[at] += bytes
	t.of[at].parked += bytes
}

// put parks more rows.
func (t *tiers) put(p *pile, rows, bytes float64) {
	p.rows, p.bytes = p.rows+rows, p.bytes+bytes
	t.shift(p, t.top, bytes)
	t.settle()
}

// take releases the bytes of p that are needed first.
func (t *tiers) take(p *pile, bytes float64) {
	for _, at := range [...]memory.Tier{memory.Device, memory.Host, memory.Disk} {
		n := min(bytes, p.in[at])
		t.shift(p, at, -n)
		if bytes -= n; t.of[at].parked < 1 {
			t.of[at].strained = false
		}
	}
}

// hold charges the top tier, or with a negative size frees it.
func (t *tiers) hold(bytes float64) { t.holdIn(t.top, bytes) }

func (t *tiers) holdIn(at memory.Tier, bytes float64) {
	if t.of[at].held += bytes; bytes > 0 {
		t.settle()
	}
}

// holding charges the top tier during work.
func (t *tiers) holding(bytes float64, work func()) {
	t.hold(bytes)
	work()
	t.hold(-bytes)
}

func (t *tiers) settle() {
	if t.top == memory.Device {
		t.relieve(memory.Device, memory.Host)
	}
	t.relieve(memory.Host, memory.Disk)
	t.peak[memory.Disk] = max(t.peak[memory.Disk], t.of[memory.Disk].parked)
}

// relieve sends piles down if a tier has run short. Once it has, it keeps its headroom free until its piles are gone.
func (t *tiers) relieve(at, below memory.Tier) {
	s := &t.of[at]
	limit := float64(s.rules.Limit())
	t.starved = t.starved || at == t.top && s.held > limit*usable
	t.peak[at] = max(t.peak[at], min(s.held+s.parked+s.idle, limit))
	s.idle = min(s.idle, max(limit-s.held-s.parked, 0))
	if s.strained = s.parked >= 1 && (s.strained || s.held+s.parked > limit*usable); !s.strained {
		return
	}
	excess := s.held + s.parked - limit + float64(s.rules.Headroom())
	for _, p := range t.piles {
		n := min(max(excess, 0), p.in[at])
		t.shift(p, at, -n)
		excess -= n
		// What the host has no room for goes from the device straight to the disk.
		direct := 0.0
		if host := &t.of[memory.Host]; below == memory.Host {
			direct = max(n-max(float64(host.rules.Limit()-host.rules.Headroom())-host.held-host.parked, 0), 0)
		}
		t.land(p, below, n-direct)
		t.land(p, memory.Disk, direct)
	}
}

func (t *tiers) land(p *pile, at memory.Tier, bytes float64) {
	t.shift(p, at, bytes)
	t.spilled[at] += bytes
}

func (t *tiers) forecast() Forecast {
	t.settle()
	f := Forecast{starved: t.starved}
	for at := range f.Peak {
		f.Peak[at], f.Spilled[at] = whole(t.peak[at]), whole(t.spilled[at])
	}
	return f
}
