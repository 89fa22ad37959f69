package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
)

func TestCtrlCDuringCopyLeavesNothing(t *testing.T) {
	cmd, stderr := process(t, "sql", "copy (from range(1000000000000000)) to 'd' (format parquet, file_size_bytes '100KB')")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if begun, _ := filepath.Glob(cmd.Dir + "/.gqe-*/*/d/data_1.parquet"); begun != nil {
			break
		}
	}
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	code := exitOf(cmd)
	if left, _ := os.ReadDir(cmd.Dir); code != exitInterrupted || len(left) > 0 {
		t.Errorf("got exit code %d, %q and the files %v", code, stderr, left)
	}
}

func TestTheOutputsNameChoosesItsDelimiterAndCompression(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.tsv.zst")
	expectOutput(t, "", "", "sql", "--escape-formulas", "-o", path, "select -1 n, '-1' s")
	r, err := zstd.NewReader(strings.NewReader(fileText(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	var got strings.Builder
	if _, err := r.WriteTo(&got); err != nil || got.String() != "\"n\"\t\"s\"\n-1\t\"'-1\"\n" {
		t.Errorf("got %q and %v", &got, err)
	}
}
