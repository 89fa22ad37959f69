package functions

import (
	"embed"
	"slices"
	"strings"
)

//go:embed cuda/*.cuh
var headerFiles embed.FS

// generatedHeaders are tables that are written from Go's own, so that the back ends cannot disagree.
var generatedHeaders = map[string]func() string{}

// Header is the text of base.cuh or of one of a Kernel's Headers.
func Header(name string) string {
	if generate := generatedHeaders[name]; generate != nil {
		return generate()
	}
	if text, ok := madeHeaders.Load(name); ok {
		return text.(string)
	}
	text, err := headerFiles.ReadFile("cuda/" + name)
	if err != nil {
		panic("functions: " + err.Error())
	}
	return string(text)
}

// withNeeds lists a header after those that it needs, which it names on a line "// Needs: a.cuh b.cuh".
func withNeeds(header string) []string {
	if header == "" {
		return nil
	}
	text, _ := headerFiles.ReadFile("cuda/" + header) // a generated header is no file, and needs nothing
	_, line, _ := strings.Cut(string(text), "// Needs:")
	line, _, _ = strings.Cut(line, "\n")
	var all []string
	for _, need := range strings.Fields(line) {
		for _, h := range withNeeds(need) {
			if !slices.Contains(all, h) {
				all = append(all, h)
			}
		}
	}
	return append(all, header)
}
