package screen

import (
	"strings"
	"testing"
)

func TestWhatActsIsSpeltOut(t *testing.T) {
	const text, want = "東\x1b[2J\u009b\x9b\r\a\u202e\x7f\ufffd👩‍💻\n", `東\x1b[2J\u009b\x9b\r\a\u202e\x7f` + "\ufffd👩‍💻"
	if got := Line(text); got != want+`\n` {
		t.Errorf("got %q", got)
	}
	var got strings.Builder
	w := Writer{To: &got}
	for i := range len(text) {
		_, _ = w.Write([]byte{text[i]})
	}
	if got.String() != want+"\n" {
		t.Errorf("a byte at a time, got %q", got.String())
	}
}

func TestCut(t *testing.T) {
	for text, want := range map[string]string{
		"abcdef": "abcdef", "abcdefg": "abc...", "東京都": "東京都", "東京都庁": "東...", "abe\u0301defg": "abe\u0301...",
	} {
		if got := Cut(text, 6); got != want || Width(got) > 6 {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
