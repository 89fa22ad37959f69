package zone

import (
	"cmp"
	_ "embed" // for the names
	"fmt"
	"os"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // for machines that have no zones installed

	"github.com/gqe/gqe/internal/fault"
)

// UTC names the zone whose clocks show instants as they are held.
const UTC = "UTC"

// ianaNames lists $GOROOT/lib/time/zoneinfo.zip. The time package loads a zone by its exact name, but lists none.
//
//go:embed names.txt
var ianaNames string

// abbreviations are the old names from Java that ICU, and so DuckDB, still knows.
const abbreviations = `ACT Australia/Darwin AET Australia/Sydney AGT America/Buenos_Aires ART Africa/Cairo AST America/Anchorage
	BET America/Sao_Paulo BST Asia/Dhaka CAT Africa/Maputo CNT America/St_Johns CST America/Chicago CTT Asia/Shanghai
	EAT Africa/Nairobi ECT Europe/Paris IET America/Indianapolis IST Asia/Kolkata JST Asia/Tokyo MIT Pacific/Apia
	NET Asia/Yerevan NST Pacific/Auckland PLT Asia/Karachi PNT America/Phoenix PRT America/Puerto_Rico
	PST America/Los_Angeles SST Pacific/Guadalcanal VST Asia/Ho_Chi_Minh`

// A source is where a name's rules come from: a zone of the IANA, or else an offset in seconds.
type source struct {
	iana   string
	offset int
}

type entry struct {
	name string
	source
}

// known has each zone under its name in lower case.
var known = sync.OnceValue(func() map[string]entry {
	all := map[string]entry{}
	add := func(name string, s source) { all[strings.ToLower(name)] = entry{name, s} }
	for hours := -14; hours <= 14; hours++ {
		for _, format := range []string{"%+d", "%+03d", "%+03d00", "%+03d:00"} {
			add("UTC"+fmt.Sprintf(format, hours), source{offset: hours * 3600})
			add("GMT"+fmt.Sprintf(format, hours), source{offset: hours * 3600})
		}
		for _, minutes := range []int{30, 45} {
			offset := hours*3600 + minutes*60
			if hours < 0 {
				offset = hours*3600 - minutes*60
			}
			add(fmt.Sprintf("GMT%+03d:%d", hours, minutes), source{offset: offset})
		}
	}
	for pairs := strings.Fields(abbreviations); len(pairs) > 0; pairs = pairs[2:] {
		add(pairs[0], source{iana: pairs[1]})
	}
	for name := range strings.FieldsSeq(ianaNames) {
		add(name, source{iana: name})
	}
	return all
})

// Canonical is the usual spelling of a zone's name, which may be in either case.
func Canonical(name string) (string, error) {
	if name == UTC {
		return name, nil
	}
	if e, ok := known()[strings.ToLower(name)]; ok {
		return e.name, nil
	}
	advice := fault.DidYouMean(name, strings.Fields(ianaNames))
	return "", fault.New(fault.Query, "no time zone %.80q%s", name, cmp.Or(advice, "; name one as in 'Europe/Paris', 'UTC' or 'UTC+2'"))
}

// Machine is the zone that TZ or /etc/localtime names, or else UTC.
func Machine() string {
	name, set := os.LookupEnv("TZ")
	if name = strings.TrimPrefix(name, ":"); !set {
		name = "/etc/localtime"
	}
	if target, err := os.Readlink(name); err == nil && !strings.Contains(name, "zoneinfo/") {
		name = target
	}
	if _, below, found := strings.Cut(name, "zoneinfo/"); found {
		name = below
	}
	if name, err := Canonical(name); err == nil && name != "Etc/UTC" {
		return name
	}
	return UTC
}

// Portable is a zone's name as Arrow has it: the IANA's, or an offset such as "+02:00".
func Portable(name string) string {
	if name == "" || name == UTC {
		return UTC
	}
	s := known()[strings.ToLower(name)].source
	return cmp.Or(s.iana, time.Unix(0, 0).In(s.location()).Format("-07:00"))
}

// FromPortable undoes Portable.
func FromPortable(name string) string {
	if strings.HasPrefix(name, "+") || strings.HasPrefix(name, "-") {
		return "GMT" + name
	}
	return name
}

func (s source) location() *time.Location {
	if s.iana == "" {
		return time.FixedZone("", s.offset)
	}
	location, err := time.LoadLocation(s.iana)
	if err != nil {
		panic("zone: names.txt has a zone that Go lacks: " + err.Error())
	}
	return location
}
