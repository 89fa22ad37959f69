package objects

import (
	"context"
	"net"
	"net/http"
	"time"
)

// stallLimit is how long a server may neither take nor give a byte.
const stallLimit = 30 * time.Second

// transport speaks HTTP/1.1, since several connections carry more than the one that HTTP/2 would share.
var transport = &http.Transport{
	Proxy: http.ProxyFromEnvironment,
	DialContext: func(ctx context.Context, network, host string) (net.Conn, error) {
		c, err := (&net.Dialer{Timeout: 10 * time.Second}).DialContext(ctx, network, host)
		if err != nil {
			return nil, err
		}
		return watched{c}, nil
	},
	DisableCompression:  true, // ranges count the bytes as they are stored
	MaxIdleConnsPerHost: 2 * InFlight,
	IdleConnTimeout:     stallLimit / 2,
}

var (
	keyClient = &http.Client{Transport: transport}
	// A signature holds for one URL only.
	s3Client  = &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	webClient = &http.Client{Transport: transport, CheckRedirect: func(next *http.Request, before []*http.Request) error {
		if len(before) >= 10 || before[len(before)-1].URL.Scheme == "https" && next.URL.Scheme != "https" {
			return http.ErrUseLastResponse
		}
		next.Header.Del("Referer") // it would pass the query on
		return nil
	}}
)

// watched is a connection that fails when it stalls. A write extends the wait of the read that is already pending.
type watched struct{ net.Conn }

func (c watched) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(stallLimit)) // if it is closed, the read says so
	return c.Conn.Read(p)
}

func (c watched) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(stallLimit)) // likewise
	return c.Conn.Write(p)
}
