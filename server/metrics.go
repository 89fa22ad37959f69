package server

import (
	"fmt"
	"maps"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
)

// bounds are the upper ends of the buckets of a query's time, in seconds.
var bounds = [...]float64{0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300}

// counters is what the server has done.
type counters struct {
	active, sentRows, ingestedRows atomic.Int64

	mu      sync.Mutex
	byLabel map[string]int64
	within  [len(bounds)]int64
	gets    int64
	seconds float64
}

func (c *counters) count(method string, code codes.Code, seconds float64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byLabel == nil {
		c.byLabel = map[string]int64{}
	}
	c.byLabel[fmt.Sprintf("{method=%q,code=%q}", method, code)]++
	if method != "DoGet" {
		return
	}
	c.gets, c.seconds = c.gets+1, c.seconds+seconds
	for i, bound := range bounds {
		if seconds <= bound {
			c.within[i]++
		}
	}
}

func (s *Server) pages() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, r *http.Request) {
		s.noteFault()
		if state, _ := s.health.Check(r.Context(), &grpc_health_v1.HealthCheckRequest{}); state.GetStatus() != grpc_health_v1.HealthCheckResponse_SERVING {
			http.Error(w, "stopping, or the GPU has faulted", http.StatusServiceUnavailable)
			return
		}
		_, _ = fmt.Fprintln(w, "ok") // a failure is the prober's to notice
	})
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		if !s.guard.admits(r.Header.Get("Authorization")) {
			w.Header().Set("WWW-Authenticate", `Basic realm="gqe"`)
			http.Error(w, "the token or password is missing or wrong", http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		_, _ = fmt.Fprint(w, s.metrics())
	})
	return mux
}

// metrics writes Prometheus's text format, which is too little work to link its client library for.
func (s *Server) metrics() string {
	var out strings.Builder
	family := func(name, kind, help string, samples map[string]int64) {
		fmt.Fprintf(&out, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
		for _, labels := range slices.Sorted(maps.Keys(samples)) {
			fmt.Fprintf(&out, "%s%s %d\n", name, labels, samples[labels])
		}
	}
	one := func(v int64) map[string]int64 { return map[string]int64{"": v} }
	by := func(label string, values map[string]int64) map[string]int64 {
		samples := map[string]int64{}
		for key, v := range values {
			samples[fmt.Sprintf("{%s=%q}", label, key)] = v
		}
		return samples
	}
	l, c := s.engine.Load(), &s.calls
	family("gqe_queries", "gauge", "Queries by state.",
		by("state", map[string]int64{"queued": int64(l.Queued), "running": int64(l.Running), "paused": int64(l.Paused)}))
	family("gqe_query_reruns_total", "counter", "Times that a query found no room beside others and started again.", one(l.Reruns))
	family("gqe_memory_bytes", "gauge", "Bytes in use.", by("tier", l.InUse))
	family("gqe_memory_budget_bytes", "gauge", "The budgets.", by("tier", l.Budget))
	family("gqe_spilled_bytes_total", "counter", "Bytes that went down to a tier.",
		by("tier", map[string]int64{"host": l.Traffic.ToHost.Bytes, "disk": l.Traffic.ToDisk.Bytes}))
	family("gqe_queued_result_bytes", "gauge", "Parked results that wait for their clients.", one(l.ResultBytes))
	family("gqe_ingested_bytes", "gauge", "The size of the ingested tables.", one(l.IngestedBytes))
	family("gqe_sent_rows_total", "counter", "Rows sent to clients.", one(c.sentRows.Load()))
	family("gqe_ingested_rows_total", "counter", "Rows ingested.", one(c.ingestedRows.Load()))
	family("gqe_active_calls", "gauge", "Calls in progress.", one(c.active.Load()))
	family("go_goroutines", "gauge", "Goroutines that exist.", one(int64(runtime.NumGoroutine())))

	c.mu.Lock()
	defer c.mu.Unlock()
	family("gqe_calls_total", "counter", "Finished Flight calls.", c.byLabel)
	family("gqe_query_seconds", "histogram", "The time to run a query and send its result.", nil)
	for i, bound := range bounds {
		fmt.Fprintf(&out, "gqe_query_seconds_bucket{le=\"%g\"} %d\n", bound, c.within[i])
	}
	fmt.Fprintf(&out, "gqe_query_seconds_bucket{le=\"+Inf\"} %d\ngqe_query_seconds_sum %g\ngqe_query_seconds_count %[1]d\n", c.gets, c.seconds)
	return out.String()
}
