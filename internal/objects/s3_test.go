package objects

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gqe/gqe/internal/objects/s3test"
)

func init() { firstPause = time.Millisecond }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
		t.Errorf("got the error %v, want %q and no secret", err, want)
	}
}

func noise(n int) []byte {
	p := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(p)
	return p
}

func upload(ctx context.Context, path string, content []byte) error {
	u, err := Create(ctx, path)
	if err != nil {
		return err
	}
	defer u.Discard()
	if _, err := u.Write(content); err != nil {
		return err
	}
	return u.Commit(ctx)
}

func expectContent(t *testing.T, path string, want []byte) {
	t.Helper()
	o, err := Stat(t.Context(), path)
	check(t, err)
	in := o.Open(t.Context())
	whole, err := io.ReadAll(in)
	half := make([]byte, len(want)/2)
	check(t, errors.Join(err, in.Close(), o.Fetch(t.Context(), half, int64(len(want)/4))))
	if !bytes.Equal(whole, want) || !bytes.HasPrefix(want[len(want)/4:], half) {
		t.Errorf("%s reads as %d other bytes", path, len(whole))
	}
}

func TestS3(t *testing.T) {
	s := s3test.Start(t)
	t.Run("listings", func(t *testing.T) { testListings(t, s) })
	// SeaweedFS stores no bytes in its first 15 s. The command's own test waits for that, and covers these more briefly.
	if os.Getenv("GQE_FULL") == "1" {
		testContents(t, s)
	}
	s.Inject(nil)
	t.Run("refusals", func(t *testing.T) {
		_, err := Below(t.Context(), "s3://absent/x")
		expectError(t, err, `there is no bucket "absent"`)
		t.Setenv("AWS_SECRET_ACCESS_KEY", "wrong-secret")
		_, err = Stat(t.Context(), "s3://bucket/kept")
		expectError(t, err, "403 SignatureDoesNotMatch; check the keys from the environment")
		t.Setenv("AWS_SECRET_ACCESS_KEY", "")
		t.Setenv("AWS_ACCESS_KEY_ID", "")
		_, err = Stat(t.Context(), "s3://bucket/kept")
		expectError(t, err, "no keys were found")
	})
}

func testListings(t *testing.T, s *s3test.Server) {
	for i := range 1100 {
		s.Put(t, fmt.Sprintf("many/k=%d/%04d.x", i%2, i), "")
	}
	for _, key := range []string{"many/top.x", "many/_tmp/1.x", "many/k=0/_SUCCESS", "many2/other.x"} {
		s.Put(t, key, "")
	}
	s.Flaky()
	for pattern, want := range map[string]int{
		"many/**": 1101, "many/**/**/*.x": 1101, "many/*/*.x": 1100, "many/*.x": 1, "many*/*.x": 2, "many/k=[!0]/00??.x": 50,
		"many/_*/*": 1, "many/k=0/000*": 5, "**/other.x": 1, "none/*": 0,
	} {
		found, err := Glob(t.Context(), "s3://bucket/"+pattern, func(name string) bool { return strings.HasPrefix(name, "_") })
		if len(found) != want || err != nil {
			t.Errorf("%s matches %d keys, want %d (%v)", pattern, len(found), want, err)
		}
	}
	if s.Count("continuation-token") == 0 {
		t.Error("no listing had a second page")
	}
}

func testContents(t *testing.T, s *s3test.Server) {
	t.Run("round trips over a bad network", func(t *testing.T) {
		s.Flaky()
		for key, size := range map[string]int{"empty": 0, "a b+c%20é=&?#.x": 100, "large": 2*leastPart + 77} {
			check(t, upload(t.Context(), "s3://bucket/trip/"+key, noise(size)))
			expectContent(t, "s3://bucket/trip/"+key, noise(size))
		}
		if names, err := Below(t.Context(), "s3://bucket/trip"); strings.Join(names, ",") != "a b+c%20é=&?#.x,empty,large" {
			t.Errorf("listed %q, %v", names, err)
		}
		if n := s.Count("partNumber=3"); n < 3 {
			t.Errorf("the third part was sent %d times", n)
		}
		expectContent(t, s.Presigned(t, "trip/large"), noise(2*leastPart+77))
	})
	t.Run("a failed upload leaves the old object", func(t *testing.T) {
		s.Put(t, "kept", "old")
		s.Inject(func(r *http.Request) s3test.Mishap {
			return map[string]s3test.Mishap{"2": s3test.Busy}[r.URL.Query().Get("partNumber")]
		})
		expectError(t, upload(t.Context(), "s3://bucket/kept", noise(leastPart+1)), "gave up on s3://bucket/kept after 8 tries: the server answered 503")
		if expectContent(t, "s3://bucket/kept", []byte("old")); s.Count("DELETE /bucket/kept?uploadId") != 1 {
			t.Error("the upload was not aborted")
		}
	})
	s.Inject(nil)
	t.Run("changes", func(t *testing.T) {
		s.Put(t, "moving", "one")
		o, err := Stat(t.Context(), "s3://bucket/moving")
		check(t, err)
		before := Changed(t.Context(), o)
		if s.Put(t, "moving", "two"); before || !Changed(t.Context(), o) {
			t.Errorf("Changed is %t both before and after", before)
		}
		expectError(t, o.Fetch(t.Context(), make([]byte, 2), 1), "changed while it was in use")
		check(t, Remove(t.Context(), o.URL))
		expectError(t, o.Fetch(t.Context(), make([]byte, 2), 1), "changed while it was in use")
		if _, err := Stat(t.Context(), o.URL); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a removed object gave %v", err)
		}
	})
}
