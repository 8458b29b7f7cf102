package modules

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java/parallel"
)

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

// Opener opens archives, each once however many compilations ask for it, and closes them together.
type Opener struct {
	// Release picks the classes of multi-release jars.
	Release int

	jars      memo[func() (*jar, error)]
	histories memo[func() (System, error)]
	mu        sync.Mutex // guards open
	open      []io.Closer
}

// Close closes all that has been opened. The opener is of no more use.
func (o *Opener) Close() (err error) {
	for _, archive := range o.open {
		err = errors.Join(err, archive.Close())
	}
	return err
}

func (o *Opener) closeLater(archive io.Closer) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.open = append(o.open, archive)
}

// once returns what open does with a file, the first time that it is asked.
func once[T any](opened *memo[func() (T, error)], file string, open func(string) (T, error)) (T, error) {
	return opened.get(file, func(string) func() (T, error) {
		return sync.OnceValues(func() (T, error) { return open(file) })
	})()
}

func (o *Opener) archive(file string) (*zip.ReadCloser, error) {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return nil, fmt.Errorf("error reading %s; %w", file, err)
	}
	o.closeLater(archive)
	return archive, nil
}

func (o *Opener) jar(file string) (*jar, error) { return once(&o.jars, file, o.readJar) }

func (o *Opener) readJar(file string) (*jar, error) {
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
	parallel.Each(len(entries), func(_ *struct{}, i int) {
		if strings.HasSuffix(entries[i], ".jar") {
			_, _ = o.jar(entries[i]) // the outcome is kept for its turn
		}
	})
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
			locations, entries = append(locations, j), append(classpath.Neighbours(entry, j.attribute("Class-Path")), entries...)
		} else if kind := strings.ToLower(filepath.Ext(entry)); kind == ".jar" || kind == ".zip" {
			return nil, err
		}
	}
	return locations, nil
}
