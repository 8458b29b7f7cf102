// Package classpath finds a JDK and reads the places that boot classes come
// from: the JDK's image, folders and jars. The application class path is read
// by the JDK's own Java code, not here.
//
// Everything is read-only and safe for concurrent use. Bytes that come from an
// image alias its mapping: they must not be written, nor used after Close.
package classpath

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"strings"
)

// An image (lib/modules) is laid out as follows, in little-endian words:
//
//	header     magic, version, flags, resource count, table length,
//	           size of locations, size of strings
//	redirects  int32 per slot: the first level of a perfect hash of the names
//	offsets    uint32 per slot: where the slot's location starts
//	locations  per resource, the parts of its name and the place of its content
//	strings    NUL-terminated modified UTF-8
//	contents
const (
	imageMagic      = 0xCAFEDADA
	imageVersion    = 1 << 16 // major 1, minor 0
	imageHeaderSize = 7 * 4
	hashPrime       = 0x01000193
)

// ErrDamaged is wrapped by every error that reports a malformed image.
var ErrDamaged = errors.New("damaged JDK image")

// Image is an open lib/modules file.
type Image struct {
	path      string
	data      []byte
	slots     uint32
	redirects []byte
	offsets   []byte
	locations []byte
	strings   []byte
	contents  []byte
	fill      func(offset, size uint64) error // nil unless the image is lazy
}

// OpenImage maps the image at path. It checks only the header, so it takes
// constant time; each later read checks what it touches.
func OpenImage(path string) (*Image, error) {
	data, err := mapFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the JDK image: %w", err)
	}
	img, err := parseImage(path, data)
	if err != nil {
		return nil, errors.Join(err, unmapFile(data))
	}
	return img, nil
}

// NewImage reads an image in memory that stays the caller's, so it is not to be closed. If fill is not nil the
// image is lazy: only its index is there at first, and fill makes any other range of data valid.
func NewImage(path string, data []byte, fill func(offset, size uint64) error) (*Image, error) {
	img, err := parseImage(path, data)
	if err == nil {
		img.fill = fill
	}
	return img, err
}

// IsLazy reports whether a range of Bytes must be filled before it is read.
func (img *Image) IsLazy() bool { return img.fill != nil }

// Fill makes a range of Bytes valid for good.
func (img *Image) Fill(offset, size uint64) error {
	if img.fill == nil {
		return nil
	}
	return img.fill(offset, size)
}

func parseImage(path string, data []byte) (*Image, error) {
	img := &Image{path: path, data: data}
	if len(data) < imageHeaderSize || word(data, 0) != imageMagic {
		return nil, img.damaged("it does not start with an image header")
	}
	if v := word(data, 1); v != imageVersion {
		return nil, fmt.Errorf("%s has image format %d.%d, but JDK %d uses 1.0", path, v>>16, v&0xffff, Release)
	}
	img.slots = word(data, 4)
	if img.slots == 0 {
		return nil, img.damaged("its index is empty")
	}
	img.contents = data[imageHeaderSize:]
	sizes := [...]uint64{4 * uint64(img.slots), 4 * uint64(img.slots), uint64(word(data, 5)), uint64(word(data, 6))}
	for i, section := range [...]*[]byte{&img.redirects, &img.offsets, &img.locations, &img.strings} {
		if sizes[i] > uint64(len(img.contents)) {
			return nil, img.damaged("its index is cut short")
		}
		*section, img.contents = img.contents[:sizes[i]], img.contents[sizes[i]:]
	}
	return img, nil
}

// Close unmaps the image.
func (img *Image) Close() error {
	data := img.data
	*img = Image{path: img.path}
	return unmapFile(data)
}

// Path returns the name that the image was opened by.
func (img *Image) Path() string { return img.path }

// Bytes returns the whole mapping.
func (img *Image) Bytes() []byte { return img.data }

// Contents returns the part of Bytes that follows the index.
func (img *Image) Contents() []byte { return img.contents }

// Resource returns the content of a file of a module, such as
// ("java.base", "java/lang/Object.class"). Unless the file is compressed, the
// result aliases the mapping and nothing is allocated. The error is
// fs.ErrNotExist itself if there is no such file, and wraps ErrDamaged otherwise.
func (img *Image) Resource(module, name string) ([]byte, error) {
	_, loc, err := img.find(module, name)
	if err != nil {
		return nil, err
	}
	return img.content(&loc)
}

func (img *Image) find(module, name string) (slot uint32, loc location, err error) {
	if img.slots == 0 {
		return 0, loc, fs.ErrClosed
	}
	slot, ok := img.slotOf(func(seed uint32) uint32 { return hashText(seed, "/", module, "/", name) })
	if !ok {
		return 0, loc, fs.ErrNotExist
	}
	if loc, err = img.location(slot); err == nil && !img.isNamed(&loc, module, name) {
		err = fs.ErrNotExist
	}
	return slot, loc, err
}

// slotOf returns the only slot that a name with these hashes can have.
func (img *Image) slotOf(hash func(seed uint32) uint32) (slot uint32, ok bool) {
	redirect := int32(word(img.redirects, hash(hashPrime)%img.slots))
	if redirect <= 0 {
		return uint32(^redirect), redirect != 0
	}
	return hash(uint32(redirect)) % img.slots, true
}

// ModuleOf returns the module that has classes in a package, which may be
// spelled "java/lang" or "java.lang".
func (img *Image) ModuleOf(pkg string) (module string, ok bool) {
	// The directory of a package is a list of (is empty, module name) pairs.
	pairs, _ := img.Resource("packages", strings.ReplaceAll(pkg, "/", "."))
	for ; len(pairs) >= 8; pairs = pairs[8:] {
		if word(pairs, 0) == 0 {
			return string(img.stringAt(uint64(word(pairs, 1)))), true
		}
	}
	return "", false
}

// ResourceName holds the two arguments of Image.Resource.
type ResourceName struct{ Module, Name string }

// Names yields the name of every file of every module, in no useful order.
// It stops after yielding an error.
func (img *Image) Names() iter.Seq2[ResourceName, error] {
	return func(yield func(ResourceName, error) bool) {
		for slot := range img.slots {
			loc, err := img.location(slot)
			if err != nil {
				yield(ResourceName{}, err)
				return
			}
			module := string(img.stringAt(loc[attrModule]))
			if !isFolder(module) && !yield(ResourceName{module, string(img.appendName(nil, &loc))}, nil) {
				return
			}
		}
	}
}

// isFolder reports whether the entries with this module name make up the tree of the jrt file system.
func isFolder(module string) bool { return module == "" || module == "modules" || module == "packages" }

// A location holds the attributes of one resource. The first four are string offsets.
type location [attrCount]uint64

const (
	attrEnd = iota
	attrModule
	attrParent
	attrBase
	attrExtension
	attrOffset
	attrCompressedSize
	attrSize
	attrCount
)

func (img *Image) location(slot uint32) (location, error) {
	if slot >= img.slots {
		return location{}, img.damaged("its index points outside itself")
	}
	return img.locationAt(word(img.offsets, slot))
}

// locationAt decodes a run of attributes. Each is a byte, kind<<3 | length-1,
// and then a big-endian value.
func (img *Image) locationAt(offset uint32) (loc location, err error) {
	rest := from(img.locations, uint64(offset))
	for len(rest) > 0 {
		kind, length := rest[0]>>3, int(rest[0]&7)+1
		if kind == attrEnd {
			return loc, nil
		}
		if kind >= attrCount || length >= len(rest) {
			break
		}
		for _, b := range rest[1 : 1+length] {
			loc[kind] = loc[kind]<<8 | uint64(b)
		}
		rest = rest[1+length:]
	}
	return loc, img.damaged("an index entry is malformed")
}

func (img *Image) isNamed(loc *location, module, name string) bool {
	var buf [256]byte
	return string(img.stringAt(loc[attrModule])) == module && string(img.appendName(buf[:0], loc)) == name
}

func (img *Image) appendName(name []byte, loc *location) []byte {
	if parent := img.stringAt(loc[attrParent]); len(parent) > 0 {
		name = append(append(name, parent...), '/')
	}
	name = append(name, img.stringAt(loc[attrBase])...)
	if extension := img.stringAt(loc[attrExtension]); len(extension) > 0 {
		name = append(append(name, '.'), extension...)
	}
	return name
}

func (img *Image) content(loc *location) ([]byte, error) {
	size, compressed := loc[attrSize], loc[attrCompressedSize] != 0
	if compressed {
		size = loc[attrCompressedSize]
	}
	stored := from(img.contents, loc[attrOffset])
	if size > uint64(len(stored)) {
		return nil, img.damaged("it ends before the end of %s", img.appendName(nil, loc))
	}
	if err := img.Fill(uint64(len(img.data)-len(stored)), size); err != nil {
		return nil, err
	}
	stored = stored[:size:size]
	if !compressed {
		return stored, nil
	}
	content, err := img.decompress(stored, loc[attrSize])
	if err != nil {
		return nil, img.damaged("cannot decompress %s: %v", img.appendName(nil, loc), err)
	}
	return content, nil
}

// stringAt returns the empty string for an offset outside the table.
func (img *Image) stringAt(offset uint64) []byte {
	s := from(img.strings, offset)
	return s[:max(bytes.IndexByte(s, 0), 0)]
}

func (img *Image) damaged(format string, args ...any) error {
	return fmt.Errorf("%w %s: %s", ErrDamaged, img.path, fmt.Sprintf(format, args...))
}

// hashText is the FNV-1 hash of a full name, "/module/name", from a chosen seed.
func hashText(h uint32, parts ...string) uint32 {
	for _, part := range parts {
		for i := range len(part) {
			h = h*hashPrime ^ uint32(part[i])
		}
	}
	return h & 0x7fffffff
}

func word(table []byte, index uint32) uint32 {
	return binary.LittleEndian.Uint32(table[4*uint64(index):])
}

// from is b[offset:], or empty if offset is out of range.
func from(b []byte, offset uint64) []byte { return b[min(offset, uint64(len(b))):] }
