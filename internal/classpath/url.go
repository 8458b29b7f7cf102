package classpath

import (
	"net/url"
	"path/filepath"
	"strings"
)

// FileURL spells an absolute path as a URL. A Windows drive gets a slash before it (RFC 8089).
func FileURL(path string) string {
	return "file://" + (&url.URL{Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).EscapedPath()
}

// PathOf returns the path that a file URL names.
func PathOf(address *url.URL) string {
	path := address.Path + address.Opaque
	if rest := strings.TrimPrefix(path, "/"); filepath.VolumeName(rest) != "" {
		path = rest
	}
	return filepath.Clean(path)
}
