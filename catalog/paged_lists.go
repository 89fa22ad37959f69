package catalog

import (
	"context"
	"sync"
	"sync/atomic"
)

// listedPageBytes bounds what a Pager keeps in the Go heap for each page that it lists.
const listedPageBytes = 256

// pageLists keeps where a table's pages lie, as its footers are kept. Finding them takes a read for each, and a fifth of the
// host's time in a scan.
type pageLists struct {
	lists sync.Map // listKey to *Pages
	bytes atomic.Int64
}

type listKey struct {
	extent
	field int
}

// listPages is nil where the host must read.
func (t *Table) listPages(ctx context.Context, e extent, field int) *Pages {
	if known, ok := t.listed.lists.Load(listKey{e, field}); ok {
		return known.(*Pages)
	}
	pages, err := t.source.(Pager).Pages(ctx, e.part, field, e.first, e.rows, t.scratch)
	if err != nil {
		return nil
	}
	bytes := int64(len(pages.List)+1) * listedPageBytes
	for _, word := range pages.Words {
		bytes += int64(16 + len(word))
	}
	if e == t.all(e.part) && t.listed.bytes.Add(bytes) <= t.options.Host.Limit()/256 {
		t.listed.lists.Store(listKey{e, field}, pages)
	}
	return pages
}
