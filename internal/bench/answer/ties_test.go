package answer

import "testing"

// The query is ordered by its first column, and has LIMIT 4.
func TestTiesAcrossALimit(t *testing.T) {
	const types = "int double"
	orders := func() (*Table, *Table, error) {
		return table(t, types, "[[1,1], [1,2], [2,3], [3,4], [3,5], [3,6], [4,7]]"),
			table(t, types, "[[1,2], [1,1.0000000001], [2,3], [3,6], [3,5], [3,4], [4,7]]"), nil
	}
	for rows, want := range map[string]string{
		"[[1,1], [1,2], [2,3], [3,4]]": "",
		"[[1,2], [1,1], [2,3], [3,5]]": "",
		"[[1,1], [1,1], [2,3], [3,4]]": "row 2 is none of the 2",
		"[[1,1], [2,3], [1,2], [3,4]]": "row 2 is none of the 2",
		"[[1,1], [1,2], [2,3], [4,7]]": "row 4 is none of the 3",
		"[[1,1], [1,2], [2,3]]":        "got 3 rows, want 4",
	} {
		expect(t, table(t, types, "[[1,1], [1,2], [2,3], [3,4]]").CompareAmongTies(table(t, types, rows), orders), want)
	}
}
