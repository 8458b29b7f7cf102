package host

import (
	"errors"
	"math/bits"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Pointer turns the address of memory outside Go's heap into a pointer.
func Pointer(address int64) unsafe.Pointer { return unsafe.Add(nil, address) }

// Bytes returns the n bytes at address.
func Bytes(address int64, n int) []byte {
	if n <= 0 {
		return nil
	}
	return unsafe.Slice((*byte)(Pointer(address)), n)
}

// CString returns a copy of the text at address, which a zero byte ends.
func CString(address int64) string { return unix.BytePtrToString((*byte)(Pointer(address))) }

// A block is a header and then the caller's bytes. Small blocks are cut from chunks, and
// reused within their size class; a large block is a mapping of its own.
type blockHeader struct {
	size int64 // header included
	next int64 // the next free block of this class
}

const (
	headerSize = 16
	chunkSize  = 4 << 20
	// There are four classes to each doubling of size, from 64 bytes to 1 MB.
	smallestBlock = 64
	largestSmall  = 1 << 20
	classCount    = 4*14 + 1
	// largestBlock is beyond any address space, and keeps sums from overflowing.
	largestBlock = 1 << 56
)

type allocator struct {
	lock     sync.Mutex
	free     [classCount]int64
	top, end int64 // what is left of the newest chunk
}

func headerAt(block int64) *blockHeader { return (*blockHeader)(Pointer(block)) }

// sizeClass returns the smallest class that holds size bytes, and the size of its blocks.
func sizeClass(size int64) (class int, rounded int64) {
	last := max(size, smallestBlock) - 1
	shift := bits.Len64(uint64(last)) - 3
	steps := last>>shift + 1
	return 4*(shift-3) + int(steps) - 8, steps << shift
}

// Allocate returns size uninitialised bytes, aligned to 16.
func (h *Host) Allocate(size int64) (address int64, ok bool) {
	if size < 0 || size > largestBlock {
		return 0, false
	}
	var block int64
	var err error
	if size += headerSize; size > largestSmall {
		block, err = h.mapAnonymous(size)
	} else {
		var class int
		class, size = sizeClass(size)
		block, err = h.takeSmall(class, size)
	}
	if err != nil {
		return 0, false
	}
	headerAt(block).size = size
	return block + headerSize, true
}

func (h *Host) takeSmall(class int, size int64) (int64, error) {
	m := &h.memory
	m.lock.Lock()
	defer m.lock.Unlock()
	if block := m.free[class]; block != 0 {
		m.free[class] = headerAt(block).next
		return block, nil
	}
	if m.end-m.top < size {
		chunk, err := h.mapAnonymous(chunkSize)
		if err != nil {
			return 0, err
		}
		m.top, m.end = chunk, chunk+chunkSize
	}
	m.top += size
	return m.top - size, nil
}

// Reallocate resizes what Allocate returned, keeping its content; address may be zero.
// If it fails, the old block stays as it was.
func (h *Host) Reallocate(address, size int64) (moved int64, ok bool) {
	if address == 0 {
		return h.Allocate(size)
	}
	room := headerAt(address-headerSize).size - headerSize
	if size <= room && size >= room/2 {
		return address, true
	}
	if moved, ok = h.Allocate(size); ok {
		copy(Bytes(moved, int(size)), Bytes(address, int(room)))
		h.Free(address)
	}
	return moved, ok
}

// Free gives back what Allocate or Reallocate returned. It ignores zero.
func (h *Host) Free(address int64) {
	if address == 0 {
		return
	}
	block := address - headerSize
	header := headerAt(block)
	if header.size > largestSmall {
		_ = h.Unmap(block, header.size) // only a range that is no mapping can fail
		return
	}
	class, _ := sizeClass(header.size)
	m := &h.memory
	m.lock.Lock()
	defer m.lock.Unlock()
	header.next, m.free[class] = m.free[class], block
}

type mappings struct {
	lock  sync.Mutex
	sizes map[int64]int64 // by address
}

func (h *Host) mapAnonymous(size int64) (int64, error) {
	return h.Map(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
}

// Map is mmap, at an address of the system's choice.
func (h *Host) Map(fd int, offset, size int64, protection, flags int) (int64, error) {
	start, err := unix.MmapPtr(fd, offset, nil, uintptr(size), protection, flags)
	if err != nil {
		return 0, err
	}
	m, address := &h.mappings, int64(uintptr(start))
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.sizes == nil {
		m.sizes = map[int64]int64{}
	}
	m.sizes[address] = size
	return address, nil
}

// Unmap removes the whole of a mapping that Map made.
func (h *Host) Unmap(address, size int64) error {
	m := &h.mappings
	m.lock.Lock()
	delete(m.sizes, address)
	m.lock.Unlock()
	return unix.MunmapPtr(Pointer(address), uintptr(size))
}

func (m *mappings) unmapAll() (err error) {
	m.lock.Lock()
	defer m.lock.Unlock()
	for address, size := range m.sizes {
		err = errors.Join(err, unix.MunmapPtr(Pointer(address), uintptr(size)))
	}
	m.sizes = nil
	return err
}
