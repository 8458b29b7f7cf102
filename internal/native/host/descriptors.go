package host

import (
	"errors"
	"sync"

	"golang.org/x/sys/unix"
)

// descriptors records what the VM has opened. Java sees the system's own numbers.
type descriptors struct {
	lock sync.Mutex
	open map[int]struct{}
	// regular holds what IsRegular has found out.
	regular sync.Map
}

// Adopt takes the results of a call that opens a descriptor, and makes it the VM's to close.
func (h *Host) Adopt(fd int, err error) (int, error) {
	if err != nil {
		return -1, err
	}
	d := &h.descriptors
	d.lock.Lock()
	defer d.lock.Unlock()
	if d.open == nil {
		d.open = map[int]struct{}{}
	}
	d.open[fd] = struct{}{}
	return fd, nil
}

// IsRegular reports whether fd, which nobody may close meanwhile, is a regular file: one that never waits for another party.
func (h *Host) IsRegular(fd int) bool {
	if known, ok := h.descriptors.regular.Load(fd); ok {
		return known.(bool)
	}
	var status unix.Stat_t
	if unix.Fstat(fd, &status) != nil {
		return false
	}
	regular := status.Mode&unix.S_IFMT == unix.S_IFREG
	h.descriptors.regular.Store(fd, regular)
	return regular
}

// CloseDescriptor closes fd, which may block. A standard stream is pointed at /dev/null
// instead, so that the next file to be opened does not take its place.
func (h *Host) CloseDescriptor(fd int) error {
	if p, ok := h.pollables.LoadAndDelete(fd); ok {
		return p.(*Pollable).release()
	}
	d := &h.descriptors
	d.regular.Delete(fd)
	d.lock.Lock()
	delete(d.open, fd)
	d.lock.Unlock()
	if fd >= 0 && fd <= unix.Stderr {
		return silence(fd)
	}
	return closeNumber(fd)
}

func closeNumber(fd int) error {
	if err := unix.Close(fd); err != unix.EINTR { // it is closed even if interrupted
		return err
	}
	return nil
}

func silence(fd int) error {
	null, err := unix.Open("/dev/null", unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	return errors.Join(unix.Dup2(null, fd), unix.Close(null))
}

func (d *descriptors) closeAll() (err error) {
	d.lock.Lock()
	defer d.lock.Unlock()
	for fd := range d.open {
		err = errors.Join(err, unix.Close(fd))
	}
	d.open = nil
	return err
}
