package s3test

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// Mishap is what the proxy does to one request.
type Mishap uint8

// The mishaps.
const (
	None    Mishap = iota
	Busy           // answers 503 without asking the server
	Deny           // answers 403 likewise
	Silence        // lets the server act, and cuts the connection before the answer
	Cut            // cuts it half-way through the answer's body
)

// Proxy stands before a server.
type Proxy struct {
	URL string

	mu       sync.Mutex
	choose   func(*http.Request) Mishap
	requests []string
}

// NewProxy listens on loopback until the test ends.
func NewProxy(t *testing.T, target string) *Proxy {
	t.Helper()
	p, onward := &Proxy{}, &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 64}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mishap := p.note(r)
		if status := map[Mishap]int{Busy: http.StatusServiceUnavailable, Deny: http.StatusForbidden}[mishap]; status != 0 {
			_, _ = io.Copy(io.Discard, r.Body)
			w.WriteHeader(status)
			return
		}
		r = r.Clone(r.Context()) // its Host stays, since that is signed
		r.RequestURI, r.URL.Scheme, r.URL.Host = "", "http", strings.TrimPrefix(target, "http://")
		response, err := onward.RoundTrip(r)
		if err != nil {
			panic(http.ErrAbortHandler)
		}
		defer func() { _ = response.Body.Close() }()
		body, err := io.ReadAll(response.Body)
		if err != nil || mishap == Silence {
			panic(http.ErrAbortHandler)
		}
		maps.Copy(w.Header(), response.Header)
		if w.WriteHeader(response.StatusCode); mishap == Cut {
			_, _ = w.Write(body[:len(body)/2])
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		}
		_, _ = w.Write(body)
	}))
	t.Cleanup(server.Close)
	t.Cleanup(onward.CloseIdleConnections)
	p.URL = server.URL
	return p
}

func (p *Proxy) note(r *http.Request) Mishap {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.requests = append(p.requests, r.Method+" "+r.URL.RequestURI()); p.choose == nil {
		return None
	}
	return p.choose(r)
}

// Inject forgets the requests so far, and has choose, if it is not nil, decide the fate of each from now on, one at a time.
func (p *Proxy) Inject(choose func(*http.Request) Mishap) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.choose, p.requests = choose, nil
}

// Flaky has each distinct request meet a 503, then silence, then a cut, before it gets through. The rest of a range counts as
// the same request.
func (p *Proxy) Flaky() {
	tries := map[string]int{}
	p.Inject(func(r *http.Request) Mishap {
		_, end, _ := strings.Cut(r.Header.Get("Range"), "-")
		key := r.Method + r.URL.RequestURI() + end
		tries[key]++
		return []Mishap{Busy, Silence, Cut, None}[min(tries[key]-1, 3)]
	})
}

// Count says how many requests since Inject had some text in "METHOD /path?query".
func (p *Proxy) Count(text string) (n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, r := range p.requests {
		if strings.Contains(r, text) {
			n++
		}
	}
	return n
}
