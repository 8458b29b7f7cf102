package modules

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bromo-vm/bromo/internal/classpath"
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

// Memory holds class files that have just been compiled, which no source replaces.
type Memory map[string][]byte

// Has implements Location.
func (m Memory) Has(pkg string) bool {
	for name := range m {
		if PackageOf(name) == pkg {
			return true
		}
	}
	return false
}

// Class implements Location.
func (m Memory) Class(name string) ([]byte, time.Time) { return m[name], time.Time{} }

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

// index is the files of an archive, by the names under which they are seen.
type index struct {
	files    map[string]*zip.File
	packages map[string]bool
}

func newIndex(size int) index { return index{make(map[string]*zip.File, size), map[string]bool{}} }

func (x index) add(name string, file *zip.File) {
	if x.files[name] = file; strings.HasSuffix(name, ".class") {
		x.packages[PackageOf(name)] = true
	}
}

func (x index) Has(pkg string) bool { return x.packages[pkg] }

func (x index) Class(name string) ([]byte, time.Time) {
	file := x.files[name+".class"]
	if file == nil {
		return nil, time.Time{}
	}
	return read(file), file.Modified
}

// read returns nil for a file that is absent or damaged.
func read(file *zip.File) []byte {
	const largest = 1 << 28
	if file == nil || file.UncompressedSize64 > largest {
		return nil
	}
	in, err := file.Open()
	if err != nil {
		return nil
	}
	defer in.Close() //nolint:errcheck // it was only read
	data, err := io.ReadAll(in)
	if err != nil {
		return nil
	}
	return data
}

// jar is an archive as one release sees it.
type jar struct {
	index
	manifest []byte
}

func (j *jar) attribute(name string) string { return classpath.MainAttribute(j.manifest, name) }

// Opener opens the archives of one compilation, and closes them together.
type Opener struct {
	// Release picks the classes of multi-release jars.
	Release int
	open    []io.Closer
}

// Close closes all that has been opened.
func (o *Opener) Close() (err error) {
	for _, archive := range o.open {
		err = errors.Join(err, archive.Close())
	}
	return err
}

func (o *Opener) archive(file string) (*zip.ReadCloser, error) {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return nil, fmt.Errorf("error reading %s; %w", file, err)
	}
	o.open = append(o.open, archive)
	return archive, nil
}

func (o *Opener) jar(file string) (*jar, error) {
	archive, err := o.archive(file)
	if err != nil {
		return nil, err
	}
	j := &jar{index: newIndex(len(archive.File))}
	versions := map[int][]*zip.File{}
	for _, f := range archive.File {
		if rest, ok := strings.CutPrefix(f.Name, versionsFolder); ok {
			number, _, _ := strings.Cut(rest, "/")
			version, _ := strconv.Atoi(number)
			versions[version] = append(versions[version], f)
		} else if path.Ext(file) == ".jmod" {
			j.add(strings.TrimPrefix(f.Name, "classes/"), f)
		} else {
			j.add(f.Name, f)
		}
	}
	j.manifest = read(j.files["META-INF/MANIFEST.MF"])
	for _, version := range slices.Sorted(maps.Keys(versions)) {
		if version >= firstModular && version <= o.Release && strings.EqualFold(j.attribute("Multi-Release"), "true") {
			for _, f := range versions[version] {
				_, name, _ := strings.Cut(f.Name[len(versionsFolder):], "/")
				j.add(name, f)
			}
		}
	}
	return j, nil
}

const versionsFolder = "META-INF/versions/"

// ClassPath opens folders and jars, and those that their manifests name. Like javac, it passes over
// entries that do not exist, and files that neither are archives nor claim to be.
func (o *Opener) ClassPath(entries []string) (locations []Location, err error) {
	seen := map[string]bool{}
	for len(entries) > 0 {
		entry := entries[0]
		entries = entries[1:]
		info, err := os.Stat(entry)
		if err != nil || seen[entry] {
			continue
		}
		if seen[entry] = true; info.IsDir() {
			locations = append(locations, Folder(entry))
		} else if j, err := o.jar(entry); err == nil {
			locations, entries = append(locations, j), append(j.neighbours(entry), entries...)
		} else if kind := strings.ToLower(filepath.Ext(entry)); kind == ".jar" || kind == ".zip" {
			return nil, err
		}
	}
	return locations, nil
}

// neighbours returns the entries of the manifest's Class-Path, which are URLs relative to the jar's file.
func (j *jar) neighbours(file string) (entries []string) {
	for reference := range strings.FieldsSeq(j.attribute("Class-Path")) {
		switch u, err := url.Parse(reference); {
		case err != nil || u.Scheme != "" && u.Scheme != "file":
		case path.IsAbs(u.Path):
			entries = append(entries, filepath.Clean(u.Path))
		default:
			entries = append(entries, filepath.Join(filepath.Dir(file), u.Path))
		}
	}
	return entries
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
