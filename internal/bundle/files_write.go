package bundle

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A tree is the files section before it is written, by name.
type tree map[string]treeFile

type treeFile struct {
	kind    fileKind
	source  string // a path that is free of links, or "" if the content is in data
	data    []byte
	size    uint64 // of libraryKind
	changed int64
}

// add also adds the folders above the file.
func (t tree) add(name string, file treeFile) {
	t[name] = file
	for name != "." {
		name = path.Dir(name)
		if _, ok := t[name]; ok {
			return
		}
		t[name] = treeFile{kind: folderKind, changed: file.changed}
	}
}

// copy adds a file, or a folder with all that wanted accepts of it, and returns the names of the files.
// It follows links, and passes over those that lead nowhere or in a circle, and over devices and the like.
func (t tree) copy(name, source string, wanted func(source string, info fs.FileInfo) bool) (names []string, err error) {
	var walk func(name, source string, above []string) error
	walk = func(name, source string, above []string) error {
		real, err := filepath.EvalSymlinks(source)
		if err != nil && !errors.Is(err, fs.ErrPermission) || slices.Contains(above, real) {
			return nil
		}
		info, err := os.Stat(source)
		if err != nil || above != nil && !wanted(source, info) {
			return err
		}
		if info.Mode().IsRegular() {
			t.add(name, treeFile{source: real, changed: info.ModTime().UnixNano()})
			names = append(names, name)
		}
		if !info.IsDir() {
			return nil
		}
		t.add(name, treeFile{kind: folderKind, changed: info.ModTime().UnixNano()})
		children, err := os.ReadDir(source)
		for i := 0; err == nil && i < len(children); i++ {
			err = walk(path.Join(name, children[i].Name()), filepath.Join(source, children[i].Name()), append(above, real))
		}
		return err
	}
	err = walk(name, source, nil)
	return names, err
}

// write stores a source once, however many names it has.
func (t tree) write(w io.Writer) error {
	names := slices.SortedFunc(maps.Keys(t), compareNames)
	le := binary.LittleEndian
	index := le.AppendUint32(nil, uint32(len(names)))
	nameOffset, end := len(index)+len(names)*recordSize, uint64(0)
	written := map[string]record{}
	for _, name := range names {
		file := t[name]
		r, isWritten := written[file.source]
		if file.kind == libraryKind {
			r = record{content: span{size: file.size}}
		} else if !isWritten || file.source == "" {
			counted := &tally{Writer: w}
			if err := file.writeContent(counted); err != nil {
				return err
			}
			r = record{content: span{end, counted.size}, checksum: counted.checksum}
			written[file.source], end = r, end+counted.size
		}
		index = le.AppendUint64(le.AppendUint64(le.AppendUint64(index, r.content.offset), r.content.size), uint64(file.changed))
		for _, word := range [...]uint32{uint32(nameOffset), uint32(len(name)), r.checksum, uint32(file.kind)} {
			index = le.AppendUint32(index, word)
		}
		nameOffset += len(name)
	}
	index = appendChecksum(append(index, strings.Join(names, "")...))
	_, err := w.Write(le.AppendUint32(index, uint32(len(index))))
	return err
}

func (f treeFile) writeContent(w io.Writer) error {
	if f.source == "" {
		_, err := w.Write(f.data)
		return err
	}
	file, err := os.Open(f.source)
	if err != nil {
		return fmt.Errorf("cannot carry a file: %w", err)
	}
	_, err = io.Copy(w, file)
	return errors.Join(err, file.Close())
}
