package image

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"slices"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/platform"
)

// A file is laid out as follows, in little-endian words of 32 bits:
//
//	header    magic, length of the manifest, checksum of the manifest
//	manifest  its fields in order; a list or a text starts with its length
//	memory    the parts of the heap, end to end, from the next multiple of heap.SavedAlign
//	account   of a program, as text
const (
	magic           = "bromo-vm"
	headerSize      = len(magic) + 8
	largestManifest = 1 << 20
)

var errDamaged = errors.New("the image is damaged")

// manifest is what can be known of an image without its memory.
type manifest struct {
	key []string
	// refusal says why there is no memory, so that the dump is not tried on every run.
	refusal string
	// assumed lists the properties that were read, other than the keyed and the refreshed ones.
	assumed []string
	// consumed lists the keyed properties that booting takes out of System.getProperties.
	consumed                     []string
	extent                       heap.Extent
	generation                   uint32 // of its plan
	checksum                     uint32 // of the memory
	accountSize, accountChecksum uint32
}

func writeImage(w io.Writer, m manifest, memory [][]byte, account []byte) error {
	m.checksum, m.accountSize, m.accountChecksum = checksumOf(memory), uint32(len(account)), crc32.ChecksumIEEE(account)
	body := m.encode()
	header := appendWords([]byte(magic), uint32(len(body)), crc32.ChecksumIEEE(body))
	parts := [][]byte{header, body}
	if len(memory) > 0 {
		parts = slices.Concat(parts, [][]byte{make([]byte, paddingAfter(int64(len(header)+len(body))))}, memory, [][]byte{account})
	}
	for _, part := range parts {
		// Linux caches a file in pieces as large as the writes that made it, and maps a whole piece at a touch.
		for piece := range slices.Chunk(part, heap.SavedAlign) {
			if _, err := w.Write(piece); err != nil {
				return err
			}
		}
	}
	return nil
}

func paddingAfter(offset int64) int64 { return -offset & (heap.SavedAlign - 1) }

func (m *manifest) encode() (out []byte) {
	for _, list := range [][]string{m.key, {m.refusal}, m.assumed, m.consumed} {
		out = appendWords(out, uint32(len(list)))
		for _, text := range list {
			out = append(appendWords(out, uint32(len(text))), text...)
		}
	}
	return appendWords(out, m.extent.Metadata, m.extent.Pinned, m.extent.Old, m.extent.Code, m.generation, m.checksum, m.accountSize, m.accountChecksum)
}

func appendWords(out []byte, words ...uint32) []byte {
	for _, word := range words {
		out = binary.LittleEndian.AppendUint32(out, word)
	}
	return out
}

// readManifest leaves r just after the manifest.
func readManifest(r io.Reader) (manifest, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil || string(header[:len(magic)]) != magic {
		return manifest{}, errDamaged
	}
	d := decoder{rest: string(header[len(magic):])}
	length, checksum := d.word(), d.word()
	if length > largestManifest {
		return manifest{}, errDamaged
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(r, body); err != nil || crc32.ChecksumIEEE(body) != checksum {
		return manifest{}, errDamaged
	}
	return decodeManifest(body)
}

func decodeManifest(body []byte) (manifest, error) {
	d := decoder{rest: string(body)}
	key, refusal := d.list(), d.list()
	m := manifest{key: key, assumed: d.list(), consumed: d.list()}
	m.extent = heap.Extent{Metadata: d.word(), Pinned: d.word(), Old: d.word(), Code: d.word()}
	m.generation, m.checksum, m.accountSize, m.accountChecksum = d.word(), d.word(), d.word(), d.word()
	if d.truncated || d.rest != "" || len(refusal) != 1 || len(key) < commonKeyLines {
		return manifest{}, errDamaged
	}
	m.refusal = refusal[0]
	return m, nil
}

// mapMemory lays the parts over memory, from a file that readManifest has read.
func (m *manifest) mapMemory(file *os.File, memory [][]byte) error {
	offset, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	end, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	return m.mapRange(file, offset, end, memory)
}

// mapRange is mapMemory for a manifest that ends at offset, in an image that ends at end.
func (m *manifest) mapRange(file *os.File, offset, end int64, memory [][]byte) error {
	offset += paddingAfter(offset)
	for _, part := range memory {
		if len(part) == 0 {
			return errDamaged
		}
		if err := platform.Overlay(part, file, offset); err != nil {
			return err
		}
		offset += int64(len(part))
	}
	if offset+int64(m.accountSize) != end {
		return errDamaged
	}
	return nil
}

// isSound compares the checksums with the rest of a file that readManifest has read.
func (m *manifest) isSound(file *os.File, size int64) bool {
	offset, err := file.Seek(0, io.SeekCurrent)
	if m.refusal != "" || err != nil {
		return err == nil
	}
	offset += paddingAfter(offset)
	has := func(checksum uint32, start, end int64) bool {
		sum := crc32.NewIEEE()
		_, err := io.CopyBuffer(sum, io.NewSectionReader(file, start, end-start), make([]byte, 128<<10))
		return start <= end && err == nil && sum.Sum32() == checksum
	}
	return has(m.checksum, offset, size-int64(m.accountSize)) && has(m.accountChecksum, size-int64(m.accountSize), size)
}

func (m *manifest) readAccount(file *os.File) ([]byte, error) {
	info, err := file.Stat()
	if err != nil || info.Size() < int64(m.accountSize) {
		return nil, errDamaged
	}
	text := make([]byte, m.accountSize)
	if _, err := file.ReadAt(text, info.Size()-int64(m.accountSize)); err != nil || crc32.ChecksumIEEE(text) != m.accountChecksum {
		return nil, errDamaged
	}
	return text, nil
}

func checksumOf(memory [][]byte) (checksum uint32) {
	for _, part := range memory {
		checksum = crc32.Update(checksum, crc32.IEEETable, part)
	}
	return checksum
}

// decoder gives zeros once it has run out.
type decoder struct {
	rest      string
	truncated bool
}

func (d *decoder) take(n uint32) (text string) {
	if uint64(n) > uint64(len(d.rest)) {
		d.truncated = true
		return ""
	}
	text, d.rest = d.rest[:n], d.rest[n:]
	return text
}

func (d *decoder) word() uint32 {
	var word [4]byte
	copy(word[:], d.take(4))
	return binary.LittleEndian.Uint32(word[:])
}

func (d *decoder) list() (texts []string) {
	for n := d.word(); n > 0 && !d.truncated; n-- {
		texts = append(texts, d.take(d.word()))
	}
	return texts
}
