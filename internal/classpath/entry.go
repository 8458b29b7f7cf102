package classpath

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"syscall"
)

// Entry is one element of a class path: a folder or a jar.
type Entry struct {
	// Path is the name that the entry was opened by.
	Path string
	// Files is the entry's content.
	Files fs.FS
	jar   *zip.Reader
	file  io.Closer // nil unless the entry holds one open
}

// OpenEntry opens a folder or a jar.
func OpenEntry(path string) (*Entry, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return &Entry{Path: path, Files: os.DirFS(path)}, nil
	}
	jar, err := zip.OpenReader(path)
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid jar: %w", path, err)
	}
	return &Entry{Path: path, Files: jar, jar: &jar.Reader, file: jar}, nil
}

// OpenEntryIn opens a folder or a jar that has a name in a file system, and goes by path.
func OpenEntryIn(files fs.FS, name, path string) (*Entry, error) {
	info, err := fs.Stat(files, name)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		folder, err := fs.Sub(files, name)
		return &Entry{Path: path, Files: folder}, err
	}
	if uint64(info.Size()) > math.MaxUint32 {
		return nil, fmt.Errorf("%s is larger than the limit of 4 GB for a jar inside another file", path)
	}
	content, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	jar, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid jar: %w", path, err)
	}
	return &Entry{Path: path, Files: jar, jar: jar}, nil
}

// IsJar reports whether the entry is a jar rather than a folder.
func (e *Entry) IsJar() bool { return e.jar != nil }

// Resource returns the content of a file such as "java/lang/Object.class".
// The error is fs.ErrNotExist itself if there is no such file.
func (e *Entry) Resource(name string) ([]byte, error) {
	content, err := ReadResource(e.Files, name)
	switch {
	case err == nil:
		return content, nil
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrInvalid), errors.Is(err, syscall.ENOTDIR):
		return nil, fs.ErrNotExist
	}
	return nil, fmt.Errorf("cannot read %s in %s: %w", name, e.Path, err)
}

// MaxResourceSize is the most bytes that are read whole from one file of a jar, a folder or a compressed image.
// A small archive can claim, or expand to, any size.
const MaxResourceSize = 256 << 20

// ErrTooLarge is the refusal of a file that is larger than MaxResourceSize.
var ErrTooLarge = errors.New("it is larger than the limit of 256 MB")

// ReadResource is fs.ReadFile, up to MaxResourceSize.
func ReadResource(files fs.FS, name string) ([]byte, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return readClaimed(file, uint64(info.Size()))
}

// readClaimed reads a stream that claims to have a size. Memory follows what it really has.
func readClaimed(stream io.Reader, size uint64) ([]byte, error) {
	if size > MaxResourceSize {
		return nil, ErrTooLarge
	}
	const trustedSize = 1 << 20
	content := bytes.NewBuffer(make([]byte, 0, min(size, trustedSize)+bytes.MinRead))
	_, err := content.ReadFrom(io.LimitReader(stream, int64(size)+1))
	if err == nil && uint64(content.Len()) != size {
		err = fmt.Errorf("it does not have the %d bytes that it claims", size)
	}
	return content.Bytes(), err
}

// Close releases the entry's file, if it holds one.
func (e *Entry) Close() error {
	if e.file == nil {
		return nil
	}
	return e.file.Close()
}

// Path is a list of entries, searched in order.
type Path []*Entry

// OpenPath opens folders and jars. As in any Java class path, those that do
// not exist are skipped; a damaged jar is an error.
func OpenPath(paths []string) (Path, error) { return OpenPathWith(OpenEntry, paths) }

// OpenPathWith is OpenPath with another way to open an entry.
func OpenPathWith(open func(path string) (*Entry, error), paths []string) (Path, error) {
	var opened Path
	for _, path := range paths {
		entry, err := open(path)
		switch {
		case err == nil:
			opened = append(opened, entry)
		case !errors.Is(err, fs.ErrNotExist):
			return nil, errors.Join(err, opened.Close())
		}
	}
	return opened, nil
}

// Resource returns the content of the first file of that name, and the entry
// that holds it. The error is fs.ErrNotExist itself if no entry does.
func (p Path) Resource(name string) ([]byte, *Entry, error) {
	for _, entry := range p {
		if content, err := entry.Resource(name); !errors.Is(err, fs.ErrNotExist) {
			return content, entry, err
		}
	}
	return nil, nil, fs.ErrNotExist
}

// Close closes every entry.
func (p Path) Close() error {
	var err error
	for _, entry := range p {
		err = errors.Join(err, entry.Close())
	}
	return err
}

// JarNames lists the files in a jar, but for those with names that Files cannot open. A folder has none.
func (e *Entry) JarNames() (names []string) {
	if e.jar == nil {
		return nil
	}
	for _, file := range e.jar.File {
		if fs.ValidPath(file.Name) && !strings.Contains(file.Name, `\`) {
			names = append(names, file.Name)
		}
	}
	return names
}

// NamesIn lists the files at or below a folder of the entry, such as ".". It passes over what cannot be read.
func (e *Entry) NamesIn(folder string) (names []string) {
	if e.IsJar() {
		return slices.DeleteFunc(e.JarNames(), func(name string) bool { return folder != "." && !strings.HasPrefix(name, folder+"/") })
	}
	_ = fs.WalkDir(e.Files, folder, func(name string, file fs.DirEntry, err error) error {
		if err == nil && !file.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names
}
