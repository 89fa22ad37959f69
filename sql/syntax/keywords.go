package syntax

import (
	"strings"

	"github.com/gqe/gqe/internal/keyword"
)

var reserved, functionOnly = keyword.Reserved, keyword.FunctionOnly

// otherStatements are the words that start a statement which gqe does not run.
var otherStatements = wordSet(`
	abort alter analyse analyze attach begin call checkpoint comment commit detach end export force import install load merge
	pragma rollback start use vacuum`)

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
