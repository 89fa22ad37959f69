package output

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"sort"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/catalog/parquet"
	"github.com/gqe/gqe/internal/fault"
)

// This file names the subfolders and files of a COPY that writes several.

// longestName is what most file systems allow.
const longestName = 255

// divide sends each run of rows with the same keys to its subfolder.
func (w *copier) divide(record arrow.RecordBatch) error {
	rows := int(record.NumRows())
	if len(w.keys) == 0 {
		return w.add(record, 0, int64(rows))
	}
	columns := Spellers(record)
	for from, n := 0, 0; from < rows; from += n {
		subfolder := w.subfolderOf(columns, from)
		n = sort.Search(rows-from, func(i int) bool { return w.subfolderOf(columns, from+i) != subfolder })
		if err := w.enter(subfolder); err != nil {
			return err
		}
		if err := w.add(record, int64(from), int64(from+n)); err != nil {
			return err
		}
	}
	return nil
}

func (w *copier) enter(subfolder string) error {
	if subfolder == w.subfolder {
		return nil
	}
	for name := range strings.SplitSeq(subfolder, "/") {
		if len(name) > longestName {
			return fault.New(fault.Query, "the folder name %.60s... would be longer than %d bytes; partition by a shorter value", name, longestName)
		}
	}
	w.subfolder, w.files = subfolder, 0
	return w.endFile()
}

// subfolderOf ends with a slash. Rows have the same one only if their keys are spelled alike.
func (w *copier) subfolderOf(columns []Speller, row int) string {
	var path []byte
	for _, key := range w.keys {
		path = append(appendEscaped(path, []byte(w.names[key])), '=')
		if columns[key].IsNull(row) {
			path = append(path, parquet.HiveNull+"/"...)
			continue
		}
		value := columns[key].Append(nil, row)
		if string(value) == parquet.HiveNull || strings.EqualFold(string(value), "null") { // which readers would take for NULL
			path, value = fmt.Appendf(path, "%%%02X", value[0]), value[1:]
		}
		path = append(appendEscaped(path, value), '/')
	}
	return string(path)
}

// appendEscaped keeps only the bytes that are safe in a URL, and so in a path, a glob and a shell.
func appendEscaped(dst, text []byte) []byte {
	for _, b := range text {
		if 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' || strings.IndexByte("-_.~", b) >= 0 {
			dst = append(dst, b)
		} else {
			dst = fmt.Appendf(dst, "%%%02X", b)
		}
	}
	return dst
}

// nameFiles completes the pattern and the ending.
func (c *Copy) nameFiles() error {
	if c.appends {
		if c.pattern = cmp.Or(c.pattern, "{uuid}"); !strings.Contains(c.pattern, "{uuid}") {
			return fault.New(fault.Query, "with APPEND, this FILENAME_PATTERN could replace files; put {uuid} in it")
		}
	}
	if c.pattern = cmp.Or(c.pattern, "data_{i}"); !strings.Contains(c.pattern, "{i}") && !strings.Contains(c.pattern, "{uuid}") {
		c.pattern += "{i}"
	}
	if c.ending == "" {
		if c.ending = string(c.Format); !c.Format.IsBinary() {
			c.ending += map[string]string{gzipped: ".gz", zstandard: ".zst"}[c.Compression]
		}
	}
	if c.ending = "." + strings.TrimPrefix(c.ending, "."); strings.ContainsAny(c.pattern+c.ending, "/\\\x00") {
		return fault.New(fault.Query, "FILENAME_PATTERN and FILE_EXTENSION name a file, not a path; leave out the slash")
	}
	return nil
}

func (c *Copy) fileName(number int) string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // it never fails
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80
	uuid := fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
	return strings.NewReplacer("{i}", strconv.Itoa(number), "{uuid}", uuid).Replace(c.pattern) + c.ending
}
