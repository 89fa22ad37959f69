package shell

import (
	"context"
	"errors"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/gqe/gqe"
)

// table is a table or a view.
type table struct {
	name           string
	columns, types []string
}

// listTables asks in SQL, which a server answers too.
func listTables(ctx context.Context, engine *gqe.Engine) (tables []table, _ error) {
	rows, err := engine.Query(ctx, "select name, column_names, column_types from (show all tables)")
	if err != nil {
		return nil, err
	}
	defer rows.Release()
	for rows.Next() {
		record := rows.RecordBatch()
		for row := range int(record.NumRows()) {
			t := table{strings.Clone(record.Column(0).ValueStr(row)), texts(record.Column(1), row), texts(record.Column(2), row)}
			if len(t.columns) != len(t.types) {
				return nil, errors.New("the list of tables is damaged; use DESCRIBE")
			}
			tables = append(tables, t)
		}
	}
	return tables, rows.Err()
}

func texts(column arrow.Array, row int) (all []string) {
	if lists, ok := column.(array.ListLike); ok {
		for i, end := lists.ValueOffsets(row); i < end; i++ {
			all = append(all, strings.Clone(lists.ListValues().ValueStr(int(i))))
		}
	}
	return all
}
