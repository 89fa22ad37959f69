//go:build !amd64

package functions

// skipAhead leaves the whole search to index.
func skipAhead(out, starts []int64, _ []string, _ string) { copy(out, starts) }
