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

// CloseDescriptor closes fd, which may block. A standard stream is pointed at /dev/null
// instead, so that the next file to be opened does not take its place.
func (h *Host) CloseDescriptor(fd int) error {
	d := &h.descriptors
	d.lock.Lock()
	delete(d.open, fd)
	d.lock.Unlock()
	if fd >= 0 && fd <= unix.Stderr {
		return silence(fd)
	}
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
