package blocks

import (
	"cmp"
	"context"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/gqe/gqe/catalog/internal/input"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/parallel"
)

const (
	headBytes     = 256 << 10
	byteOrderMark = "\ufeff"
)

// Text is a file that is being surveyed.
type Text struct {
	*input.File
	Start int64  // after any byte order mark
	Head  string // the first bytes from Start, which may end anywhere
	Whole bool   // whether they are all

	store   *Store
	workers int
	invalid atomic.Bool // whether some of it is not UTF-8
}

// Each calls survey for each file, as UTF-8, and perhaps twice. name is that of their encoding, or empty.
func (s *Store) Each(ctx context.Context, files []*input.File, name string, survey func(i int, t *Text) error) error {
	workers := int(max(1, min(int64(s.threads), s.tiers.Host().Limit()/8/s.blockSize)))
	return parallel.For(ctx, workers, len(files), func(_, i int) error {
		run := func(from encoding.Encoding) (*Text, error) {
			t := &Text{File: files[i], store: s, workers: (workers-1)/len(files) + 1}
			if err := t.prepare(ctx, from); err != nil {
				return t, err
			}
			return t, survey(i, t)
		}
		from, err := encodingOf(files[i], name)
		if err != nil {
			return err
		}
		t, err := run(from)
		if err != nil && name == "" && t.invalid.Load() {
			if western, failure := isWestern(ctx, files[i]); failure != nil {
				return failure
			} else if western {
				_, err = run(charmap.Windows1252)
			}
		}
		return err
	})
}

// encodingOf is nil for UTF-8. UTF-16 shows by its mark, or by the zero half of each of its first characters.
func encodingOf(f *input.File, name string) (encoding.Encoding, error) {
	head, err := f.Text(0, 4)
	switch head += "...."; {
	case err != nil:
		return nil, err
	case head[:4] == "\xff\xfe\x00\x00" || head[:4] == "\x00\x00\xfe\xff":
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), nil
	case head[:2] == "\xff\xfe" || head[0] != 0 && head[1] == 0 && head[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), nil
	case head[:2] == "\xfe\xff" || head[1] != 0 && head[0] == 0 && head[2] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM), nil
	case name == "":
		return nil, nil
	}
	e, err := htmlindex.Get(strings.Replace(strings.ToLower(name), "latin-", "latin", 1))
	if err != nil {
		return nil, fault.New(fault.Query, "there is no encoding %q; try 'utf-8', 'utf-16', 'latin-1', 'windows-1251' or 'shift_jis'", name)
	} else if e == unicode.UTF8 {
		return nil, nil
	}
	return e, nil
}

func (t *Text) prepare(ctx context.Context, from encoding.Encoding) (err error) {
	if from != nil {
		if err := t.Decode(ctx, t.store.tiers, from); err != nil {
			return err
		}
	}
	if t.Head, err = t.Text(0, headBytes); err != nil {
		return err
	}
	if t.Whole = t.Size <= headBytes; strings.HasPrefix(t.Head, byteOrderMark) {
		t.Start, t.Head = int64(len(byteOrderMark)), t.Head[len(byteOrderMark):]
	}
	lines := t.Head
	if !t.Whole {
		lines = lines[:1+strings.LastIndexAny(lines, "\r\n")]
	}
	return Place(t.File, t.Start, t.checkEncoding(lines))
}

func (t *Text) checkEncoding(text string) error {
	if utf8.ValidString(text) {
		return nil
	}
	t.invalid.Store(true)
	at := 0
	for {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == utf8.RuneError && size == 1 {
			return Flawed(at, "is not UTF-8; mend it, or name the encoding, as in encoding = 'latin-1' or 'windows-1251'")
		}
		at += size
	}
}

// isWestern reports whether a file that is not UTF-8 looks like Latin-1. Damaged UTF-8 has whole characters too, other
// scripts have long runs of bytes beyond ASCII, and what is not text has zeros.
func isWestern(ctx context.Context, f *input.File) (bool, error) {
	run := 0
	for offset := int64(0); offset < f.Size; offset += headBytes {
		text, err := f.Text(offset, headBytes)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return false, err
		}
		for _, r := range text {
			if run++; r < utf8.RuneSelf {
				run = 0
			}
			if r == 0 || run > 3 || run > 0 && r != utf8.RuneError {
				return false, nil
			}
		}
	}
	return true, nil
}

// Empty is the error for a table none of whose files has a column.
func Empty(f *input.File) error {
	return fault.New(fault.Corrupt, "%s is empty, so it has no columns; check what wrote it", f.Name)
}
