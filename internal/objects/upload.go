package objects

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/xml"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/gqe/gqe/internal/fault"
)

const (
	leastPart   = 5 << 20 // S3 takes no less, but for the last
	mostParts   = 10_000  // nor more
	partsAtOnce = 3
	markHeader  = "X-Amz-Meta-Gqe-Upload"
)

// Upload is an object of S3 that nobody sees until Commit. Discard must be called, even after Commit.
type Upload struct {
	ctx      context.Context
	cancel   context.CancelFunc
	address  address
	id, mark string // the id is S3's, and is empty once there is nothing to abort
	filling  []byte
	parts    []*part
	awaited  int // how many of the parts
	err      error
}

type part struct {
	PartNumber int
	ETag       string

	bytes []byte
	done  chan error
}

func parseKey(path string) (address, error) {
	a, err := parse(path)
	if err == nil && (a.key == "" || strings.HasSuffix(a.key, "/")) {
		err = fault.New(fault.Query, "cannot write %s: it does not name a file in S3; write s3://BUCKET/KEY", a.shown)
	}
	return a, err
}

// Create starts an upload at once, so that a refusal does not cost a long query.
func Create(ctx context.Context, path string) (*Upload, error) {
	a, err := parseKey(path)
	if err != nil {
		return nil, err
	}
	var started struct {
		XMLName xml.Name `xml:"InitiateMultipartUploadResult"`
		ID      string   `xml:"UploadId"`
	}
	mark := rand.Text()
	_, err = a.call(ctx, request{method: http.MethodPost, query: url.Values{"uploads": {""}}, header: http.Header{markHeader: {mark}}}, &started)
	if err != nil {
		return nil, err
	}
	u := &Upload{address: a, id: started.ID, mark: mark}
	u.ctx, u.cancel = context.WithCancel(ctx)
	return u, nil
}

func (u *Upload) Write(p []byte) (n int, _ error) {
	for n < len(p) && u.err == nil {
		if len(u.parts) == mostParts {
			u.err = fault.New(fault.Resource, "cannot write %s: a file in S3 may have at most 512 GiB; write a folder of smaller ones", u.address.shown)
			break
		}
		// Parts grow, so that as many as S3 allows hold half a terabyte.
		size := leastPart * (1 + len(u.parts)/500)
		more := min(len(p)-n, size-len(u.filling))
		u.filling, n = append(u.filling, p[n:n+more]...), n+more
		if len(u.filling) == size {
			u.sendPart()
			u.await(partsAtOnce - 1)
		}
	}
	return n, u.err
}

func (u *Upload) sendPart() {
	p := &part{PartNumber: len(u.parts) + 1, bytes: u.filling, done: make(chan error, 1)}
	u.parts, u.filling = append(u.parts, p), nil
	query := url.Values{"uploadId": {u.id}, "partNumber": {strconv.Itoa(p.PartNumber)}}
	go func() {
		var err error
		defer func() { p.done <- err }()
		defer fault.Recover(&err)
		header, err := u.address.call(u.ctx, request{method: http.MethodPut, query: query, body: p.bytes}, nil)
		p.ETag, p.bytes = header.Get("ETag"), nil
	}()
}

// await waits until at most so many parts are on their way.
func (u *Upload) await(most int) {
	for ; len(u.parts)-u.awaited > most; u.awaited++ {
		if u.err = cmp.Or(u.err, <-u.parts[u.awaited].done); u.err != nil {
			u.cancel()
		}
	}
}

// Close sends what is left and frees the buffers, but does not commit. Nothing may be written after it.
func (u *Upload) Close() error {
	if u.err == nil && (len(u.filling) > 0 || len(u.parts) == 0) {
		u.sendPart()
	}
	u.await(0)
	return u.err
}

// Commit makes the object appear, whole, in place of any of its name.
func (u *Upload) Commit(ctx context.Context) error {
	if err := u.Close(); err != nil {
		return err
	}
	body, err := xml.Marshal(struct {
		XMLName xml.Name `xml:"http://s3.amazonaws.com/doc/2006-03-01/ CompleteMultipartUpload"`
		Part    []*part
	}{Part: u.parts})
	if err != nil {
		return err
	}
	var done struct {
		XMLName xml.Name `xml:"CompleteMultipartUploadResult"`
	}
	_, err = u.address.call(ctx, request{method: http.MethodPost, query: url.Values{"uploadId": {u.id}}, body: body}, &done)
	if errors.Is(err, fs.ErrNotExist) { // an earlier try may have worked, and only its answer been lost
		if _, header, _ := stat(ctx, u.address.shown); header.Get(markHeader) == u.mark {
			err = nil
		}
	}
	if err == nil {
		u.id = ""
	}
	return err
}

// Discard has S3 drop the parts of an upload that was not committed, even if the context has ended.
func (u *Upload) Discard() {
	u.cancel()
	if u.await(0); u.id == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(u.ctx), 3*time.Second)
	defer cancel()
	// There is nothing more to try, and an earlier error to report.
	_, _ = u.address.call(ctx, request{method: http.MethodDelete, query: url.Values{"uploadId": {u.id}}}, nil)
	u.id, u.filling, u.err = "", nil, cmp.Or(u.err, u.ctx.Err())
}
