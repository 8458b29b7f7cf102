package classpath

import (
	"errors"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"strings"
)

// MainAttribute returns a value from the first section of a jar's manifest, or "" if there is none.
func (e *Entry) MainAttribute(name string) (string, error) {
	manifest, err := e.Resource("META-INF/MANIFEST.MF")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return MainAttribute(manifest, name), nil
}

// MainAttribute is Entry.MainAttribute for a manifest that has been read.
func MainAttribute(manifest []byte, name string) string {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(manifest))
	section, _, _ := strings.Cut(text, "\n\n")
	// A line that starts with a space continues the one before.
	for line := range strings.Lines(strings.ReplaceAll(section, "\n ", "")) {
		if key, value, _ := strings.Cut(line, ":"); strings.EqualFold(key, name) {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// Neighbours returns the entries in the Class-Path of a jar's manifest, which are URLs relative to the jar's file.
func Neighbours(file, classPath string) (entries []string) {
	for reference := range strings.FieldsSeq(classPath) {
		switch u, err := url.Parse(reference); {
		case err != nil || u.Scheme != "" && u.Scheme != "file":
		case path.IsAbs(u.Path):
			entries = append(entries, PathOf(u))
		default:
			entries = append(entries, filepath.Join(filepath.Dir(file), u.Path))
		}
	}
	return entries
}
