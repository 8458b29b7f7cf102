package bundle

import (
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/host"
)

// Places in a 64-bit ELF file's header, and in each of its program headers (System V ABI, chapters 4 and 5).
const (
	elfMagic            = "\x7fELF\x02\x01" // 64 bits, little-endian
	elfHeaderSize       = 64
	elfSegmentsAt       = 32
	elfSectionsAt       = 40
	elfSegmentCountAt   = 56
	elfSectionCountAt   = 60 // and then the section of names
	segmentSize         = 56
	segmentOffsetAt     = 8
	segmentFileSizeAt   = 32
	loadSegment         = 1
	interpreterSegment  = 3
	noteSegment         = 4
	tableSegment        = 0x6272_6f6d // in the range that is left to operating systems; Linux ignores it
	auxSegments         = 3           // AT_PHDR
	auxSegmentCount     = 5           // AT_PHNUM
	auxExecutedFileName = 31          // AT_EXECFN
)

// segments are the program headers of an ELF file.
type segments []byte

func (s segments) find(kind uint32) []byte {
	for header := range slices.Chunk(s, segmentSize) {
		if binary.LittleEndian.Uint32(header) == kind {
			return header
		}
	}
	return nil
}

func spanOf(header []byte) span {
	return span{binary.LittleEndian.Uint64(header[segmentOffsetAt:]), binary.LittleEndian.Uint64(header[segmentFileSizeAt:])}
}

// segmentsOf takes the start of a file, and returns nil unless that holds an ELF file's program headers.
func segmentsOf(file []byte) segments {
	if len(file) < elfHeaderSize || string(file[:len(elfMagic)]) != elfMagic {
		return nil
	}
	count := uint64(binary.LittleEndian.Uint16(file[elfSegmentCountAt:]))
	headers, _ := span{binary.LittleEndian.Uint64(file[elfSegmentsAt:]), count * segmentSize}.in(file)
	return headers
}

func auxiliary(key uintptr) int64 {
	vector, _ := unix.Auxv() // only a Go program that is loaded as a library has none
	for _, pair := range vector {
		if pair[0] == key {
			return int64(pair[1])
		}
	}
	return 0
}

// ownTable returns the place of this process's table of sections, if it has one. It makes no system call.
func ownTable() (span, bool) {
	own := segments(host.Bytes(auxiliary(auxSegments), int(auxiliary(auxSegmentCount))*segmentSize))
	if header := own.find(tableSegment); header != nil {
		return spanOf(header), true
	}
	return span{}, false
}

// ownName is the path that this process was started by.
func ownName() string { return host.CString(auxiliary(auxExecutedFileName)) }

// openSelf opens the running file, even if another has taken its name, or else, where there is no /proc, that name.
func openSelf() (*os.File, error) {
	fd, err := unix.Open("/proc/self/exe", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return os.Open(ownName())
	}
	return os.NewFile(uintptr(fd), ownName()), nil
}

func mapFile(file *os.File) ([]byte, error) {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	return unix.Mmap(int(file.Fd()), 0, int(size), unix.PROT_READ, unix.MAP_SHARED)
}

// isBuilt reports whether a file is a stand-alone executable.
func isBuilt(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // it was only read
	start := make([]byte, 1024)
	n, _ := io.ReadFull(file, start)
	return segmentsOf(start[:n]).find(tableSegment) != nil
}

// A program is the part of bromo's file that runs, without its symbols and debugging tables.
type program []byte

func ownProgram() (program, error) {
	file, err := openSelf()
	if err != nil {
		return nil, err
	}
	whole, err := io.ReadAll(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	return programIn(whole)
}

// programIn takes the content of bromo's file, and changes it.
func programIn(whole []byte) (program, error) {
	if segmentsOf(whole).find(noteSegment) == nil {
		return nil, errors.New("bromo was linked without a build ID, whose program header a built executable takes over")
	}
	var end uint64
	for header := range slices.Chunk(segmentsOf(whole), segmentSize) {
		if place := spanOf(header); binary.LittleEndian.Uint32(header) == loadSegment {
			end = max(end, place.offset+place.size)
		}
	}
	if end > uint64(len(whole)) {
		return nil, errors.New("bromo's file has been cut short")
	}
	clear(whole[elfSectionsAt:][:8])
	clear(whole[elfSectionCountAt:][:4])
	return whole[:end], nil
}

func (p program) isStatic() bool { return segmentsOf(p).find(interpreterSegment) == nil }

func (program) mode() fs.FileMode { return 0o777 }

// write makes an executable of the program and the parts.
func (p program) write(file *os.File, parts []part) error {
	table, err := writeContainer(file, uint64(len(p)), parts)
	if err != nil {
		return err
	}
	marked := slices.Clone(p)
	header := segmentsOf(marked).find(noteSegment)
	clear(header)
	binary.LittleEndian.PutUint32(header, tableSegment)
	binary.LittleEndian.PutUint64(header[segmentOffsetAt:], table.offset)
	binary.LittleEndian.PutUint64(header[segmentFileSizeAt:], table.size)
	_, err = file.WriteAt(marked, 0)
	return err
}
