package objects

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gqe/gqe/internal/objects/s3test"
)

func serve(t *testing.T, handle http.HandlerFunc) string {
	t.Helper()
	s := httptest.NewServer(handle)
	t.Cleanup(s.Close)
	return s.URL
}

func TestShownAndWithin(t *testing.T) {
	for path, want := range map[string]string{
		"a@b/c?d": "a@b/c?d", "https://u:secret@h:1/a?secret#secret": "https://h:1/a", "https://h:1/a@b": "https://h:1/a@b",
		"s3://id:sec/ret@b/k": "s3://b/k", "s3://b/k?.csv?s3_secret_access_key=x": "s3://b/k?.csv", "s3://b/t=1:2x/a@b": "s3://b/t=1:2x/a@b",
	} {
		if got := Shown(path); got != want {
			t.Errorf("%s is shown as %s", path, got)
		}
	}
	for folder, paths := range map[string]map[string]bool{
		"s3://b/p": {"s3://b/p": true, "S3://b/p/*/x": true, "s3://b/pq": false, "s3://b/p*": false, "s3://b/p/../q": false, "s3://bb/p": false, "b/p": false},
		"s3://b":   {"s3://b/x": true, "s3://bb/x": false, "http://b/x": false},
		"https://h/p/": {
			"https://H/p/x?y": true, "http://h/p/x": false, "https://h:1/p/x": false, "https://h.other/p/x": false,
			"https://h@other/p/x": false, "https://h/p/%2e%2e/q": false, "https://h/p%2fx": false,
		},
	} {
		for path, want := range paths {
			if Within(path, folder) != want {
				t.Errorf("Within(%s, %s) is not %t", path, folder, want)
			}
		}
	}
	for path, want := range map[string]string{
		"gs://b/k": "only s3://", "s3://": "bucket's name", "s3://id:secret@b/k": "has keys", "http://h/%zz?secret": "not a valid URL", "s3://b/../k": `".."`,
	} {
		expectError(t, Check(path), want)
	}
}

func TestWebServers(t *testing.T) {
	content := noise(100_000)
	host := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/ranges", http.StatusFound)
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/ranges":
			if r.Referer() != "" {
				t.Error("a redirection passed the query on")
			}
			http.ServeContent(w, r, "", time.Unix(1, 0), bytes.NewReader(content))
		case "/whole":
			w.Header().Set("Content-Length", fmt.Sprint(len(content)))
			fallthrough
		case "/unsized":
			_, _ = w.Write(content)
		case "/silent":
			<-r.Context().Done()
		default:
			http.Error(w, r.URL.String(), http.StatusForbidden)
		}
	})
	proxy := s3test.NewProxy(t, host)
	proxy.Flaky()
	for _, path := range []string{"/ranges", "/whole", "/moved?secret"} {
		expectContent(t, proxy.URL+path, content)
	}
	o, err := Stat(t.Context(), host+"/unsized")
	check(t, err)
	expectError(t, o.CheckRanges(), "does not send ranges")
	if got, err := io.ReadAll(o.Open(t.Context())); !bytes.Equal(got, content) || err != nil || !Changed(t.Context(), o) {
		t.Errorf("read %d bytes, %v, of a file that must always count as changed", len(got), err)
	}
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	for path, want := range map[string]string{host + "/private": "403 Forbidden", host + "/loop": "302 Found", untrusted.URL: "cannot trust"} {
		_, err := Stat(t.Context(), strings.Replace(path, "//", "//user:secret@", 1)+"?secret")
		expectError(t, err, want)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := Stat(ctx, host+"/silent"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a cancelled request gave %v", err)
	}
}

func TestKeysAndRegionsAreFound(t *testing.T) {
	const role = `{"Code": "Success", "AccessKeyId": "role", "SecretAccessKey": "secret", "Token": "token", "Expiration": "2999-01-01T00:00:00Z"}`
	host := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, scope, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
		switch parts := strings.Split(scope+"//", "/"); {
		case r.URL.Path == "/container" || strings.HasSuffix(r.URL.Path, "/name"):
			_, _ = io.WriteString(w, role)
		case strings.HasPrefix(r.URL.Path, "/latest/"):
			_, _ = io.WriteString(w, "name")
		case r.URL.Path == "/far/k" && parts[2] != "eu-north-1":
			w.Header().Set("X-Amz-Bucket-Region", "eu-north-1")
			w.WriteHeader(http.StatusMovedPermanently)
		default:
			w.Header().Set("ETag", parts[0]+","+parts[2]+","+r.Header.Get("X-Amz-Security-Token"))
		}
	})
	config, broken := filepath.Join(t.TempDir(), "config"), filepath.Join(t.TempDir(), "broken")
	check(t, os.WriteFile(broken, []byte("[default]\nsecret\n"), 0o600))
	check(t, os.WriteFile(config, []byte("[profile p]\nregion = ap-east-1\naws_access_key_id = saved\naws_secret_access_key = secret\n"+
		"[profile r]\nrole_arn = x\n"), 0o600))
	for _, c := range []struct{ variables, bucket, want string }{
		{"", "b", ",,"},
		{"AWS_ACCESS_KEY_ID=id AWS_SECRET_ACCESS_KEY=s AWS_SESSION_TOKEN=t AWS_REGION=us-west-2 AWS_PROFILE=p", "b", "id,us-west-2,t"},
		{"AWS_PROFILE=p", "b", "saved,ap-east-1,"},
		{"AWS_PROFILE=p", "far", "saved,eu-north-1,"},
		{"AWS_CONTAINER_CREDENTIALS_FULL_URI=" + host + "/container", "b", "role,us-east-1,token"},
		{"AWS_EC2_METADATA_SERVICE_ENDPOINT=" + host + " AWS_EC2_METADATA_DISABLED=false", "b", "role,us-east-1,token"},
		{"AWS_PROFILE=q", "b", `no AWS profile "q"`},
		{"AWS_PROFILE=r", "b", "role_arn is not supported"},
		{"AWS_CONFIG_FILE=" + broken, "b", "check its permissions and its syntax"},
		{"AWS_ACCESS_KEY_ID=id", "b", "set both or neither"},
		{"AWS_ENDPOINT_URL=" + strings.TrimPrefix(host, "http://"), "b", "must be http://"},
	} {
		s3test.Point(t, host)
		for _, variable := range strings.Fields("AWS_ACCESS_KEY_ID= AWS_SECRET_ACCESS_KEY= AWS_CONFIG_FILE=" + config + " " + c.variables) {
			name, value, _ := strings.Cut(variable, "=")
			t.Setenv(name, value)
		}
		if o, err := Stat(t.Context(), "s3://"+c.bucket+"/k"); err != nil || o.Version != c.want {
			expectError(t, err, c.want)
		}
	}
}

func TestTheCodesOfS3sErrorsAreHeeded(t *testing.T) {
	var tried sync.Map
	s3test.Point(t, serve(t, func(w http.ResponseWriter, r *http.Request) { // each key is an answer, which is given once
		if _, again := tried.LoadOrStore(r.URL.Path, true); !again {
			status, code := 0, ""
			_, _ = fmt.Sscanf(r.URL.Path, "/b/%d/%s", &status, &code)
			w.WriteHeader(status)
			_, _ = fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
		}
	}))
	for _, passing := range []string{"400/RequestTimeout", "400/IncompleteBody", "400/BadDigest", "400/XAmzContentSHA256Mismatch", "409/OperationAborted"} {
		check(t, Remove(t.Context(), "s3://b/"+passing))
	}
	for answer, want := range map[string]string{"403/InvalidObjectState": "restore it", "403/AccessDenied": "check the keys", "400/KeyTooLongError": "check the path"} {
		_, err := Stat(t.Context(), "s3://b/"+answer)
		expectError(t, err, want)
	}
}

func TestAnUploadStopsAtS3sLastPart(t *testing.T) {
	u := &Upload{parts: make([]*part, mostParts-1), awaited: mostParts - 1}
	_, err := u.Write([]byte("fits"))
	check(t, err)
	u.parts, u.filling = append(u.parts, nil), nil
	_, err = u.Write([]byte("does not"))
	expectError(t, err, "at most 512 GiB")
}

func TestAddressesInAWS(t *testing.T) {
	for bucket, want := range map[string]string{
		"b": "https://b.s3.eu-west-1.amazonaws.com/a%20b/c%3D1", "b.c": "https://s3.eu-west-1.amazonaws.com/b.c/a%20b/c%3D1",
	} {
		if got := new(account).locate("eu-west-1", bucket, "a b/c=1").String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
