package server

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/objects/s3test"
)

func TestURLsAreConfined(t *testing.T) {
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			w.WriteHeader(http.StatusForbidden)
		} else if !strings.Contains(r.URL.Path, "/open/") {
			t.Errorf("the server asked for %s", r.URL)
		}
		_, _ = io.WriteString(w, "n\n7\n")
	}))
	defer web.Close()
	s3test.Point(t, web.URL)
	t.Chdir(t.TempDir()) // a URL also reads as a relative path
	f := start(t, engine.Options{Folders: []string{".", web.URL + "/open", "s3://b/open"}, WriteFolders: []string{".", "s3://b/out/"}}, Options{})
	for _, url := range []string{web.URL + "/open/a.csv", "s3://b/open/a.csv"} {
		f.gives("7")(f.query("from '" + url + "'"))
		f.fails(codes.PermissionDenied, "--allow-write-dir")(f.query("copy (select 1) to '" + url + "'"))
	}
	for _, url := range []string{web.URL + "/a.csv", web.URL + "/open/../a.csv", web.URL + "/open2/a.csv", "s3://b/open*", "s3://c/open/a.csv", "s3://b/out/a.csv"} {
		f.fails(codes.PermissionDenied, "--allow-dir")(f.query("from '" + url + "'"))
	}
	f.fails(codes.InvalidArgument, "the server answered 403")(f.query("copy (select 1) to 's3://b/out/a.csv'"))
}
