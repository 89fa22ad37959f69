package memory

import (
	"errors"
	"testing"
)

func TestAConfinedPoolActsAsASmallerOne(t *testing.T) {
	const budget = 4 << 20
	p, small := NewHostPool(64<<20), NewHostPool(budget)
	restore, err := p.Confine(budget)
	if err != nil {
		t.Fatal(err)
	}
	if p.Limit() > budget || p.Limit() < budget-2*Alignment || p.Room() != p.Limit() || p.Margin() > small.Margin() {
		t.Errorf("the limit is %d, the room %d and the margin %d", p.Limit(), p.Room(), p.Margin())
	}
	if _, err := p.Reserve("test").Alloc(budget + 1<<10); !errors.Is(err, ErrNoRoom) {
		t.Errorf("got %v", err)
	}
	if restore(); p.Limit() != 64<<20 || p.InUse() != 0 {
		t.Errorf("afterwards the limit is %d, with %d in use", p.Limit(), p.InUse())
	}
	if err := p.Close(); err != nil {
		t.Error(err)
	}
}

func TestBudgetForInvertsTheMargin(t *testing.T) {
	for _, bytes := range []int64{1, 1 << 20, 9 << 30, 100 << 30} {
		p := NewHostPool(BudgetFor(bytes))
		if left := p.Limit() - p.Margin(); left < bytes || left > bytes+20 {
			t.Errorf("a budget for %d bytes leaves %d", bytes, left)
		}
	}
}
