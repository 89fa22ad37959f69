package tpch

// commentColumn holds pieces of the prose, from shortest to longest bytes.
func commentColumn(name string, seed uint64, shortest, longest int64) column {
	s := newStream(seed, 2)
	col := textColumn(name, longest, func(c *chunk, w *textWriter) {
		var offsets, lengths vector
		s.draw(c, 0, proseBytes-longest, offsets[:])
		s.next().draw(c, shortest, longest, lengths[:])
		// Nearly every read misses the cache. Copying the longest length each time leaves no branch to mispredict, so
		// the CPU runs ahead and waits for many rows' reads at once.
		const block = 16
		text, prose, at, size := w.text, w.prose, w.at, int(longest+block-1)/block*block
		for i := range w.ends {
			to, from := text[at:at+size], prose[offsets[i]:][:size]
			for j := 0; j < size; j += block {
				*(*[block]byte)(to[j:]) = [block]byte(from[j:])
			}
			at += int(lengths[i])
			w.ends[i] = uint32(at)
		}
		w.at = at
	})
	col.isComment = true
	return col
}

// withRemarks writes "Customer ... Complaints" or "Customer ... Recommends" over one comment in a thousand.
func withRemarks(col column) column {
	const subject, size = "Customer ", len("Customer Complaints")
	chance, kind, gaps, starts := between(202794285, 1, 10000), newStream(753643799, 1), newStream(263032577, 1), newStream(715851524, 1)
	plain := col.text
	col.text = func(c *chunk, w *textWriter) {
		from := uint32(w.at)
		plain(c, w)
		for i, drawn := range w.numbers(c, chance) {
			comment, slot := w.text[from:w.ends[i]], c.slots[i]
			from = w.ends[i]
			if drawn > 10 {
				continue
			}
			verb := "Recommends"
			if pick(kind.at(slot), 101) < 50 {
				verb = "Complaints"
			}
			room := uint64(len(comment) - size)
			gap := pick(gaps.at(slot), room+1)
			start := pick(starts.at(slot), room-gap+1)
			copy(comment[start:], subject)
			copy(comment[start+gap+uint64(len(subject)):], verb)
		}
	}
	return col
}
