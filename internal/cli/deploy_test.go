package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const manifests = "../../deploy/kubernetes.yaml"

// lacking skips a test for want of a tool, which CI must have.
func lacking(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(what)
	}
	t.Skip(what)
}

func TestManifestsFitTheSchemasOfKubernetes(t *testing.T) {
	t.Parallel()
	const tools = "../../.tools/kubernetes"
	if stamps, _ := filepath.Glob(tools + "/validate-*"); stamps == nil {
		lacking(t, "there is no kubernetes-validate; run make test-tools")
	}
	misspelt := filepath.Join(t.TempDir(), "misspelt.yaml")
	putFile(t, misspelt, strings.Replace(fileText(t, manifests), "replicas:", "replica:", 1))
	cmd := exec.CommandContext(t.Context(), tools+"/bin/kubernetes-validate", "--strict", manifests, misspelt)
	cmd.Env = append(os.Environ(), "PYTHONPATH="+tools)
	out, _ := cmd.CombinedOutput() // the second file makes it fail
	for pattern, want := range map[string]int{`INFO.*kubernetes\.yaml passed`: 2, `ERROR`: 1, `ERROR.*misspelt.*'replica'`: 1} {
		if got := len(regexp.MustCompile(pattern).FindAll(out, -1)); got != want {
			t.Errorf("%d lines match %s, want %d, in:\n%s", got, pattern, want, out)
		}
	}
}

func TestManifestsGiveAWorkersFlags(t *testing.T) {
	args := regexp.MustCompile(`--[a-z-]+=\S+`).FindAllString(fileText(t, manifests), -1)
	if err := newWorkerCommand().ParseFlags(args); err != nil || len(args) < 10 {
		t.Errorf("%q: %v", args, err)
	}
}
