package syntax

import (
	"strings"

	"github.com/gqe/gqe/internal/keyword"
)

var reserved, functionOnly = keyword.Reserved, keyword.FunctionOnly

// otherStatements are the words that start a statement other than a query.
var otherStatements = wordSet(`
	abort alter analyse analyze attach begin call checkpoint comment commit copy create deallocate delete desc describe detach
	drop end execute explain export force import insert install load merge pivot pivot_longer pivot_wider pragma prepare
	reset rollback set show start summarize truncate unpivot update use vacuum`)

func wordSet(words string) map[string]bool { return keyword.Set(words) }

// Fold maps the spellings of a name to one string. As in DuckDB, only ASCII letters match without regard to case.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}
