package tpch

import "github.com/gqe/gqe/plan"

var lineColumns = []column{
	keyColumn("l_orderkey", plan.Int64, lineOrder),
	keyColumn("l_partkey", plan.Int64, linePart),
	keyColumn("l_suppkey", plan.Int64, lineSupplier),
	numberColumn("l_linenumber", plan.Int64, lineNumber),
	{Field: plan.Field{Name: "l_quantity", Type: plan.DecimalOf(15, 2)}, numbers: quantity, isWhole: true},
	decimalColumn("l_extendedprice", extendedPrice),
	decimalColumn("l_discount", discount),
	decimalColumn("l_tax", tax),
	listColumn("l_returnflag", []string{"N", "R", "A"}, returnFlag),
	listColumn("l_linestatus", []string{"F", "O"}, lineStatus),
	numberColumn("l_shipdate", plan.Date, shipDate),
	numberColumn("l_commitdate", plan.Date, commitDate),
	numberColumn("l_receiptdate", plan.Date, receiptDate),
	choiceColumn("l_shipinstruct", 1371272478, instructions),
	choiceColumn("l_shipmode", 675466456, shipModes),
	commentColumn("l_comment", 1095462486, 10, 43),
}

var (
	partStream     = newStream(1808217256, 1)
	supplierStream = newStream(2095021727, 1)
	quantityStream = newStream(209208115, 1)
	discountStream = newStream(554590007, 1)
	taxStream      = newStream(721958466, 1)
	shipStream     = newStream(1769349045, 1)
	commitStream   = newStream(904914315, 1)
	receiptStream  = newStream(373135028, 1)
	returnStream   = newStream(717419739, 1)
)

// The most days from an order to a line's shipping, and from that to its receipt.
const maxShipDays, maxReceiptDays = 121, 30

func lineOrder(c *chunk, out []int64) {
	orders := c.orders.slots
	for i, order := range c.orderOf {
		out[i] = orderKey(orders[order])
	}
}

func lineNumber(c *chunk, out []int64) {
	for i, slot := range c.slots {
		out[i] = int64(uint64(slot)%maxLines) + 1
	}
}

func linePart(c *chunk, out []int64) { partStream.draw(c, 1, c.sizes.parts, out) }
func discount(c *chunk, out []int64) { discountStream.draw(c, 0, 10, out) }
func tax(c *chunk, out []int64)      { taxStream.draw(c, 0, 8, out) }

func lineSupplier(c *chunk, out []int64) {
	var number vector
	supplierStream.draw(c, 0, suppliersPerPart-1, number[:])
	linePart(c, out)
	rule := newSupplierRule(c.sizes)
	for i, part := range out {
		out[i] = rule.supplier(part, number[i])
	}
}

func quantity(c *chunk, out []int64) {
	quantityStream.draw(c, 1, 50, out)
	for i := range out {
		out[i] *= 100
	}
}

func extendedPrice(c *chunk, out []int64) {
	var parts vector
	linePart(c, parts[:])
	quantityStream.draw(c, 1, 50, out)
	for i := range out {
		out[i] *= retailPrice(parts[i])
	}
}

// afterOrder is the date of each line's order, plus a draw.
func afterOrder(c *chunk, s stream, lo, hi int64, out []int64) {
	var dates vector
	orderDate(c.orders, dates[:])
	s.draw(c, lo, hi, out)
	for i, order := range c.orderOf {
		out[i] += dates[order]
	}
}

func shipDate(c *chunk, out []int64)   { afterOrder(c, shipStream, 1, maxShipDays, out) }
func commitDate(c *chunk, out []int64) { afterOrder(c, commitStream, 30, 90, out) }

func receiptDate(c *chunk, out []int64) {
	var days vector
	receiptStream.draw(c, 1, maxReceiptDays, days[:])
	shipDate(c, out)
	for i := range out {
		out[i] += days[i]
	}
}

// isFuture is 1 for a date after currentDate, and otherwise 0.
func isFuture(date int64) int64 { return int64(uint64(currentDate-date) >> 63) }

// lineStatus is 1 for a line that is open.
func lineStatus(c *chunk, out []int64) {
	shipDate(c, out)
	for i, date := range out {
		out[i] = isFuture(date)
	}
}

// returnFlag is 0 for a line that has not been received, and otherwise a draw of 1 or 2.
func returnFlag(c *chunk, out []int64) {
	var received vector
	receiptDate(c, received[:len(out)])
	returnStream.draw(c, 1, 2, out)
	for i := range out {
		out[i] &= isFuture(received[i]) - 1
		// Only lines that were received take a draw. In the few orders near currentDate, a line that was not leaves its
		// draw to the next. The lines of one order are received within `spread` days of each other.
		const spread = maxShipDays + maxReceiptDays
		if uint64(currentDate-received[i]) <= spread {
			slot := c.slots[i]
			out[i] = 1 + int64(pick(returnStream.at(slot-unreceivedBefore(slot)), 2))
		}
	}
}

// unreceivedBefore counts the earlier lines of the same order that are received after currentDate.
func unreceivedBefore(slot int64) (count int64) {
	order := slot / maxLines
	ordered := firstOrderDate + int64(pick(orderDateStream.at(order), lastOrderDate-firstOrderDate+1))
	ship, receipt := shipStream.at(order*maxLines), receiptStream.at(order*maxLines)
	for range slot % maxLines {
		count += isFuture(ordered + 1 + int64(pick(ship, maxShipDays)) + 1 + int64(pick(receipt, maxReceiptDays)))
		ship, receipt = mulMod(ship, multiplier), mulMod(receipt, multiplier)
	}
	return count
}
