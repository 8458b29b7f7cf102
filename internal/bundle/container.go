package bundle

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"slices"

	"github.com/bromo-vm/bromo/internal/heap"
)

// An executable is laid out as follows. All numbers in this package's formats are little-endian.
//
//	program   bromo's loadable segments; one of its ELF program headers locates the table
//	sections  each from a multiple of sectionAlign, so that it can be mapped
//	table     for each section its name (16 bytes), offset and size (64 bits) and checksum; the table's checksum
const (
	sectionAlign   = heap.SavedAlign
	nameSize       = 16
	tableEntrySize = nameSize + 8 + 8 + 4
)

// The sections.
const (
	librarySection = "library" // library.go
	bootSection    = "boot"    // the image of the booted VM; absent if the options call for booting
	filesSection   = "files"   // files.go
)

var (
	errCutShort = errors.New("it has been cut short")
	errChecksum = errors.New("a checksum does not match")
)

// A span is a range of a file.
type span struct{ offset, size uint64 }

// in returns the span's bytes, or false if they are not all there.
func (s span) in(data []byte) ([]byte, bool) {
	if s.offset > uint64(len(data)) || s.size > uint64(len(data))-s.offset {
		return nil, false
	}
	return data[s.offset:][:s.size:s.size], true
}

// A section is a named part of an executable that has been read.
type section struct {
	name     string
	offset   int64
	data     []byte
	checksum uint32
}

type container []section

// readContainer checks the table, and that each section lies within the file.
func readContainer(file []byte, table span) (c container, err error) {
	entries, ok := table.in(file)
	if !ok {
		return nil, errCutShort
	}
	if entries, ok = cutChecksum(entries); !ok || len(entries)%tableEntrySize != 0 {
		return nil, errChecksum
	}
	for entry := range slices.Chunk(entries, tableEntrySize) {
		place := span{binary.LittleEndian.Uint64(entry[nameSize:]), binary.LittleEndian.Uint64(entry[nameSize+8:])}
		data, ok := place.in(file)
		if !ok || place.offset%sectionAlign != 0 {
			return nil, errors.New("a section is out of place")
		}
		c = append(c, section{string(bytes.TrimRight(entry[:nameSize], "\x00")), int64(place.offset), data, binary.LittleEndian.Uint32(entry[nameSize+16:])})
	}
	return c, nil
}

// section returns one with no data if there is none of that name.
func (c container) section(name string) section {
	for _, s := range c {
		if s.name == name {
			return s
		}
	}
	return section{}
}

// verify reads every section. It goes through the file, since pages that are mapped count as the process's memory.
func (c container) verify(file io.ReaderAt) error {
	buffer := make([]byte, 128<<10)
	for _, s := range c {
		sum := crc32.NewIEEE()
		if _, err := io.CopyBuffer(sum, io.NewSectionReader(file, s.offset, int64(len(s.data))), buffer); err != nil {
			return err
		} else if sum.Sum32() != s.checksum {
			return errChecksum
		}
	}
	return nil
}

func appendChecksum(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// cutChecksum undoes appendChecksum, and reports whether the data is as it was.
func cutChecksum(data []byte) ([]byte, bool) {
	end := len(data) - 4
	if end < 0 {
		return nil, false
	}
	return data[:end], crc32.ChecksumIEEE(data[:end]) == binary.LittleEndian.Uint32(data[end:])
}

// A part is a section that is yet to be written.
type part struct {
	name  string
	write func(io.Writer) error
}

func bytesPart(name string, data []byte) part {
	return part{name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}}
}

// writeContainer writes the parts and their table to a file, past its first end bytes. It returns the table's place.
func writeContainer(file *os.File, end uint64, parts []part) (span, error) {
	var table []byte
	for _, p := range parts {
		start := alignSection(end)
		buffered := bufio.NewWriterSize(io.NewOffsetWriter(file, int64(start)), 1<<20)
		w := &tally{Writer: buffered}
		if err := p.write(w); err != nil {
			return span{}, err
		}
		if err := buffered.Flush(); err != nil {
			return span{}, err
		}
		table = append(append(table, p.name...), make([]byte, nameSize-len(p.name))...)
		table = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(table, start), w.size)
		table, end = binary.LittleEndian.AppendUint32(table, w.checksum), start+w.size
	}
	n, err := file.WriteAt(appendChecksum(table), int64(end))
	return span{end, uint64(n)}, err
}

func alignSection(offset uint64) uint64 { return offset + -offset%sectionAlign }

// tally counts and checksums what is written through it.
type tally struct {
	io.Writer
	size     uint64
	checksum uint32
}

func (t *tally) Write(data []byte) (int, error) {
	n, err := t.Writer.Write(data)
	t.size, t.checksum = t.size+uint64(n), crc32.Update(t.checksum, crc32.IEEETable, data[:n])
	return n, err
}
