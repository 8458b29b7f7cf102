package host

import (
	"errors"
	"hash/fnv"
	"io"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/sys/unix"
)

// Mounts lays read-only files over the system's, for one VM. Each key is a clean absolute path, which
// stands for "." in its file system; that may be a folder or a single file. Mounts do not nest.
//
// Only the calls that take a path know of mounts. Opening a mounted file gives a real descriptor
// of a copy in memory, so reading, seeking and mapping are the system's own.
type Mounts map[string]fs.FS

// Find returns the file system that serves a path, and the path's name in it. It returns nil for the system's own files.
func (m Mounts) Find(file string) (files fs.FS, name string) {
	if len(m) == 0 || !path.IsAbs(file) {
		return nil, ""
	}
	file = path.Clean(file)
	for point := file; point != "/"; point = path.Dir(point) {
		if files, ok := m[point]; ok {
			return files, path.Clean("." + file[len(point):])
		}
	}
	return nil, ""
}

// Mount must be called before the VM runs.
func (h *Host) Mount(mounts Mounts) { h.mounts = mounts }

// IsMounted reports whether a path is at or below a mount, whether or not it names a file.
func (h *Host) IsMounted(path string) bool {
	files, _ := h.mounts.Find(path)
	return files != nil
}

// Open is openat. The descriptor is the VM's to close, and child processes do not inherit it. It may block.
func (h *Host) Open(dir int, path string, flags int, mode uint32) (int, error) {
	files, name := h.mounts.Find(path)
	switch {
	case files == nil:
		return h.Adopt(unix.Openat(dir, path, flags|unix.O_CLOEXEC, mode))
	case flags&(unix.O_ACCMODE|unix.O_CREAT|unix.O_TRUNC) != unix.O_RDONLY:
		return -1, unix.EROFS
	}
	if shared, ok := h.copies.Load(path); ok {
		if fd, err := h.Adopt(reopen(shared.(int), flags)); err == nil {
			return fd, nil
		}
	}
	fd, err := h.Adopt(openMounted(files, name, flags))
	if err == nil {
		h.shareIfLarge(path, fd)
	}
	return fd, err
}

// shareIfLarge keeps the copy of a large file for later calls of Open: some programs open their jar for each thing that they read.
func (h *Host) shareIfLarge(path string, fd int) {
	const large = 1 << 20
	var status unix.Stat_t
	if unix.Fstat(fd, &status) != nil || status.Size < large || IsListing(&status) {
		return
	}
	if shared, err := h.Adopt(reopen(fd, unix.O_RDONLY)); err == nil {
		if _, lost := h.copies.LoadOrStore(path, shared); lost {
			_ = h.CloseDescriptor(shared) // it was only read
		}
	}
}

// Stat is stat. It may block.
func (h *Host) Stat(file string, status *unix.Stat_t) error {
	files, name := h.mounts.Find(file)
	if files == nil {
		return unix.Stat(file, status)
	}
	info, err := fs.Stat(files, name)
	if err != nil {
		return asErrno(err)
	}
	identity := fnv.New64a() // the class library tells files apart by inode
	_, _ = identity.Write([]byte(path.Clean(file)))
	changed := unix.Timespec{Sec: max(info.ModTime().Unix(), 0), Nsec: int64(info.ModTime().Nanosecond())}
	*status = unix.Stat_t{
		Ino: identity.Sum64(), Nlink: 1, Mode: unix.S_IFREG | 0o444, Size: info.Size(),
		Atim: changed, Mtim: changed, Ctim: changed,
	}
	if info.IsDir() {
		status.Mode = unix.S_IFDIR | 0o555
	}
	return nil
}

// Access is access. It may block.
func (h *Host) Access(path string, mode uint32) error {
	if !h.IsMounted(path) {
		return unix.Access(path, mode)
	}
	var status unix.Stat_t
	switch err := h.Stat(path, &status); {
	case err != nil:
		return err
	case mode&unix.W_OK != 0:
		return unix.EROFS
	case mode&status.Mode != mode:
		return unix.EACCES
	}
	return nil
}

// A mounted folder is opened as a nameless file with this mode, which holds its names and is read to its end.
// So a duplicate of the descriptor serves as well, and no path can be resolved against it.
const listingMode = unix.S_IFREG | unix.S_ISVTX

// Listing returns the names in a mounted folder that Open has opened. It reports false for any other descriptor.
func Listing(fd int) (names []string, ok bool) {
	var status unix.Stat_t
	if unix.Fstat(fd, &status) != nil || !IsListing(&status) {
		return nil, false
	}
	text := make([]byte, status.Size)
	n, err := unix.Pread(fd, text, 0)
	return strings.FieldsFunc(string(text[:max(n, 0)]), func(r rune) bool { return r == '/' }), err == nil
}

// IsListing reports whether an open file is a mounted folder.
func IsListing(status *unix.Stat_t) bool { return status.Mode == listingMode && status.Nlink == 0 }

func openMounted(files fs.FS, name string, flags int) (fd int, err error) {
	file, err := files.Open(name)
	if err != nil {
		return -1, asErrno(err)
	}
	defer func() { _ = file.Close() }() // it was only read
	folder, isFolder := asFolder(file)
	if !isFolder && flags&unix.O_DIRECTORY != 0 {
		return -1, unix.ENOTDIR
	}
	if fd, err = newMemoryFile(); err != nil {
		return -1, err
	}
	if isFolder {
		err = writeListing(fd, folder)
	} else if _, err = io.Copy(Writer(fd), file); err == nil {
		_, err = unix.Seek(fd, 0, unix.SEEK_SET)
	}
	if err != nil {
		return -1, asErrno(errors.Join(err, unix.Close(fd)))
	}
	return fd, nil
}

func asFolder(file fs.File) (fs.ReadDirFile, bool) {
	folder, ok := file.(fs.ReadDirFile)
	info, err := file.Stat()
	return folder, ok && err == nil && info.IsDir()
}

func writeListing(fd int, folder fs.ReadDirFile) error {
	entries, err := folder.ReadDir(-1)
	if err != nil {
		return err
	}
	var text []byte
	for _, entry := range entries {
		text = append(append(text, entry.Name()...), '/')
	}
	_, err = Writer(fd).Write(text)
	return errors.Join(err, unix.Fchmod(fd, listingMode))
}

// asErrno words the error of a file system as the system would.
func asErrno(err error) error {
	if errno, ok := errors.AsType[unix.Errno](err); ok {
		return errno
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
		return unix.ENOENT
	}
	return unix.EIO
}
