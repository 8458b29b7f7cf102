package bundle

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"path"
	"sort"
	"strings"
	"sync/atomic"
	"time"
	"unsafe"
)

// The files section is a tree of files that is used where it lies.
//
//	contents
//	index     the count of records, the records in the order of compareNames, their names, and a checksum
//	size      of the index
//
// A record is the offset and size of the content and the time of the last change in nanoseconds (64 bits each),
// and then the offset and size of the name within the index, the content's checksum, and the kind.
const recordSize = 3*8 + 4*4

type fileKind uint32

const (
	regularKind fileKind = iota
	folderKind
	libraryKind // lib/modules, whose content is the library section's
)

// compareNames keeps the names in a folder together.
func compareNames(a, b string) int {
	folderA, baseA := path.Split(a)
	folderB, baseB := path.Split(b)
	return cmp.Or(strings.Compare(folderA, folderB), strings.Compare(baseA, baseB))
}

// files implements fs.FS, and is safe for concurrent use. A file's checksum is checked when it is first opened.
type files struct {
	contents, index []byte
	checked         []atomic.Bool
	library         func() ([]byte, error)
	// damaged is told when a file is not as it was written, and returns the error to give.
	damaged func(error) error
}

func readFiles(section []byte) (*files, error) {
	end := uint64(len(section)) - 4
	footer, ok := span{end, 4}.in(section)
	if !ok {
		return nil, errChecksum
	}
	size := uint64(binary.LittleEndian.Uint32(footer))
	index, _ := span{end - size, size}.in(section)
	if index, ok = cutChecksum(index); !ok || len(index) < 4 {
		return nil, errChecksum
	}
	count := binary.LittleEndian.Uint32(index)
	if _, ok := (span{4, uint64(count) * recordSize}).in(index); !ok {
		return nil, errors.New("its list of files is cut short")
	}
	return &files{contents: section, index: index, checked: make([]atomic.Bool, count)}, nil
}

// record implements fs.FileInfo.
type record struct {
	name     string
	content  span
	changed  int64
	checksum uint32
	kind     fileKind
}

func (f *files) record(i int) record {
	le, r := binary.LittleEndian, f.index[4+i*recordSize:]
	name, _ := span{uint64(le.Uint32(r[24:])), uint64(le.Uint32(r[28:]))}.in(f.index)
	return record{
		unsafe.String(unsafe.SliceData(name), len(name)), span{le.Uint64(r), le.Uint64(r[8:])},
		int64(le.Uint64(r[16:])), le.Uint32(r[32:]), fileKind(le.Uint32(r[36:])),
	}
}

func (r record) Name() string       { return path.Base(r.name) }
func (r record) Size() int64        { return int64(r.content.size) }
func (r record) ModTime() time.Time { return time.Unix(0, r.changed) }
func (r record) IsDir() bool        { return r.kind == folderKind }
func (r record) Sys() any           { return nil }

func (r record) Mode() fs.FileMode {
	if r.IsDir() {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

// search returns the index of the first record that does not come before name.
func (f *files) search(name string) int {
	return sort.Search(len(f.checked), func(i int) bool { return compareNames(f.record(i).name, name) >= 0 })
}

func (f *files) find(operation, name string) (int, record, error) {
	if i := f.search(name); i < len(f.checked) && f.record(i).name == name {
		return i, f.record(i), nil
	}
	return 0, record{}, &fs.PathError{Op: operation, Path: name, Err: fs.ErrNotExist}
}

// Stat implements fs.StatFS.
func (f *files) Stat(name string) (fs.FileInfo, error) {
	_, r, err := f.find("stat", name)
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Open implements fs.FS.
func (f *files) Open(name string) (fs.File, error) {
	i, r, err := f.find("open", name)
	if err != nil {
		return nil, err
	}
	if r.IsDir() {
		prefix := strings.TrimPrefix(name+"/", "./")
		return &openFolder{openFile{new(bytes.Reader), r}, f, prefix, f.search(prefix)}, nil
	}
	content, err := f.content(i, r)
	if err != nil {
		return nil, f.damaged(err)
	}
	return openFile{bytes.NewReader(content), r}, nil
}

func (f *files) content(i int, r record) ([]byte, error) {
	if r.kind == libraryKind {
		return f.library()
	}
	content, ok := r.content.in(f.contents)
	if !ok || !f.checked[i].Load() && crc32.ChecksumIEEE(content) != r.checksum {
		return nil, errors.New("the checksum of " + r.name + " does not match")
	}
	f.checked[i].Store(true)
	return content, nil
}

type openFile struct {
	*bytes.Reader
	info record
}

func (o openFile) Stat() (fs.FileInfo, error) { return o.info, nil }
func (o openFile) Close() error               { return nil }

type openFolder struct {
	openFile
	files  *files
	prefix string
	next   int // record
}

// ReadDir implements fs.ReadDirFile.
func (o *openFolder) ReadDir(limit int) (entries []fs.DirEntry, err error) {
	for ; o.next < len(o.files.checked) && (limit <= 0 || len(entries) < limit); o.next++ {
		r := o.files.record(o.next)
		if folder, _ := path.Split(r.name); folder != o.prefix {
			break
		}
		if r.name != "." {
			entries = append(entries, fs.FileInfoToDirEntry(r))
		}
	}
	if limit > 0 && entries == nil {
		return nil, io.EOF
	}
	return entries, nil
}
