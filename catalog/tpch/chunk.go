package tpch

import "sync"

const (
	// chunkSlots is the most rows in a chunk, so that a few vectors of them stay in the first-level cache.
	chunkSlots = 2048
	// chunkStep is how many positions of a table one chunk covers. Each is a row, or in lineitem an order.
	chunkStep = 256
	// maxLines is the most lines in an order.
	maxLines = 7
)

// vector has room for one number for each row of a chunk.
type vector [chunkSlots]int64

// chunk is a few rows of one table, each known by its slot: its place in the table's streams. That is the row's number
// from 0, but for lineitem, where every order owns maxLines slots whether it fills them or not.
type chunk struct {
	slots []int64
	near  bool // every slot is less than chunkSlots past base
	base  int64
	sizes *sizes

	// For rows of lineitem: their orders, and each row's index among those.
	orders  *chunk
	orderOf []int64

	slotRoom, orderRoom vector
}

var spareChunks = sync.Pool{New: func() any { return new(chunk) }}

func newChunk(s *sizes) *chunk {
	c := spareChunks.Get().(*chunk)
	c.sizes, c.orders = s, nil
	return c
}

func (c *chunk) free() { spareChunks.Put(c) }

// setRange makes c the slots from `from` up to `to`.
func (c *chunk) setRange(from, to int64) {
	c.slots, c.near, c.base = c.slotRoom[:to-from], true, from
	slots := c.slots
	for i := range slots {
		slots[i] = from + int64(i)
	}
}

// setShuffled makes c the slots that p puts at those positions.
func (c *chunk) setShuffled(p *permutation, from, to int64) {
	c.setRange(from, to)
	c.near = false
	p.apply(c.slots)
}

var lineCountStream = newStream(1434868289, 1)

// setLines makes c all the lines of at most chunkStep orders.
func (c *chunk) setLines(orders *chunk) {
	var counts [chunkStep]int64
	lineCountStream.draw(orders, 1, maxLines, counts[:])
	n := int64(0)
	for i, order := range orders.slots {
		// Writing all seven, for the next order to overwrite, is cheaper than a loop whose end cannot be predicted.
		s, o := order*maxLines, int64(i)
		slots, orderOf := (*[maxLines]int64)(c.slotRoom[n:]), (*[maxLines]int64)(c.orderRoom[n:])
		slots[0], slots[1], slots[2], slots[3], slots[4], slots[5], slots[6] = s, s+1, s+2, s+3, s+4, s+5, s+6
		orderOf[0], orderOf[1], orderOf[2], orderOf[3], orderOf[4], orderOf[5], orderOf[6] = o, o, o, o, o, o, o
		n += counts[i]
	}
	c.slots, c.near, c.base = c.slotRoom[:n], orders.near, orders.base*maxLines
	c.orders, c.orderOf = orders, c.orderRoom[:n]
}

// keepLines drops those of c's slots of lineitem that hold no line, and makes `orders` the orders of the rest.
func (c *chunk) keepLines(orders *chunk) {
	n := 0
	for _, slot := range c.slots {
		order := int64(uint64(slot) / maxLines)
		last := int64(pick(lineCountStream.at(order), maxLines))
		c.slotRoom[n], orders.slotRoom[n], c.orderRoom[n] = slot, order, int64(n)
		n += int(uint64(slot-order*maxLines-last-1) >> 63) // 1 if the slot's line is not past the last
	}
	orders.slots, orders.near = orders.slotRoom[:n], false
	c.slots, c.orders, c.orderOf = c.slotRoom[:n], orders, c.orderRoom[:n]
}

// setKnownLines makes c those slots of lineitem, which all hold lines, and `orders` their orders.
func (c *chunk) setKnownLines(slots []uint32, orders *chunk) {
	for i, slot := range slots {
		c.slotRoom[i], orders.slotRoom[i], c.orderRoom[i] = int64(slot), int64(slot/maxLines), int64(i)
	}
	n := len(slots)
	orders.slots, orders.near = orders.slotRoom[:n], false
	c.slots, c.near, c.orders, c.orderOf = c.slotRoom[:n], false, orders, c.orderRoom[:n]
}
