package zone

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// Of is a table of the named zones. It leaves out a name that is unknown.
func Of(names ...string) Table {
	var keys []string
	for _, name := range names {
		if key := strings.ToLower(name); known()[key].name != "" {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return build(slices.Compact(keys))
}

// All is the table of every zone, for names that only the rows will tell. It takes about half a megabyte.
func All() Table { return all() }

var all = sync.OnceValue(func() Table { return build(slices.Sorted(maps.Keys(known()))) })

func build(keys []string) Table {
	table := make([]byte, word+len(keys)*entrySize)
	binary.LittleEndian.PutUint64(table, uint64(len(keys)))
	placed := map[string]int{} // many zones are others under another name
	for i, key := range keys {
		rules := rulesOf(known()[key].source)
		if placed[rules] == 0 {
			placed[rules], table = len(table), append(table, rules...)
		}
		e := table[word+i*entrySize:]
		copy(e, key)
		binary.LittleEndian.PutUint64(e[longestName:], uint64(placed[rules]))
	}
	return Table(table)
}

var madeRules sync.Map // from source to string

func rulesOf(s source) string {
	if rules, ok := madeRules.Load(s); ok {
		return rules.(string)
	}
	rules := make([]byte, word)
	location, previous := s.location(), 0
	for at := time.Unix(longAgo, 0).In(location); !at.IsZero() && at.Year() < cycleEnd; {
		if _, offset := at.Zone(); offset != previous || len(rules) == word {
			rules = binary.LittleEndian.AppendUint64(rules, uint64(at.Unix()<<offsetBits|int64(offset)&(1<<offsetBits-1)))
			previous = offset
		}
		_, next := at.ZoneBounds()
		if !next.IsZero() && !next.After(at) {
			next = at.Add(24 * time.Hour) // under a recurring rule, Go ends a leap year's last span a day early
		}
		at = next
	}
	binary.LittleEndian.PutUint64(rules, uint64(len(rules)/word-1))
	madeRules.Store(s, string(rules))
	return string(rules)
}
