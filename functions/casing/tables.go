package casing

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// What a character may be, as bits.
const (
	alphabetic = 1 << iota
	cased
	ignorable // a sigma looks past it
	traitBits = iota
	// unknown stands for the traits of a character that Unicode has added or changed since Go's tables. No other is only cased.
	unknown = cased
)

// newPairs are the capitals and small letters that Unicode 16 and 17 paired, which Go's tables lack. Each row has the first
// of both, and their number.
var newPairs = [][3]rune{
	{0x1C89, 0x1C8A, 1}, {0xA7CB, 0x0264, 1}, {0xA7CC, 0xA7CD, 1}, {0xA7CE, 0xA7CF, 1}, {0xA7D2, 0xA7D3, 1}, {0xA7D4, 0xA7D5, 1},
	{0xA7DA, 0xA7DB, 1}, {0xA7DC, 0x019B, 1}, {0x10D50, 0x10D70, 22}, {0x16EA0, 0x16EBB, 25},
}

// mappings has what each character that has another case becomes in each Case.
var mappings = sync.OnceValue(func() map[rune][3]string {
	lower, upper, title := cases.Lower(language.Und), cases.Upper(language.Und), cases.Title(language.Und)
	all := map[rune][3]string{}
	for r := rune(0); r < 0x20000; r++ {
		if s := string(r); isCased(r) {
			if to := [3]string{Lower: lower.String(s), Upper: upper.String(s), Title: title.String(s)}; to != [3]string{s, s, s} {
				all[r] = to
			}
		}
	}
	for _, run := range newPairs {
		for i := range run[2] {
			to := [3]string{Lower: string(run[1] + i), Upper: string(run[0] + i), Title: string(run[0] + i)}
			all[run[0]+i], all[run[1]+i] = to, to
		}
	}
	return all
})

func isCased(r rune) bool {
	return unicode.In(r, unicode.Ll, unicode.Lu, unicode.Lt, unicode.Other_Lowercase, unicode.Other_Uppercase)
}

func traitsOf(r rune) (traits int) {
	const withinWords = "'.:\u00b7\u0387\u055f\u05f4\u2018\u2019\u2024\u2027\ufe13\ufe52\ufe55\uff07\uff0e\uff1a"
	emoji, changed := r >= 0x1F000 && r <= 0x1FAFF, r == 0x295 || r >= 0x363 && r <= 0x36F || r >= 0x1DD3 && r <= 0x1DE6 || r == 0x1171E
	if changed || !emoji && unicode.Is(unicode.Cn, r) {
		return unknown
	}
	if isCased(r) {
		traits = cased | alphabetic
	} else if unicode.In(r, unicode.L, unicode.Nl, unicode.Other_Alphabetic) {
		traits = alphabetic
	}
	if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Lm, unicode.Sk) || strings.ContainsRune(withinWords, r) {
		traits |= ignorable
	}
	return traits
}

// Header is the tables in CUDA: the mappings in order, and each character from which the traits differ, shifted above those.
func Header() string {
	var text strings.Builder
	text.WriteString("namespace gqe {\nstruct FullCase { i32 code, to[3][3]; };\nstatic __device__ const FullCase FULL_CASES[] = {\n")
	for _, r := range slices.Sorted(maps.Keys(mappings())) {
		fmt.Fprintf(&text, "{%d,{", r)
		for _, to := range mappings()[r] {
			text.WriteString("{")
			for _, c := range to {
				fmt.Fprintf(&text, "%d,", c)
			}
			text.WriteString("},")
		}
		text.WriteString("}},\n")
	}
	text.WriteString("};\nstatic __device__ const i32 CASE_TRAITS[] = {\n")
	last := -1
	for r := rune(0); r <= unicode.MaxRune; r++ {
		if traits := traitsOf(r); traits != last {
			last = traits
			fmt.Fprintf(&text, "%d,\n", int(r)<<traitBits|traits)
		}
		if r == 0x3FFFF {
			r = 0xDFFFF // the planes between are empty
		}
	}
	return text.String() + "};\n}\n"
}
