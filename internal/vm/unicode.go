package vm

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// These conversions between UTF-8 and a String refuse what the other side cannot spell, and make no copy on the way.

// asciiPrefix returns how many bytes at the start of text are below 0x80.
func asciiPrefix(text []byte) (n int) {
	const highBits = 0x8080808080808080
	for word := binary.NativeEndian.Uint64; len(text)-n >= 32; n += 32 {
		if part := text[n : n+32]; (word(part)|word(part[8:])|word(part[16:])|word(part[24:]))&highBits != 0 {
			break
		}
	}
	for n < len(text) && text[n] < utf8.RuneSelf {
		n++
	}
	return n
}

// NewExactString is NewString, but gives null for text that is not valid UTF-8.
func (t *Thread) NewExactString(text string) (heap.Ref, error) {
	body := bodyOfASCII(text)
	plain := asciiPrefix(body.bytes)
	if plain == len(text) {
		return t.newString(body)
	}
	if !utf8.ValidString(text[plain:]) {
		return 0, nil
	}
	units, wide := plain, false
	for _, b := range body.bytes[plain:] {
		const firstBeyondLatin1, firstOfPair = 0xC4, 0xF0
		if wide = wide || b >= firstBeyondLatin1; b >= firstOfPair {
			units += 2
		} else if utf8.RuneStart(b) {
			units++
		}
	}
	size := units
	if wide {
		size *= 2
	}
	value, err := t.NewPrimitiveArray(classfile.Byte, size)
	if err != nil {
		return 0, err
	}
	if narrow := heap.Elements[byte](t.Space, value); wide {
		into := stringBody{narrow, true}.units()[:0]
		for _, r := range text {
			into = utf16.AppendRune(into, r)
		}
	} else {
		narrow = narrow[:0]
		for _, r := range text {
			narrow = append(narrow, byte(r))
		}
	}
	return t.stringAround(value, wide)
}

// units returns a view of a body that is wide.
func (body stringBody) units() []uint16 {
	return unsafe.Slice((*uint16)(unsafe.Pointer(unsafe.SliceData(body.bytes))), len(body.bytes)/2)
}

// ExactString returns a String in UTF-8, or false if it has half of a surrogate pair.
func (vm *VM) ExactString(s heap.Ref) (string, bool) {
	body := vm.bodyOf(s)
	var text strings.Builder
	if !body.wide {
		plain := asciiPrefix(body.bytes)
		if plain == len(body.bytes) {
			return string(body.bytes), true
		}
		text.Grow(len(body.bytes) + (len(body.bytes)-plain)/4 + 1)
		for _, b := range body.bytes {
			text.WriteRune(rune(b))
		}
		return text.String(), true
	}
	units := body.units()
	text.Grow(len(body.bytes))
	for i := 0; i < len(units); i++ {
		r := rune(units[i])
		if utf16.IsSurrogate(r) {
			if i++; i == len(units) {
				return "", false
			}
			if r = utf16.DecodeRune(r, rune(units[i])); r == utf8.RuneError {
				return "", false
			}
		}
		text.WriteRune(r)
	}
	return text.String(), true
}
