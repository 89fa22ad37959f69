package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// page is one file of the manual.
type page struct{ path, text string }

func manual(t *testing.T) (pages []page) {
	paths, _ := filepath.Glob("../../docs/*.md") // the pattern is sound
	for _, path := range append(paths, "../../README.md") {
		pages = append(pages, page{path, fileText(t, path)})
	}
	if len(pages) < 20 {
		t.Fatalf("the manual has only %d pages", len(pages))
	}
	return pages
}

func (p page) name() string { return filepath.Base(p.path) }

var fenced = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")

func (p page) blocks(language string) (blocks []string) {
	for _, m := range fenced.FindAllStringSubmatch(p.text, -1) {
		if m[1] == language {
			blocks = append(blocks, m[2])
		}
	}
	return blocks
}

func (p page) prose() string { return fenced.ReplaceAllString(p.text, "") }

func (p page) anchors() (anchors []string) {
	dropped := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, m := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(p.prose(), -1) {
		anchors = append(anchors, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return anchors
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	code, link := regexp.MustCompile("`[^`\n]*`"), regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for _, p := range manual(t) {
		for _, m := range link.FindAllStringSubmatch(code.ReplaceAllString(p.prose(), ""), -1) {
			path := p.path
			if m[1] != "" {
				path = filepath.Join(filepath.Dir(path), m[1])
			}
			if _, err := os.Stat(path); err != nil || m[2] != "" && !slices.Contains(page{path, fileText(t, path)}.anchors(), m[2]) {
				t.Errorf("%s: the link %s leads nowhere", p.name(), m[0][1:])
			}
		}
	}
}

// Go has to be compiled, so the manual's is copied into examples that the tests of its package run.
func TestTheManualsGoIsThatOfAnExample(t *testing.T) {
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for name, example := range map[string]string{"go-api.md": "example_manual_test.go", "shuffle.md": "shuffle/records/example_manual_test.go"} {
		for _, block := range (page{text: fileText(t, "../../docs/"+name)}).blocks("go") {
			if !strings.Contains(squeezed(fileText(t, "../../"+example)), squeezed(block)) {
				t.Errorf("%s lacks this, from %s:\n%s", example, name, block)
			}
		}
	}
}
