package parquet

import (
	"context"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

// Open reads the footers of files, globs and folders, as one table. It is a catalog.Opener.
func Open(ctx context.Context, paths ...string) (catalog.Source, error) {
	return nil, fault.New(fault.Unsupported, "Parquet cannot be read yet")
}

// Compression is a codec by its name on the command line.
type Compression string

// The codecs that WriteSource offers.
const (
	Snappy Compression = "snappy"
	Zstd   Compression = "zstd"
)

// WriteOptions says how a file is written.
type WriteOptions struct {
	Host        *memory.Pool           // nil makes a pool for the call
	Compression Compression            // "" is Snappy
	Threads     int                    // 0 is one for each core
	Progress    func(catalog.Progress) // if set, called by one goroutine at a time
}

// WriteSource writes each part of source as a row group.
func WriteSource(ctx context.Context, path string, source catalog.Source, o WriteOptions) error {
	return fault.New(fault.Unsupported, "Parquet cannot be written yet")
}
