package scan

import (
	"fmt"
	"sort"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// shift says that the translated text from at onwards lies by bytes further on in the original.
type shift struct{ at, by int }

func (s *scanner) original(at int) int32 {
	if s.shifts == nil {
		return int32(at)
	}
	return int32(at + s.shiftAt(at))
}

func (s *scanner) shiftAt(at int) int {
	if i := sort.Search(len(s.shifts), func(i int) bool { return s.shifts[i].at > at }); i > 0 {
		return s.shifts[i-1].by
	}
	return 0
}

// translate replaces Unicode escapes (JLS 3.3). A surrogate without its partner is kept in three bytes.
func (s *scanner) translate(text string) {
	var out []byte
	copied := 0
	for at := 0; at < len(text); {
		n := strings.IndexByte(text[at:], '\\')
		if n < 0 {
			break
		}
		at += n
		if !strings.HasPrefix(text[at:], `\u`) {
			at += 2
			continue
		}
		r, size := unicodeEscape(text[at:])
		if r < 0 {
			s.diags.Errorf(int32(at), "illegal unicode escape")
			r = 'u' // a letter, which is least likely to cause another error
		}
		if out == nil {
			out = make([]byte, 0, len(text))
		}
		out = append(out, text[copied:at]...)
		at += size
		if !utf16.IsSurrogate(r) {
			out = utf8.AppendRune(out, r)
		} else if low, size := unicodeEscape(text[at:]); utf16.DecodeRune(r, low) != utf8.RuneError {
			out = utf8.AppendRune(out, utf16.DecodeRune(r, low))
			at += size
		} else {
			out = append(out, classfile.FromUTF16([]uint16{uint16(r)})...)
		}
		copied = at
		s.shifts = append(s.shifts, shift{len(out), at - len(out)})
	}
	s.text = text
	if out != nil {
		s.text = string(append(out, text[copied:]...))
	}
}

// unicodeEscape decodes the escape that opens text; r is negative if there is none or it lacks its four digits.
func unicodeEscape(text string) (r rune, size int) {
	if !strings.HasPrefix(text, `\u`) {
		return -1, 0
	}
	digits := strings.TrimLeft(text[1:], "u")
	size = len(text) - len(digits)
	if len(digits) >= 4 {
		if v, err := strconv.ParseUint(digits[:4], 16, 16); err == nil {
			return rune(v), size + 4
		}
	}
	return -1, size
}

// escaped spells r with Unicode escapes.
func escaped(r rune) (text string) {
	for _, unit := range utf16.Encode([]rune{r}) {
		text += fmt.Sprintf(`\u%04x`, unit)
	}
	return text
}

// modified converts translated text to modified UTF-8. They differ only in NUL and the four-byte characters.
func modified(text string) string {
	var out []byte
	copied := 0
	for i := 0; i < len(text); i++ {
		if text[i] == 0 || text[i] >= 0xF0 {
			r, size := utf8.DecodeRuneInString(text[i:])
			out = append(append(out, text[copied:i]...), classfile.FromGoString(string(r))...)
			copied = i + size
		}
	}
	if out == nil {
		return text
	}
	return string(append(out, text[copied:]...))
}

const surrogateSize = 3

// surrogate returns the surrogate without a partner that comes next, or 0.
func (s *scanner) surrogate() uint16 {
	if s.peek(0) != 0xED || s.peek(1) < 0xA0 || s.peek(2) == 0 {
		return 0
	}
	return classfile.ToUTF16(s.text[s.at : s.at+surrogateSize])[0]
}
