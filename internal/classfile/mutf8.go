package classfile

import (
	"unicode/utf16"
	"unicode/utf8"
)

// Modified UTF-8 (JVMS 4.4.7) encodes each UTF-16 code unit by itself, in one to three bytes, and NUL in two.

// IsASCII reports whether s has only the characters U+0001 to U+007F, which read the same in every encoding here.
func IsASCII(s string) bool {
	for i := range len(s) {
		if s[i]-1 >= utf8.RuneSelf-1 {
			return false
		}
	}
	return true
}

// decodeUnit returns the first code unit of s and its length in bytes. A malformed byte stands for itself.
func decodeUnit(s string) (unit uint16, size int) {
	continues := func(i int) bool { return i < len(s) && s[i]&0xC0 == 0x80 }
	switch b := uint16(s[0]); {
	case b&0xE0 == 0xC0 && continues(1):
		return b&0x1F<<6 | uint16(s[1]&0x3F), 2
	case b&0xF0 == 0xE0 && continues(1) && continues(2):
		return b&0x0F<<12 | uint16(s[1]&0x3F)<<6 | uint16(s[2]&0x3F), 3
	default:
		return b, 1
	}
}

func encodedSize(unit uint16) int {
	switch {
	case unit != 0 && unit < 0x80:
		return 1
	case unit < 0x800:
		return 2
	default:
		return 3
	}
}

// ToUTF16 decodes modified UTF-8.
func ToUTF16(modified string) []uint16 {
	units := make([]uint16, 0, len(modified))
	for modified != "" {
		unit, size := decodeUnit(modified)
		units, modified = append(units, unit), modified[size:]
	}
	return units
}

// FromUTF16 encodes code units as modified UTF-8.
func FromUTF16(units []uint16) string {
	out := make([]byte, 0, len(units))
	for _, u := range units {
		switch encodedSize(u) {
		case 1:
			out = append(out, byte(u))
		case 2:
			out = append(out, 0xC0|byte(u>>6), 0x80|byte(u&0x3F))
		default:
			out = append(out, 0xE0|byte(u>>12), 0x80|byte(u>>6&0x3F), 0x80|byte(u&0x3F))
		}
	}
	return string(out)
}

// ToGoString converts modified UTF-8 to standard UTF-8. An unpaired surrogate becomes U+FFFD.
func ToGoString(modified string) string {
	if IsASCII(modified) {
		return modified
	}
	return string(utf16.Decode(ToUTF16(modified)))
}

// FromGoString converts standard UTF-8 to modified UTF-8.
func FromGoString(s string) string {
	if IsASCII(s) {
		return s
	}
	return FromUTF16(utf16.Encode([]rune(s)))
}
