package layers

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/gqe/gqe"

// layers lists folders from the top down. A package belongs to the longest entry that contains it, and may import from
// that entry and from lower rows. "." is the root package alone.
var layers = [][]string{
	{"cmd/gqe", "cmd/libgqe"},
	{"internal/cli"},
	{"internal/bench", "internal/shell", "internal/sqltest", "internal/layers"},
	{"server"},
	{"."},
	{"internal/remote"},
	{"internal/engine"},
	{"cluster", "internal/output"},
	{"sql", "substrait"},
	{"optimizer", "internal/relational"},
	{"exec"},
	{"operators"},
	{"catalog"},
	{"shuffle"},
	{"gpu", "cpu"},
	{"pipeline", "plan/explain"},
	{"functions"},
	{"plan"},
	{"memory"},
	{"internal/destination", "internal/excerpt"},
	{"internal/objects"},
	{"internal/parallel", "internal/cputime"},
	{"internal/fault", "internal/limit", "internal/failpoint", "internal/wide", "internal/keyword", "internal/screen", "internal/version"},
}

// confined maps each library to the only folder that may import it.
var confined = map[string]string{
	"github.com/ebitengine/purego": "gpu",
	"github.com/NVIDIA/go-nvml":    "gpu",
}

// testOnly lists what must never be linked into a program.
var testOnly = []string{"testing", module + "/gpu/emulator", module + "/internal/sqltest", module + "/internal/objects/s3test"}

func within(pkg, folder string) bool { return pkg == folder || strings.HasPrefix(pkg, folder+"/") }

// local turns an import path into a folder of this module.
func local(imported string) (string, bool) {
	return path.Join(".", strings.TrimPrefix(imported, module)), within(imported, module)
}

// place returns the entry that pkg belongs to, or "", and its row.
func place(pkg string) (entry string, row int) {
	for i, folders := range layers {
		for _, folder := range folders {
			if within(pkg, folder) && len(folder) > len(entry) {
				entry, row = folder, i
			}
		}
	}
	return entry, row
}

// graph maps each package's folder to its import paths.
type graph map[string][]string

// readGraph parses files rather than ask the go command, so that it sees those of every platform and build tag, and so
// that the test cache notices when they change. Tests may import upwards, and are left out.
func readGraph(root fs.FS) (graph, error) {
	g := graph{}
	return g, fs.WalkDir(root, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if d.IsDir() {
			if _, err := fs.Stat(root, name+"/go.mod"); err == nil || d.Name() == "testdata" || d.Name()[0] == '.' {
				return fs.SkipDir
			}
			return nil
		}
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		text, err := fs.ReadFile(root, name)
		if err != nil || strings.HasPrefix(string(text), "//go:build cgo && emulator\n") { // which only tests ask for
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
		if err != nil {
			return err
		}
		imports := g[path.Dir(name)]
		for _, spec := range file.Imports {
			if imported, err := strconv.Unquote(spec.Path.Value); err == nil && !slices.Contains(imports, imported) {
				imports = append(imports, imported)
			}
		}
		g[path.Dir(name)] = imports
		return nil
	})
}

func (g graph) violations() []string {
	var found []string
	for pkg, imports := range g {
		entry, row := place(pkg)
		if entry == "" {
			found = append(found, pkg+" is in no layer; add it to the table in internal/layers")
			continue
		}
		for _, imported := range imports {
			if folder, ok := local(imported); ok {
				if other, otherRow := place(folder); other != "" && other != entry && otherRow <= row {
					found = append(found, fmt.Sprintf("%s imports %s, which is not in a lower layer", pkg, folder))
				}
			}
			for library, owner := range confined {
				if within(imported, library) && !within(pkg, owner) {
					found = append(found, fmt.Sprintf("%s imports %s, which only %s may", pkg, library, owner))
				}
			}
		}
	}
	found = append(found, g.linkedTestCode()...)
	slices.Sort(found)
	return found
}

// linkedTestCode follows imports from the commands and from the root package, which other people's programs link.
func (g graph) linkedTestCode() (found []string) {
	linked := append([]string{"."}, layers[0]...)
	for i := 0; i < len(linked); i++ {
		for _, imported := range g[linked[i]] {
			folder, ok := local(imported)
			if slices.ContainsFunc(testOnly, func(banned string) bool { return within(imported, banned) }) {
				found = append(found, fmt.Sprintf("%s links %s, which is for tests only", linked[i], imported))
			} else if ok && !slices.Contains(linked, folder) {
				linked = append(linked, folder)
			}
		}
	}
	return found
}

func TestImportOrder(t *testing.T) {
	g, err := readGraph(os.DirFS("../.."))
	if err != nil || !slices.Contains(g["gpu/cuda"], "github.com/ebitengine/purego") {
		t.Fatalf("the module was not read: %v", err)
	}
	for _, violation := range g.violations() {
		t.Error(violation)
	}
}

func TestViolationsAreFound(t *testing.T) {
	got := graph{
		".":            {module + "/gpu", module + "/sql"},
		"gpu":          {module + "/gpu/emulator", module + "/plan", "github.com/ebitengine/purego"},
		"cpu":          {module + "/gpu/cuda", "github.com/NVIDIA/go-nvml/pkg/nvml"},
		"plan/explain": {module + "/plan", module},
		"stray":        nil,
	}.violations()
	want := []string{
		"cpu imports github.com/NVIDIA/go-nvml, which only gpu may",
		"cpu imports gpu/cuda, which is not in a lower layer",
		"gpu links " + module + "/gpu/emulator, which is for tests only",
		"plan/explain imports ., which is not in a lower layer",
		"stray is in no layer; add it to the table in internal/layers",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
}
