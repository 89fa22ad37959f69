package objects

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/fault"
)

var (
	scheme     = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*://`)
	inText     = regexp.MustCompile(`[a-zA-Z][a-zA-Z0-9]*://[^'"\r\n]*`)
	bucketName = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9._-]*$`)
	// A password may hold a slash that should have been escaped, and a path may hold an @, but not after a colon.
	userInfo = regexp.MustCompile(`^(?:[^/?#]*|[^/:]*:(?:[0-9]*[^0-9/][^@]*))@`)
	// In S3 a question mark is a glob's, unless settings follow it as they may in DuckDB.
	s3Settings = regexp.MustCompile(`\?s3_\w+=.*`)
)

// IsURL reports whether a path has a scheme, even one that is not supported.
func IsURL(path string) bool { return scheme.MatchString(path) }

// IsS3 reports whether a path names an object, a prefix or a glob in S3.
func IsS3(path string) bool {
	s := strings.ToLower(scheme.FindString(path))
	return s == "s3://" || s == "s3a://"
}

// Shown is a path as messages and plans give it: a URL loses its user, password and query.
func Shown(path string) string {
	head := scheme.FindString(path)
	if head == "" {
		return path
	}
	rest := userInfo.ReplaceAllString(path[len(head):], "")
	if IsS3(path) {
		return head + s3Settings.ReplaceAllString(rest, "")
	}
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	return head + rest
}

// AllShown is Shown of each path.
func AllShown(paths []string) []string {
	shown := make([]string, len(paths))
	for i, path := range paths {
		shown[i] = Shown(path)
	}
	return shown
}

// Masked is a text, such as a query, with stars in place of what Shown drops from its URLs. Its length stays the same.
func Masked(text string) string {
	return inText.ReplaceAllStringFunc(text, func(path string) string {
		shown := Shown(path)
		return shown + strings.Repeat("*", len(path)-len(shown))
	})
}

// address is a URL taken apart.
type address struct {
	shown       string
	web         *url.URL // nil in S3
	bucket, key string   // a key is as it was written, with no escapes
}

func parse(path string) (address, error) {
	a, head := address{shown: Shown(path)}, scheme.FindString(path)
	if s := strings.ToLower(head); s == "http://" || s == "https://" {
		var err error
		if a.web, err = url.Parse(path); err != nil || a.web.Host == "" {
			return a, fault.New(fault.Query, "%s is not a valid URL; check its host, and write a %% as %%25", a.shown)
		}
		return a, nil
	}
	a.bucket, a.key, _ = strings.Cut(path[len(head):], "/")
	switch {
	case !IsS3(path):
		return a, fault.New(fault.Unsupported, "cannot use %s: of URLs, only s3://, http:// and https:// are supported", a.shown)
	case a.shown != path:
		return a, fault.New(fault.Query, "%s has keys or settings in it; give them in variables such as AWS_ACCESS_KEY_ID", a.shown)
	case !bucketName.MatchString(a.bucket):
		return a, fault.New(fault.Query, "%s does not start with a bucket's name; write s3://BUCKET/KEY", a.shown)
	case climbs(a.key):
		return a, fault.New(fault.Query, `%s has a "." or ".."; write the path without it`, a.shown)
	}
	return a, nil
}

// climbs reports whether a server might take a path to lead out of its folder.
func climbs(path string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(`/\;`, r) }),
		func(name string) bool { return name == "." || name == ".." })
}

// Check refuses a URL that is malformed or of an unsupported scheme. It sends no request.
func Check(path string) error {
	_, err := parse(path)
	return err
}

// Within reports whether a URL lies at or below another. It sends no request.
func Within(path, folder string) bool {
	a, err := parse(path)
	f, folderErr := parse(folder)
	below := func(inner, outer string) bool {
		return outer == "" || strings.HasPrefix(inner+"/", strings.TrimSuffix(outer, "/")+"/")
	}
	switch {
	case err != nil || folderErr != nil || (a.web == nil) != (f.web == nil):
		return false
	case a.web == nil:
		return a.bucket == f.bucket && below(a.key, f.key)
	}
	return a.web.Scheme == f.web.Scheme && strings.EqualFold(a.web.Host, f.web.Host) && !climbs(a.web.Path) &&
		below(a.web.EscapedPath(), f.web.EscapedPath())
}

// Join names something in a folder. Unlike path.Join, it keeps the slashes of a scheme.
func Join(folder, name string) string { return strings.TrimSuffix(folder, "/") + "/" + name }
