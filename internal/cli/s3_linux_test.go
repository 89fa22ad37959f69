package cli

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/objects"
	"github.com/gqe/gqe/internal/objects/s3test"
)

type bucket struct {
	*testing.T
	*s3test.Server
}

func (b bucket) run(query string, flags ...string) outcome {
	return invoke(b.T, "", append([]string{"sql", "--device", "cpu", "--format", "csv", query}, flags...)...)
}

// gives looks at the last line of the output.
func (b bucket) gives(want, query string, flags ...string) {
	b.Helper()
	if got := b.run(query, flags...); got.code != exitDone || want != "" && !strings.HasSuffix(got.stdout, "\n"+want+"\n") {
		b.Errorf("%s %q: got %+v, want %q", query, flags, got, want)
	}
}

func (b bucket) fails(want, query string, flags ...string) {
	b.Helper()
	if got := b.run(query, flags...); got.code == exitDone || !strings.Contains(got.stderr, want) || strings.Contains(got.stderr, "X-Amz") {
		b.Errorf("%s %q: got %+v, want the error %q", query, flags, got, want)
	}
}

func (b bucket) holds(folder, want string) {
	b.Helper()
	if keys, err := objects.Below(b.Context(), folder); strings.Join(keys, " ") != want || err != nil {
		b.Errorf("%s holds %q (%v), want %q", folder, keys, err, want)
	}
}

func TestS3(t *testing.T) {
	server := s3test.Start(t)
	const rows = "(select i, i % 2 k, 'v' || i s from range(1000) t(i))"
	for _, step := range []struct {
		name string
		test func(bucket)
	}{
		{"every format", func(b bucket) {
			for _, name := range []string{"a.parquet", "b.csv", "c.jsonl.gz", "d.arrow"} {
				b.gives("", "copy "+rows+" to 's3://bucket/db/"+name+"'")
				b.gives("499500,v999", "select sum(i), max(s) from 's3://bucket/db/"+name+"'")
				b.gives("499500,v999", "select sum(i), max(s) from '"+b.Presigned(b.T, "db/"+name)+"'", "--ranks", "2")
			}
			b.gives(b.URL+"/bucket/db/a.parquet", "select filename from read_parquet('"+b.Presigned(b.T, "db/a.parquet")+"', filename = true)")
			b.gives("", "copy "+rows+" to 's3://bucket/bare' (format parquet)")
			b.gives("1000", "select count(*) from 's3://bucket/bare'")
		}},
		{"folders", func(b bucket) {
			const to = " to 's3://bucket/db/parts' (format parquet, partition_by k"
			b.gives("", "copy "+rows+to+")")
			b.Put(b.T, "db/parts/_SUCCESS", "")
			b.gives("250000", "select sum(i) from 's3://bucket/db/parts/*/*.parquet' where k = 1", "--ranks", "2")
			b.gives("1000", "select count(*) from a join b using (i) join c using (i) join parts using (i)", "--data", "s3://bucket/db")
			b.fails("is not empty", "copy "+rows+to+")")
			b.fails("boom", "copy (select if(i = 999, error('boom'), 1) x, k from "+rows+")"+to+", overwrite)")
			b.gives("499500", "select sum(i) from t", "--table", "t=s3://bucket/db/parts/")
			b.Inject(func(r *http.Request) s3test.Mishap {
				if r.Method == http.MethodPost && r.URL.Query().Has("uploadId") && strings.Contains(r.URL.Path, "k=3") {
					return s3test.Deny
				}
				return s3test.None
			})
			b.fails("403", "copy (select i, k + 2 k from "+rows+")"+to+", overwrite)")
			b.holds("s3://bucket/db/parts", "_SUCCESS k=0/data_0.parquet k=1/data_0.parquet")
			b.gives("", "copy (select 7 i, 1 k)"+to+", overwrite)")
			b.holds("s3://bucket/db/parts", "_SUCCESS k=1/data_0.parquet")
		}},
		{"a bad network", func(b bucket) {
			b.Flaky()
			b.gives("", "from 's3://bucket/db/a.parquet'", "-o", "s3://bucket/again.csv")
			b.gives("499500", "select sum(i) from 's3://bucket/again.c*'")
		}},
		{"an interrupted upload", func(b bucket) {
			ctx, cancel := context.WithCancel(b.Context())
			defer cancel()
			b.Inject(func(r *http.Request) s3test.Mishap {
				if r.Method == http.MethodPut {
					cancel()
				}
				return s3test.None
			})
			args := []string{"sql", "--device", "cpu", "from range(10000000000)", "-o", "s3://bucket/stopped/x.csv"}
			if code := run(ctx, args, nil, io.Discard, io.Discard); code == exitDone || b.Count("DELETE /bucket/stopped/x.csv?uploadId") != 1 {
				b.Errorf("it ended with %d, and did not abort its upload", code)
			}
			b.holds("s3://bucket/stopped", "")
		}},
		{"one request for a chunk", func(b bucket) {
			b.gives("", "copy (select i, [i, i] l from range(400000) t(i)) to 's3://bucket/big.parquet' (row_group_size 200000, compression uncompressed)")
			b.Inject(nil)
			b.gives("159999600000", "select sum(i + l[2]) from 's3://bucket/big.parquet'", "--cache", "off")
			// Two find the size, one is for the footer, and a chunk of more than 4 MiB comes in pieces.
			if n := b.Count("GET"); n > 3+2*3 {
				b.Errorf("four chunks took %d requests", n)
			}
			b.gives("79999800000", "select sum(i) from 's3://bucket/big.parquet'", "--host-memory", "16MiB")
		}},
		{"a change", func(b bucket) {
			local := filepath.Join(b.TempDir(), "x.parquet")
			b.gives("", "copy (select 5 i) to '"+local+"'")
			other, _ := os.ReadFile(local)
			b.Inject(func(r *http.Request) s3test.Mishap {
				if strings.HasPrefix(r.Header.Get("Range"), "bytes=4-") { // the first chunk
					b.Put(b.T, "big.parquet", string(other))
				}
				return s3test.None
			})
			b.fails("big.parquet changed while it was in use", "select sum(i) from 's3://bucket/big.parquet'")
			for _, url := range []string{"'s3://bucket/x.csv'", "'s3://bucket/x.parquet'"} {
				b.gives("2", "copy (select 1 i) to "+url+"; from "+url+"; copy (select 2 i) to "+url+"; from "+url, "--cache", "on")
			}
		}},
		{"errors and secrets", func(b bucket) {
			b.Put(b.T, "empty.parquet", "")
			b.Put(b.T, "text.parquet", "a,b\n1,2\n3,4\n5,6\n")
			b.fails("no data files match s3://bucket/none/*", "from 's3://bucket/none/*'")
			b.fails("is empty", "from 's3://bucket/empty.parquet'")
			b.fails("is not a Parquet file", "from '"+b.Presigned(b.T, "text.parquet")+"'")
			b.fails("does not exist", "from '"+b.Presigned(b.T, "none.csv")+"'")
			b.fails("does not name a file", "select 1", "-o", "s3://bucket/")
			b.fails("is not supported", "copy (select 1) to '"+b.Presigned(b.T, "x.csv")+"'")
			for _, name := range []string{"db/a.parquet", "db/b.csv"} {
				got := b.run("explain analyze from '" + b.Presigned(b.T, name) + "' where i > 5")
				if !strings.Contains(got.stdout, name) || strings.Contains(got.stdout, "X-Amz") {
					b.Errorf("the plan is %+v", got)
				}
			}
		}},
	} {
		server.Inject(nil)
		t.Run(step.name, func(t *testing.T) { step.test(bucket{t, server}) })
	}
}
