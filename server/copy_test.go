package server

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"google.golang.org/grpc/codes"

	"github.com/gqe/gqe/internal/engine"
)

func TestCopyIsConfined(t *testing.T) {
	root := t.TempDir()
	t.Chdir(root)
	check(t, errors.Join(os.Mkdir("open", 0o700), os.Mkdir("open-not", 0o700), os.Mkdir("closed", 0o700), os.WriteFile("closed/old", nil, 0o600)))
	for link, target := range map[string]string{
		"open/out": "../closed", "open/alias": "../closed/old", "open/dangling": "../closed/new", "door": "open",
	} {
		check(t, os.Symlink(target, link))
	}
	f := start(t, engine.Options{Folders: []string{root}, WriteFolders: []string{"door"}, LocalRanks: 2}, Options{})
	const query = "copy (select i, i % 2 k from range(5) t(i)) to "
	for _, to := range []string{"'open/a.parquet'", "'" + root + "/door/b/c' (format parquet, partition_by k)"} {
		if rows, err := f.client.ExecuteUpdate(t.Context(), query+to); rows != 5 || err != nil {
			t.Fatalf("%s: wrote %d rows and gave %v", to, rows, err)
		}
	}
	f.gives("20")(f.query("select sum(i) from (select i from 'open/a.parquet' union all select i from 'open/b/c')"))
	refused := f.fails(codes.PermissionDenied, "--allow-write-dir")
	for _, path := range []string{
		"x", "", ".", "open-not/x", "closed/old", "open/../x", "open/out/../x", "open/out", "open/out/x", "open/out/x/y", "open/alias", "open/dangling",
	} {
		refused(f.query(query + "'" + path + "'"))
		refused(f.query(query + "'" + path + "' (partition_by k, overwrite)"))
	}
	if left, _ := filepath.Glob("closed/*"); !slices.Equal(left, []string{"closed/old"}) {
		t.Errorf("the closed folder holds %v", left)
	}
	f = start(t, engine.Options{Folders: []string{root}}, Options{})
	refused(f.query(query + "'open/a.parquet'"))
}
