package tpch

import (
	"context"
	"runtime"
	"sync"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

// Scale factors run from one supplier up to where dbgen changes to other random streams.
const (
	minScale   = 0.0001
	scaleLimit = 30000
)

// Options says which tables to make.
type Options struct {
	Scale   float64 // the scale factor: 1 is 6 million rows of lineitem
	Threads int     // 0 is one for each core
	// Scramble puts each table's rows in a fixed random order, and passes every key through ScrambleKey, as a BIGINT.
	Scramble bool
}

// Generator makes the tables of one scale factor.
type Generator struct {
	options Options
	sizes   sizes
	host    *memory.Pool
	sources map[string]*source

	prose      *proseCache
	ownsProse  bool
	lineOrders *lineOrders
	background sync.WaitGroup
	closed     context.Context
	stop       context.CancelFunc
}

// CheckScale says why New would refuse a scale factor.
func CheckScale(scale float64, scramble bool) error {
	if !(scale >= minScale && scale < scaleLimit) {
		return fault.New(fault.Query, "cannot generate TPC-H at scale factor %v; choose one from %v to below %v",
			scale, minScale, scaleLimit)
	}
	if scramble && orderKey(sizesAt(scale).orders-1) > maxScrambledKey {
		return fault.New(fault.Query, "scrambled keys overflow a BIGINT at scale factor %v; choose at most %d",
			scale, maxScrambledKey/orderKey(sizesAt(1).orders-1))
	}
	return nil
}

// New counts the tables' rows, and generates nothing else yet. The text that comments are cut from is charged to host,
// which may take it back when it runs short.
func New(ctx context.Context, host *memory.Pool, o Options) (*Generator, error) {
	if err := CheckScale(o.Scale, o.Scramble); err != nil {
		return nil, err
	}
	if o.Threads <= 0 {
		o.Threads = runtime.GOMAXPROCS(0)
	}
	g := &Generator{options: o, sizes: sizesAt(o.Scale), host: host, sources: map[string]*source{}, lineOrders: &lineOrders{}}
	for i := range tables {
		s, err := newSource(ctx, g, &tables[i], uint64(i+1))
		if err != nil {
			return nil, err
		}
		g.sources[s.name] = s
	}
	sharedProse.Lock()
	g.prose = sharedProse.cache
	sharedProse.Unlock()
	if g.ownsProse = g.prose == nil; g.ownsProse {
		prose := newProseCache(host)
		host.AsLastResort(prose)
		g.prose = prose
	}
	if o.Scramble {
		host.OnPressure(g.lineOrders)
	}
	g.closed, g.stop = context.WithCancel(context.Background())
	return g, nil
}

// Source is the table of that name, or nil if TableNames lacks it.
func (g *Generator) Source(name string) catalog.Source {
	if s, ok := g.sources[name]; ok {
		return s
	}
	return nil
}

// StartText begins making the text that comments are cut from, which keeps one core busy for about half a second, so that
// the others can meanwhile make other columns. Without it, the first Read of a comment makes the text.
func (g *Generator) StartText() {
	g.background.Go(func() {
		// A Read that needs the text will try again, and report what goes wrong.
		if text, err := g.prose.get(g.closed); err == nil {
			text.Release()
		}
	})
}

// Trim gives back that text, unless a Read is using it, and whatever else only saves time. It is made again if it is needed.
func (g *Generator) Trim() {
	g.lineOrders.drop()
	if g.ownsProse {
		g.prose.drop()
	}
}

// Close releases the Generator's memory. No Read may run during or after it.
func (g *Generator) Close() {
	g.stop()
	g.background.Wait()
	g.Trim()
}
