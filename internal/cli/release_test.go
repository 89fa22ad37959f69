package cli

import (
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/version"
)

func TestTheCommandAndPythonHaveOneVersion(t *testing.T) {
	if got := invoke(t, "", "--version"); got.code != exitDone || !strings.HasPrefix(got.stdout, "gqe version "+version.Release) {
		t.Errorf("got %+v", got)
	}
	if want := `__version__ = "` + version.Release + `"`; !strings.Contains(fileText(t, "../../python/gqe/__init__.py"), want) {
		t.Errorf("python/gqe/__init__.py needs %s", want)
	}
}

func TestShellsAreToldWhatMayFollow(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish"} {
		if got := invoke(t, "", "completion", shell); got.code != exitDone || !strings.Contains(got.stdout, "__complete") {
			t.Errorf("%s: got %+v", shell, got)
		}
	}
	expectExit(t, exitUsage, `unknown command "nope"`, "completion", "nope")
	expectExit(t, exitUsage, "name a shell", "completion")
	// After the words comes what the shell should add: files (0), nothing (4) or folders (16).
	for line, want := range map[string]string{
		"ser": "serve :4", "sql --gpu": "--gpu-memory :4", "sql --device ": "auto gpu cpu :4", "bench tpch --cache ": "on off :4",
		"--data ": ":16", "sql -f ": ":0", "serve --host-memory ": ":4",
	} {
		got := invoke(t, "", append([]string{"__completeNoDesc"}, strings.Split(line, " ")...)...)
		if strings.Join(strings.Fields(got.stdout), " ") != want {
			t.Errorf("gqe %s: got %q, want %q", line, got.stdout, want)
		}
	}
}
