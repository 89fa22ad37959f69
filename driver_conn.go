package gqe

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"io"
	"reflect"
	"time"

	"github.com/gqe/gqe/catalog/arrowio"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// connection is a driver.Conn. Its only state is its settings.
type connection struct {
	connector
	session *engine.Session
}

func (connection) Begin() (driver.Tx, error) {
	return nil, describe(fault.New(fault.Unsupported, "transactions are not supported; run each query by itself"), "")
}

// CheckNamedValue leaves the checking to Query.
func (connection) CheckNamedValue(*driver.NamedValue) error { return nil }

func (c connection) Ping(ctx context.Context) error {
	_, err := c.ExecContext(ctx, "select 1", nil)
	return err
}

func (c connection) Prepare(text string) (driver.Stmt, error) { return statement{c, text}, nil }

func namedArguments(values []driver.NamedValue) []any {
	args := make([]any, len(values))
	for i, v := range values {
		args[i] = sql.Named(v.Name, v.Value)
	}
	return args
}

func (c connection) QueryContext(ctx context.Context, text string, values []driver.NamedValue) (driver.Rows, error) {
	rows, err := c.engine.Query(engine.WithSession(ctx, c.session), text, namedArguments(values)...)
	if err != nil {
		return nil, err
	}
	source, err := arrowio.NewSource(rows.Schema())
	if err != nil {
		rows.Release()
		return nil, describe(err, text)
	}
	return &cursor{rows: rows, fields: source.Fields()}, nil
}

func (c connection) ExecContext(ctx context.Context, text string, values []driver.NamedValue) (driver.Result, error) {
	changed, err := c.engine.Exec(engine.WithSession(ctx, c.session), text, namedArguments(values)...)
	return driver.RowsAffected(changed), err
}

// statement is planned each time that it runs, with its parameters' values.
type statement struct {
	connection connection
	text       string
}

func (statement) Close() error  { return nil }
func (statement) NumInput() int { return -1 }

func (s statement) QueryContext(ctx context.Context, values []driver.NamedValue) (driver.Rows, error) {
	return s.connection.QueryContext(ctx, s.text, values)
}

func (s statement) ExecContext(ctx context.Context, values []driver.NamedValue) (driver.Result, error) {
	return s.connection.ExecContext(ctx, s.text, values)
}

func (s statement) Query(values []driver.Value) (driver.Rows, error) {
	return s.QueryContext(context.Background(), nameless(values))
}

func (s statement) Exec(values []driver.Value) (driver.Result, error) {
	return s.ExecContext(context.Background(), nameless(values))
}

func nameless(values []driver.Value) []driver.NamedValue {
	named := make([]driver.NamedValue, len(values))
	for i, v := range values {
		named[i].Value = v
	}
	return named
}

// cursor is a driver.Rows.
type cursor struct {
	rows      *Rows
	fields    []plan.Field
	values    []arrowio.Values // of the current record
	row, size int              // in it
}

func (c *cursor) Columns() []string {
	names := make([]string, len(c.fields))
	for i, f := range c.fields {
		names[i] = f.Name
	}
	return names
}

func (c *cursor) ColumnTypeDatabaseTypeName(i int) string {
	if t := c.fields[i].Type; t.Kind != plan.Decimal {
		return t.String()
	}
	return "DECIMAL"
}

func (c *cursor) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	t := c.fields[i].Type
	return int64(t.Precision), int64(t.Scale), t.Kind == plan.Decimal
}

func (c *cursor) ColumnTypeScanType(i int) reflect.Type {
	switch t := c.fields[i].Type; {
	case t.Kind == plan.Null:
		return reflect.TypeFor[any]()
	case t.Kind == plan.Bool:
		return reflect.TypeFor[sql.NullBool]()
	case t.Kind == plan.Uint64:
		return reflect.TypeFor[sql.Null[uint64]]()
	case t.IsInteger() && t.Kind != plan.Int128:
		return reflect.TypeFor[sql.NullInt64]()
	case t.Kind == plan.Float32 || t.Kind == plan.Float64:
		return reflect.TypeFor[sql.NullFloat64]()
	case t.Kind == plan.Date || t.Kind == plan.Timestamp || t.Kind == plan.TimestampTZ:
		return reflect.TypeFor[sql.NullTime]()
	case t.Kind == plan.Blob:
		return reflect.TypeFor[[]byte]()
	}
	return reflect.TypeFor[sql.NullString]()
}

func (c *cursor) Close() error {
	c.rows.Release()
	return nil
}

func (c *cursor) Next(values []driver.Value) error {
	for c.row == c.size {
		if !c.rows.Next() {
			if err := c.rows.Err(); err != nil {
				return err
			}
			return io.EOF
		}
		record := c.rows.RecordBatch()
		c.row, c.size, c.values = 0, int(record.NumRows()), c.values[:0]
		for i, column := range record.Columns() {
			c.values = append(c.values, arrowio.ValuesOf(c.fields[i].Type, column))
		}
	}
	for i, value := range c.values {
		values[i] = goValue(c.fields[i].Type, value(c.row))
	}
	c.row++
	return nil
}

// goValue gives decimals as text, which is exact, and which database/sql converts to any number that it fits.
// Types that Go lacks are text too.
func goValue(t plan.Type, v plan.Value) driver.Value {
	switch {
	case v.Null:
		return nil
	case t.Kind == plan.Bool:
		return v.Int.Lo != 0
	case t.Kind == plan.Uint64:
		return v.Int.Lo
	case t.IsInteger() && t.Kind != plan.Int128:
		return v.Int.Int64()
	case t.IsExact():
		return v.Literal(t)
	case t.IsFloat():
		return v.Float
	case t.Kind == plan.Blob:
		return []byte(v.Str)
	case t.InfiniteName(v.Int.Int64()) != "": // no time.Time is infinite
	case t.Kind == plan.Date:
		return time.Unix(v.Int.Int64()*24*60*60, 0).UTC()
	case t.Kind == plan.Timestamp || t.Kind == plan.TimestampTZ:
		return time.UnixMicro(v.Int.Int64()).UTC()
	case t.Kind == plan.Interval:
		months, days, micros := v.Interval()
		return fmt.Sprintf("%d months %d days %d microseconds", months, days, micros)
	}
	return string(spell.Append(nil, t, v))
}
