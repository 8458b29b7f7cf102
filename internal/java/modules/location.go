package modules

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Location is a place that has class files. Names of packages and classes are in internal form.
type Location interface {
	// Has reports whether there may be classes in a package.
	Has(pkg string) bool
	// Class returns a class file and when it was written, or nil.
	Class(name string) ([]byte, time.Time)
}

// PackageOf returns the package of a class or a file, in internal form.
func PackageOf(name string) string { return name[:max(strings.LastIndexByte(name, '/'), 0)] }

// Memory holds class files that have just been compiled, which no source replaces: by package, and then by binary name.
type Memory map[string]map[string][]byte

// Add keeps a class file, in place of any of that name.
func (m Memory) Add(name string, data []byte) {
	pkg := PackageOf(name)
	if m[pkg] == nil {
		m[pkg] = map[string][]byte{}
	}
	m[pkg][name] = data
}

// Get returns a class file, or nil.
func (m Memory) Get(name string) []byte { return m[PackageOf(name)][name] }

// Has implements Location.
func (m Memory) Has(pkg string) bool { return m[pkg] != nil }

// Class implements Location.
func (m Memory) Class(name string) ([]byte, time.Time) { return m.Get(name), time.Time{} }

// Folder is the root of a tree of packages.
type Folder string

// Has implements Location.
func (f Folder) Has(pkg string) bool { return f.holds(pkg, ".class") }

// holds reports whether a package has a file of some kind. The root, which may be any large folder, is not read.
func (f Folder) holds(pkg, suffix string) bool {
	if pkg == "" {
		return true
	}
	dir, err := os.Open(filepath.Join(string(f), pkg))
	if err != nil {
		return false
	}
	defer dir.Close() //nolint:errcheck // it was only read
	for err == nil {
		var names []string
		names, err = dir.Readdirnames(16)
		if slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, suffix) }) {
			return true
		}
	}
	return false
}

// Class implements Location.
func (f Folder) Class(name string) ([]byte, time.Time) {
	file, written := f.File(name + ".class")
	if file == "" {
		return nil, written
	}
	data, _ := os.ReadFile(file)
	return data, written
}

// File returns the path of a file in the tree and when it was written, or "".
func (f Folder) File(name string) (string, time.Time) {
	file := filepath.Join(string(f), name)
	if info, err := os.Stat(file); err == nil && !info.IsDir() {
		return file, info.ModTime()
	}
	return "", time.Time{}
}

// Provides reports whether a location lists providers of a service, named with dots.
func Provides(l Location, service string) bool {
	name := "META-INF/services/" + service
	switch l := l.(type) {
	case Folder:
		file, _ := l.File(name)
		return file != ""
	case *jar:
		return l.files[name] != nil
	}
	return false
}
