package bundle

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bromo-vm/bromo/internal/classpath"
)

// An input is a jar or a folder that the program needs.
type input struct {
	path string // absolute: where the VM would look for it
	// pinned says that a manifest leads to it by an absolute path, which therefore has to keep working.
	pinned bool
}

// inputs are carried as they lie relative to each other, because manifests rely on that.
type inputs struct {
	list []input
	root string // the deepest folder above all that are not pinned
	warn func(format string, args ...any)
}

// addPath adds the entries of a class path or a module path, and returns those that are carried.
func (in *inputs) addPath(entries []string) (added []input, err error) {
	for _, entry := range entries {
		real, err := filepath.Abs(entry)
		if err == nil {
			real, err = filepath.EvalSymlinks(real) // as the class loader does
		}
		if errors.Is(err, fs.ErrNotExist) {
			in.warn("%s does not exist, and is left out", entry)
			continue
		} else if err != nil {
			return nil, err
		}
		if err := in.add(input{path: real}); err != nil {
			return nil, err
		} else if slices.Contains(in.list, input{path: real}) {
			added = append(added, input{path: real})
		}
	}
	return added, nil
}

// add also adds what a jar's Class-Path leads to.
func (in *inputs) add(i input) error {
	if slices.Contains(in.list, i) {
		return nil
	}
	entry, err := classpath.OpenEntry(i.path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) { // as is common for a manifest's entries
		return nil
	} else if errors.Is(err, zip.ErrFormat) { // which a class loader passes over
		in.warn("%s is not a valid jar, and is left out", i.path)
		return nil
	} else if err != nil {
		return err
	}
	var references string
	if entry.IsJar() {
		references, err = entry.MainAttribute("Class-Path")
	}
	if err = errors.Join(err, entry.Close()); err != nil {
		return err
	}
	in.list = append(in.list, i)
	if !i.pinned {
		in.raiseRoot(i.path)
	}
	for reference := range strings.FieldsSeq(references) {
		next, ok := i.resolve(reference)
		if !ok {
			continue
		}
		if next.pinned && isFolder(next.path) { // mounting it would hide a folder of the machine that runs the program
			in.warn("the Class-Path of %s names the folder %s, which is not carried", i.path, next.path)
		} else if err := in.add(next); err != nil {
			return fmt.Errorf("the Class-Path of %s: %w", i.path, err)
		}
	}
	return nil
}

// resolve follows an element of the Class-Path of a jar, which is a URL that ends in a slash if it is a folder's.
func (i input) resolve(reference string) (next input, ok bool) {
	if scheme, rest, ok := strings.Cut(reference, ":"); ok && strings.EqualFold(scheme, "file") {
		reference = rest
	}
	file, err := url.PathUnescape(reference)
	if next = (input{filepath.Clean(file), true}); !filepath.IsAbs(file) {
		next = input{filepath.Join(filepath.Dir(i.path), file), i.pinned}
	}
	base := file[strings.LastIndexByte(file, '/')+1:]
	return next, err == nil && isFolder(next.path) == (base == "" || base == "." || base == "..")
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (in *inputs) raiseRoot(file string) {
	if in.root == "" {
		in.root = filepath.Dir(file)
	}
	for !isWithin(file, in.root) {
		in.root = filepath.Dir(in.root)
	}
}

func isWithin(file, folder string) bool {
	return strings.HasPrefix(file+"/", strings.TrimSuffix(folder, "/")+"/")
}

// name returns an input's name in the files section, once all have been added.
func (in *inputs) name(i input) string {
	if i.pinned {
		return path.Join(pinnedFolder, i.path)
	}
	return path.Join(appFolder, strings.TrimPrefix(i.path, in.root))
}

// mountedPath spells inputs as a path that the program can use.
func (in *inputs) mountedPath(list []input) (entries []string) {
	for _, i := range list {
		entries = append(entries, path.Join(mountPoint, in.name(i)))
	}
	return entries
}
