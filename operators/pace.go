package operators

// pace is how many source rows a pipeline takes at a time. It falls when they find no room, and recovers once they have
// found it several times running, so that one crowded stretch does not slow all the rows after it.
type pace struct{ rows, most, fitted int64 }

func newPace(most int64) pace { return pace{rows: most, most: most} }

// slow follows a run of so many rows that found no room. It reports whether there can be fewer.
func (p *pace) slow(tried int64) bool {
	p.rows, p.fitted = max(tried/4, 1), 0
	return tried > 1
}

// fit follows a run that found room.
func (p *pace) fit() {
	if p.fitted++; p.fitted == 8 {
		p.rows, p.fitted = min(2*p.rows, p.most), 0
	}
}
