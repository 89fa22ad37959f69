package syntax

import (
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"": "", " -- a;": "", ";; a; /* ; */ b ; -- c": "a;|b ;", "a; b": "a;|b|open", "a -- ;": "a -- ;|open",
		"a ';": "a ';|open", `a ";`: `a ";|open`, "a $t$;": "a $t$;|open", "a; /* /* */ ;": "a;| /* /* */ ;|open",
		`a ';''' E'\';' $$;$$;`: `a ';''' E'\';' $$;$$;`, "a `b`;": "a `b`;", "a `b`": "a `b`|open",
	} {
		spans, finished := Split(text)
		var got []string
		for _, s := range spans {
			got = append(got, text[s.Start:s.End])
		}
		if !finished {
			got = append(got, "open")
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
