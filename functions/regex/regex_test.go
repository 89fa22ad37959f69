package regex

import (
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gqe/gqe/functions/draft"
)

func oneOf(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func somePattern(r *rand.Rand, depth int) string {
	if depth == 0 {
		return oneOf(r, "a", "b", "é", ".", "[^a]", `\w`, `\pL`, "^", "$", `\b`, `\B`, "", "(?i:k)", "(?m:^)", "(?m:$)", "(?s:.)", `[^\s\S]`)
	}
	inner := somePattern(r, r.IntN(depth))
	switch r.IntN(4) {
	case 0:
		return inner + "|" + somePattern(r, depth-1)
	case 1:
		return oneOf(r, "(", "(?:") + inner + ")" + oneOf(r, "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,3}")
	}
	return inner + somePattern(r, depth-1)
}

func compiled(t *testing.T, spec Spec) Program {
	t.Helper()
	p, err := Compile(spec)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestSearchesAgreeWithGo(t *testing.T) {
	patterns := 400
	if os.Getenv("GQE_FULL") == "1" {
		patterns = 50000
	}
	r := rand.New(rand.NewPCG(1, 1))
	var m Matcher
	for i := range patterns {
		pattern := somePattern(r, 6)
		want := regexp.MustCompile(pattern)
		program, test := compiled(t, Spec{Pattern: pattern, Global: true, Brief: i%2 == 0}), compiled(t, Spec{Pattern: pattern, Test: true})
		for range 10 {
			s := ""
			for range r.IntN(9) {
				s += oneOf(r, "a", "a", "b", "é", " ", "\n", "K", "\u212a")
			}
			groups := want.FindStringSubmatchIndex(s)
			if test.HasDFA() && test.Test(s) != (groups != nil) {
				t.Fatalf("testing %q for %q does not give %v", s, pattern, groups != nil)
			}
			for g := range min(want.NumSubexp(), Tracked) + 1 {
				got, found := m.Use(program).Find(s, 0, g)
				if found != (groups != nil) || found && got != (Span{int32(groups[2*g]), int32(groups[2*g+1])}) {
					t.Fatalf("group %d of %q in %q is %v, %v; want %v", g, pattern, s, got, found, groups)
				}
			}
			if got := draft.String(func(w *draft.Writer) { m.Replace(w, s, `<\0>`) }); got != want.ReplaceAllString(s, "<${0}>") {
				t.Fatalf("replacing %q in %q gives %q", pattern, s, got)
			}
		}
	}
}

func TestLargePatterns(t *testing.T) {
	program := compiled(t, Spec{Pattern: "a.{30}b"})
	if got, _ := new(Matcher).Use(program).Find(strings.Repeat("a", 40)+"b", 0, 0); program.HasDFA() || got != (Span{9, 41}) {
		t.Errorf("the match is %v, and a DFA was built: %v", got, program.HasDFA())
	}
	if _, err := Compile(Spec{Pattern: strings.Repeat("(?:a?){1000}", 8)}); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("a pattern with millions of paths gives %v", err)
	}
}
