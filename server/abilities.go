package server

import (
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql/schema_ref"
	arrowmem "github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/internal/version"
	"github.com/gqe/gqe/substrait"
)

var abilities = map[flightsql.SqlInfo]any{
	flightsql.SqlInfoFlightSqlServerName:                        "gqe",
	flightsql.SqlInfoFlightSqlServerVersion:                     version.Build(),
	flightsql.SqlInfoFlightSqlServerArrowVersion:                arrow.PkgVersion,
	flightsql.SqlInfoFlightSqlServerReadOnly:                    false,
	flightsql.SqlInfoFlightSqlServerSql:                         true,
	flightsql.SqlInfoFlightSqlServerSubstrait:                   true,
	flightsql.SqlInfoFlightSqlServerSubstraitMinVersion:         "0.0.0", // the old forms are still read
	flightsql.SqlInfoFlightSqlServerSubstraitMaxVersion:         substrait.Specification,
	flightsql.SqlInfoFlightSqlServerTransaction:                 int32(flightsql.SqlTransactionNone),
	flightsql.SqlInfoFlightSqlServerCancel:                      true,
	flightsql.SqlInfoFlightSqlServerBulkIngestion:               true,
	flightsql.SqlInfoFlightSqlServerIngestTransactionsSupported: false,
	flightsql.SqlInfoFlightSqlServerStatementTimeout:            int32(0),
	flightsql.SqlInfoDDLCatalog:                                 false,
	flightsql.SqlInfoDDLSchema:                                  false,
	flightsql.SqlInfoDDLTable:                                   true,
	flightsql.SqlInfoIdentifierCase:                             int32(flightsql.SqlCaseSensitivityCaseInsensitive),
	flightsql.SqlInfoQuotedIdentifierCase:                       int32(flightsql.SqlCaseSensitivityCaseInsensitive),
	flightsql.SqlInfoIdentifierQuoteChar:                        `"`,
	flightsql.SqlInfoAllTablesAreASelectable:                    true,
	flightsql.SqlInfoNullOrdering:                               int32(flightsql.SqlNullOrderingSortAtEnd),
	flightsql.SqlInfoSearchStringEscape:                         `\`,
	flightsql.SqlInfoSupportsColumnAliasing:                     true,
	flightsql.SqlInfoNullPlusNullIsNull:                         true,
	flightsql.SqlInfoTransactionsSupported:                      false,
	flightsql.SqlInfoSchemaTerm:                                 "schema",
	flightsql.SqlInfoCatalogTerm:                                "catalog",
}

func (c *commands) describeServer() {
	c.Alloc = arrowmem.DefaultAllocator
	for id, value := range abilities {
		if err := c.RegisterSqlInfo(id, value); err != nil {
			panic(err)
		}
	}
}

type infoNumbers []uint32

func (n infoNumbers) GetInfo() []uint32 { return n }

// DoGetSqlInfo leaves out what it does not know, where Arrow's would fail the whole call.
func (c *commands) DoGetSqlInfo(ctx context.Context, q flightsql.GetSqlInfo) (*arrow.Schema, chunks, error) {
	known := slices.DeleteFunc(slices.Clone(q.GetInfo()), func(id uint32) bool { return abilities[flightsql.SqlInfo(id)] == nil })
	if len(known) == 0 && len(q.GetInfo()) > 0 {
		return listing(schema_ref.SqlInfo)
	}
	return c.BaseServer.DoGetSqlInfo(ctx, infoNumbers(known))
}

// sqlTypes is in order of the codes, which are JDBC's.
var sqlTypes = []struct {
	name         string
	code, digits int
}{
	{"BOOLEAN", -7, 1}, {"TINYINT", -6, 3}, {"BIGINT", -5, 19}, {"BLOB", -3, 0}, {"DECIMAL", 3, 38}, {"INTEGER", 4, 10},
	{"SMALLINT", 5, 5}, {"FLOAT", 7, 7}, {"DOUBLE", 8, 15}, {"INTERVAL", 10, 0}, {"VARCHAR", 12, 0}, {"DATE", 91, 10}, {"TIME", 92, 15},
	{"TIMESTAMP", 93, 26}, {"TIMESTAMPTZ", 93, 32},
}

func (c *commands) DoGetXdbcTypeInfo(_ context.Context, q flightsql.GetXdbcTypeInfo) (*arrow.Schema, chunks, error) {
	const nullable, searchable = 1, 3
	var rows []row
	for _, t := range sqlTypes {
		if wanted := q.GetDataType(); wanted != nil && int(*wanted) != t.code {
			continue
		}
		r := row{
			"type_name": t.name, "data_type": t.code, "sql_data_type": t.code, "nullable": nullable, "searchable": searchable,
			"case_sensitive": t.name == "VARCHAR", "fixed_prec_scale": t.name == "DECIMAL",
		}
		if t.digits > 0 {
			r["column_size"] = t.digits
		}
		rows = append(rows, r)
	}
	return listing(schema_ref.XdbcTypeInfo, rows...)
}
