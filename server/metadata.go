package server

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql/schema_ref"
	arrowmem "github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/internal/remote"
)

// The names that DuckDB gives to where tables in memory lie.
const (
	catalogName = "memory"
	schemaName  = "main"
	tableType   = "TABLE"
	viewType    = "VIEW"
)

type chunks = <-chan flight.StreamChunk

// row has a value for some of a schema's fields, by name. The rest are NULL.
type row map[string]any

func listing(schema *arrow.Schema, rows ...row) (*arrow.Schema, chunks, error) {
	b := array.NewRecordBuilder(arrowmem.DefaultAllocator, schema)
	defer b.Release()
	for _, r := range rows {
		for i, field := range schema.Fields() {
			switch v := r[field.Name].(type) {
			case string:
				b.Field(i).(*array.StringBuilder).Append(v)
			case []byte:
				b.Field(i).(*array.BinaryBuilder).Append(v)
			case bool:
				b.Field(i).(*array.BooleanBuilder).Append(v)
			case int:
				b.Field(i).(*array.Int32Builder).Append(int32(v))
			default:
				b.Field(i).AppendNull()
			}
		}
	}
	record := b.NewRecordBatch()
	defer record.Release()
	out := make(chan flight.StreamChunk, len(rows)+1)
	defer close(out)
	return schema, out, remote.InMessages(record, func(piece arrow.RecordBatch) error {
		piece.Retain()
		out <- flight.StreamChunk{Data: piece}
		return nil
	})
}

// like compiles a filter in the form of LIKE, with \ as its escape. A nil one matches all.
func like(pattern *string) func(string) bool {
	if pattern == nil {
		return func(string) bool { return true }
	}
	expression, escaped := []string{"(?is)^"}, false
	for _, r := range *pattern {
		part := regexp.QuoteMeta(string(r))
		if wild := map[rune]string{'%': ".*", '_': "."}[r]; wild != "" && !escaped {
			part = wild
		}
		if escaped = r == '\\' && !escaped; !escaped {
			expression = append(expression, part)
		}
	}
	compiled, err := regexp.Compile(strings.Join(expression, "") + "$")
	return func(name string) bool { return err == nil && compiled.MatchString(name) }
}

// allows applies a filter that is no pattern. A nil one allows all.
func allows(filter *string, name string) bool { return filter == nil || *filter == name }

func selects(q flightsql.GetDBSchemas) bool {
	return allows(q.GetCatalog(), catalogName) && like(q.GetDBSchemaFilterPattern())(schemaName)
}

func (c *commands) DoGetCatalogs(context.Context) (*arrow.Schema, chunks, error) {
	return listing(schema_ref.Catalogs, row{"catalog_name": catalogName})
}

func (c *commands) DoGetDBSchemas(_ context.Context, q flightsql.GetDBSchemas) (*arrow.Schema, chunks, error) {
	if !selects(q) {
		return listing(schema_ref.DBSchemas)
	}
	return listing(schema_ref.DBSchemas, row{"catalog_name": catalogName, "db_schema_name": schemaName})
}

func (c *commands) DoGetTableTypes(context.Context) (*arrow.Schema, chunks, error) {
	return listing(schema_ref.TableTypes, row{"table_type": tableType}, row{"table_type": viewType})
}

func tablesSchema(q flightsql.GetTables) *arrow.Schema {
	if q.GetIncludeSchema() {
		return schema_ref.TablesWithIncludedSchema
	}
	return schema_ref.Tables
}

func (c *commands) DoGetTables(ctx context.Context, q flightsql.GetTables) (*arrow.Schema, chunks, error) {
	relations, err := c.engine.Relations(ctx)
	if err != nil {
		return nil, nil, err
	}
	var rows []row
	wanted := like(q.GetTableNameFilterPattern())
	for _, r := range relations {
		kind := tableType
		if r.View {
			kind = viewType
		}
		if selects(q) && wanted(r.Name) && (len(q.GetTableTypes()) == 0 || slices.Contains(q.GetTableTypes(), kind)) {
			rows = append(rows, row{
				"catalog_name": catalogName, "db_schema_name": schemaName, "table_name": r.Name, "table_type": kind,
				"table_schema": flight.SerializeSchema(r.Schema(), c.Alloc),
			})
		}
	}
	return listing(tablesSchema(q), rows...)
}

func (c *commands) DoGetPrimaryKeys(ctx context.Context, table flightsql.TableRef) (*arrow.Schema, chunks, error) {
	if !allows(table.Catalog, catalogName) || !allows(table.DBSchema, schemaName) {
		return listing(schema_ref.PrimaryKeys)
	}
	relations, err := c.engine.Relations(ctx)
	if err != nil {
		return nil, nil, err
	}
	var rows []row
	for _, r := range relations {
		for i, column := range r.PrimaryKey {
			if strings.EqualFold(r.Name, table.Table) {
				rows = append(rows, row{
					"catalog_name": catalogName, "db_schema_name": schemaName, "table_name": r.Name, "column_name": column, "key_sequence": i + 1,
				})
			}
		}
	}
	return listing(schema_ref.PrimaryKeys, rows...)
}

// Tables have no foreign keys.

func (c *commands) DoGetExportedKeys(context.Context, flightsql.TableRef) (*arrow.Schema, chunks, error) {
	return listing(schema_ref.ExportedKeys)
}

func (c *commands) DoGetImportedKeys(context.Context, flightsql.TableRef) (*arrow.Schema, chunks, error) {
	return listing(schema_ref.ImportedKeys)
}

func (c *commands) DoGetCrossReference(context.Context, flightsql.CrossTableRef) (*arrow.Schema, chunks, error) {
	return listing(schema_ref.CrossReference)
}

// A listing's ticket is its command.

type descriptor = *flight.FlightDescriptor

func (c *commands) GetFlightInfoCatalogs(_ context.Context, d descriptor) (*flight.FlightInfo, error) {
	return c.infoFor(d.Cmd, schema_ref.Catalogs, d), nil
}

func (c *commands) GetFlightInfoSchemas(_ context.Context, _ flightsql.GetDBSchemas, d descriptor) (*flight.FlightInfo, error) {
	return c.infoFor(d.Cmd, schema_ref.DBSchemas, d), nil
}

func (c *commands) GetFlightInfoTableTypes(_ context.Context, d descriptor) (*flight.FlightInfo, error) {
	return c.infoFor(d.Cmd, schema_ref.TableTypes, d), nil
}

func (c *commands) GetFlightInfoTables(_ context.Context, q flightsql.GetTables, d descriptor) (*flight.FlightInfo, error) {
	return c.infoFor(d.Cmd, tablesSchema(q), d), nil
}

func (c *commands) GetFlightInfoPrimaryKeys(_ context.Context, _ flightsql.TableRef, d descriptor) (*flight.FlightInfo, error) {
	return c.infoFor(d.Cmd, schema_ref.PrimaryKeys, d), nil
}

func (c *commands) GetFlightInfoExportedKeys(_ context.Context, _ flightsql.TableRef, d descriptor) (*flight.FlightInfo, error) {
	return c.infoFor(d.Cmd, schema_ref.ExportedKeys, d), nil
}

func (c *commands) GetFlightInfoImportedKeys(_ context.Context, _ flightsql.TableRef, d descriptor) (*flight.FlightInfo, error) {
	return c.infoFor(d.Cmd, schema_ref.ImportedKeys, d), nil
}

func (c *commands) GetFlightInfoCrossReference(_ context.Context, _ flightsql.CrossTableRef, d descriptor) (*flight.FlightInfo, error) {
	return c.infoFor(d.Cmd, schema_ref.CrossReference, d), nil
}

func (c *commands) GetFlightInfoXdbcTypeInfo(_ context.Context, _ flightsql.GetXdbcTypeInfo, d descriptor) (*flight.FlightInfo, error) {
	return c.infoFor(d.Cmd, schema_ref.XdbcTypeInfo, d), nil
}
