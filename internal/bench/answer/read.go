package answer

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/arrowio"
	"github.com/gqe/gqe/catalog/parquet"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// FromRecords copies Arrow records.
func FromRecords(ctx context.Context, schema *arrow.Schema, records ...arrow.RecordBatch) (*Table, error) {
	source, err := arrowio.NewSource(schema, records...)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	return read(ctx, source)
}

// ReadParquet reads a file.
func ReadParquet(ctx context.Context, path string) (*Table, error) {
	source, err := parquet.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	if closer, ok := source.(interface{ Close() }); ok {
		defer closer.Close()
	}
	return read(ctx, source)
}

func read(ctx context.Context, source catalog.Source) (_ *Table, err error) {
	host := memory.NewHostPool(0)
	defer func() { err = errors.Join(err, host.Close()) }()
	t, fields := &Table{}, source.Fields()
	for _, f := range fields {
		if f.Type.Kind == plan.Opaque {
			return nil, fault.New(fault.Unsupported, "column %s cannot be compared, since %s", f.Name, f.Reason)
		}
		t.names, t.kinds = append(t.names, f.Name), append(t.kinds, kindOf(f.Type))
	}
	for part, n := range source.Parts() {
		first, cells := len(t.rows), make([]cell, int(n)*len(fields))
		for ; len(cells) > 0; cells = cells[len(fields):] {
			t.rows = append(t.rows, cells[:len(fields)])
		}
		for i := 0; n > 0 && i < len(fields); i++ {
			c, err := source.Read(ctx, part, i, host.Reserve("an answer"))
			if err != nil {
				return nil, err
			}
			for row := range n {
				t.rows[first+int(row)][i] = cellOf(fields[i].Type, c, row)
			}
			c.Release()
		}
	}
	return t, nil
}

func kindOf(t plan.Type) kind {
	switch {
	case t.Kind == plan.Int128, t == plan.DecimalOf(plan.MaxPrecision, 0):
		return hugeKind
	case t.IsFloat():
		return floatKind
	case t.IsExact() && t.Scale == 0:
		return integerKind
	case t.Kind == plan.Decimal:
		return kind(fmt.Sprintf("decimal(*,%d)", t.Scale))
	}
	return kind(strings.ToLower(t.String()))
}

func cellOf(t plan.Type, c *memory.Column, row int64) cell {
	switch {
	case c.IsNull(row):
		return cell{isNull: true}
	case t.IsFloat():
		return cell{float: c.Float(row), isFloat: true}
	case t.HeldAsBytes():
		return cell{text: strings.Clone(c.Str(row))}
	case t.Kind == plan.Date:
		return cell{text: time.Unix(c.Int(row).Int64()*24*60*60, 0).UTC().Format(time.DateOnly)}
	case t.Kind == plan.Timestamp:
		return cell{text: time.UnixMicro(c.Int(row).Int64()).UTC().Format(time.DateTime + ".999999")}
	}
	v := c.Int(row)
	text := strconv.FormatInt(v.Int64(), 10)
	if !v.IsInt64() {
		text = v.String()
	}
	if scale := int(t.Scale); scale > 0 {
		digits := strings.TrimPrefix(text, "-")
		sign := text[:len(text)-len(digits)]
		digits = strings.Repeat("0", max(0, scale+1-len(digits))) + digits
		text = sign + digits[:len(digits)-scale] + "." + digits[len(digits)-scale:]
	}
	return cell{text: text}
}
