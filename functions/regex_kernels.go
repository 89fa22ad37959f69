package functions

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/gqe/gqe/functions/draft"
	"github.com/gqe/gqe/functions/regex"
)

// The kernels of regular expressions take the text, and then a regex.Program.

const badPattern = "invalid regular expression"

var (
	// regexCompile serves patterns that are not constants. It takes the options as regexSpec does, and the groups to skip.
	regexCompile = try3("regexp with a varying pattern", "", badPattern, func(_ *Call, pattern, options string, skipped int64) (string, error) {
		spec := regexSpec(pattern, options)
		spec.Skipped, spec.Brief = int(skipped), true
		program, err := regex.Compile(spec)
		if err != nil {
			return "", fmt.Errorf("%s: %w", badPattern, err)
		}
		return string(program), nil
	}).calls("")

	regexTest = map2("regex_test", "regex.cuh", func(s, program string) bool { return regex.Program(program).Test(s) })

	regexSearch = kernel("regex_search", "regex.cuh", Bool, []Class{Str, Str}, func(c *Call) error {
		matcher := matcherOf(c)
		for i, s := range c.Args[0].Strs {
			_, c.Out.Bools[i] = matcher(i).Find(s, 0, 0)
		}
		return nil
	}).withScratch()

	regexExtract = kernel("regex_extract", "regex.cuh", Str, []Class{Str, Str, Int}, func(c *Call) error {
		matcher := matcherOf(c)
		for i, s := range c.Args[0].Strs {
			group, _ := matcher(i).Find(s, 0, int(c.Args[2].Ints[i]))
			c.Out.Strs[i] = group.Of(s)
		}
		return nil
	}).withScratch()

	regexExtractAll = drafting("regex_extract_all", "regex.cuh", "the pattern has no such group, or it is above 15", []Class{Str, Str, Int},
		func(c *Call) func(*draft.Writer, int) bool {
			matcher := matcherOf(c)
			return func(w *draft.Writer, i int) bool {
				s, group := c.Args[0].Strs[i], c.Args[2].Ints[i]
				return group < 0 || matcher(i).Each(s, int(group), func(g regex.Span) {
					if g.Start < 0 {
						putNullPiece(w)
					} else {
						putPiece(w, g.Of(s))
					}
				})
			}
		})

	regexSplit = drafting("regex_split", "regex.cuh", "", []Class{Str, Str}, func(c *Call) func(*draft.Writer, int) bool {
		matcher := matcherOf(c)
		return func(w *draft.Writer, i int) bool {
			matcher(i).Split(c.Args[0].Strs[i], func(piece string) { putPiece(w, piece) })
			return true
		}
	})

	regexReplace = drafting("regex_replace", "regex.cuh", badReplacement+", or "+tooLong, []Class{Str, Str, Str},
		func(c *Call) func(*draft.Writer, int) bool {
			matcher := matcherOf(c)
			return func(w *draft.Writer, i int) bool {
				with := c.Args[2].Strs[i]
				if !regex.Program(c.Args[1].Strs[i]).Rewrites(with) {
					return false
				}
				matcher(i).Replace(w, c.Args[0].Strs[i], with)
				return true
			}
		})

	regexEscape = draft1("regex_escape", "regex.cuh", "", func(w *draft.Writer, s string) bool {
		for _, c := range []byte(s) {
			if c < utf8.RuneSelf && c != '_' && !isAlphanumeric(c) {
				w.Byte('\\')
			}
			if c == 0 {
				w.Text("x00")
			} else {
				w.Byte(c)
			}
		}
		return true
	})

	globMatches = map2("glob", "regex.cuh", matchGlob)
)

const badReplacement = `a backslash in the replacement must come before another, or the digit of a group that the pattern has`

func isAlphanumeric(c byte) bool { return c-'0' < 10 || c|0x20-'a' < 26 }

// matcherOf shares one matcher's scratch among a call's rows.
func matcherOf(c *Call) func(row int) *regex.Matcher {
	var m regex.Matcher
	return func(row int) *regex.Matcher { return m.Use(regex.Program(c.Args[1].Strs[row])) }
}

// regexSpec reads DuckDB's options, of which a later one overrides an earlier, and w for a match of the whole text.
func regexSpec(pattern, options string) regex.Spec {
	has := func(on, off string) bool {
		return strings.LastIndexAny(options, on) > strings.LastIndexAny(options, off)
	}
	return regex.Spec{
		Pattern: pattern, FoldCase: has("i", "c"), DotNL: has("s", "mnp"), Literal: has("l", ""), Global: has("g", ""), Whole: has("w", ""),
	}
}

// matchGlob works on bytes, as DuckDB does. Like matchLike, it goes back only to the latest star.
func matchGlob(s, pattern string) bool {
	for i, p, retryAt, afterStar := 0, 0, 0, -1; i < len(s) || p < len(pattern); {
		if p < len(pattern) && pattern[p] == '*' {
			p, afterStar, retryAt = p+1, p+1, i
			continue
		}
		if i == len(s) {
			return false
		}
		switch next := globStep(pattern, p, s[i]); {
		case next >= 0:
			i, p = i+1, next
		case afterStar < 0:
			return false
		default:
			i, retryAt, p = retryAt+1, retryAt+1, afterStar
		}
	}
	return true
}

// globStep is the offset after the element of a pattern at p, if that matches c; otherwise -1.
func globStep(pattern string, p int, c byte) int {
	switch {
	case p == len(pattern):
	case pattern[p] == '[':
		return globSet(pattern, p+1, c)
	case pattern[p] == '\\':
		if p+1 < len(pattern) && pattern[p+1] == c {
			return p + 2
		}
	case pattern[p] == '?' || pattern[p] == c:
		return p + 1
	}
	return -1
}

func globSet(pattern string, p int, c byte) int {
	among, invert := false, strings.HasPrefix(pattern[p:], "!")
	if invert {
		p++
	}
	for start := p; p < len(pattern); p++ {
		lo := pattern[p]
		if lo == ']' && p > start {
			if among == invert {
				break
			}
			return p + 1
		}
		if p+2 < len(pattern) && pattern[p+1] == '-' && pattern[p+2] != ']' {
			p += 2
		}
		among = among || lo <= c && c <= pattern[p]
	}
	return -1
}
