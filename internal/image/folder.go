package image

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/platform"
)

const (
	suffix        = ".image"
	checkedSuffix = ".checked"
	// clockTick is how long after a change another could leave a file's change time the same.
	clockTick = 20 * time.Millisecond
	// draftName is the file being written. There is one writer at a time, so killed ones leave at most one.
	draftName = "draft"
	// roomToWrite is the free space below which an image is not worth making.
	roomToWrite = 128 << 20
	// useResolution is how stale a file's record of its last use may be, which spares most runs a write.
	useResolution = time.Hour
)

// folder is an open folder of images that is the user's alone. Its files are opened
// through it, so it cannot be swapped for another after it has been checked.
type folder struct{ *os.File }

func openFolder(path string) (folder, error) {
	file, err := openPrivate(unix.AT_FDCWD, path, path, unix.S_IFDIR)
	return folder{file}, err
}

func (f folder) open(name string) (*os.File, error) {
	return openPrivate(f.fd(), name, filepath.Join(f.Name(), name), unix.S_IFREG)
}

func (f folder) fd() int { return int(f.Fd()) }

// openPrivate opens a file that no other user can have written: an image is as trusted as bromo itself.
func openPrivate(dir int, name, path string, kind uint32) (*os.File, error) {
	fd, err := unix.Openat(dir, name, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	file := os.NewFile(uintptr(fd), path)
	var s unix.Stat_t
	switch err = unix.Fstat(fd, &s); {
	case err != nil:
	case s.Mode&unix.S_IFMT != kind:
		err = fmt.Errorf("%s is the wrong kind of file", path)
	case int(s.Uid) != os.Geteuid() || s.Mode&(unix.S_IWGRP|unix.S_IWOTH) != 0:
		err = fmt.Errorf("another user could write %s", path)
	default:
		return file, nil
	}
	return nil, errors.Join(err, file.Close())
}

// release closes a file that has nothing to lose.
func release(file *os.File) { _ = file.Close() }

// markUsed records a use in the modification time, for eviction. A read-only cache does without.
// It returns the time that was there.
func (f folder) markUsed(file *os.File) (modified time.Time) {
	info, err := file.Stat()
	if err != nil {
		return modified
	}
	if time.Since(info.ModTime()) > useResolution {
		_ = unix.UtimesNanoAt(f.fd(), info.Name(), nil, unix.AT_SYMLINK_NOFOLLOW)
	}
	return info.ModTime()
}

// check reports whether an image is as it was written. Reading it all would take longer than many a run, so a file
// beside it records the last check. That holds while the file has the same change time, and the system has not been
// restarted: a crash can lose writes.
func (f folder) check(file *os.File, m *manifest) bool {
	var s unix.Stat_t
	if unix.Fstat(int(file.Fd()), &s) != nil {
		return false
	}
	boot, record := platform.BootID(), filepath.Base(file.Name())+checkedSuffix
	state := identity(&s) + ", boot " + boot
	if checked, err := f.open(record); err == nil {
		recorded := make([]byte, len(state)+1)
		n, _ := checked.Read(recorded)
		if release(checked); string(recorded[:n]) == state {
			return true
		}
	}
	settled := time.Since(time.Unix(s.Ctim.Unix())) >= clockTick
	if !m.isSound(file, s.Size) {
		return false
	}
	if settled && boot != "" {
		if checked, err := f.create(record); err == nil {
			_, _ = checked.WriteString(state) // if that fails, the next run checks again
			release(checked)
		}
	}
	return true
}

// lock makes this the only writer until the folder is closed or the process ends.
func (f folder) lock(wait bool) error {
	how := unix.LOCK_EX
	if !wait {
		how |= unix.LOCK_NB
	}
	if err := unix.Flock(f.fd(), how); err != nil {
		return fmt.Errorf("cannot lock %s: %w", f.Name(), err)
	}
	return nil
}

// checkRoom says why an image is not worth making for this folder, if it is not.
func (f folder) checkRoom() error {
	var disk unix.Statfs_t
	if unix.Fstatfs(f.fd(), &disk) == nil && disk.Blocks != 0 && disk.Bavail*uint64(disk.Bsize) < roomToWrite {
		return fmt.Errorf("the disk of %s is nearly full", f.Name())
	}
	if err := unix.Faccessat(f.fd(), ".", unix.W_OK, 0); err != nil {
		return &fs.PathError{Op: "write in", Path: f.Name(), Err: err}
	}
	return nil
}

// write makes a file appear whole or not at all, under the lock. Nothing is synced: what a crash tears, the checksums catch.
func (f folder) write(name string, fill func(*os.File) error) error {
	draft, err := f.create(draftName)
	if err != nil {
		return err
	}
	if err = errors.Join(fill(draft), draft.Close()); err == nil {
		err = unix.Renameat(f.fd(), draftName, f.fd(), name)
	}
	if err != nil {
		return errors.Join(err, f.remove(draftName))
	}
	return nil
}

// create makes a new file, in place of any of that name.
func (f folder) create(name string) (*os.File, error) {
	_ = f.remove(name) // if that fails, so does the next
	fd, err := unix.Openat(f.fd(), name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return nil, &fs.PathError{Op: "write in", Path: f.Name(), Err: err}
	}
	return os.NewFile(uintptr(fd), filepath.Join(f.Name(), name)), nil
}

// remove deletes a file, if it is there.
func (f folder) remove(name string) error {
	if err := unlessMissing(unix.Unlinkat(f.fd(), name, 0)); err != nil {
		return &fs.PathError{Op: "remove", Path: filepath.Join(f.Name(), name), Err: err}
	}
	return nil
}

// images lists the images, the most recently used first.
func (f folder) images() (images []fs.FileInfo, err error) {
	entries, err := os.ReadDir(f.Name())
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), suffix) {
			images = append(images, info)
		}
	}
	slices.SortFunc(images, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return images, err
}

// evict removes the least recently used images until the rest fit in limit. It spares the one named.
func (f folder) evict(limit int64, spared string) error {
	const block = 4096
	images, err := f.images()
	var total int64
	for _, info := range images {
		if total += max(info.Size(), block); total > limit && info.Name() != spared {
			err = errors.Join(err, f.remove(info.Name()), f.remove(info.Name()+checkedSuffix))
		}
	}
	return err
}
