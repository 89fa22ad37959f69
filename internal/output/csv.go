package output

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/internal/fault"
)

// Dialect says how CSV is spelled. The zero value is RFC 4180's, with a header and with Unix line ends.
type Dialect struct {
	Delimiter, NewLine, Null string
	Quote, Escape            byte // Escape is by default the quote, which is then doubled
	NoHeader                 bool
	BOM                      bool     // start with a byte order mark, by which Excel knows UTF-8
	Quoted                   []string // the columns that are quoted even where they need not be
	// EscapeFormulas quotes all text, and puts ' before any that a spreadsheet would run.
	EscapeFormulas bool
}

// csv does not use encoding/csv, which cannot tell NULL from the empty string.
type csv struct {
	Dialect
	special [256]bool // the bytes that need quotes
	columns []csvColumn
}

type csvColumn struct{ quoted, guarded bool }

func (t *text) asCSV(schema *arrow.Schema, d Dialect) error {
	d.Delimiter, d.NewLine, d.Quote = cmp.Or(d.Delimiter, ","), cmp.Or(d.NewLine, "\n"), cmp.Or(d.Quote, '"')
	d.Escape = cmp.Or(d.Escape, d.Quote)
	reserved := string([]byte{d.Quote, d.Escape, '\n', '\r'})
	if strings.ContainsAny(d.Delimiter, reserved) || strings.ContainsAny(d.Null, string(d.Quote)+"\n\r") || strings.Contains(d.Null, d.Delimiter) {
		return fault.New(fault.Query, "DELIMITER, QUOTE, NULLSTR and the line's end could not be told apart; make them differ")
	}
	c := &csv{Dialect: d}
	for _, b := range []byte(reserved + d.Delimiter + "#") { // some readers take # to start a comment
		c.special[b] = true
	}
	if t.appendRows = c.appendRows; d.BOM {
		t.head = []byte("\ufeff")
	}
	for i, field := range schema.Fields() {
		quoted := slices.Contains(d.Quoted, field.Name)
		c.columns = append(c.columns, csvColumn{quoted, d.EscapeFormulas && !isNumber(field.Type)})
		if !d.NoHeader {
			t.head = append(c.appendField(t.head, []byte(field.Name), csvColumn{quoted, d.EscapeFormulas}), c.after(i, schema.NumFields())...)
		}
	}
	return nil
}

func (c *csv) after(column, columns int) string {
	if column == columns-1 {
		return c.NewLine
	}
	return c.Delimiter
}

func (c *csv) appendRows(dst []byte, record arrow.RecordBatch) []byte {
	columns := Spellers(record)
	var value []byte
	for row := range int(record.NumRows()) {
		for i := range columns {
			if column := &columns[i]; column.IsNull(row) {
				dst = append(dst, c.Null...)
			} else {
				value = column.Append(value[:0], row)
				dst = c.appendField(dst, value, c.columns[i])
			}
			dst = append(dst, c.after(i, len(columns))...)
		}
	}
	return dst
}

func (c *csv) appendField(dst, value []byte, column csvColumn) []byte {
	quote := column.quoted || column.guarded || string(value) == c.Null
	for _, b := range value {
		quote = quote || c.special[b]
	}
	if !quote {
		return append(dst, value...)
	}
	if dst = append(dst, c.Quote); column.guarded && startsFormula(value) {
		value = append([]byte{'\''}, value...)
	}
	for _, b := range value {
		if b == c.Quote || b == c.Escape {
			dst = append(dst, c.Escape)
		}
		dst = append(dst, b)
	}
	return append(dst, c.Quote)
}

// startsFormula passes over spaces, which some spreadsheets trim. East Asian ones also take the full-width signs.
func startsFormula(value []byte) bool {
	first, _ := utf8.DecodeRune(bytes.TrimLeft(value, " "))
	return strings.ContainsRune("=+-@\t\r\n＝＋－＠", first)
}
