package shell

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/keyword"
	"github.com/gqe/gqe/internal/screen"
	"github.com/gqe/gqe/sql/syntax"
)

const namePattern = `"(?:[^"]|"")*"|[\pL_][\pL\pM\pN_$]*`

var (
	anyName   = regexp.MustCompile(namePattern)
	plainName = regexp.MustCompile(`^[\pL_][\pL\pM\pN_$]*$`)
	// lastName is the word that is being typed, and any qualifier.
	lastName = regexp.MustCompile(`(?:(` + namePattern + `)\.)?([\pL\pM\pN_$]*)$`)

	firstWords = strings.Fields(`select from with values create insert update delete drop describe summarize show explain set
		reset prepare execute pivot unpivot`)
	beforeTable = keyword.Set("from join into table view update describe summarize pivot unpivot")
	// otherWords are the useful keywords that are not reserved.
	otherWords = strings.Fields(`between bigint boolean columns cube current date decimal double exclude exists filter first
		following grouping ignore integer interval last nulls over partition preceding range recursive replace rollup rows sample
		sets tables timestamp timestamptz try_cast unbounded unnest varchar view within`)
)

// complete gives the word that ends at the cursor, and what it may become, in order. tables is called only if it is needed.
func complete(before, after string, tables func() []table) (word string, candidates []string) {
	if line := strings.TrimLeft(before, " "); strings.HasPrefix(line, ".") && !strings.Contains(line, "\n") {
		return completeCommand(line, tables)
	}
	// The statement at the cursor is the one that a letter typed there would belong to.
	spans, _ := syntax.Split(before + "x")
	if len(spans) == 0 {
		return "", nil
	}
	before = before[min(spans[len(spans)-1].Start, len(before)):]
	after, _, _ = strings.Cut(after, ";")
	if !finished(before + ";") { // a quote or a comment is open
		quote := strings.LastIndexByte(before, '"')
		if quote < 0 || !finished(before[:quote]+";") {
			return "", nil
		}
		before, word = before[:quote], before[quote:]
	}
	match := lastName.FindStringSubmatch(before)
	word, before = match[2]+word, before[:len(before)-len(match[0])]
	earlier, qualifier := namesIn(before), strings.Join(namesIn(match[1]), "")
	all := append(namesIn(before), namesIn(after)...)
	switch {
	case qualifier != "":
		return word, matching(word, spelt(word, columnsOf(qualified(qualifier, all, tables()))))
	case len(earlier) == 0:
		return word, matching(word, cased(word, firstWords))
	case beforeTable[earlier[len(earlier)-1]] && strings.HasSuffix(strings.ToLower(strings.TrimSpace(before)), earlier[len(earlier)-1]):
		return word, matching(word, spelt(word, namesOf(tables())))
	}
	candidates = spelt(word, columnsOf(mentioned(all, tables())))
	if word != "" {
		calls := slices.DeleteFunc(functions.Names(), func(name string) bool { return !unicode.IsLetter(rune(name[0])) })
		words := slices.Concat(slices.Collect(maps.Keys(keyword.Reserved)), slices.Collect(maps.Keys(keyword.FunctionOnly)), otherWords, calls)
		candidates = slices.Concat(candidates, spelt(word, namesOf(tables())), cased(word, words))
	}
	return word, matching(word, candidates)
}

func completeCommand(line string, tables func() []table) (word string, candidates []string) {
	name, word, hasArgument := strings.Cut(line, " ")
	switch i := slices.Index(commandNames(), name); {
	case !hasArgument:
		return name, matching(name, commandNames())
	case name == ".schema":
		return word, matching(word, spelt(word, namesOf(tables())))
	case i >= 0:
		return word, matching(word, commands()[i].choices())
	}
	return "", nil
}

// namesIn lists the words and quoted names of some SQL, in lower case and without their quotes.
func namesIn(sql string) []string {
	names := anyName.FindAllString(strings.ToLower(sql), -1)
	for i, name := range names {
		if name[0] == '"' {
			names[i] = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
		}
	}
	return names
}

// mentioned is the tables among names, or all if there are none, as before FROM is typed.
func mentioned(names []string, tables []table) []table {
	if found := named(names, tables); len(found) > 0 {
		return found
	}
	return tables
}

func named(names []string, tables []table) []table {
	return slices.DeleteFunc(slices.Clone(tables), func(t table) bool { return !slices.Contains(names, strings.ToLower(t.name)) })
}

// qualified is the table that has this name or alias, or else those that are mentioned.
func qualified(qualifier string, names []string, tables []table) []table {
	meant := []string{qualifier}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "as" })
	for i := 1; i < len(names); i++ {
		if names[i] == qualifier {
			meant = append(meant, names[i-1])
		}
	}
	return mentioned(meant, mentioned(append(names, qualifier), tables))
}

func namesOf(tables []table) (names []string) {
	for _, t := range tables {
		names = append(names, t.name)
	}
	return names
}

func columnsOf(tables []table) (names []string) {
	for _, t := range tables {
		names = append(names, t.columns...)
	}
	return names
}

// spelt quotes the names that need it, or all if word opens a quote. The editor shows what it is given as it is, so names
// with control characters are left out.
func spelt(word string, names []string) (spellings []string) {
	for _, name := range names {
		key := syntax.Fold(name)
		if strings.HasPrefix(word, `"`) || !plainName.MatchString(name) || keyword.Reserved[key] || keyword.FunctionOnly[key] {
			name = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
		}
		if screen.Line(name) == name {
			spellings = append(spellings, name)
		}
	}
	return spellings
}

// cased puts keywords in capitals if word is.
func cased(word string, keywords []string) []string {
	if word == strings.ToLower(word) {
		return keywords
	}
	return strings.Fields(strings.ToUpper(strings.Join(keywords, " ")))
}

// matching keeps the candidates that start with word, in any case and past any quote. Of those that differ only in case it
// keeps the first.
func matching(word string, candidates []string) (found []string) {
	word = strings.ToLower(word)
	for _, c := range candidates {
		if key := strings.ToLower(c); strings.HasPrefix(key, word) || strings.HasPrefix(key, `"`+word) {
			found = append(found, c)
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	return slices.CompactFunc(found, strings.EqualFold)
}

// sharedStart is what all the candidates start with, in any case.
func sharedStart(candidates []string) []rune {
	shared := []rune(candidates[0])
	for _, c := range candidates[1:] {
		other, n := []rune(c), 0
		for n < min(len(shared), len(other)) && unicode.ToLower(shared[n]) == unicode.ToLower(other[n]) {
			n++
		}
		shared = shared[:n]
	}
	return shared
}
