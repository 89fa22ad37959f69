package objects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/parallel"
)

const (
	pieceBytes       = 4 << 20 // a longer range is fetched in pieces of this size,
	piecesAtOnce     = 8
	maxWithoutRanges = 16 << 20 // bytes of a file that may be fetched from its start for each read
)

// Object is one version of what a URL names. Reading it fails once the server has another.
type Object struct {
	URL     string // it may hold secrets: see Shown
	Size    int64  // -1 if the server does not say
	Version string // its ETag, or else its time

	ranges bool
}

// describe reads the headers of an answer to a request for a range. start is where in the object its body starts.
func describe(path string, r *http.Response) (o Object, start int64, err error) {
	o = Object{URL: path, Size: r.ContentLength, Version: cmp.Or(strings.Trim(r.Header.Get("ETag"), `"`), r.Header.Get("Last-Modified"))}
	switch r.StatusCode {
	case http.StatusRequestedRangeNotSatisfiable:
		return Object{URL: path}, 0, nil
	case http.StatusPartialContent:
		var last int64
		if _, err := fmt.Sscanf(r.Header.Get("Content-Range"), "bytes %d-%d/%d", &start, &last, &o.Size); err != nil || start < 0 || o.Size <= start {
			return o, 0, fault.New(fault.Corrupt, "the server of %s does not say which bytes it sends; download the file first", Shown(path))
		}
		o.ranges = true
	}
	return o, start, nil
}

func getRange(span string) request {
	return request{method: http.MethodGet, header: http.Header{"Range": {"bytes=" + span}}}
}

// Stat describes an object as it is now. If there is none, the error is an fs.ErrNotExist.
func Stat(ctx context.Context, path string) (Object, error) {
	o, _, err := stat(ctx, path)
	return o, err
}

// stat asks for one byte, since a presigned URL allows no HEAD.
func stat(ctx context.Context, path string) (o Object, header http.Header, err error) {
	a, err := parse(path)
	if err != nil {
		return o, nil, err
	} else if a.web == nil && a.key == "" {
		return o, nil, a.refused(http.StatusNotFound, "", nil)
	}
	err = retry(ctx, a.shown, func() error {
		response, err := a.send(ctx, getRange("0-0"))
		if err != nil {
			return err
		}
		defer closeBody(response)
		_, _ = io.CopyN(io.Discard, response.Body, 2) // reaching its end lets the connection be used again
		header = response.Header
		o, _, err = describe(path, response)
		return err
	})
	return o, header, err
}

func (o Object) same(other Object) bool {
	return o.Version == other.Version && (o.Size == other.Size || o.Size < 0 || other.Size < 0)
}

// Changed reports whether any of the objects is not known to be still the same.
func Changed(ctx context.Context, all ...Object) bool {
	return parallel.For(ctx, InFlight, len(all), func(_, i int) error {
		now, err := Stat(ctx, all[i].URL)
		if err == nil && (!all[i].same(now) || now.Version == "" && now.Size != 0) {
			return all[i].changed()
		}
		return err
	}) != nil
}

func (o Object) changed() error {
	return fault.New(fault.Transient, "%s changed while it was in use; run the query again, and register the table again if it has a name", Shown(o.URL))
}

// CheckRanges refuses an object that could be read out of order only by fetching it again and again.
func (o Object) CheckRanges() error {
	if o.Size < 0 || !o.ranges && o.Size > maxWithoutRanges {
		return fault.New(fault.Unsupported, "the server of %s does not send ranges of bytes, which this format needs; download the file first", Shown(o.URL))
	}
	return nil
}

// Fetch fills p with the bytes at an offset, which must lie within the object.
func (o Object) Fetch(ctx context.Context, p []byte, offset int64) error {
	if offset < 0 || int64(len(p)) > o.Size-offset {
		return io.ErrUnexpectedEOF
	}
	return parallel.For(ctx, piecesAtOnce, (len(p)+pieceBytes-1)/pieceBytes, func(_, i int) error {
		piece, at := p[i*pieceBytes:min((i+1)*pieceBytes, len(p))], offset+int64(i)*pieceBytes
		s := &stream{ctx: ctx, object: o, at: at, end: at + int64(len(piece))}
		defer s.drop()
		_, err := io.ReadFull(s, piece)
		return err
	})
}

// Open reads the whole object in order. The caller closes the result.
func (o Object) Open(ctx context.Context) io.ReadCloser {
	return &stream{ctx: ctx, object: o, end: o.Size}
}

// stream reads a range, and goes on from where it was if the connection is cut.
type stream struct {
	ctx      context.Context
	object   Object
	at, end  int64 // the end is -1 if it is not known
	response *http.Response
}

func (s *stream) Read(p []byte) (n int, err error) {
	if s.at == s.end {
		return 0, io.EOF
	} else if s.end >= 0 {
		p = p[:min(int64(len(p)), s.end-s.at)]
	}
	err = retry(s.ctx, s.object.URL, func() (err error) {
		if s.response == nil {
			if err := s.connect(); err != nil {
				s.drop()
				return err
			}
		}
		n, err = s.response.Body.Read(p)
		if s.at += int64(n); errors.Is(err, io.EOF) && s.end < 0 {
			s.end = s.at
		}
		if err != nil {
			s.drop()
		}
		if n > 0 || s.at == s.end { // progress earns a new set of tries
			return nil
		}
		return err
	})
	return n, err
}

func (s *stream) connect() error {
	a, err := parse(s.object.URL)
	if err != nil {
		return err
	}
	span := fmt.Sprintf("%d-", s.at)
	if s.end >= 0 {
		span += fmt.Sprint(s.end - 1)
	}
	if s.response, err = a.send(s.ctx, getRange(span)); errors.Is(err, fs.ErrNotExist) {
		return s.object.changed()
	} else if err != nil {
		return err
	}
	now, start, err := describe(s.object.URL, s.response)
	switch {
	case err != nil:
		return err
	case !s.object.same(now):
		return s.object.changed()
	case start > s.at:
		return errors.New("the server sent other bytes than were asked for")
	case s.at > 0 && s.end < 0 && now.Version == "":
		return fault.New(fault.Transient, "the connection to %s was cut, and its server cannot resume; run the query again", a.shown)
	}
	_, err = io.CopyN(io.Discard, s.response.Body, s.at-start)
	return err
}

func (s *stream) drop() {
	if s.response != nil {
		closeBody(s.response)
		s.response = nil
	}
}

func (s *stream) Close() error {
	s.drop()
	return nil
}
