package host

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// descriptor is what the VM knows of one of the system's numbers, which Java sees too. It is zero while that is closed.
type descriptor struct {
	pollable atomic.Pointer[Pollable]
	// owned is set if the VM has opened it, and it is no Pollable.
	owned atomic.Bool
	// fileType is the S_IFMT bits, once IsRegular has asked.
	fileType atomic.Uint32
}

const descriptorsPerPage = 256

type descriptorPage [descriptorsPerPage]descriptor

// descriptors is a table by number. Every read and write looks in it, so that takes no lock.
type descriptors struct {
	growing sync.Mutex
	pages   atomic.Pointer[[]*descriptorPage]
}

func (all *descriptors) at(fd int) *descriptor {
	if pages := all.pages.Load(); pages != nil && uint(fd)/descriptorsPerPage < uint(len(*pages)) {
		return &(*pages)[fd/descriptorsPerPage][fd%descriptorsPerPage]
	}
	return all.growTo(fd)
}

func (all *descriptors) growTo(fd int) *descriptor {
	if fd < 0 { // the system will refuse it
		return new(descriptor)
	}
	all.growing.Lock()
	defer all.growing.Unlock()
	pages := slices.Clip(all.existing())
	for len(pages) <= fd/descriptorsPerPage {
		pages = append(pages, new(descriptorPage))
	}
	all.pages.Store(&pages)
	return all.at(fd)
}

func (all *descriptors) existing() []*descriptorPage {
	if pages := all.pages.Load(); pages != nil {
		return *pages
	}
	return nil
}

// Adopt takes the results of a call that opens a descriptor, and makes it the VM's to close.
func (h *Host) Adopt(fd int, err error) (int, error) {
	if err != nil {
		return -1, err
	}
	h.descriptors.at(fd).owned.Store(true)
	return fd, nil
}

// IsRegular reports whether fd, which nobody may close meanwhile, is a regular file: one that never waits for another party.
func (h *Host) IsRegular(fd int) bool {
	known := &h.descriptors.at(fd).fileType
	if known.Load() == 0 {
		var status unix.Stat_t
		if unix.Fstat(fd, &status) == nil {
			known.Store(status.Mode & unix.S_IFMT)
		}
	}
	return known.Load() == unix.S_IFREG
}

// CloseDescriptor closes fd, which may block. A standard stream is pointed at /dev/null
// instead, so that the next file to be opened does not take its place.
func (h *Host) CloseDescriptor(fd int) error {
	if h.isBorrowed(fd) {
		return nil
	}
	d := h.descriptors.at(fd)
	d.fileType.Store(0)
	d.owned.Store(false)
	if p := d.pollable.Swap(nil); p != nil {
		return p.release()
	}
	if fd >= 0 && fd <= unix.Stderr {
		return silence(fd)
	}
	return closeNumber(fd)
}

func (h *Host) isBorrowed(fd int) bool { return h.IsGuest && uint(fd) <= uint(unix.Stderr) }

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

// CloseDescriptors closes all that the VM has opened, and ends the waits for them.
func (h *Host) CloseDescriptors() (err error) {
	for fd := range len(h.descriptors.existing()) * descriptorsPerPage {
		d := h.descriptors.at(fd)
		p := d.pollable.Load()
		if p != nil {
			p.detach()
		}
		if p != nil || d.owned.Load() {
			err = errors.Join(err, h.CloseDescriptor(fd))
		}
	}
	return err
}
