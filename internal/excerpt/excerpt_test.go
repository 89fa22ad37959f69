package excerpt

import (
	"strings"
	"testing"
)

func TestAt(t *testing.T) {
	brackets := strings.Repeat("(", 1000)
	for _, c := range []struct {
		text         string // @ marks the place
		line, column int
		want         string
	}{
		{"@x", 1, 1, "x\n^"},
		{"select\r\n\t a,\t@b\r\nfrom t", 2, 6, "a, b\n   ^"},
		{"a\rb\r@c", 3, 1, "c\n^"},
		{"select '東京', @x", 1, 14, "select '東京', x\n               ^"},
		{"select 1 +\n\n@", 1, 11, "select 1 +\n          ^"},
		{"\x1b\xff@y", 1, 3, " \ufffdy\n  ^"},
		{brackets + "@" + brackets, 1, 1001, "..." + brackets[:100] + "...\n" + strings.Repeat(" ", 63) + "^"},
	} {
		head, tail, _ := strings.Cut(c.text, "@")
		if line, column, got := At(head+tail, len(head)); line != c.line || column != c.column || got != c.want {
			t.Errorf("%.40q: got %d:%d\n%s\nwant %d:%d\n%s", c.text, line, column, got, c.line, c.column, c.want)
		}
	}
}
