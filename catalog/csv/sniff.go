package csv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gqe/gqe/catalog/internal/blocks"
)

const (
	sampleRows    = 256
	mostTitleRows = 32
)

// guess is the first rows of a file under one dialect.
type guess struct {
	dialect
	rows    []sampleRow // without the empty ones
	title   int         // how many lie above the table
	quoted  bool
	flawed  bool // the rows stop at one that cannot be split
	matches int  // rows as wide as the table's first
}

type sampleRow struct {
	from, to      int
	values        []string
	typed         []bool // whether each is more than text
	filled, types int    // how many are not empty, and typed
}

// sniff picks the dialect under which the first rows look most like a table. Offsets count from the start of head.
func (l *Layout) sniff(head string, whole bool, sep byte) *guess {
	o := &l.Options
	delimiters := []byte{',', ';', '\t', '|'}
	if o.Delimiter != nil {
		delimiters = []byte{*o.Delimiter}
	} else if sep != 0 {
		delimiters = []byte{sep}
	}
	var best *guess
	for i, delimiter := range delimiters {
		if i > 0 && strings.IndexByte(head, delimiter) < 0 {
			continue
		}
		for k, d := range l.quotings(head, delimiter) {
			g := l.try(d, head, whole)
			if k > 0 && g.flawed || k > 0 && d.Quote == '\'' && !g.quoted {
				continue
			}
			// Where there are no double quotes, single ones around whole values are quotes.
			if order := g.compare(best); order > 0 || order == 0 && d.Quote == '\'' && best.Delimiter == delimiter {
				best = g
			}
		}
	}
	return best
}

// quotings lists the dialects with a delimiter that head may have, the usual one first.
func (l *Layout) quotings(head string, delimiter byte) []dialect {
	o := &l.Options
	d := dialect{Delimiter: delimiter, Quote: *cmp.Or(o.Quote, new(byte('"')))}
	d.Escape = cmp.Or(*cmp.Or(o.Escape, &d.Quote), d.Quote)
	line, _, _ := strings.Cut(head[max(0, strings.IndexByte(head, delimiter)):], "\n")
	all := strings.Count(line, string(delimiter))
	d.Padded = delimiter != ' ' && all > 0 && all == strings.Count(line, string(delimiter)+" ")
	dialects := []dialect{d}
	if o.Escape == nil && strings.Contains(head, `\`+string(d.Quote)) {
		dialects = append(dialects, dialect{delimiter, d.Quote, '\\', d.Padded})
	}
	if o.Quote == nil && !strings.Contains(head, `"`) && strings.Contains(head, string(delimiter)+"'") {
		dialects = append(dialects, dialect{delimiter, '\'', '\'', d.Padded})
	} else if o.Quote == nil && delimiter == '\t' && strings.Contains(head, `"`) {
		dialects = append(dialects, dialect{Delimiter: delimiter, Padded: d.Padded})
	}
	return dialects
}

func (l *Layout) try(d dialect, head string, whole bool) *guess {
	g := &guess{dialect: d}
	if n := d.cut(head); !whole && n > 0 {
		head = head[:n]
	}
	var ends []uint32
	for at := 0; at < len(head) && len(g.rows) < sampleRows; {
		row := sampleRow{from: at}
		var err error
		if ends, row.to, err = d.split(head, at, ends[:0]); err != nil {
			g.flawed = true
			break
		}
		for _, end := range ends {
			v, quoted := d.value(head[at:end])
			v = strings.TrimSpace(v)
			typed := l.parser.Fits(v, l.parser.Allowed(false)) != 0 || v != "" && strings.Trim(v, "0123456789") == ""
			row.values, row.typed, g.quoted, at = append(row.values, v), append(row.typed, typed), g.quoted || quoted, int(end)+1
			row.filled, row.types = row.filled+count(v != ""), row.types+count(typed)
		}
		if at = row.to; row.filled > 0 {
			g.rows = append(g.rows, row)
		}
	}
	if l.Options.Skip == nil && !l.Options.OnlyTyped && *cmp.Or(l.Options.Header, new(true)) {
		g.title = g.findTitle()
	}
	for _, row := range g.rows[g.title:] {
		g.matches += count(len(row.values) == g.width())
	}
	return g
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (g *guess) width() int {
	if len(g.rows) == 0 {
		return 0
	}
	return len(g.rows[g.title].values)
}

// compare is above 0 if g is the better.
func (g *guess) compare(other *guess) int {
	if other == nil {
		return 1
	}
	score := func(g *guess) []int {
		types := 0
		for _, row := range g.rows[g.title:] {
			types += row.types
		}
		return []int{count(g.width() > 1), count(!g.flawed), 1000 * g.matches / max(1, len(g.rows)-g.title), -g.title, types, g.width()}
	}
	return slices.Compare(score(g), score(other))
}

// findTitle counts the rows above a header, if they are sparse and it heads the rest. A first row that merely lacks a name or two
// is no title.
func (g *guess) findTitle() int {
	fullest := 0
	for i, row := range g.rows[:min(len(g.rows), mostTitleRows)] {
		width, below := len(row.values), g.rows[i+1:]
		same, types := 0, 0
		for _, other := range below {
			same, types = same+count(len(other.values) == width), types+other.types
		}
		narrower := !slices.ContainsFunc(g.rows[:i], func(r sampleRow) bool { return len(r.values) >= width })
		if i > 0 && row.types == 0 && row.filled > fullest && row.filled >= width-1 && 2*same > len(below) {
			apart := g.rows[i-1].to < row.from
			if narrower && (apart || types > 0 && fullest <= 2 || fullest == 1 && width > 2) || types > 0 && 2*fullest <= width {
				return i
			}
		}
		fullest = max(fullest, row.filled)
	}
	return 0
}

// hasHeader reports whether the table's first row is all text, or has text above a column that is not.
func (g *guess) hasHeader() bool {
	first := g.rows[g.title]
	for i, v := range first.values {
		typed, text := tally(g.rows[g.title+1:], i)
		if v != "" && !first.typed[i] && typed > 8*text {
			return true
		}
	}
	return first.types == 0
}

// preamble gives the length of the lines that the options skip, or of Excel's line that names the separator.
func (l *Layout) preamble(t *blocks.Text) (length int, sep byte, _ error) {
	if l.Options.Skip == nil {
		if rest, ok := strings.CutPrefix(t.Head, "sep="); ok && len(rest) > 1 && isLineEnd(rest[1]) {
			return nextLine(t.Head, len("sep=;")), rest[0], nil
		}
		return 0, 0, nil
	}
	for range *l.Options.Skip {
		n := strings.IndexAny(t.Head[length:], "\r\n")
		if n < 0 && t.Whole {
			return len(t.Head), 0, nil
		} else if n < 0 {
			return 0, 0, blocks.Flawed(length, "is as far as skip reaches; skip the rest with OFFSET")
		}
		length = nextLine(t.Head, length+n)
	}
	return length, 0, nil
}
