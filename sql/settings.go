package sql

import (
	"cmp"
	"time"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/sql/syntax"
)

// Settings is what SET and PREPARE change, and the clock. The zero value has every default.
type Settings struct {
	// TimeZone is a name such as "Europe/Berlin". Empty means HomeZone, the engine's default; and if that is empty too, UTC.
	TimeZone string
	HomeZone string `json:"-"`
	// Now is when the statement started.
	Now time.Time `json:"-"`
	// IntegerDivision makes / mean //.
	IntegerDivision bool
	// Descending is the direction of a sort key that names none.
	Descending bool
	// Where NULLs go in a sort key of each direction that does not say.
	NullsFirstAscending, NullsFirstDescending bool
	// Prepared has the text of each prepared statement, by its folded name. It is read-only.
	Prepared map[string]string `json:",omitempty"`
}

// Zone is the time zone in force.
func (s Settings) Zone() string { return cmp.Or(s.TimeZone, s.HomeZone, "UTC") }

func (s Settings) session() functions.Session {
	return functions.Session{Zone: cmp.Or(s.TimeZone, s.HomeZone), Start: s.Now}
}

// direction is how a term sorts, with the defaults for what it leaves out.
func (s Settings) direction(term syntax.OrderTerm) (desc, nullsFirst bool) {
	desc = term.Direction == "DESC" || term.Direction == "" && s.Descending
	switch {
	case term.Nulls != "":
		return desc, term.Nulls == "FIRST"
	case desc:
		return desc, s.NullsFirstDescending
	}
	return desc, s.NullsFirstAscending
}

// operator is the function that a binary operator stands for.
func (s Settings) operator(op string) string {
	if op == "/" && s.IntegerDivision {
		return "//"
	}
	return op
}
