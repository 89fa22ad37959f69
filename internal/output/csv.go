package output

import (
	"bufio"
	"bytes"

	"github.com/apache/arrow-go/v18/arrow"
)

// csv does not use encoding/csv, which cannot tell NULL from the empty string.
type csv struct {
	w      *bufio.Writer
	header []byte // until it is written
}

func newCSV(w *bufio.Writer, schema *arrow.Schema) *csv {
	c := &csv{w: w}
	for i, field := range schema.Fields() {
		if i > 0 {
			c.header = append(c.header, ',')
		}
		c.header = appendCSVField(c.header, []byte(field.Name))
	}
	c.header = append(c.header, '\n')
	return c
}

func (c *csv) write(record arrow.RecordBatch) error {
	if err := c.finish(); err != nil {
		return err
	}
	columns := Spellers(record)
	var line, value []byte
	for row := range int(record.NumRows()) {
		line = line[:0]
		for i, column := range columns {
			if i > 0 {
				line = append(line, ',')
			}
			if !column.IsNull(row) {
				value = column.Append(value[:0], row)
				line = appendCSVField(line, value)
			}
		}
		line = append(line, '\n')
		_, _ = c.w.Write(line)
	}
	return nil
}

func (c *csv) finish() error {
	_, err := c.w.Write(c.header)
	c.header = nil
	return err
}

// csvSpecial marks the bytes that need quotes. Some readers take # to start a comment.
var csvSpecial = [256]bool{',': true, '"': true, '\n': true, '\r': true, '#': true}

func appendCSVField(dst, value []byte) []byte {
	quote := len(value) == 0
	for _, b := range value {
		quote = quote || csvSpecial[b]
	}
	if !quote {
		return append(dst, value...)
	}
	dst = append(dst, '"')
	dst = append(dst, bytes.ReplaceAll(value, []byte(`"`), []byte(`""`))...)
	return append(dst, '"')
}
