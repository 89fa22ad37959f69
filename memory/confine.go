package memory

// BudgetFor is the least budget that leaves so many bytes beside its Margin.
func BudgetFor(bytes int64) int64 { return min((bytes+10)/11*20, bytes+8<<30) }

// Confine makes the pool act as an empty one of a smaller budget, by taking all other free memory as ballast, until restore
// is called. Nothing else may use the pool during either call.
func (p *Pool) Confine(budget int64) (restore func(), err error) {
	var ballast []*Buffer
	restore = func() {
		p.withheld.Store(0)
		ReleaseAll(ballast)
	}
	// Live buffers may lie anywhere, so the ballast may have to come in pieces.
	for piece := p.limit; p.Free()-budget >= 2*Alignment; {
		piece = min(piece, p.Free()-budget-Alignment)
		b, err := p.Reserve("ballast").Alloc(piece)
		if err == nil {
			ballast = append(ballast, b)
		} else if piece /= 2; piece < Alignment {
			restore()
			return nil, err
		}
	}
	p.withheld.Store(p.limit - min(budget, p.Free()))
	return restore, nil
}
