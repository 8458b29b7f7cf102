package javaio

import (
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

func (n natives) fileSystem() vm.Natives {
	return vm.Natives{
		"initIDs":                glue.Nothing,
		"canonicalize0":          n.canonicalize,
		"createFileExclusively0": createExclusively,
		"getNameMax0":            nameMax,
		"list0":                  n.list,
		"rename0":                rename,
		"getBooleanAttributes0":  n.ofStatus(attributes),
		"getLength0":             n.ofStatus(func(s *unix.Stat_t) int64 { return s.Size }),
		"getLastModifiedTime0":   n.ofStatus(func(s *unix.Stat_t) int64 { return s.Mtim.Sec*1000 + s.Mtim.Nsec/1e6 }),
		"getSpace0":              space,
		"delete0":                func(t *vm.Thread, a vm.Args) (vm.Value, error) { return attempt(t, a, remove) },
		"createDirectory0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return attempt(t, a, func(path string) error { return unix.Mkdir(path, 0o777) })
		},
		"checkAccess0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			access := uint32(a.Int(2)) // the library numbers read, write and execute as the system does
			return attempt(t, a, func(path string) error { return n.host.Access(path, access) })
		},
		"setPermission0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			permissions, enable := uint32(a.Int(2))*0o111, a.Bool(3)
			if ownerOnly := a.Bool(4); ownerOnly {
				permissions &= 0o700
			}
			return attempt(t, a, func(path string) error { return setPermissions(path, permissions, enable) })
		},
		"setReadOnly0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return attempt(t, a, func(path string) error { return setPermissions(path, 0o222, false) })
		},
		"setLastModifiedTime0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			times := []unix.Timespec{{Nsec: unix.UTIME_OMIT}, {Sec: a.Long(2) / 1000, Nsec: a.Long(2) % 1000 * 1e6}}
			return attempt(t, a, func(path string) error { return unix.UtimesNano(path, times) })
		},
	}
}

// pathOf returns the path of a java.io.File.
func pathOf(t *vm.Thread, file heap.Ref) (string, error) {
	if file == 0 {
		return "", vm.NullPointer()
	}
	return posix.Encode(t, t.VM.GetRef(file, "path"))
}

// attempt runs an operation on the File in argument 1, and returns whether it succeeded.
func attempt(t *vm.Thread, a vm.Args, operation func(path string) error) (vm.Value, error) {
	path, err := pathOf(t, a.Ref(1))
	if err != nil {
		return 0, err
	}
	return vm.Bool(posix.Do(t, func() error { return operation(path) }) == nil), nil
}

// ofStatus makes a native method that returns a property of a File, or zero if that does not exist.
func (n natives) ofStatus(property func(*unix.Stat_t) int64) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		var status unix.Stat_t
		if exists, err := attempt(t, a, func(path string) error { return n.host.Stat(path, &status) }); !exists.Bool() {
			return 0, err
		}
		return vm.Long(property(&status)), nil
	}
}

func attributes(status *unix.Stat_t) int64 {
	const exists, regular, directory = 1, 2, 4
	switch status.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		return exists | regular
	case unix.S_IFDIR:
		return exists | directory
	}
	return exists
}

func remove(path string) error {
	err := unix.Unlink(path)
	if err == unix.EISDIR || err == unix.EPERM {
		return unix.Rmdir(path)
	}
	return err
}

func setPermissions(path string, permissions uint32, enable bool) error {
	var status unix.Stat_t
	if err := unix.Stat(path, &status); err != nil {
		return err
	}
	if enable {
		return unix.Chmod(path, status.Mode|permissions)
	}
	return unix.Chmod(path, status.Mode&^permissions)
}

func rename(t *vm.Thread, a vm.Args) (vm.Value, error) {
	target, err := pathOf(t, a.Ref(2))
	if err != nil {
		return 0, err
	}
	return attempt(t, a, func(path string) error { return unix.Rename(path, target) })
}

func space(t *vm.Thread, a vm.Args) (vm.Value, error) {
	const free, usable = 1, 2
	var store unix.Statfs_t
	_, err := attempt(t, a, func(path string) error { return unix.Statfs(path, &store) })
	blocks := store.Blocks
	switch a.Int(2) {
	case free:
		blocks = store.Bfree
	case usable:
		blocks = store.Bavail
	}
	return vm.Long(blocks * uint64(store.Frsize)), err
}

func nameMax(t *vm.Thread, a vm.Args) (vm.Value, error) {
	store := unix.Statfs_t{Namelen: unix.NAME_MAX}
	if a.Ref(1) != 0 {
		path, err := posix.Encode(t, a.Ref(1))
		if err != nil {
			return 0, err
		}
		_ = posix.Do(t, func() error { return unix.Statfs(path, &store) }) // then the usual limit stands
	}
	return vm.Long(store.Namelen), nil
}

func (n natives) list(t *vm.Thread, a vm.Args) (vm.Value, error) {
	var names []string
	listed, err := attempt(t, a, func(path string) error {
		fd, err := n.host.Open(unix.AT_FDCWD, path, unix.O_RDONLY|unix.O_DIRECTORY, 0)
		if err != nil {
			return err
		}
		directory := posix.Directory{FD: fd}
		for {
			name, err := directory.Next()
			if name != "" {
				names = append(names, name)
			} else if err != unix.EINTR {
				return n.host.CloseDescriptor(fd) // File.list gives what it could read
			}
		}
	})
	if !listed.Bool() {
		return 0, err
	}
	return vm.Returning(posix.DecodeAll(t, names))
}

func createExclusively(t *vm.Thread, a vm.Args) (vm.Value, error) {
	path, err := posix.Encode(t, a.Ref(1))
	if err != nil || path == "/" {
		return 0, err
	}
	err = posix.Do(t, func() error {
		fd, err := unix.Open(path, unix.O_RDWR|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, 0o666)
		if err != nil {
			return err
		}
		return unix.Close(fd)
	})
	if err == unix.EEXIST {
		return vm.Bool(false), nil
	}
	return vm.Bool(true), posix.IOFailure(err)
}

func (n natives) canonicalize(t *vm.Thread, a vm.Args) (vm.Value, error) {
	path, err := posix.Encode(t, a.Ref(1))
	if err != nil {
		return 0, err
	}
	canonical, err := posix.Call(t, func() (string, error) { return n.canonical(path) })
	if err != nil {
		return 0, posix.IOFailure(err)
	}
	return vm.Returning(posix.Decode(t, canonical))
}

// canonical resolves the longest prefix of path that exists, and only tidies the rest.
func (n natives) canonical(path string) (string, error) {
	if len(path) > unix.PathMax {
		return "", unix.ENAMETOOLONG
	}
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		resolved, err := posix.Realpath(n.host, path[:end])
		if err == nil {
			return filepath.Join(resolved, path[end:]), nil
		}
		if end < len(path) && err != unix.ENOENT && err != unix.ENOTDIR && err != unix.EACCES {
			return "", err
		}
	}
	return filepath.Clean(path), nil
}
