package disasm

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classpath"
)

// largestClass keeps a file that only claims to be a class from filling memory.
const largestClass = 64 << 20

// finder locates what the words of a command line name.
type finder struct {
	path   classpath.Path
	module string // the only module of the JDK to search, or ""
	image  func() (*classpath.Image, error)
	opened classpath.Path // the jars and folders that were named
}

// loader reads one class. It may be called from any goroutine.
type loader func() (Class, error)

// find yields the classes that a word stands for: a class file, all those of a jar, a URL or a class's name.
func (f *finder) find(word string) iter.Seq[loader] {
	return func(yield func(loader) bool) {
		if isArchive(word) {
			f.allOf(word, yield)
			return
		}
		load, err := f.one(word)
		if err != nil {
			load = failure(err)
		}
		yield(load)
	}
}

func failure(err error) loader { return func() (Class, error) { return Class{}, err } }

func isArchive(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && slices.Contains([]string{".jar", ".war", ".zip"}, strings.ToLower(filepath.Ext(path)))
}

func (f *finder) open(path string) (*classpath.Entry, error) {
	entry, err := classpath.OpenEntry(path)
	if err == nil {
		f.opened = append(f.opened, entry)
	}
	return entry, err
}

func (f *finder) allOf(jar string, yield func(loader) bool) {
	entry, err := f.open(jar)
	if err == nil {
		err = fs.WalkDir(entry.Files, ".", func(name string, file fs.DirEntry, err error) error {
			if err == nil && !file.IsDir() && strings.HasSuffix(name, ".class") && !yield(fromEntry(entry, name)) {
				return fs.SkipAll
			}
			return err
		})
	}
	if err != nil {
		yield(failure(err))
	}
}

func (f *finder) one(word string) (loader, error) {
	if strings.HasSuffix(word, ".class") {
		if load, err := f.atLocation(word); !errors.Is(err, fs.ErrNotExist) {
			return load, err
		}
	}
	// A dot may also separate a nested class from its outer one.
	for name := strings.ReplaceAll(word, ".", "/"); ; {
		if load, err := f.named(name + ".class"); !errors.Is(err, fs.ErrNotExist) {
			return load, err
		}
		i := strings.LastIndexByte(name, '/')
		if i < 0 {
			return nil, fmt.Errorf("class not found: %s", word)
		}
		name = name[:i] + "$" + name[i+1:]
	}
}

// atLocation takes a path, or a URL like those that are shown.
func (f *finder) atLocation(word string) (loader, error) {
	if rest, ok := strings.CutPrefix(word, "jrt:/"); ok {
		module, name, _ := strings.Cut(rest, "/")
		return f.fromImage(module, name)
	}
	container, name := filepath.Split(word)
	if outer, inner, ok := strings.Cut(word, "!/"); ok && strings.HasPrefix(word, "jar:") {
		container, name = outer[len("jar:"):], inner
	}
	if address, err := url.Parse(container); err == nil && address.Scheme == "file" {
		container = classpath.PathOf(address)
	}
	entry, err := f.open(filepath.Clean(container))
	if err == nil {
		_, err = fs.Stat(entry.Files, name)
	}
	return fromEntry(entry, name), err
}

func (f *finder) named(file string) (loader, error) {
	if f.module != "" {
		return f.fromImage(f.module, file)
	}
	for _, entry := range f.path {
		if _, err := fs.Stat(entry.Files, file); err == nil {
			return fromEntry(entry, file), nil
		}
	}
	if !strings.Contains(file, "/") {
		return nil, fs.ErrNotExist
	}
	image, err := f.image()
	if err != nil {
		return nil, err
	}
	module, _ := image.ModuleOf(file[:strings.LastIndexByte(file, '/')])
	return f.fromImage(module, file)
}

func (f *finder) fromImage(module, file string) (loader, error) {
	image, err := f.image()
	if err != nil {
		return nil, err
	}
	data, err := image.Resource(module, file)
	return func() (Class, error) {
		info, err := os.Stat(image.Path())
		if err != nil {
			return Class{}, err
		}
		return Class{Bytes: data, Place: "jrt:/" + module + "/" + file, Modified: info.ModTime()}, nil
	}, err
}

func fromEntry(entry *classpath.Entry, name string) loader {
	return func() (class Class, err error) {
		root, err := filepath.Abs(entry.Path)
		if err != nil {
			return class, err
		}
		if class.Place = filepath.Join(root, name); entry.IsJar() {
			class.Place = "jar:" + classpath.FileURL(root) + "!/" + name
		}
		file, err := entry.Files.Open(name)
		if err != nil {
			return class, err
		}
		defer file.Close() //nolint:errcheck // it was only read
		info, err := file.Stat()
		if err != nil {
			return class, err
		}
		class.Modified = info.ModTime()
		if class.Bytes, err = io.ReadAll(io.LimitReader(file, largestClass+1)); len(class.Bytes) > largestClass {
			err = fmt.Errorf("the file is larger than %d MB", largestClass>>20)
		}
		return class, err
	}
}
