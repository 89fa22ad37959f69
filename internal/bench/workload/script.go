package workload

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/sql"
	"github.com/gqe/gqe/sql/syntax"
)

// ParseScript splits a user's file into its statements. A name, as Parse reads it, goes to the first query after it, and
// the other queries are numbered. A statement that cannot be parsed counts as a query, and so fails when it is run.
func ParseScript(text string) ([]Query, error) {
	sections, err := cut(text)
	if err != nil {
		return nil, err
	}
	var all []Query
	count := 0
	for _, section := range sections {
		spans, _ := syntax.Split(section.SQL)
		name, sortedBy := section.Name, section.SortedBy
		for _, span := range spans {
			before := section.SQL[:span.Start]
			// The indent keeps the columns of errors as they are in the file.
			indent := strings.Repeat(" ", utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]))
			q := Query{SQL: indent + section.SQL[span.Start:span.End], Line: section.Line + strings.Count(before, "\n")}
			if q.SetUp = returnsNoRows(q.SQL); q.SetUp {
				q.Name = "set-up at line " + strconv.Itoa(q.Line)
			} else if count++; name != "" {
				q.Name, q.SortedBy, name = name, sortedBy, ""
			} else {
				for q.Name = strconv.Itoa(count); hasName(sections, q.Name); {
					q.Name += "_"
				}
			}
			all = append(all, q)
		}
	}
	if count == 0 {
		return nil, fault.New(fault.Query, "there is no query to time; add a statement that returns rows")
	}
	return all, nil
}

func hasName(queries []Query, name string) bool {
	return slices.ContainsFunc(queries, func(q Query) bool { return q.Name == name })
}

func returnsNoRows(text string) bool {
	statements, err := sql.Parse(text)
	return err == nil && len(statements) == 1 && !statements[0].ReturnsRows()
}
