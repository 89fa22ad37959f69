package functions

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gqe/gqe/plan"
)

const (
	referenceFolder = "../docs/functions"
	referenceMarker = "<!-- Written by `go test ./functions -run TestReference -update`. -->\n"
)

// trialArguments are ways to call an overload: with columns, and with constants in place of all but the first.
func trialArguments(o overload) (calls [][]*plan.Expr) {
	for _, anything := range []plan.Type{varchar, bigint, plan.ListOf(varchar), plan.MapOf(varchar, bigint)} {
		for _, constant := range []string{"", "a", "day", "nfc", "matches", "UTC", "%Y", "$.a", "$..a", `{"a":"INTEGER"}`} {
			var args []*plan.Expr
			for i, p := range o.params {
				t := map[plan.Kind]plan.Type{anyKind: anything, plan.Decimal: plan.DecimalOf(9, 2), plan.List: plan.ListOf(anything)}[p]
				if t.Kind == plan.Null {
					t = typeFor(p)
				}
				switch arg := plan.Ref(plan.Column{ID: 1, Type: t}); {
				case constant == "" || i == 0 || t != varchar && !t.IsInteger():
					args = append(args, arg)
				case t == varchar:
					args = append(args, plan.StringLit(constant))
				default:
					args = append(args, plan.Lit(t, plan.IntValue(1)))
				}
			}
			calls = append(calls, args)
		}
	}
	return calls
}

// cpuKernels adds those of e's kernels that have no device code.
func cpuKernels(e *plan.Expr, seen map[*plan.Expr]bool, found map[string]bool) {
	if seen[e] {
		return
	}
	seen[e] = true
	if e.Kind == plan.ExprKernel && LookupKernel(e.Name).CUDA == "" {
		found[e.Name] = true
	}
	if expansionOf(e) != nil {
		cpuKernels(Expand(e), seen, found)
	}
	for _, a := range e.Args {
		cpuKernels(a, seen, found)
	}
}

// onGPU says whether a function's calls run there, and notes the kernels that keep some from doing so.
func onGPU(f *function, reached map[string]bool) string {
	var do, doNot bool
	for _, o := range f.overloads {
		for _, args := range trialArguments(o) {
			e, err := Bind(f.names[0], args, 0)
			if err != nil {
				continue
			}
			found := map[string]bool{}
			cpuKernels(e, map[*plan.Expr]bool{}, found)
			do, doNot = do || len(found) == 0, doNot || len(found) > 0
			for name := range found {
				reached[name] = true
			}
		}
	}
	switch {
	case !doNot:
		return "Yes"
	case do:
		return "**Some calls**"
	}
	return "**No**"
}

func referencePages(t *testing.T) map[string]string {
	pages, reached := map[string]string{}, map[string]bool{}
	for _, f := range allFunctions() {
		if !strings.HasSuffix(f.doc, ".") {
			t.Errorf("%s needs a sentence of documentation", f.names[0])
		}
		file := strings.ReplaceAll(strings.ToLower(strings.ReplaceAll(f.topic, ",", "")), " ", "-") + ".md"
		if pages[file] == "" {
			pages[file] = fmt.Sprintf("# %s\n\n%s\n[functions.md](../functions.md) says how to read this table.\n\n"+
				"| Name | Types | GPU | Meaning |\n|---|---|---|---|\n", f.topic, referenceMarker)
		}
		row := []string{"`" + strings.Join(f.names, "`, `") + "`", strings.Join(shapes(f.overloads), "<br>"), onGPU(f, reached), f.doc}
		pages[file] += "| " + strings.Join(mapSlice(row, strings.NewReplacer(`\|`, `\|`, "|", `\|`).Replace), " | ") + " |\n"
	}
	// docs/functions.md itself says that this cast stays on the CPU.
	cpuKernels(plan.Cast(plan.Ref(plan.Column{Type: plan.Of(plan.JSON)}), plan.MapOf(varchar, bigint)), map[*plan.Expr]bool{}, reached)
	for name, k := range kernels {
		if k.CUDA == "" && !reached[name] {
			t.Errorf("no page says that %s runs only on the CPU; give trialArguments a call that reaches it", name)
		}
	}
	return pages
}

func TestReference(t *testing.T) {
	pages, index := referencePages(t), string(must(os.ReadFile(referenceFolder+".md")))
	for file, want := range pages {
		path := filepath.Join(referenceFolder, file)
		if *update {
			succeed(t, os.WriteFile(path, []byte(want), 0o644))
		} else if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("docs/functions/%s is stale; run go test ./functions -run TestReference -update", file)
		}
		if !strings.Contains(index, "(functions/"+file+")") {
			t.Errorf("docs/functions.md needs a link to functions/%s", file)
		}
	}
	files := must(os.ReadDir(referenceFolder))
	if i := slices.IndexFunc(files, func(file os.DirEntry) bool { return pages[file.Name()] == "" }); i >= 0 {
		t.Errorf("no topic has the page docs/functions/%s; remove it", files[i].Name())
	}
}
