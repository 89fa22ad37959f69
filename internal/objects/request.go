package objects

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"time"

	"github.com/minio/minio-go/v7/pkg/s3utils"

	"github.com/gqe/gqe/internal/fault"
)

// InFlight is how many small requests are worth making at once.
const InFlight = 32

const (
	maxTries     = 8
	maxAnswer    = 16 << 20 // bytes of XML; a page of the longest keys takes about 4 MiB
	longestTrial = 2 * time.Minute
)

// firstPause doubles with each try.
var firstPause = 100 * time.Millisecond

var errorCode = regexp.MustCompile(`^[A-Za-z0-9.]{1,64}$`)

// passingCodes come with a status of 4xx, although another try may succeed: the body was slow, short or damaged on its way, or
// another operation was in the way.
var passingCodes = []string{"RequestTimeout", "IncompleteBody", "BadDigest", "XAmzContentSHA256Mismatch", "OperationAborted"}

// retry repeats an attempt for as long as it fails with an error of no kind, which is one that may pass.
func retry(ctx context.Context, path string, attempt func() error) error {
	for try, began := 1, time.Now(); ; try++ {
		err := attempt()
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case fault.KindOf(err) != 0:
			return err
		case try == maxTries || time.Since(began) > longestTrial:
			return fault.New(fault.Transient, "gave up on %s after %d tries: %w; check the server and the network", Shown(path), try, err)
		}
		pause := firstPause << (try - 1)
		select {
		case <-time.After(pause/2 + rand.N(pause/2)): //nolint:gosec // it only keeps clients out of step
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

type request struct {
	method string
	query  url.Values
	header http.Header
	body   []byte
}

// send makes one attempt. It gives a response, which the caller closes, only for a success or an unsatisfiable range.
func (a address) send(ctx context.Context, q request) (_ *http.Response, err error) {
	client, target := webClient, a.web
	var s3 *account
	var region string
	if target == nil {
		if s3, err = currentAccount(ctx); err != nil {
			return nil, err
		}
		region = s3.regionOf(a.bucket)
		client, target = s3Client, s3.locate(region, a.bucket, a.key)
		target.RawQuery = s3utils.QueryEncode(q.query)
	}
	r, err := http.NewRequestWithContext(ctx, q.method, target.String(), bytes.NewReader(q.body))
	if err != nil {
		return nil, fault.New(fault.Query, "%s is not a valid URL; check it", a.shown)
	}
	if q.header != nil {
		r.Header = q.header.Clone()
	}
	if s3 != nil {
		if r, err = s3.sign(r, region, q.body); err != nil {
			return nil, err
		}
	}
	response, err := client.Do(r)
	if err != nil {
		return nil, a.unreached(err)
	}
	if response.StatusCode/100 == 2 || response.StatusCode == http.StatusRequestedRangeNotSatisfiable {
		return response, nil
	}
	defer closeBody(response)
	if actual := response.Header.Get("X-Amz-Bucket-Region"); s3 != nil && actual != region && regionName.MatchString(actual) {
		s3.regions.Store(a.bucket, actual)
		return nil, fmt.Errorf("the bucket is in %s", actual)
	}
	text, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status is enough without it
	return nil, a.refused(response.StatusCode, codeIn(text), s3)
}

func closeBody(r *http.Response) { _ = r.Body.Close() } // it was only read

func (a address) unreached(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err // without the URL
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fault.New(fault.Query, "cannot trust the server of %s: %w; name its authority's certificate in SSL_CERT_FILE", a.shown, err)
	}
	if e, ok := errors.AsType[*net.DNSError](err); ok && e.IsNotFound || errors.Is(err, http.ErrSchemeMismatch) {
		return fault.New(fault.Query, "cannot reach %s: %w; check the address", a.shown, err)
	}
	return err
}

// codeIn gives the code of S3's error, or "". The rest of it may repeat the request's keys.
func codeIn(text []byte) string {
	var e struct {
		XMLName xml.Name `xml:"Error"`
		Code    string
	}
	if xml.Unmarshal(text, &e) != nil || !errorCode.MatchString(e.Code) {
		return ""
	}
	return e.Code
}

func (a address) refused(status int, code string, s3 *account) error {
	answer := fmt.Sprintf("the server answered %d %s", status, cmp.Or(code, http.StatusText(status)))
	next := "check the URL"
	switch denied := status == http.StatusUnauthorized || status == http.StatusForbidden; {
	case status >= 500 && status != http.StatusNotImplemented, status == http.StatusTooManyRequests, status == http.StatusRequestTimeout,
		slices.Contains(passingCodes, code):
		return errors.New(answer)
	case code == "NoSuchBucket":
		return fault.New(fault.Query, "cannot use %s: there is no bucket %q; check its name and the endpoint", a.shown, a.bucket)
	case status == http.StatusNotFound:
		return fault.New(fault.Query, "cannot use %s: %w; check the URL", a.shown, fs.ErrNotExist)
	case code == "RequestTimeTooSkewed":
		next = "set this machine's clock"
	case code == "InvalidObjectState":
		next = "the object is archived, so restore it first"
	case s3 == nil && denied:
		next = "check that the URL is public, or that its signature still holds"
	case s3 == nil:
	case denied && s3.source == "":
		next = "no keys were found, so set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE"
	case denied || code == "ExpiredToken":
		next = "check the keys from " + s3.source + ", and what they may do"
	default:
		next = "check the path, AWS_REGION and AWS_ENDPOINT_URL"
	}
	return fault.New(fault.Query, "cannot use %s: %s; %s", a.shown, answer, next)
}

// call makes a request of S3 until it succeeds, and decodes the answer unless into is nil.
func (a address) call(ctx context.Context, q request, into any) (header http.Header, err error) {
	err = retry(ctx, a.shown, func() error {
		response, err := a.send(ctx, q)
		if err != nil {
			return err
		}
		defer closeBody(response)
		text, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
		if header = response.Header; err != nil {
			return err
		} else if code := codeIn(text); code != "" { // a slow operation sends its status before it knows
			return fmt.Errorf("the server answered %s", code)
		} else if into != nil && xml.Unmarshal(text, into) != nil {
			return fault.New(fault.Query, "cannot use %s: the server's answer is not S3's; check AWS_ENDPOINT_URL", a.shown)
		}
		return nil
	})
	return header, err
}
