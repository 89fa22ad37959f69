package functions

import (
	"cmp"
	"strings"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/functions/regex"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

const patterns topic = "Regular expressions"

// withOptions declares an overload with and without a last argument of options, of which some are allowed besides the
// usual. The call always has them once it is bound.
func withOptions(o overload, allowed string, finish func(*plan.Expr, regex.Program) (*plan.Expr, error)) []overload {
	count := len(o.params)
	o = o.binds(func(e *plan.Expr) (*plan.Expr, error) {
		if len(e.Args) == count {
			e.Args = append(e.Args, plan.StringLit(""))
		}
		program, err := checkPattern(e.Args[1], e.Args[count], allowed)
		if err != nil || finish == nil {
			return e, err
		}
		return finish(e, program)
	})
	longer := o
	longer.params = append(o.params[:count:count], plan.String)
	return []overload{o, longer}
}

// checkPattern gives the program if the pattern is a constant.
func checkPattern(pattern, options *plan.Expr, allowed string) (regex.Program, error) {
	if !isLiteral(options) {
		return "", fault.At(fault.Query, options.Pos, "the options of a regular expression must be a constant other than NULL")
	}
	for _, option := range options.Value.Str {
		if !strings.ContainsRune("cilmnps \t\n"+allowed, option) {
			return "", fault.At(fault.Query, options.Pos, "%q is not an option of this function, which takes any of cilmnps%s", option, allowed)
		}
	}
	if !isLiteral(pattern) {
		return "", nil
	}
	spec := regexSpec(pattern.Value.Str, options.Value.Str)
	spec.Brief = true
	program, err := regex.Compile(spec)
	if err != nil {
		return "", fault.At(fault.Query, pattern.Pos, "%s: %v", badPattern, err)
	}
	return program, nil
}

func optionsOf(e *plan.Expr) string { return e.Args[len(e.Args)-1].Value.Str }

// programOf compiles a call's pattern now if it is a constant, and otherwise for each row.
func programOf(e *plan.Expr, options string, skipped int, test bool) *plan.Expr {
	pattern := e.Args[1]
	switch {
	case pattern.Kind != plan.ExprLiteral:
		return regexCompile.of(rawBytes, pattern, plan.StringLit(options), num(int64(skipped)))
	case pattern.Value.Null:
		return plan.NullOf(rawBytes)
	}
	spec := regexSpec(pattern.Value.Str, options)
	spec.Skipped, spec.Test = skipped, test
	program, err := regex.Compile(spec)
	if err != nil {
		return plan.Call(plan.OpFail, rawBytes, plan.StringLit(badPattern+": "+err.Error()))
	}
	return bytesLit(rawBytes, string(program))
}

// onGroup applies a kernel that takes a group, which may be beyond those that one program tracks.
func onGroup(k *Kernel, t plan.Type, e, group *plan.Expr) *plan.Expr {
	skipped := 0
	if g, ok := intLiteral(group); ok && g > regex.Tracked {
		skipped, group = int(g-1), num(1)
	}
	return k.of(t, e.Args[0], programOf(e, optionsOf(e), skipped, false), group)
}

func matching(extra string) overload {
	return takes(plan.String, plan.String).gives(plan.Bool).expands(func(e *plan.Expr) *plan.Expr {
		s, pattern, options := e.Args[0], e.Args[1], optionsOf(e)+extra
		if plain, ok := regex.Plain(regexSpec(pattern.Value.Str, options)); ok && isLiteral(pattern) {
			return callOf("contains", s, plan.StringLit(plain))
		}
		program := programOf(e, options, 0, true)
		if isLiteral(program) && regex.Program(program.Value.Str).HasDFA() {
			return regexTest.of(boolean, s, program)
		}
		return regexSearch.of(boolean, s, program)
	})
}

func init() {
	patterns.declare("regexp_matches", "Whether any part of a string matches. Also written `s ~ pattern`.", withOptions(matching(""), "", nil)...)
	patterns.declare("regexp_full_match", "Whether all of a string matches. Also written `s SIMILAR TO pattern`.", withOptions(matching("w"), "", nil)...)

	pair, grouped := takes(plan.String, plan.String), takes(plan.String, plan.String, plan.Int32)
	// With no group, the whole match is meant.
	groupZero := func(e *plan.Expr) (*plan.Expr, error) {
		return bindCall(e.Name, append([]*plan.Expr{e.Args[0], e.Args[1], zero(integer)}, e.Args[2:]...), 0)
	}
	patterns.declare("regexp_extract",
		"The first match or its group, or else the empty string. Given a constant list of names, a struct of the groups.",
		pair.gives(plan.String).binds(groupZero), takes(plan.String, plan.String, plan.String).gives(plan.String).binds(groupZero)).
		also(withOptions(grouped.gives(plan.String).expands(expandExtract), "k", checkGroup)...).
		also(withOptions(takes(plan.String, plan.String, listOf(plan.String)).expands(expandNamedGroups), "k", nameGroups)...)
	patterns.declare("regexp_extract_all", "Every match, or a group of each.", pair.gives(listOf(plan.String)).binds(groupZero)).
		also(withOptions(grouped.gives(listOf(plan.String)).expands(func(e *plan.Expr) *plan.Expr {
			return onGroup(regexExtractAll, e.Type, e, e.Args[2])
		}), "", checkHighGroup)...)

	patterns.declare("regexp_replace", "Replaces the first match, or with the option `g` each. `\\0` stands for it, and `\\1` to `\\9` for its groups.",
		withOptions(takes(plan.String, plan.String, plan.String).gives(plan.String).expands(func(e *plan.Expr) *plan.Expr {
			return regexReplace.of(varchar, e.Args[0], programOf(e, optionsOf(e), 0, false), e.Args[2])
		}), "g", func(e *plan.Expr, program regex.Program) (*plan.Expr, error) {
			if with := e.Args[2]; program != "" && isLiteral(with) && !program.Rewrites(with.Value.Str) {
				return nil, fault.At(fault.Query, with.Pos, "%s", badReplacement)
			}
			return e, nil
		})...)
	patterns.declare("regexp_split_to_array, string_split_regex, str_split_regex", "The pieces between matches.",
		withOptions(pair.gives(listOf(plan.String)).expands(func(e *plan.Expr) *plan.Expr {
			return orWhole(regexSplit.of(e.Type, e.Args[0], programOf(e, optionsOf(e), 0, false)), e.Args[0], e.Args[1])
		}), "", nil)...)
	patterns.declare("regexp_escape", "A pattern that matches just this string.", takes(plan.String).gives(plan.String).runs(regexEscape))
	patterns.declare("~~~", "`s GLOB pattern`: `*` matches any bytes, `?` any one, and `[a-c]` or `[!a-c]` one of a set.",
		pair.gives(plan.Bool).runs(globMatches))
}

func checkGroup(e *plan.Expr, _ regex.Program) (*plan.Expr, error) {
	if g, ok := intLiteral(e.Args[2]); !ok || g < 0 || g > 9 {
		return nil, fault.At(fault.Query, e.Args[2].Pos, "the group of regexp_extract must be a constant from 0 to 9; a list of names reaches later ones")
	}
	return e, nil
}

// checkHighGroup refuses beforehand what the kernel, which is given such a group under another number, cannot.
func checkHighGroup(e *plan.Expr, program regex.Program) (*plan.Expr, error) {
	if g, ok := intLiteral(e.Args[2]); ok && g > regex.Tracked && (program == "" || g > int64(program.Groups())) {
		return nil, fault.At(fault.Query, e.Args[2].Pos, "the pattern must be a constant that has a group %d", g)
	}
	return e, nil
}

func expandExtract(e *plan.Expr) *plan.Expr {
	found := onGroup(regexExtract, varchar, e, e.Args[2])
	if !strings.Contains(optionsOf(e), "k") {
		return found
	}
	program, group := found.Args[1], e.Args[2].Value.Int.Int64()
	if isLiteral(program) && group > int64(regex.Program(program.Value.Str).Groups()) {
		return e.Args[0]
	}
	return when(not(regexSearch.of(boolean, e.Args[0], program)), e.Args[0], found)
}

func nameGroups(e *plan.Expr, program regex.Program) (*plan.Expr, error) {
	if program == "" || !isLiteral(e.Args[2]) || e.Args[2].Value.Str == "" {
		return nil, fault.New(fault.Query, "regexp_extract gives a struct only for a constant pattern, and a constant list of one or more names")
	}
	var names []string
	var members []*plan.Expr
	for _, name := range packed.Parts(e.Args[2].Type, e.Args[2].Value.Str) {
		if name.Null {
			return nil, fault.New(fault.Query, "the name of a group cannot be NULL")
		}
		names, members = append(names, name.Str), append(members, plan.NullOf(varchar))
	}
	if len(names) > program.Groups() {
		return nil, fault.New(fault.Query, "there are %d names, but the pattern has %d groups", len(names), program.Groups())
	}
	shape, err := BindStruct(names, members, 0)
	e.Type = cmp.Or(shape, e).Type
	return e, err
}

func expandNamedGroups(e *plan.Expr) *plan.Expr {
	groups := make([]*plan.Expr, len(e.Type.Members()))
	for i := range groups {
		groups[i] = onGroup(regexExtract, varchar, e, num(int64(i+1)))
	}
	return unlessNull(packAll(e.Type, groups...), e.Args[0])
}
