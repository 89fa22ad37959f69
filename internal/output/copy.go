package output

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/gqe/gqe/internal/destination"
	"github.com/gqe/gqe/internal/fault"
)

// Copy is where and how a COPY statement writes.
type Copy struct {
	Options
	path  string
	names []string // of the result's columns, made distinct

	// The rest concern a folder of files.
	keys            []int // the columns whose values name its subfolders
	keepKeys        bool  // they are in the files as well
	manyFiles       bool  // asked for without keys or a size
	existing        destination.Existing
	appends         bool
	pattern, ending string

	draft destination.Draft
}

// NewCopy checks a statement's options against the names of its columns. If it has keys, rows that agree on all of them must
// come together.
func NewCopy(path string, names []string, keys []int, settings []Setting) (*Copy, error) {
	c := &Copy{Options: OptionsFor(path, CSV), path: path, names: distinct(names), keys: keys}
	if err := c.apply(settings); err != nil {
		return nil, err
	}
	switch {
	case c.appends && !c.isFolder():
		return nil, fault.New(fault.Query, "APPEND adds files to a folder, but this writes one file; add PARTITION_BY or PER_THREAD_OUTPUT")
	case len(keys) == len(names) && !c.keepKeys:
		return nil, fault.New(fault.Query, "PARTITION_BY leaves no column for the files; select another, or add WRITE_PARTITION_COLUMNS")
	}
	return c, c.nameFiles()
}

func (c *Copy) isFolder() bool { return len(c.keys) > 0 || c.fileBytes > 0 || c.manyFiles }

// Open starts the file or the folder, which is dropped if ctx ends. The caller must then call Discard.
func (c *Copy) Open(ctx context.Context) error {
	store, err := destination.StoreOf(c.path)
	switch {
	case err != nil:
	case c.isFolder():
		c.draft, err = store.Folder(ctx, c.path, c.ending, c.existing)
	default:
		c.draft, err = store.File(ctx, c.path)
	}
	return err
}

// Discard removes what Write did not finish. It accepts nil.
func (c *Copy) Discard() {
	if c != nil && c.draft != nil {
		c.draft.Discard()
	}
}

// Write writes all of records, puts the output under its name, and counts the rows.
func (c *Copy) Write(ctx context.Context, records array.RecordReader) (rows int64, err error) {
	w := &copier{Copy: c, ctx: ctx}
	defer func() { _ = w.abandon() }() // a file is still open only after another error
	var fields []arrow.Field
	for i, field := range records.Schema().Fields() {
		if c.keepKeys || !slices.Contains(c.keys, i) {
			field.Name = c.names[i]
			w.kept, fields = append(w.kept, i), append(fields, field)
		}
	}
	w.schema = arrow.NewSchema(fields, nil)
	// Even no rows make a file, unless there are keys. What the format refuses is found before the rows are waited for.
	if len(c.keys) == 0 {
		err = w.startFile()
	} else {
		var trial *file
		trial, err = newFile(ctx, io.Discard, w.schema, c.Options)
		trial.release()
	}
	for err == nil && records.Next() {
		rows += records.RecordBatch().NumRows()
		err = w.divide(records.RecordBatch())
	}
	if err = cmp.Or(err, records.Err()); err == nil {
		err = w.endFile()
	}
	if err != nil {
		return 0, err
	}
	return rows, c.draft.Commit()
}

// copier has at most one file open.
type copier struct {
	*Copy
	ctx    context.Context
	schema *arrow.Schema // of the files
	kept   []int         // the columns of the result that they have

	subfolder string // of the latest row
	files     int    // begun in it
	file      *file
	member    io.Closer // nil unless the file is one of a folder
	written   counter
}

type counter struct {
	io.Writer
	bytes int64
}

func (c *counter) Write(p []byte) (int, error) {
	c.bytes += int64(len(p))
	return c.Writer.Write(p)
}

func (w *copier) startFile() (err error) {
	out, _ := w.draft.(io.Writer)
	if folder, ok := w.draft.(destination.Folder); ok {
		member, err := folder.Create(w.subfolder + w.fileName(w.files))
		if err != nil {
			return err
		}
		out, w.member, w.files = member, member, w.files+1
	}
	w.written = counter{Writer: out}
	w.file, err = newFile(w.ctx, &w.written, w.schema, w.Options)
	return err
}

// add writes some rows of one subfolder.
func (w *copier) add(record arrow.RecordBatch, from, to int64) error {
	if w.file == nil {
		if err := w.startFile(); err != nil {
			return err
		}
	}
	columns := make([]arrow.Array, len(w.kept))
	for i, column := range w.kept {
		columns[i] = array.NewSlice(record.Column(column), from, to)
		defer columns[i].Release()
	}
	slice := array.NewRecordBatch(w.schema, columns, to-from)
	defer slice.Release()
	if err := w.file.write(slice); err != nil || w.fileBytes == 0 || w.written.bytes < w.fileBytes {
		return err
	}
	return w.endFile()
}

func (w *copier) endFile() error {
	if w.file == nil {
		return nil
	}
	err := w.file.finish()
	return cmp.Or(err, w.abandon())
}

func (w *copier) abandon() (err error) {
	if w.file != nil {
		w.file.release()
	}
	if w.member != nil {
		err = w.member.Close()
	}
	w.file, w.member = nil, nil
	return err
}
