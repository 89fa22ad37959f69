package tpch

import "slices"

// TableNames lists the tables, smallest first.
func TableNames() []string {
	names := make([]string, len(tables))
	for i, t := range tables {
		names[i] = t.name
	}
	return names
}

func findColumn(name string) *column {
	for _, t := range tables {
		if i := slices.IndexFunc(t.columns, func(c column) bool { return c.Name == name }); i >= 0 {
			return &t.columns[i]
		}
	}
	return &column{}
}

// IsKey reports whether the column of that name is a key or refers to one.
func IsKey(column string) bool { return findColumn(column).isKey }

// IsComment reports whether the column of that name is cut from the text that StartText makes.
func IsComment(column string) bool { return findColumn(column).isComment }

// Choices lists the values of a column that chooses from a list, such as n_name, or the colors that make up p_name.
func Choices(column string) []string { return slices.Clone(findColumn(column).entries) }

// RegionOf names the region of one of the nations in Choices("n_name").
func RegionOf(nation string) string { return regions[nationRegions[slices.Index(nations, nation)]] }

// ScaleOf is the scale factor at which the orders table has so many rows.
func ScaleOf(orders int64) float64 { return float64(orders) / float64(sizesAt(1).orders) }

// SameScale reports whether two scale factors give as many orders.
func SameScale(a, b float64) bool { return sizesAt(a).orders == sizesAt(b).orders }
