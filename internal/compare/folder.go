package compare

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const mostFiles, mostBytes = 10_000, 256 << 20

// folder is where the program runs: a copy of the working folder, made again after any run that changes it. The zero
// value stands for the working folder itself.
type folder struct {
	path, source string
	names        []string         // each after its parent
	stamps       map[string]stamp // of the fresh copy
	isFresh      bool
}

type stamp struct {
	size, modified int64
	mode           fs.FileMode
}

func stampOf(info fs.FileInfo) stamp {
	if info.IsDir() {
		return stamp{mode: fs.ModeDir}
	}
	return stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
}

// changes describes the content of each file that a run wrote, made or removed.
type changes map[string]string

// copyWorkingFolder returns an empty folder if it fails.
func copyWorkingFolder(path string) (*folder, error) {
	f := &folder{path: path}
	err := f.list()
	if err == nil {
		err = f.restore()
	}
	if err != nil {
		return &folder{path: path}, fmt.Errorf("this one was not copied (%w)", err)
	}
	f.isFresh = true
	return f, nil
}

func (f *folder) list() (err error) {
	if f.source, err = os.Getwd(); err != nil {
		return err
	}
	scratch, err := os.Stat(filepath.Dir(f.path))
	if err != nil {
		return err
	}
	var size int64
	return filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if info.IsDir() && (info.Name() == ".git" || os.SameFile(info, scratch)) {
			return fs.SkipDir
		}
		if size += info.Size(); size > mostBytes || len(f.names) == mostFiles {
			return fmt.Errorf("it has over %d files or %d MB", mostFiles, mostBytes>>20)
		}
		f.names = append(f.names, name)
		return nil
	})
}

// restore makes the copy fresh, for a run that may change it.
func (f *folder) restore() error {
	wasFresh := f.isFresh
	if f.isFresh = false; wasFresh || f.path == "" {
		return nil
	}
	if err := errors.Join(os.RemoveAll(f.path), os.Mkdir(f.path, 0o777)); err != nil {
		return err
	}
	for _, name := range f.names {
		if err := f.copy(name); err != nil {
			return err
		}
	}
	f.stamps = map[string]stamp{}
	return f.walk(func(name string, info fs.FileInfo) error {
		f.stamps[name] = stampOf(info)
		return nil
	})
}

// copy leaves out sockets, pipes and devices. A file keeps its time, so that any write shows.
func (f *folder) copy(name string) error {
	from, to := filepath.Join(f.source, name), filepath.Join(f.path, name)
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	switch info.Mode().Type() {
	case fs.ModeDir:
		return os.Mkdir(to, 0o777)
	case fs.ModeSymlink:
		target, err := os.Readlink(from)
		if !filepath.IsAbs(target) && !filepath.IsLocal(filepath.Join(filepath.Dir(name), target)) {
			target = filepath.Join(filepath.Dir(from), target)
		}
		return errors.Join(err, os.Symlink(target, to))
	case 0:
		file, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE, info.Mode())
		if err != nil {
			return err
		}
		return errors.Join(copyFile(file, from), file.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
	}
	return nil
}

func copyFile(to io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, file)
	return errors.Join(err, file.Close())
}

func (f *folder) walk(visit func(name string, info fs.FileInfo) error) error {
	return filepath.Walk(f.path, func(path string, info fs.FileInfo, err error) error {
		if err != nil || path == f.path {
			return err
		}
		return visit(path[len(f.path)+1:], info)
	})
}

// changes returns what the last run did to the copy.
func (f *folder) changes() (changes, error) {
	if f.path == "" {
		return nil, nil
	}
	found := changes{}
	for name := range f.stamps {
		found[name] = "removed"
	}
	err := f.walk(func(name string, info fs.FileInfo) (err error) {
		switch before, existed := f.stamps[name]; {
		case existed && before == stampOf(info):
			delete(found, name)
		case info.Mode().IsRegular():
			digest := sha256.New()
			err = copyFile(digest, filepath.Join(f.path, name))
			found[name] = string(digest.Sum(nil))
		default:
			found[name] = info.Mode().Type().String()
		}
		return err
	})
	f.isFresh = err == nil && len(found) == 0
	return found, err
}
