package cli

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog/tpch"
)

// expectExit runs a command line, and returns its standard output. Its standard error must mention message.
func expectExit(t *testing.T, code int, message string, args ...string) string {
	t.Helper()
	var out, log strings.Builder
	if got := run(t.Context(), args, strings.NewReader(""), &out, &log); got != code || !strings.Contains(log.String(), message) {
		t.Fatalf("gqe %s: exit code %d, want %d and %q\n%s%s", strings.Join(args, " "), got, code, message, &out, &log)
	}
	return out.String()
}

func TestGenWritesDbgensText(t *testing.T) {
	defer tpch.ShareText()()
	dir := filepath.Join(t.TempDir(), "new", "folder")
	expectExit(t, exitDone, "wrote 86805 rows in 8 tables", "gen", "tpch", "--sf", "0.01", "--format", "tbl", "--out", dir)
	text, err := os.ReadFile(filepath.Join(dir, "lineitem.tbl"))
	if digest := fmt.Sprintf("%x", sha256.Sum256(text)); err != nil || !strings.HasPrefix(digest, "ee411d23efcd2943") {
		t.Errorf("lineitem.tbl has digest %s: %v", digest, err)
	}
}

func TestGenWritesTheQueries(t *testing.T) {
	queries := t.TempDir()
	expectExit(t, exitDone, "", "gen", "tpch", "--sf", "10", "--format", "sql", "--out", queries)
	if text, err := os.ReadFile(filepath.Join(queries, "q11.sql")); err != nil || !strings.Contains(string(text), "* 0.00001") {
		t.Errorf("q11.sql is %q (%v)", text, err)
	}
}

func TestGenThatFailsKeepsTheOldTables(t *testing.T) {
	dir := t.TempDir()
	old := filepath.Join(dir, "region.parquet")
	if err := os.WriteFile(old, []byte("old"), 0o666); err != nil {
		t.Fatal(err)
	}
	expectExit(t, exitFailed, "--host-memory", "gen", "tpch", "--out", dir, "--host-memory", "1MiB")
	text, _ := os.ReadFile(old)
	if entries, _ := os.ReadDir(dir); len(entries) != 1 || string(text) != "old" {
		t.Errorf("the folder holds %v, and region is %q", entries, text)
	}
	expectExit(t, exitFailed, "cannot make the folder", "gen", "tpch", "--out", old)
}

func TestGenAndBenchRefuseBadUsage(t *testing.T) {
	out := " --out " + filepath.Join(t.TempDir(), "unused")
	for line, message := range map[string]string{
		"gen":                                "gqe gen tpch",
		"gen tpcds":                          `unknown command "tpcds"`,
		"gen tpch":                           "--out DIR",
		"gen tpch --sf 0" + out:              "cannot generate",
		"gen tpch --sf ten" + out:            "give a scale factor",
		"gen tpch --sf 400 --scramble" + out: "overflow",
		"gen tpch --format csv" + out:        "parquet, tbl",
		"gen tpch --format tbl --compression zstd" + out: "is for Parquet",
		"bench":                          "gqe bench tpch",
		"bench tpch 1":                   "unknown command",
		"bench tpch --queries 23":        "from 1 to 22",
		"bench tpch --runs -1":           "whole number",
		"bench tpch --sf nan":            "cannot generate",
		"bench tpch --sf 400 --scramble": "overflow",
	} {
		expectExit(t, exitUsage, message, strings.Fields(line)...)
	}
}
