package vm

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// These conversions between UTF-8 and a String refuse what the other side cannot spell, and make no copy on the way.

const highBits = 0x8080808080808080

func eightOf(text []byte) uint64 { return binary.LittleEndian.Uint64(text) }

// asciiPrefix returns how many bytes at the start of text are below 0x80.
func asciiPrefix(text []byte) (n int) {
	for rest := text; len(rest) >= 32 && (eightOf(rest)|eightOf(rest[8:])|eightOf(rest[16:])|eightOf(rest[24:]))&highBits == 0; rest = rest[32:] {
		n += 32
	}
	for n < len(text) && text[n] < utf8.RuneSelf {
		n++
	}
	return n
}

// measureUTF8 returns how many code units valid UTF-8 has, and whether any is beyond Latin-1.
func measureUTF8(text []byte) (units int, wide bool) {
	var beyond uint64
	count := func(w uint64) { // a byte's high bit says whether it has the property
		leads := w & (w << 1) & highBits
		units += bits.OnesCount64(leads&(w<<2)&(w<<3)) - bits.OnesCount64(w&highBits&^leads) // pairs, less continuations
		beyond |= leads & (w<<2 | w<<3 | w<<4 | w<<5)
	}
	for units = len(text); len(text) >= 8; text = text[8:] {
		count(eightOf(text))
	}
	var last [8]byte
	copy(last[:], text)
	count(eightOf(last[:]))
	return units, beyond != 0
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
	size, wide := measureUTF8(body.bytes)
	if wide {
		size *= 2
	}
	value, err := t.NewPrimitiveArray(classfile.Byte, size)
	if err != nil {
		return 0, err
	}
	if into := (stringBody{heap.Elements[byte](t.Space, value), wide}); wide {
		decodeUTF8(into.units(), text)
	} else {
		decodeUTF8(into.bytes, text)
	}
	return t.stringAround(value, wide)
}

// decodeUTF8 takes valid UTF-8, and so does without the checks of package utf8.
func decodeUTF8[Unit uint8 | uint16](into []Unit, text string) {
	for i, n := 0, 0; i < len(text); n++ {
		switch lead := rune(text[i]); {
		case lead < 0x80:
			into[n], i = Unit(lead), i+1
		case lead < 0xE0:
			into[n], i = Unit(lead&0x1F<<6|rune(text[i+1]&0x3F)), i+2
		case lead < 0xF0:
			into[n], i = Unit(lead<<12|rune(text[i+1]&0x3F)<<6|rune(text[i+2]&0x3F)), i+3
		default:
			r, size := utf8.DecodeRuneInString(text[i:])
			high, low := utf16.EncodeRune(r)
			into[n], into[n+1] = Unit(high), Unit(low)
			i, n = i+size, n+1
		}
	}
}

// units returns a view of a body that is wide.
func (body stringBody) units() []uint16 {
	return unsafe.Slice((*uint16)(unsafe.Pointer(unsafe.SliceData(body.bytes))), len(body.bytes)/2)
}

// ExactString returns a String in UTF-8, or false if it has half of a surrogate pair.
func (vm *VM) ExactString(s heap.Ref) (string, bool) {
	switch body := vm.bodyOf(s); {
	case body.wide:
		return encodeUTF8(body.units())
	case asciiPrefix(body.bytes) == len(body.bytes):
		return string(body.bytes), true
	default:
		return encodeUTF8(body.bytes)
	}
}

func encodeUTF8[Unit uint8 | uint16](units []Unit) (string, bool) {
	size := len(units)
	for _, unit := range units { // a surrogate counts for three, where its pair takes four
		size += int((0x7F-uint32(unit))>>31 + (0x7FF-uint32(unit))>>31)
	}
	text := make([]byte, 0, size)
	for i := 0; i < len(units); i++ {
		switch r := rune(units[i]); {
		case r < 0x80:
			text = append(text, byte(r))
		case r < 0x800:
			text = append(text, 0xC0|byte(r>>6), 0x80|byte(r)&0x3F)
		case !utf16.IsSurrogate(r):
			text = append(text, 0xE0|byte(r>>12), 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
		case i+1 == len(units):
			return "", false
		default:
			if i, r = i+1, utf16.DecodeRune(r, rune(units[i+1])); r == utf8.RuneError {
				return "", false
			}
			text = utf8.AppendRune(text, r)
		}
	}
	return unsafe.String(unsafe.SliceData(text), len(text)), true
}
