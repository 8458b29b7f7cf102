package jit

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"slices"
	"testing"
	"unsafe"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
)

func TestCopiesAndFills(t *testing.T) {
	for _, kind := range []cf.Kind{cf.Byte, cf.Char, cf.Int, cf.Long, cf.Reference} {
		size := kind.Size()
		withRoutine(t, abi.Copy, kind, func(r *rig) {
			r.sweep(340/size, func(from, n int) {
				to, source := r.IntN(17), r.random((from+n)*size)
				want := r.random((to + n) * size)
				a, b := r.array(source), r.array(want)
				r.call(a, from, b, to, n)
				copy(want[to*size:], source[from*size:])
				r.wantData(b, want, from, to, n)

				if to = r.IntN(n + 2); r.IntN(2) == 0 {
					from, to = to, from
				}
				want = r.random((max(from, to) + n) * size)
				a = r.array(want)
				r.call(a, from, a, to, n)
				copy(want[to*size:], want[from*size:][:n*size])
				r.wantData(a, want, "overlap", from, to, n)
			})
		})
		withRoutine(t, abi.Fill, kind, func(r *rig) {
			r.sweep(340/size, func(index, n int) {
				want, element := r.random((index+n)*size), append(r.random(size), make([]byte, 8)...)
				a := r.array(want)
				clear(r.cards[:len(r.space)>>heap.CardShift])
				r.call(a, index, n, int(binary.LittleEndian.Uint64(element)))
				copy(want[index*size:], bytes.Repeat(element[:size], n))
				r.wantData(a, want, index, n)
				for i := index; i < index+n && kind == cf.Reference; i++ {
					r.wantInt(int(r.cards[(int(a.ref<<heap.RefShift)+heap.ElementsOffset+i*size)>>heap.CardShift]), heap.DirtyCard, "card", index, n)
				}
			})
		})
	}
}

// atEdge returns n bytes that start or end a page, and their address.
func (r *rig) atEdge(slot, n int) (data []byte, address int) {
	start := r.IntN(2) * (rigSlotSize - n)
	return r.slot(slot)[start:][:n], int(uintptr(unsafe.Pointer(&r.slot(slot)[0]))) + start
}

func TestMemoryOutsideTheHeap(t *testing.T) {
	withRoutine(t, abi.CopyMemory, cf.Byte, func(r *rig) {
		r.sweep(300, func(index, n int) {
			want := r.random(index + n)
			_, address := r.atEdge(1, n)
			r.call(r.array(want), heap.ElementsOffset+index, 0, address, n)
			back := r.array(want[: index+n : index+n])
			clear(back.data[index:])
			r.call(0, address, back, heap.ElementsOffset+index, n)
			r.wantData(back, want, index, n)
		})
	})
	withRoutine(t, abi.FillMemory, cf.Byte, func(r *rig) {
		r.sweep(300, func(value, n int) {
			data, address := r.atEdge(0, n)
			r.call(0, address, n, int(uint32(-value)))
			r.wantInt(bytes.Count(data, []byte{byte(-value)}), n)
		})
	})
	for _, kind := range []cf.Kind{cf.Byte, cf.Char, cf.Int, cf.Long} {
		withRoutine(t, abi.MismatchMemory, kind, func(r *rig) {
			r.eachPlace(80/kind.Size(), func(_, n, place int) {
				x, xAddress := r.atEdge(0, n*kind.Size())
				y, yAddress := r.atEdge(1, len(x))
				copy(x, r.random(len(x)))
				copy(y, r.differing(x, place, kind))
				r.wantInt(r.call(0, xAddress, 0, yAddress, n), place, n)
			})
		})
	}
}

// eachPlace tries each count up to a limit with each place in it, and with the end.
func (r *rig) eachPlace(limit int, try func(index, n, place int)) {
	for n := range limit + 1 {
		for place := range n + 1 {
			try(r.IntN(17), n, place)
		}
	}
}

// differing returns a copy in which the first element to differ, if there is one at that place, does so in one bit.
func (r *rig) differing(data []byte, place int, kind cf.Kind) []byte {
	other := slices.Clone(data)
	if rest := other[place*kind.Size():]; len(rest) > 0 {
		rest[r.IntN(kind.Size())] ^= 1 << r.IntN(8)
		copy(rest[kind.Size():], r.random(r.IntN(2)*len(rest)))
	}
	return other
}

func TestScans(t *testing.T) {
	for _, kind := range []cf.Kind{cf.Byte, cf.Char, cf.Int, cf.Long} {
		withRoutine(t, abi.Mismatch, kind, func(r *rig) {
			r.eachPlace(140/kind.Size(), func(index, n, place int) {
				data, otherIndex := r.random(n*kind.Size()), r.IntN(17)
				x := r.array(append(r.random(index*kind.Size()), data...))
				y := r.array(append(r.random(otherIndex*kind.Size()), r.differing(data, place, kind)...))
				r.wantInt(r.call(x, index, y, otherIndex, n), place, index, otherIndex, n)
			})
		})
	}
	withRoutine(t, abi.CountASCII, cf.Byte, func(r *rig) {
		r.eachPlace(140, func(index, n, place int) {
			text := r.random(index + n + 1)
			for i := range place {
				text[index+i] &= 0x7F
			}
			text[index+place] |= 0x80
			r.wantInt(r.call(r.array(text[:index+n]), index, n), place, index, n)
		})
	})
	testSearches[byte, byte](t, abi.Search, cf.Byte)
	testSearches[uint16, uint16](t, abi.Search, cf.Char)
	testSearches[uint16, byte](t, abi.SearchLatin1, cf.Char)
}

func testSearches[Text, Pattern byte | uint16](t *testing.T, routine abi.Routine, kind cf.Kind) {
	letters := []int{0xE1, 0xE1, 0xE1, 0xE1E1, 0xE100, 0}
	withRoutine(t, routine, kind, func(r *rig) {
		r.sweep(140, func(index, n int) {
			text, pattern, sought := make([]Text, index+n), make([]Pattern, 1+r.IntN(9)), []Text{}
			for i := range text {
				text[i] = Text(letters[r.IntN(len(letters))])
			}
			for i := range pattern {
				pattern[i] = Pattern(letters[r.IntN(len(letters))])
				sought = append(sought, Text(pattern[i]))
			}
			copy(text[r.IntN(len(text)+1):], sought)
			want := -1
			for i := len(text) - len(sought); i >= index; i-- {
				if slices.Equal(text[i:][:len(sought)], sought) {
					want = i
				}
			}
			r.wantInt(r.call(r.array(text), index, len(text), r.array(pattern), len(pattern)), want, index, text, pattern)
		})
	})
	if routine == abi.SearchLatin1 {
		return
	}
	withRoutine(t, abi.Find, kind, func(r *rig) {
		r.eachPlace(140/kind.Size(), func(index, n, place int) {
			wanted := Text(r.Uint32())
			text := slices.Repeat([]Text{wanted}, index+n)
			for i := range place {
				text[index+i] ^= 1 << r.IntN(8*kind.Size())
			}
			r.wantInt(r.call(r.array(text), index, n, int(wanted)), place, index, n)
		})
	})
}

func TestHashCodes(t *testing.T) {
	testHash[uint8](t, cf.Boolean)
	testHash[int8](t, cf.Byte)
	testHash[uint16](t, cf.Char)
	testHash[int16](t, cf.Short)
	testHash[int32](t, cf.Int)
}

func testHash[T uint8 | int8 | uint16 | int16 | int32](t *testing.T, kind cf.Kind) {
	withRoutine(t, abi.Hash, kind, func(r *rig) {
		r.sweep(110, func(index, n int) {
			elements, initial := make([]T, index+n), r.Uint32()
			want := int32(initial)
			for i := range elements {
				if elements[i] = T(r.Uint32()); i >= index {
					want = 31*want + int32(elements[i])
				}
			}
			r.wantInt(r.call(r.array(elements), index, n, int(initial)), int(want), index, n)
		})
	})
}

func TestCodingOfText(t *testing.T) {
	withRoutine(t, abi.Inflate, cf.Char, func(r *rig) {
		r.sweep(110, func(from, n int) {
			narrow, to := r.random(from+n), r.IntN(17)
			want := slices.Repeat([]uint16{0xFFFF}, to+n)
			a, b := r.array(narrow), r.array(want)
			r.call(a, from, b, to, n)
			for i, c := range narrow[from:] {
				want[to+i] = uint16(c)
			}
			r.wantData(b, want, from, to, n)
		})
	})
	withRoutine(t, abi.Compress, cf.Char, func(r *rig) {
		r.eachPlace(110, func(from, n, place int) {
			to, allowedBits := r.IntN(17), 7+r.IntN(2)
			wide, want := make([]uint16, from+n+1), r.random(to+n)
			a := r.array(want)
			for i := range wide {
				if wide[i] = uint16(r.IntN(1 << allowedBits)); i >= from && i < from+place {
					want[to+i-from] = byte(wide[i])
				}
			}
			wide[from+place] |= 1 << (allowedBits + r.IntN(16-allowedBits))
			r.wantInt(r.call(r.array(wide[:from+n]), from, a, to, n, 1<<16-1<<allowedBits), place, from, to, n)
			r.wantData(a, want, from, to, n, place)
		})
	})
}

func TestBase64(t *testing.T) {
	encodings := []*base64.Encoding{base64.StdEncoding, base64.URLEncoding}
	withRoutine(t, abi.EncodeBase64, cf.Byte, func(r *rig) {
		r.sweep(60, func(from, n int) {
			data, to, isURL := r.random(from+3*n), r.IntN(17), r.IntN(2)
			want := r.random(to + 4*n)
			a, b := r.array(data), r.array(want)
			r.call(a, from, b, to, n, isURL)
			encodings[isURL].Encode(want[to:], data[from:])
			r.wantData(b, want, from, to, n)
		})
	})
	withRoutine(t, abi.DecodeBase64, cf.Byte, func(r *rig) {
		r.eachPlace(70, func(from, n, place int) {
			data, to, isURL := r.random(3*n), r.IntN(17), r.IntN(2)
			digits, want := encodings[isURL].AppendEncode(r.random(from), data), r.random(to+3*n)
			for spoiled := digits[from+4*place:]; len(spoiled) > 0; {
				if decoded, err := encodings[isURL].DecodeString(string(spoiled[:4])); err != nil || len(decoded) < 3 {
					break
				}
				spoiled[r.IntN(4)] = byte(r.Uint32())
			}
			a, b := r.array(digits), r.array(want)
			r.wantInt(r.call(a, from, b, to, n, isURL), place, from, to, n)
			copy(want[to:], data[:3*place])
			r.wantData(b, want, from, to, n, place)
		})
	})
}
