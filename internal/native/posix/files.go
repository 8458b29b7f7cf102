package posix

import (
	"cmp"
	"math"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Open opens a file for the VM. Child processes do not inherit it.
func Open(h *host.Host, t *vm.Thread, dir int, path string, flags int, mode uint32) (int, error) {
	return Call(t, func() (int, error) { return h.Open(dir, path, flags, mode) })
}

// Fstat returns the status of an open file.
func Fstat(t *vm.Thread, fd int) (status unix.Stat_t, err error) {
	err = Do(t, func() error { return unix.Fstat(fd, &status) })
	return status, err
}

// Seek is lseek.
func Seek(t *vm.Thread, fd int, offset int64, whence int) (int64, error) {
	return Call(t, func() (int64, error) { return unix.Seek(fd, offset, whence) })
}

// Size returns the length of an open file or block device.
func Size(t *vm.Thread, fd int) (int64, error) {
	status, err := Fstat(t, fd)
	if err == nil && status.Mode&unix.S_IFMT == unix.S_IFBLK {
		return deviceSize(fd)
	}
	return status.Size, err
}

// Available returns how many bytes can be read without blocking, up to what an int holds.
func Available(t *vm.Thread, fd int) (int, error) {
	status, err := Fstat(t, fd)
	if err != nil {
		return 0, err
	}
	switch status.Mode & unix.S_IFMT {
	case unix.S_IFCHR, unix.S_IFIFO, unix.S_IFSOCK:
		if n, err := Queued(fd); err == nil {
			return n, nil
		}
	}
	position, err := Seek(t, fd, 0, unix.SEEK_CUR)
	if err == nil && status.Mode&unix.S_IFMT == unix.S_IFBLK {
		status.Size, err = deviceSize(fd)
	}
	return int(min(max(status.Size-position, 0), math.MaxInt32)), err
}

// Directory reads the names in an open directory, less "." and "..".
type Directory struct {
	FD      int
	buffer  [8192]byte
	pending []string
	listed  bool
}

// Next returns the next name, or "" at the end. It may block.
func (d *Directory) Next() (string, error) {
	for len(d.pending) == 0 {
		n, err := unix.ReadDirent(d.FD, d.buffer[:])
		if err == unix.ENOENT { // it was removed, so it is empty
			return "", nil
		}
		if err == unix.ENOTDIR { // it is a mounted folder, whose names come all at once
			if d.listed {
				return "", nil
			}
			d.pending, _ = host.Listing(d.FD)
			d.listed = true
			continue
		}
		if n <= 0 {
			return "", err
		}
		_, _, d.pending = unix.ParseDirent(d.buffer[:n], -1, nil)
	}
	name := d.pending[0]
	d.pending = d.pending[1:]
	return name, nil
}

// Readlink returns the target of a symbolic link. It may block.
func Readlink(h *host.Host, path string) (string, error) {
	if h.IsMounted(path) { // where there are no links
		return "", cmp.Or[error](h.Access(path, unix.F_OK), unix.EINVAL)
	}
	var target [unix.PathMax]byte
	n, err := unix.Readlink(path, target[:])
	if err != nil {
		return "", err
	}
	return string(target[:n]), nil
}

// maxLinks is how many symbolic links the system follows in one path.
const maxLinks = 40

// Realpath returns the absolute path of an existing file, free of links, "." and "..". It may block.
func Realpath(h *host.Host, path string) (resolved string, err error) {
	if path == "" {
		return "", unix.ENOENT
	}
	if h.IsMounted(path) { // the folders above a mount need not exist
		return filepath.Clean(path), h.Access(path, unix.F_OK)
	}
	if resolved = "/"; path[0] != '/' {
		if resolved, err = h.Getwd(); err != nil {
			return "", err
		}
	}
	for links := 0; path != ""; {
		name, rest, more := strings.Cut(path, "/")
		if path = rest; name == "" {
			continue
		}
		// The system, not Join, must see the dots: it refuses them after a file that is no directory.
		target, err := Readlink(h, resolved+"/"+name)
		switch {
		case err == unix.EINVAL: // it exists, and is no link
			resolved = filepath.Join(resolved, name)
		case err != nil:
			return "", err
		case links == maxLinks:
			return "", unix.ELOOP
		default:
			links++
			if path = target; more {
				path += "/" + rest
			}
			if filepath.IsAbs(target) {
				resolved = "/"
			}
		}
	}
	return resolved, nil
}
