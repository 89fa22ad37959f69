package files

import (
	"cmp"
	"context"

	"github.com/gqe/gqe/catalog/internal/input"
	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/objects"
)

// isRemoteParquet reports whether a name is a URL to be read by ranges. Any other format is downloaded.
func isRemoteParquet(ctx context.Context, name string, wanted reading.Format) bool {
	if !objects.IsURL(name) {
		return false
	}
	named, _ := reading.ByName(name)
	if wanted = cmp.Or(wanted, named); wanted != "" {
		return wanted == reading.Parquet
	}
	var head [4]byte
	o, err := objects.Stat(ctx, name) // the download will report a failure
	return err == nil && o.Fetch(ctx, head[:], 0) == nil && string(head[:]) == "PAR1"
}

// download keeps a text's bytes, since it is read once to find its types and again for its rows.
func (op *Opener) download(ctx context.Context, url string) (*input.File, error) {
	o, err := objects.Stat(ctx, url)
	if err != nil {
		return nil, err
	}
	from := o.Open(ctx)
	defer func() { _ = from.Close() }() // it was only read
	f, err := input.Spool(ctx, op.tiers, objects.Shown(url), from)
	if err == nil {
		f.Remote = o
	}
	return f, err
}

func (t *table) remoteChanged(ctx context.Context) bool {
	var remote []objects.Object
	for _, f := range t.files {
		if f.Remote.URL != "" {
			remote = append(remote, f.Remote)
		}
	}
	return objects.Changed(ctx, remote...)
}
