package classpath

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/bits"
	"slices"
)

// Subset makes a new image of the named files, with none of them compressed. The image is the index
// followed by the contents: first those of names, in order, and then those of the folders that lead to them.
func (img *Image) Subset(names []ResourceName) (index []byte, contents [][]byte, err error) {
	s := &subset{from: img, modules: map[string]bool{}, moved: map[uint32]uint32{}, stringOffsets: map[string]uint32{}}
	s.intern(nil)
	s.locations = []byte{attrEnd} // which is what an unused slot points to
	for _, name := range names {
		s.modules[name.Module] = true
		if err := s.addFile(name); err != nil {
			return nil, nil, err
		}
	}
	for _, root := range []string{"/modules", "/packages"} {
		slot, ok := img.slotOf(func(seed uint32) uint32 { return hashText(seed, root) })
		if !ok || slot >= img.slots {
			return nil, nil, img.damaged("it has no folder %s", root)
		}
		if _, err := s.addFolder(word(img.offsets, slot), 0); err != nil {
			return nil, nil, err
		}
	}
	if index = s.index(); uint64(len(index))+s.size > math.MaxInt32 {
		return nil, nil, errors.New("the class library is larger than 2 GB")
	}
	return index, s.contents, nil
}

type subset struct {
	from          *Image
	modules       map[string]bool
	moved         map[uint32]uint32 // from the offsets of the old locations to those of the new
	entries       []subsetEntry
	locations     []byte
	strings       []byte
	stringOffsets map[string]uint32
	contents      [][]byte
	size          uint64 // of the contents
}

type subsetEntry struct {
	name     string // in full, as it is hashed
	location uint32
}

func (s *subset) addFile(name ResourceName) error {
	slot, loc, err := s.from.find(name.Module, name.Name)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s has no %s in %s", s.from.path, name.Name, name.Module)
	} else if err != nil {
		return err
	}
	content, err := s.from.content(&loc)
	s.add(word(s.from.offsets, slot), loc, content)
	return err
}

// addFolder copies a folder with what remains in it, if anything does. It returns the new location, or zero.
func (s *subset) addFolder(offset uint32, depth int) (uint32, error) {
	const deepest = 256
	loc, err := s.from.locationAt(offset)
	module := string(s.from.stringAt(loc[attrModule]))
	if err != nil || !isFolder(module) {
		return s.moved[offset], err
	} else if depth > deepest {
		return 0, s.from.damaged("a folder contains itself")
	}
	old, err := s.from.content(&loc)
	var kept []byte
	// A package lists (is empty, module name) pairs. Any other folder lists locations.
	for ; module == "packages" && len(old) >= 8; old = old[8:] {
		if name := s.from.stringAt(uint64(word(old, 1))); s.modules[string(name)] {
			kept = appendWords(kept, word(old, 0), s.intern(name))
		}
	}
	for ; err == nil && len(old) >= 4; old = old[4:] {
		var child uint32
		if child, err = s.addFolder(word(old, 0), depth+1); child != 0 {
			kept = appendWords(kept, child)
		}
	}
	if err != nil || len(kept) == 0 {
		return 0, err
	}
	return s.add(offset, loc, kept), nil
}

func (s *subset) add(oldOffset uint32, loc location, content []byte) (offset uint32) {
	var name []byte
	if module := s.from.stringAt(loc[attrModule]); len(module) > 0 {
		name = fmt.Appendf(nil, "/%s/", module)
	}
	offset = uint32(len(s.locations))
	s.moved[oldOffset], s.entries = offset, append(s.entries, subsetEntry{string(s.from.appendName(name, &loc)), offset})
	for kind := attrModule; kind <= attrExtension; kind++ {
		loc[kind] = uint64(s.intern(s.from.stringAt(loc[kind])))
	}
	loc[attrOffset], loc[attrCompressedSize], loc[attrSize] = s.size, 0, uint64(len(content))
	for kind, value := range loc {
		if length := (bits.Len64(value) + 7) / 8; length > 0 {
			s.locations = append(append(s.locations, byte(kind<<3|(length-1))), binary.BigEndian.AppendUint64(nil, value)[8-length:]...)
		}
	}
	s.locations = append(s.locations, attrEnd)
	s.contents, s.size = append(s.contents, content), s.size+uint64(len(content))
	return offset
}

func (s *subset) intern(text []byte) uint32 {
	offset, known := s.stringOffsets[string(text)]
	if !known {
		offset = uint32(len(s.strings))
		s.stringOffsets[string(text)], s.strings = offset, append(append(s.strings, text...), 0)
	}
	return offset
}

func (s *subset) index() []byte {
	var redirects, offsets []uint32
	// With an even length, no seed could part two names whose hashes agree in their low bits.
	for slots := uint32(len(s.entries)) | 1; redirects == nil; slots += 2 {
		redirects, offsets = perfectHash(s.entries, slots)
	}
	index := appendWords(nil, imageMagic, imageVersion, 0, uint32(len(s.entries)), uint32(len(offsets)), uint32(len(s.locations)), uint32(len(s.strings)))
	return slices.Concat(index, appendWords(nil, redirects...), appendWords(nil, offsets...), s.locations, s.strings)
}

// perfectHash gives each entry a slot of its own, or returns nil. The entries that collide under
// the first seed get another that scatters them over free slots; the others name a slot outright.
func perfectHash(entries []subsetEntry, slots uint32) (redirects, offsets []uint32) {
	const seeds = 1 << 12
	buckets := make([][]subsetEntry, slots)
	for _, entry := range entries {
		first := hashText(hashPrime, entry.name) % slots
		buckets[first] = append(buckets[first], entry)
	}
	buckets = slices.DeleteFunc(buckets, func(bucket []subsetEntry) bool { return bucket == nil })
	slices.SortStableFunc(buckets, func(a, b []subsetEntry) int { return len(b) - len(a) })
	redirects, offsets = make([]uint32, slots), make([]uint32, slots)
	free := uint32(0)
	for _, bucket := range buckets {
		redirect := &redirects[hashText(hashPrime, bucket[0].name)%slots]
		if len(bucket) == 1 {
			free += uint32(slices.Index(offsets[free:], 0))
			*redirect, offsets[free] = ^free, bucket[0].location
			continue
		}
		for *redirect = hashPrime + 1; !scatter(bucket, *redirect, offsets); *redirect++ {
			if *redirect == hashPrime+seeds {
				return nil, nil
			}
		}
	}
	return redirects, offsets
}

// scatter puts all of the entries in free slots, or none.
func scatter(entries []subsetEntry, seed uint32, offsets []uint32) bool {
	if len(entries) == 0 {
		return true
	}
	slot := &offsets[hashText(seed, entries[0].name)%uint32(len(offsets))]
	if *slot != 0 {
		return false
	}
	if *slot = entries[0].location; !scatter(entries[1:], seed, offsets) {
		*slot = 0
	}
	return *slot != 0
}

func appendWords(out []byte, words ...uint32) []byte {
	for _, word := range words {
		out = binary.LittleEndian.AppendUint32(out, word)
	}
	return out
}
