package catalog

// Progress is how far a load or a streaming scan has come. Its last report, even after an error, has Done equal to Total,
// and no earlier one has.
type Progress struct {
	What        string // such as "lineitem.l_tax"
	Done, Total int64  // rows
}

// meter reports one piece of work to its table's listener.
type meter struct {
	table *Table
	state Progress
}

func (t *Table) newMeter(what string, total int64) *meter {
	return &meter{t, Progress{What: what, Total: total}}
}

func (m *meter) add(rows int64) { m.report(rows, m.state.Total-1) }

func (m *meter) finish() { m.report(m.state.Total, m.state.Total) }

func (m *meter) report(rows, most int64) {
	if listener := m.table.options.Progress; listener != nil {
		m.table.reporting.Lock()
		defer m.table.reporting.Unlock()
		m.state.Done = min(m.state.Done+rows, most)
		listener(m.state)
	}
}
