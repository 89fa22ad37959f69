package tpch

import "github.com/gqe/gqe/plan"

var orderColumns = []column{
	keyColumn("o_orderkey", plan.Int64, orderKeys),
	keyColumn("o_custkey", plan.Int64, orderCustomer),
	listColumn("o_orderstatus", []string{"F", "O", "P"}, orderStatus),
	decimalColumn("o_totalprice", totalPrice),
	numberColumn("o_orderdate", plan.Date, orderDate),
	choiceColumn("o_orderpriority", 591449447, priorities),
	labelColumn("o_clerk", "Clerk#", func(c *chunk, out []int64) { clerkStream.draw(c, 1, c.sizes.clerks, out) }),
	numberColumn("o_shippriority", plan.Int32, func(_ *chunk, out []int64) { clear(out) }),
	commentColumn("o_comment", 276090261, 19, 78),
}

// Dates, as days since 1970.
const (
	firstOrderDate = 8035 // 1992-01-01
	lastOrderDate  = firstOrderDate + 2405
	currentDate    = 9298 // 1995-06-17: lines shipped later are still open
)

var (
	customerStream  = newStream(851767375, 1)
	orderDateStream = newStream(1066728069, 1)
	clerkStream     = newStream(1171034773, 1)
)

// orderKey uses only the first 8 of every 32 keys.
func orderKey(slot int64) int64 { return (slot+1)>>3<<5 | (slot+1)&7 }

func orderKeys(c *chunk, out []int64) {
	for i, slot := range c.slots {
		out[i] = orderKey(slot)
	}
}

func orderDate(c *chunk, out []int64) { orderDateStream.draw(c, firstOrderDate, lastOrderDate, out) }

// orderCustomer passes over every third customer, who therefore has no orders.
func orderCustomer(c *chunk, out []int64) {
	last := c.sizes.customers
	customerStream.draw(c, 1, last, out)
	for i, key := range out {
		if key += int64((uint64(key)%3 - 1) >> 63); key > last { // adds 1 if the remainder is 0
			key = last - 1
		}
		out[i] = key
	}
}

func linesOf(orders *chunk) *chunk {
	lines := newChunk(orders.sizes)
	lines.setLines(orders)
	return lines
}

// orderStatus is 0 if all the order's lines are finished, 1 if all are open, and otherwise 2.
func orderStatus(c *chunk, out []int64) {
	lines := linesOf(c)
	defer lines.free()
	var open vector
	lineStatus(lines, open[:len(lines.slots)])
	clear(out)
	for i, order := range lines.orderOf {
		out[order] |= open[i] + 1
	}
	for i := range out {
		out[i]--
	}
}

func totalPrice(c *chunk, out []int64) {
	lines := linesOf(c)
	defer lines.free()
	var prices, discounts, taxes vector
	n := len(lines.slots)
	extendedPrice(lines, prices[:n])
	discount(lines, discounts[:n])
	tax(lines, taxes[:n])
	clear(out)
	for i, order := range lines.orderOf {
		out[order] += int64(uint64(prices[i]*(100-discounts[i])) / 100 * uint64(100+taxes[i]) / 100)
	}
}
