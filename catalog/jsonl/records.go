package jsonl

import (
	"strings"

	"github.com/gqe/gqe/catalog/internal/blocks"
	"github.com/gqe/gqe/catalog/internal/cell"
	"github.com/gqe/gqe/functions/jsontext"
)

const spaces = " \t\r\n"

// framing is how a file's records are set apart. The values are those of DuckDB's option.
type framing string

const (
	lines        framing = "newline_delimited"
	array        framing = "array"
	unstructured framing = "unstructured"
)

// frame finds how the records are set apart, and where they start and end.
func frame(t *blocks.Text, f framing) (_ framing, start, end int64, _ error) {
	head := strings.TrimLeft(t.Head, spaces)
	first := len(t.Head) - len(head)
	if f == "" {
		n := lineEnd(head, 0)
		switch isArray := strings.HasPrefix(head, "["); {
		case jsontext.Valid(head[:n]) && (!isArray || strings.Trim(head[n:], spaces) != ""):
			f = lines
		case isArray:
			f = array
		default:
			f = unstructured
		}
	}
	if f != array {
		return f, t.Start, t.Size, nil
	}
	tailAt := max(0, t.Size-4096)
	tail, err := t.Text(tailAt, 4096)
	if tail = strings.TrimRight(tail, spaces); err == nil && (!strings.HasPrefix(head, "[") || !strings.HasSuffix(tail, "]")) {
		err = blocks.Place(t.File, t.Start, blocks.Flawed(first,
			"does not start an array that ends with the file; get the whole file, or give read_json the option format"))
	}
	return f, t.Start + int64(first) + 1, tailAt + int64(len(tail)) - 1, err
}

func lineEnd(text string, at int) int {
	end := len(text)
	// Looking only so far ahead keeps a file whose lines end with CR from being searched again for each.
	for reach := 1024; at < end; at, reach = at+reach, 2*reach {
		window := text[at:min(at+reach, len(text))]
		if n := strings.IndexByte(window, '\n'); n >= 0 {
			window, end = window[:n], at+n
		}
		if n := strings.IndexByte(window, '\r'); n >= 0 {
			end = at + n
		}
	}
	return end
}

// recordEnd is the offset of the first comma or space, from another on, that is outside all strings and brackets, or just after
// the bracket that closes the first.
func recordEnd(text string, at int) int {
	for depth := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			for at++; at < len(text) && text[at] != '"'; at++ {
				if text[at] == '\\' {
					at++
				}
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth <= 0 {
				return at + 1
			}
		case ',', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return at
			}
		}
	}
	return len(text)
}

// next finds the first record from an offset on. It starts at the end of text if there is none.
func (f framing) next(text string, at int) (start, end int) {
	for at < len(text) && (strings.IndexByte(spaces, text[at]) >= 0 || text[at] == ',') {
		at++
	}
	if f == lines {
		return at, at + len(strings.TrimRight(text[at:lineEnd(text, at)], " \t,"))
	}
	return at, recordEnd(text, at)
}

func (f framing) cut(text string) (length int) {
	if f == lines {
		return 1 + strings.LastIndexAny(text, "\r\n")
	}
	for {
		_, end := f.next(text, length)
		if end == len(text) {
			return length
		}
		length = end
	}
}

// eachRecord lends visit each valid record of a block. Under ignore_errors it passes over the others.
func (l *Layout) eachRecord(f framing, text string, validate bool, visit func(record string)) error {
	for start, end := f.next(text, 0); start < len(text); start, end = f.next(text, end) {
		var err error
		if record := text[start:end]; validate && !jsontext.Valid(record) {
			err = blocks.Flawed(start, "starts a record that is not valid JSON: %s; mend it, or give read_json the option format or ignore_errors",
				cell.Excerpt(record))
		} else if err = l.checkTypes(start, record); err == nil {
			visit(record)
		}
		if err != nil && !l.Options.IgnoreErrors {
			return err
		}
	}
	return nil
}
