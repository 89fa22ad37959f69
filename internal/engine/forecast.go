package engine

import (
	"github.com/gqe/gqe/exec/forecast"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan/explain"
)

// budgets is what a query that starts now on this device finds.
func (e *Engine) budgets(on Device) forecast.Budgets {
	b := forecast.Budgets{Host: forecast.BudgetOf(e.host), Ranked: e.node != nil}
	if on == GPU {
		b.Device = forecast.BudgetOf(e.gpu.Pool())
	}
	return b
}

// describeMemory puts a report's forecast beside what was used, if the query ran.
func (e *Engine) describeMemory(r Report, model *forecast.Model, ran bool) *explain.Memory {
	b, u := e.budgets(e.Device()), r.Usage()
	m := &explain.Memory{LeastBudget: model.LeastBudget(b)}
	add := func(tier memory.Tier, budget int64, actual explain.Use) {
		t := explain.Tier{
			Name: tierNames[tier], Flag: tier.Flag(), Budget: budget,
			Predicted: explain.Use{Peak: r.Forecast.Peak[tier], Spilled: r.Forecast.Spilled[tier]},
		}
		if ran {
			t.Actual, t.Reservations, m.Copies = &actual, r.Reservations[tier], u.Copies
		}
		m.Tiers = append(m.Tiers, t)
	}
	if e.Device() == GPU {
		add(memory.Device, b.Device.Limit, explain.Use{Peak: u.Peak.GPU})
	}
	add(memory.Host, b.Host.Limit, explain.Use{Peak: u.Peak.Host, Spilled: u.Spilled.Host})
	add(memory.Disk, e.disk.Limit(), explain.Use{Peak: u.Peak.Disk, Spilled: u.Spilled.Disk})
	return m
}
