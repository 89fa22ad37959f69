package parquet

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/listing"
	"github.com/gqe/gqe/internal/failpoint"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/objects"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	// maxGroupRows is far beyond any real row group, and keeps a damaged count from filling memory with parts.
	maxGroupRows = 1 << 36
)

// file is what is kept of one footer.
type file struct {
	path    string
	info    fs.FileInfo // of a local file
	opened  time.Time
	remote  *objects.Object // of any other
	dataEnd int64           // where the footer starts
	ticks   map[string]int32
	columns []column
	groups  []group
}

type group struct {
	rows   int64
	chunks []chunk // of file.columns; zero for an Opaque one
}

// chunk is one column of one row group.
type chunk struct {
	start, size int64
	codec       format.CompressionCodec
	declared    catalog.Declared
	expanded    int64       // its size when decompressed
	leaves      []leafChunk // of a nested column, all of which start and size span
	trust       trust
	indexes     indexes
}

func openFile(ctx context.Context, path string, ticks map[string]int32) (*file, error) {
	if objects.IsURL(path) {
		return openRemote(ctx, path, ticks)
	}
	// Opening a pipe would wait for a writer, and its footer could not be read first anyway.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fault.New(fault.Query, "%s is not a regular file, and Parquet is read from its end; save it to a file first", path)
	}
	in, err := failpoint.OpenFile(path, os.O_RDONLY, 0)
	if err != nil {
		return nil, listing.CannotRead(path, err)
	}
	defer closeInput(in)
	f := &file{path: path, ticks: ticks, opened: time.Now()}
	if f.info, err = in.Stat(); err != nil {
		return nil, listing.CannotRead(path, err)
	}
	return f, f.load(in, f.info.Size())
}

func (f *file) load(in io.ReaderAt, size int64) error {
	footer, err := f.readFooter(in, size)
	if err != nil {
		return err
	}
	if err := f.parseFooter(footer); err != nil {
		return damaged(f.path+" has a damaged footer", err)
	}
	return nil
}

func closeInput(in failpoint.File) { _ = in.Close() } // nothing was written, so nothing can be lost

// damaged makes an error of no kind a Corrupt one.
func damaged(what string, err error) error {
	if fault.KindOf(err) != 0 {
		return err
	}
	return fault.New(fault.Corrupt, "%s: %w; copy or write the file again", what, err)
}

// recoverDamage, when deferred, turns a panic in a library that was fed a file's bytes into an error.
func recoverDamage(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("%v", r)
	}
}

func (f *file) readFooter(in io.ReaderAt, size int64) ([]byte, error) {
	if size == 0 {
		return nil, fault.New(fault.Corrupt, "%s is empty, so it is not a Parquet file; copy or write it again", f.path)
	}
	var head [4]byte
	var tail [8]byte
	if size >= int64(len(head)+len(tail)) {
		if _, err := in.ReadAt(tail[:], size-8); err != nil {
			return nil, listing.CannotRead(f.path, err)
		}
	}
	if f.remote != nil && string(tail[4:]) == magic {
		copy(head[:], magic) // it is not worth a request
	} else if _, err := in.ReadAt(head[:min(4, size)], 0); err != nil {
		return nil, listing.CannotRead(f.path, err)
	}
	switch {
	case string(tail[4:]) == encryptedMagic:
		return nil, fault.New(fault.Unsupported, "%s is encrypted, which gqe cannot read; decrypt it first", f.path)
	case string(head[:]) != magic && string(head[:]) != encryptedMagic:
		return nil, fault.New(fault.Query, "%s is not a Parquet file: it does not start with %s; convert it to Parquet", f.path, magic)
	case string(tail[4:]) != magic:
		return nil, fault.New(fault.Corrupt, "%s is truncated: it ends without a Parquet footer; copy or write it again", f.path)
	}
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	if f.dataEnd = size - 8 - length; f.dataEnd < int64(len(magic)) {
		return nil, damaged(f.path+" is truncated or damaged", fmt.Errorf("its footer claims %d of its %d bytes", length, size))
	}
	footer := make([]byte, length)
	if _, err := in.ReadAt(footer, f.dataEnd); err != nil {
		return nil, listing.CannotRead(f.path, err)
	}
	return footer, nil
}

func (f *file) parseFooter(footer []byte) (err error) {
	defer recoverDamage(&err)
	var meta fileMetadata
	if _, err := unmarshal(footer, &meta); err != nil {
		return err
	}
	var leaves int
	if f.columns, leaves, err = columnsOf(meta.Schema); err != nil {
		return err
	}
	f.countTicks(meta.Schema)
	var rows int64
	for i, g := range meta.RowGroups {
		if len(g.Columns) != leaves || g.NumRows < 0 || g.NumRows > maxGroupRows {
			return fmt.Errorf("row group %d has %d rows and %d of %d columns", i, g.NumRows, len(g.Columns), leaves)
		}
		rows += g.NumRows
		f.groups = append(f.groups, group{g.NumRows, make([]chunk, len(f.columns))})
		for k := range f.columns {
			if c := &f.columns[k]; c.readable() && g.NumRows > 0 {
				if f.groups[i].chunks[k], err = f.chunksOf(&meta, c, g.Columns[c.leaf:], g.NumRows); err != nil {
					return fmt.Errorf("column %q of row group %d %w", c.Name, i, err)
				}
			}
		}
	}
	// Some writers leave the total at zero.
	if meta.NumRows != rows && meta.NumRows != 0 {
		return fmt.Errorf("it has %d rows, but its row groups have %d", meta.NumRows, rows)
	}
	return nil
}

// chunksOf describes a column whose chunks come first in these.
func (f *file) chunksOf(meta *fileMetadata, c *column, in []columnChunk, rows int64) (chunk, error) {
	if c.shape == nil {
		return f.chunkOf(meta, c, &in[0], rows)
	}
	out, end := chunk{start: f.dataEnd, leaves: make([]leafChunk, len(c.leaves))}, int64(0)
	for i, of := range c.leaves {
		l := &out.leaves[i]
		if l.entries = rows; of.repeats > 0 {
			l.entries = min(max(in[i].Metadata.V.NumValues, rows), maxGroupRows)
		}
		var err error
		if l.chunk, err = f.chunkOf(meta, &of.column, &in[i], l.entries); err != nil {
			return chunk{}, err
		}
		if !of.readable() {
			c.refuse(of.Reason)
			return chunk{}, nil
		}
		out.start, end = min(out.start, l.start), max(end, l.start+l.size)
	}
	out.size, out.declared = end-out.start, c.declareNested(out.leaves)
	return out, nil
}

// chunkOf makes c Opaque if the chunk is of a kind that cannot be read.
func (f *file) chunkOf(meta *fileMetadata, c *column, in *columnChunk, rows int64) (chunk, error) {
	m := &in.Metadata.V
	switch {
	case in.Encryption.Valid:
		c.refuse("it is encrypted")
		return chunk{}, nil
	case in.FilePath != "":
		c.refuse("its data lies in another file")
		return chunk{}, nil
	case !in.Metadata.Valid || m.Type != c.physical:
		return chunk{}, fmt.Errorf("is not described as a %s", c.physical)
	case m.NumValues != rows:
		return chunk{}, fmt.Errorf("has %d values for %d rows", m.NumValues, rows)
	}
	out := chunk{start: m.DataPageOffset, size: m.CompressedSize, codec: m.Codec, expanded: m.UncompressedSize}
	out.indexes, out.trust = indexesOf(in), meta.trust(c.leaf, &m.Statistics.V)
	out.declared = c.declare(m, out.trust)
	if at := m.DictionaryPageOffset.V; at > 0 && at < out.start {
		out.start = at
	}
	if out.start < int64(len(magic)) || out.size < 0 || out.size > f.dataEnd-out.start {
		return chunk{}, fmt.Errorf("lies outside the file")
	}
	return out, nil
}

// unchanged reports whether info describes the file as it was when its footer was read.
func (f *file) unchanged(info fs.FileInfo) bool {
	return os.SameFile(f.info, info) && info.Size() == f.info.Size() && info.ModTime().Equal(f.info.ModTime())
}

// reopen fails if the footer no longer describes the file. It refuses a remote one, where looking at indexes or laying out
// pages for a device would cost more requests than it saves time.
func (f *file) reopen() (in failpoint.File, err error) {
	if f.remote != nil {
		return in, errHostOnly
	}
	if in, err = failpoint.OpenFile(f.path, os.O_RDONLY, 0); err != nil {
		return in, listing.CannotRead(f.path, err)
	}
	if info, err := in.Stat(); err != nil || !f.unchanged(info) {
		closeInput(in)
		return in, fault.New(fault.Transient, "%s has changed since it was opened; register the table again", f.path)
	}
	return in, nil
}
