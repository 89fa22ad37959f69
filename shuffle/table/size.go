package table

import "github.com/gqe/gqe/memory"

// anchorsOf lists the buffers that b needs but that hold more than its own rows.
func anchorsOf(b *memory.Batch) (anchors []*memory.Buffer) {
	for _, c := range b.Columns {
		if anchors = append(anchors, c.Pins...); c.Text != nil && !c.Tight {
			anchors = append(anchors, c.Text)
		}
		if c.Dict != nil {
			anchors = append(anchors, c.Dict.Data, c.Dict.Text)
		}
	}
	return anchors
}

// ownBytes is the size of b without its anchors, and without what it shares with a cache.
func ownBytes(b *memory.Batch) (bytes int64) {
	for _, c := range b.Columns {
		for _, buffer := range [...]*memory.Buffer{c.Data, c.Valid, c.Text} {
			if buffer != nil && !buffer.Cached() && (buffer != c.Text || c.Tight) {
				bytes += buffer.Size()
			}
		}
	}
	return bytes
}

// flatRowBytes is the size of a row of b if each of its strings is a reference.
func flatRowBytes(b *memory.Batch) (bytes int64) {
	for _, c := range b.Columns {
		if bytes += c.Storage.Width(); c.Storage.IsText() {
			bytes += memory.Refs.Width() - c.Storage.Width()
		}
		if c.Valid != nil {
			bytes++
		}
	}
	return bytes
}

// Bytes is the size of a copy of b's rows, without its anchors.
func Bytes(b *memory.Batch) (bytes int64) {
	for _, c := range b.Columns {
		if bytes += c.Len * c.Storage.Width(); c.Valid != nil {
			bytes += c.Len
		}
		if c.Tight {
			bytes += c.Text.Size()
		}
	}
	return bytes
}

// footprint is about how much memory holding b keeps from other uses.
func footprint(b *memory.Batch) int64 {
	bytes := Bytes(b)
	for _, anchor := range anchorsOf(b) {
		if !anchor.Cached() {
			bytes += anchor.Root().Size()
		}
	}
	return bytes
}
