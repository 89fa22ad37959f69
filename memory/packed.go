package memory

// PackedRows is the rows in a block of a bit-packed column.
const PackedRows = 1024

// PackedUnit is the bytes that a block takes for each bit of its width.
const PackedUnit = PackedRows / 8

// PackedBlock says that a block's integers are Least plus Step times a code. Its codes lie end to end from the lowest bit of unit
// number Start, and are as many bits wide as there are units before the next block's Start.
type PackedBlock struct {
	Least       int64
	Start, Step uint32
}

// PackedBlockBytes is the size of a PackedBlock.
const PackedBlockBytes = 16

// Packing describes a column whose Data is bit-packed; its Storage is what it unpacks to. Only tables keep such columns, and a
// scan unpacks them, so no program meets one.
type Packing struct {
	Blocks *Buffer // a PackedBlock for each block, and one more for its Start; nil if the column is not packed
	Skip   int64   // the rows of the first block that come before the column's own
	Origin int64   // the unit with which Data begins
}

// IsPacked reports whether c's Data is bit-packed.
func (c *Column) IsPacked() bool { return c.Blocks != nil }

// slicePacked sets out's Data and Packing to new references. On the host, Data is cut to the blocks that are left.
func (c *Column) slicePacked(out *Column, offset int64) {
	offset += c.Skip
	first, end := offset/PackedRows, (offset+out.Len+PackedRows-1)/PackedRows
	out.Blocks, out.Skip = c.Blocks.Slice(first*PackedBlockBytes, (end-first+1)*PackedBlockBytes), offset%PackedRows
	if c.Data.tier != Host {
		c.Data.Retain()
		return
	}
	blocks := View[PackedBlock](out.Blocks)
	out.Origin = int64(blocks[0].Start)
	out.Data = c.Data.Slice((out.Origin-c.Origin)*PackedUnit, (int64(blocks[end-first].Start)-out.Origin)*PackedUnit)
}
