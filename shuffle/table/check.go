package table

import (
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

// checker reads the header of another rank's chunk, to see that a decoder can trust it: it is whole, it names each buffer
// once, and they are as large as its rows need. What the buffers hold is left to the transport's checksums.
type checker struct {
	decoder
	sizes []int64 // of the buffers not yet named
	named int64
	sound bool
}

func checkHeader(from int, header []byte, sizes []int64) error {
	c := checker{decoder: *newDecoder(header, nil, nil), sizes: sizes, sound: true}
	rows, bytes, _, strings, columns := c.word(), c.word(), c.word(), c.word(), c.word()
	c.require(rows > 0 && bytes >= 0 && strings >= 0 && columns >= strings)
	for ; columns > 0 && c.sound; columns-- {
		c.require(c.column(false) == rows)
	}
	if !c.sound || len(c.words) > 0 || len(c.sizes) > 0 {
		return fault.New(fault.Corrupt, "rank %d sent a chunk whose header does not describe it; run one version of gqe on every rank", from)
	}
	return nil
}

func (c *checker) require(holds bool) { c.sound = c.sound && holds }

func (c *checker) word() int64 {
	if c.require(len(c.words) > 0); !c.sound {
		return 0
	}
	return c.next()
}

// size is that of the next buffer named, or -1 if the name is of none.
func (c *checker) size() int64 {
	name := c.word()
	if c.require(name == 0 || name == c.named+1 && len(c.sizes) > 0); name == 0 || !c.sound {
		return -1
	}
	size := c.sizes[0]
	c.named, c.sizes = name, c.sizes[1:]
	return size
}

// column gives the number of rows.
func (c *checker) column(isDict bool) int64 {
	code, rows, flags, textBytes := c.word(), c.word(), c.word(), c.word()
	for range 4 { // the range
		c.word()
	}
	pins := c.word()
	data, text, valid := c.size(), c.size(), c.size()
	if c.require(code >= 0 && code < int64(memory.Refs) && pins == 0); !c.sound { // addresses mean nothing in another process
		return 0
	}
	storage, entries := memory.Storage(code), data/memory.Storage(code).Width()
	if storage.IsText() {
		entries--
	}
	c.require(rows > 0 && rows <= entries && (valid < 0 || valid >= rows) && textBytes == max(text, 0))
	c.require(storage.IsText() == (text >= 0) && (storage.IsText() || flags&isTight == 0 && !isDict))
	if flags&hasDict != 0 {
		if c.require(storage.IsInteger()); c.sound {
			c.column(true)
		}
	}
	return rows
}
