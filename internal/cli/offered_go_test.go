package cli

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestOfferedGo(t *testing.T) {
	offered := slices.Concat(exportsOf(t, "."), exportsOf(t, "shuffle"), exportsOf(t, "shuffle/records"))
	// Of package memory, only what has been listed is offered, and the types that any offered line names.
	listed, memory := listing(t, "go.txt"), exportsOf(t, "memory")
	for _, name := range regexp.MustCompile(`\bmemory\.\w+`).FindAllString(strings.Join(offered, "\n"), -1) {
		listed = append(listed, "memory: type "+strings.TrimPrefix(name, "memory."))
	}
	holdTo(t, "go.txt", append(offered, without(memory, without(memory, listed))...))
}

// exportsOf reads a package's source, which is far quicker than checking its types. Parameters lose their names.
func exportsOf(t *testing.T, folder string) (lines []string) {
	paths, _ := filepath.Glob(filepath.Join("../..", folder, "*.go")) // the pattern is sound
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(n ast.Node) bool {
			if f, ok := n.(*ast.FuncType); ok {
				dropNames(f.Params)
				dropNames(f.Results)
			}
			return true
		})
		for _, declaration := range file.Decls {
			for _, line := range declared(declaration) {
				lines = append(lines, file.Name.Name+": "+line)
			}
		}
	}
	return lines
}

func dropNames(list *ast.FieldList) {
	if list == nil {
		return
	}
	var bare []*ast.Field
	for _, f := range list.List {
		bare = append(bare, slices.Repeat([]*ast.Field{{Type: f.Type}}, max(len(f.Names), 1))...)
	}
	list.List = bare
}

func signature(f ast.Expr) string { return strings.TrimPrefix(types.ExprString(f), "func") }

func declared(declaration ast.Decl) (lines []string) {
	switch d := declaration.(type) {
	case *ast.FuncDecl:
		if d.Recv == nil && d.Name.IsExported() {
			return []string{"func " + d.Name.Name + signature(d.Type)}
		}
		if d.Name.IsExported() {
			if receiver := types.ExprString(d.Recv.List[0].Type); token.IsExported(strings.TrimPrefix(receiver, "*")) {
				return []string{"method (" + receiver + ") " + d.Name.Name + signature(d.Type)}
			}
		}
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			switch s := spec.(type) {
			case *ast.TypeSpec:
				lines = append(lines, typeLines(s)...)
			case *ast.ValueSpec:
				lines = append(lines, valueLines(d.Tok, s)...)
			}
		}
	}
	return lines
}

func valueLines(kind token.Token, s *ast.ValueSpec) (lines []string) {
	for i, name := range s.Names {
		line := fmt.Sprint(kind, " ", name.Name)
		if s.Type != nil {
			line += " " + types.ExprString(s.Type)
		}
		if kind == token.CONST && i < len(s.Values) {
			line += " = " + types.ExprString(s.Values[i])
		}
		if name.IsExported() {
			lines = append(lines, line)
		}
	}
	return lines
}

func typeLines(s *ast.TypeSpec) []string {
	if !s.Name.IsExported() {
		return nil
	}
	head := "type " + s.Name.Name
	body, ok := s.Type.(*ast.StructType)
	if !ok { // an interface is one line, since a further method breaks those who implement it
		return []string{head, head + " is " + types.ExprString(s.Type)}
	}
	lines := []string{head}
	for _, f := range body.Fields.List {
		of := types.ExprString(f.Type)
		if len(f.Names) == 0 && token.IsExported(of[strings.LastIndexAny(of, "*.")+1:]) {
			lines = append(lines, head+" embeds "+of)
		}
		for _, name := range f.Names {
			if name.IsExported() {
				lines = append(lines, head+" has "+name.Name+" "+of)
			}
		}
	}
	return lines
}
