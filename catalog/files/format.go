package files

import (
	"cmp"
	"os"
	"strings"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/input"
	"github.com/gqe/gqe/catalog/ipc"
	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/objects"
)

// signatures has how the files start that gqe reads, and those that are often mistaken for them.
var signatures = []struct {
	start  string
	format reading.Format
	cure   string // if gqe does not read it
}{
	{"PAR1\x15", reading.Parquet, ""},
	{"PARE\x15", reading.Parquet, ""},
	{ipc.FileMagic + "\x00", reading.Arrow, ""},
	{ipc.StreamMagic, reading.Arrow, ""},
	{"PK\x03\x04", "a ZIP archive or a workbook", "unpack it, or save the sheet as CSV"},
	{"\xd0\xcf\x11\xe0", "an Excel workbook", "save the sheet as CSV"},
	{"BZh91AY", "compressed with bzip2", "decompress it"},
	{"\xfd7zXZ", "compressed with xz", "decompress it"},
	{"\x04\x22\x4d\x18", "compressed with LZ4", "decompress it"},
	{"\x1f\x8b", "compressed twice", "decompress it"},
	{"SQLite format 3", "an SQLite database", "export the table"},
	{"Obj\x01", "Avro", "convert it to Parquet"},
	{"%PDF-", "a PDF document", "get the data as CSV"},
	{"<!DOCTYPE html", "a web page", "download the data itself"},
	{"<!doctype html", "a web page", "download the data itself"},
	{"<html", "a web page", "download the data itself"},
}

// formatOf gives the format that is wanted, or else that a file's name claims, or else that it seems to have. It fails if the
// first bytes show another.
func formatOf(f *input.File, wanted reading.Format) (reading.Format, error) {
	head, err := f.Text(0, 512)
	if err != nil {
		return "", err
	}
	named, _ := reading.ByName(f.Name)
	wanted = cmp.Or(wanted, named)
	var shown reading.Format
	for _, s := range signatures {
		if !strings.HasPrefix(head, s.start) {
			continue
		} else if shown = s.format; s.cure != "" {
			return "", fault.New(fault.Unsupported, "%s is %s, which gqe does not read; %s", f.Name, shown, s.cure)
		}
	}
	format := cmp.Or(wanted, shown, guess(head))
	_, plain := f.State()
	switch {
	case shown != "" && shown != format:
		return "", fault.New(fault.Corrupt, "%s is %s, not %s; rename it, or read it by itself with read_%s",
			f.Name, shown, format, strings.ToLower(string(shown)))
	case format == reading.Arrow && shown == "":
		return "", fault.New(fault.Corrupt, "%s is not an Arrow IPC file or stream; check what wrote it", f.Name)
	case format == reading.Parquet && !plain:
		return "", fault.New(fault.Unsupported, "Parquet is read only from a plain file, which %s is not; save or decompress it first", f.Name)
	}
	return format, nil
}

// guess leaves what is not text to the Parquet reader, which will say what is wrong with it.
func guess(head string) reading.Format {
	text := strings.TrimLeft(head, "\ufeff \t\r\n")
	switch {
	case strings.HasPrefix(head, "PAR1") || strings.Contains(head, "\x00\x00"):
		return reading.Parquet
	case strings.HasPrefix(text, "{") || strings.HasPrefix(text, "["):
		return reading.JSON
	}
	return reading.CSV
}

// checkNames refuses a mixture of formats. That also keeps the Parquet reader, which lists a folder for itself, to the files that
// List gives.
func checkNames(names []string, format reading.Format) error {
	for _, name := range names {
		if own, _ := reading.ByName(name); own != "" && own != format {
			return fault.New(fault.Query, "%s is %s but %s is %s; read them as separate tables, joined by UNION ALL",
				objects.Shown(names[0]), format, objects.Shown(name), own)
		}
	}
	return nil
}

// isParquetFile lets /dev/stdin be read where it lies, if it was redirected from such a file.
func isParquetFile(name string) bool {
	info, err := os.Stat(name)
	if name == "-" || err != nil || !info.Mode().IsRegular() {
		return false
	}
	format, _ := formatOf(input.OnDisk(catalog.StateOf(name, info)), "")
	return format == reading.Parquet
}
