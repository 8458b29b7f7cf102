package bundle

import (
	"encoding/binary"
	"errors"
	"math"
	"os"
	"sort"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/zlib"
)

// The library section holds a lib/modules file. Its start is mapped as it is, and the rest is decoded into
// place a block at a time, so a class has one address whichever way it is stored.
//
//	plain   the index and the classes that start-up needs, padded to sectionAlign
//	blocks  zlib streams, each of whole files
//	bounds  before each block and after the last: its offset in lib/modules, and in the section (32 bits each)
//	count   of bounds
const boundSize = 8

var errBadBlock = errors.New("part of the class library cannot be decoded")

// library is safe for concurrent use.
type library struct {
	data   []byte // lib/modules
	memory platform.Reservation
	stored []byte
	bounds []byte

	decoded  []atomic.Bool
	lock     sync.Mutex
	inflater *zlib.Inflater // made when first needed
}

// readLibrary leaves data to the caller, who makes it size bytes that start with the first plain ones of stored.
func readLibrary(stored []byte) (l *library, plain, size uint64, err error) {
	if len(stored) < 4 {
		return nil, 0, 0, errBadBlock
	}
	end := uint64(len(stored) - 4)
	count := uint64(binary.LittleEndian.Uint32(stored[end:]))
	bounds, ok := span{end - count*boundSize, count * boundSize}.in(stored)
	if !ok || count == 0 {
		return nil, 0, 0, errBadBlock
	}
	l = &library{stored: stored, bounds: bounds, decoded: make([]atomic.Bool, count-1)}
	plain, _ = l.bound(0)
	size, _ = l.bound(len(l.decoded))
	if plain == 0 || plain > size || size > math.MaxInt32 || alignSection(plain) > end {
		return nil, 0, 0, errBadBlock
	}
	return l, plain, size, nil
}

// mapLibrary reads no more than the section's last page.
func mapLibrary(file *os.File, s section) (*library, error) {
	l, plain, size, err := readLibrary(s.data)
	if err != nil {
		return nil, err
	}
	if l.memory, err = platform.Reserve(uintptr(alignSection(size))); err != nil {
		return nil, err
	}
	if err = l.memory.Commit(0, uintptr(alignSection(size))); err == nil {
		pages := unsafe.Slice((*byte)(l.memory.Pointer(0)), alignSection(size))
		l.data, err = pages[:size], platform.Overlay(pages[:alignSection(plain)], file, s.offset)
	}
	return l, err
}

func (l *library) bound(i int) (offset, storedOffset uint64) {
	return uint64(binary.LittleEndian.Uint32(l.bounds[i*boundSize:])), uint64(binary.LittleEndian.Uint32(l.bounds[i*boundSize+4:]))
}

func (l *library) whole() ([]byte, error) { return l.data, l.fill(0, uint64(len(l.data))) }

// fill makes a range of data valid.
func (l *library) fill(offset, size uint64) error {
	start := func(block int) uint64 {
		offset, _ := l.bound(block)
		return offset
	}
	if offset+size <= start(0) {
		return nil
	}
	first := sort.Search(len(l.decoded), func(block int) bool { return start(block+1) > offset })
	for block := first; block < len(l.decoded) && start(block) < offset+size; block++ {
		if !l.decoded[block].Load() {
			if err := l.decode(block); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *library) decode(block int) error {
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.decoded[block].Load() {
		return nil
	}
	if l.inflater == nil {
		l.inflater = zlib.NewInflater(false)
	}
	l.inflater.Reset()
	start, storedStart := l.bound(block)
	end, storedEnd := l.bound(block + 1)
	into, fits := span{start, end - start}.in(l.data)
	stream, isThere := span{storedStart, storedEnd - storedStart}.in(l.stored)
	progress, err := l.inflater.Inflate(into, stream)
	if !fits || !isThere || err != nil || !progress.Finished || progress.Written != len(into) {
		return errBadBlock
	}
	l.decoded[block].Store(true)
	return nil
}
