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
	field  int
	expand bool
}

// listPages is nil where the host must read. The host decompresses pages that would be slow for the device, if any is larger than slowest.
func (t *Table) listPages(ctx context.Context, e extent, field int, slowest int64) *Pages {
	pages := t.pagesOf(ctx, listKey{e, field, false})
	if pages != nil && pages.Slowest > slowest {
		return t.pagesOf(ctx, listKey{e, field, true})
	}
	return pages
}

func (t *Table) pagesOf(ctx context.Context, key listKey) *Pages {
	if known, ok := t.listed.lists.Load(key); ok {
		return known.(*Pages)
	}
	pages, err := t.source.(Pager).Pages(ctx, key.part, key.field, key.first, key.rows, key.expand, t.scratch)
	if err != nil {
		return nil
	}
	bytes := int64(len(pages.List)+1) * listedPageBytes
	for _, word := range pages.Words {
		bytes += int64(16 + len(word))
	}
	if key.extent == t.all(key.part) && t.listed.bytes.Add(bytes) <= t.options.Host.Limit()/256 {
		t.listed.lists.Store(key, pages)
	}
	return pages
}
