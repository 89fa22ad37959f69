package memory

// groupAlignment lets the widest vector load start at any member of a group.
const groupAlignment = 64

func padded(size int64) int64 { return (size + groupAlignment - 1) &^ (groupAlignment - 1) }

func groupSize(sizes []int64) (total int64) {
	for _, size := range sizes {
		total += padded(size)
	}
	return total
}

// AllocGroup is buffers of these sizes in one allocation, which lasts until all are released. A group changes tier in a
// single copy.
func (r Reservation) AllocGroup(sizes []int64) ([]*Buffer, error) {
	whole, err := r.Alloc(groupSize(sizes))
	if err != nil {
		return nil, err
	}
	defer whole.Release()
	group := make([]*Buffer, len(sizes))
	var at int64
	for i, size := range sizes {
		group[i] = whole.Slice(at, size)
		at += padded(size)
	}
	return group, nil
}

// wholeOf is the allocation of which buffers are exactly the group, or nil.
func wholeOf(buffers []*Buffer) *Buffer {
	root := buffers[0].Root()
	at := root.addr
	for _, b := range buffers {
		if b.addr != at || b.Root() != root {
			return nil
		}
		at += uintptr(padded(b.size))
	}
	if at != root.addr+uintptr(root.size) {
		return nil
	}
	return root
}

// movesBetween copies buffers into a group of their sizes.
func movesBetween(group, buffers []*Buffer) []Move {
	if whole := wholeOf(buffers); whole != nil {
		return []Move{{Dst: group[0].Root(), Src: whole}}
	}
	moves := make([]Move, len(buffers))
	for i, b := range buffers {
		moves[i] = Move{Dst: group[i], Src: b}
	}
	return moves
}

func sizesOf(buffers []*Buffer) []int64 {
	sizes := make([]int64, len(buffers))
	for i, b := range buffers {
		sizes[i] = b.size
	}
	return sizes
}

// ReleaseAll releases each of items.
func ReleaseAll[T interface{ Release() }](items []T) {
	for _, item := range items {
		item.Release()
	}
}
