package objects

import (
	"context"
	"encoding/xml"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/parallel"
)

// Below gives the keys in a folder of S3, at any depth, without the folder's own part.
func Below(ctx context.Context, folder string) ([]string, error) {
	return list(ctx, Join(folder, ""), "", true)
}

// list gives the keys that start with folder and then start, less the folder. Unless it is deep, it gives a subfolder as "NAME/".
func list(ctx context.Context, folder, start string, deep bool) (names []string, _ error) {
	a, err := parse(folder)
	if err != nil {
		return nil, err
	} else if a.web != nil {
		return nil, fault.New(fault.Unsupported, "%s cannot be listed, since HTTP has no folders; name each file", a.shown)
	}
	prefix := a.key
	query := url.Values{"list-type": {"2"}, "prefix": {prefix + start}, "encoding-type": {"url"}}
	if a.key = ""; !deep {
		query.Set("delimiter", "/")
	}
	for {
		var page struct {
			XMLName                             xml.Name `xml:"ListBucketResult"`
			IsTruncated                         bool
			NextContinuationToken, EncodingType string
			Keys                                []string `xml:"Contents>Key"`
			Folders                             []string `xml:"CommonPrefixes>Prefix"`
		}
		if _, err := a.call(ctx, request{method: http.MethodGet, query: query}, &page); err != nil {
			return nil, err
		}
		for i, key := range slices.Concat(page.Keys, page.Folders) {
			if plain, err := url.QueryUnescape(key); err == nil && page.EncodingType == "url" {
				key = plain
			}
			// Consoles and Hadoop make empty objects that stand for folders.
			placeholder := i < len(page.Keys) && (strings.HasSuffix(key, "/") || strings.HasSuffix(key, "_$folder$"))
			if name, ok := strings.CutPrefix(key, prefix); ok && !placeholder {
				names = append(names, name)
			}
		}
		if !page.IsTruncated {
			slices.Sort(names)
			return slices.Compact(names), nil
		} else if next := page.NextContinuationToken; next == "" || next == query.Get("continuation-token") {
			return nil, fault.New(fault.Corrupt, "the server breaks off its list of %s; name fewer files at once", a.shown)
		}
		query.Set("continuation-token", page.NextContinuationToken)
	}
}

// Glob gives the URLs in S3 that match a pattern, or path.ErrBadPattern. "**" matches any number of folders. A wildcard
// matches a hidden name only if its own part of the pattern is hidden too.
func Glob(ctx context.Context, pattern string, hidden func(name string) bool) (found []string, _ error) {
	a, err := parse(pattern)
	if err != nil {
		return nil, err
	}
	plain := a.key[:strings.IndexAny(a.key+"*", `*?[\`)]
	below := strings.LastIndex(plain, "/") + 1
	folder, rest := Join(strings.TrimSuffix(pattern, a.key), plain[:below]), a.key[below:]
	// The shell and DuckDB negate a class with "!", and Go with "^".
	segments := strings.Split(strings.ReplaceAll(rest, "[!", "[^"), "/")
	for _, segment := range segments {
		if _, err := path.Match(segment, ""); err != nil {
			return nil, err
		}
	}
	if segments[len(segments)-1] == "**" {
		segments = append(segments, "*")
	}
	start := plain[below:]
	names, err := list(ctx, folder, start, len(segments) > 1 && start == "")
	if err == nil && len(segments) > 1 && start != "" {
		// SeaweedFS loses keys from a deep listing of several pages whose prefix is part of a folder's name.
		names, err = descend(ctx, folder, slices.DeleteFunc(names, func(name string) bool {
			name, isFolder := strings.CutSuffix(name, "/")
			return !isFolder || !matches(segments[:1], []string{name}, hidden)
		}))
	}
	for _, name := range names {
		if !strings.HasSuffix(name, "/") && matches(segments, strings.Split(name, "/"), hidden) {
			found = append(found, folder+name)
		}
	}
	return found, err
}

func descend(ctx context.Context, folder string, subfolders []string) ([]string, error) {
	names := make([][]string, len(subfolders))
	err := parallel.For(ctx, InFlight, len(subfolders), func(_, i int) (err error) {
		names[i], err = list(ctx, folder, subfolders[i], true)
		return err
	})
	return slices.Concat(names...), err
}

// matches keeps, for each length of the names' start, whether the segments so far match it. Backtracking could take for ever.
func matches(segments, names []string, hidden func(string) bool) bool {
	reached := make([]bool, len(names)+1)
	reached[0] = true
	for _, segment := range segments {
		next := make([]bool, len(reached))
		if segment == "**" {
			copy(next, reached)
			reached = next
		}
		for i, name := range names {
			if reached[i] && (!hidden(name) || hidden(segment)) {
				ok, _ := path.Match(segment, name) // the pattern was checked
				next[i+1] = next[i+1] || ok
			}
		}
		reached = next
	}
	return reached[len(names)]
}

// Remove deletes an object of S3, if it exists.
func Remove(ctx context.Context, path string) error {
	a, err := parseKey(path)
	if err == nil {
		_, err = a.call(ctx, request{method: http.MethodDelete}, nil)
	}
	return err
}
