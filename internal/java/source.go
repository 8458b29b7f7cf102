package java

import (
	"fmt"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	wide "golang.org/x/text/encoding/unicode"

	"github.com/bromo-vm/bromo/internal/java/diag"
)

// Source is a compilation unit in memory.
type Source struct {
	Name    string // for diagnostics and the SourceFile attribute
	Text    string // in UTF-8
	AnyName bool   // a public class need not be named after it
}

// charset is a character encoding. UTF-8 and ASCII need no decoder.
type charset struct {
	name    string
	decoder encoding.Encoding
}

const asciiName = "US-ASCII"

// findCharset knows the encodings that mean the same in x/text as in Java. Its Shift_JIS and EUC-KR are Windows's.
func findCharset(name string) (c charset, known bool) {
	key := charsetKey(name)
	switch key {
	case "", "utf8":
		return charset{name: "UTF-8"}, true
	case "ascii", "usascii":
		return charset{name: asciiName}, true
	case "utf16":
		return charset{name, wide.UTF16(wide.BigEndian, wide.UseBOM)}, true
	case "utf16be":
		return charset{name, wide.UTF16(wide.BigEndian, wide.IgnoreBOM)}, true
	case "utf16le":
		return charset{name, wide.UTF16(wide.LittleEndian, wide.IgnoreBOM)}, true
	case "windows31j", "ms932":
		return charset{name, japanese.ShiftJIS}, true
	case "ms949", "windows949":
		return charset{name, korean.EUCKR}, true
	case "gbk":
		return charset{name, simplifiedchinese.GBK}, true
	case "latin1":
		key = "iso88591"
	}
	if number, ok := strings.CutPrefix(key, "cp125"); ok {
		key = "windows125" + number
	}
	for _, e := range charmap.All {
		if table, ok := e.(*charmap.Charmap); ok && charsetKey(table.String()) == key {
			return charset{name, table}, true
		}
	}
	return charset{}, false
}

func charsetKey(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// readSource reads and decodes a file. Bytes that the encoding lacks are reported in the list.
func readSource(path, encoding string) (*diag.List, error) {
	c, known := findCharset(encoding)
	if !known {
		return nil, fmt.Errorf("unsupported encoding: %s", encoding)
	}
	data, err := os.ReadFile(path)
	if os.IsNotExist(err) {
		return nil, usageError{fmt.Errorf("file not found: %s", path)}
	} else if err != nil {
		return nil, usageError{fmt.Errorf("error reading %s; %w", path, err)}
	}
	if len(data) > 1<<29 {
		return nil, fmt.Errorf("error reading %s; the file is too large", path)
	}
	if c.decoder == nil && c.name != asciiName && utf8.Valid(data) {
		return diag.NewList(diag.NewSource(path, unsafe.String(unsafe.SliceData(data), len(data)))), nil // nothing else holds data
	}
	if mark := string(data[:min(len(data), 2)]); c.decoder == nil && (mark == "\xff\xfe" || mark == "\xfe\xff") {
		return nil, fmt.Errorf("%s is in UTF-16; save it as UTF-8, or compile it with -encoding UTF-16", path)
	}
	return c.decode(path, data), nil
}

// decode converts raw to UTF-8, a character at a time so that a bad one can be shown.
func (c charset) decode(path string, raw []byte) *diag.List {
	diags := diag.NewList(diag.NewSource(path, ""))
	text := make([]byte, 0, len(raw))
	for next := c.reader(); len(raw) > 0; {
		r, size, ok := next(raw)
		if !ok {
			diags.Errorf(int32(len(text)), "unmappable character (0x%X) for encoding %s\n"+
				"  name the file's encoding with -encoding, as in -encoding windows-1252", raw[:size], c.name)
		}
		text, raw = utf8.AppendRune(text, r), raw[size:]
	}
	diags.Source.Text = string(text)
	return diags
}

// reader returns a function that decodes the first character of its argument.
func (c charset) reader() func([]byte) (r rune, size int, ok bool) {
	if c.decoder == nil {
		return func(raw []byte) (rune, int, bool) {
			if c.name == asciiName {
				raw = raw[:1]
			}
			r, size := utf8.DecodeRune(raw)
			return r, size, r != utf8.RuneError || size > 1
		}
	}
	decoder, out := c.decoder.NewDecoder(), make([]byte, utf8.UTFMax)
	return func(raw []byte) (rune, int, bool) {
		size := 0
		for room := 1; room <= len(out); room++ {
			written, read, _ := decoder.Transform(out[:room], raw[size:], true)
			if size += read; written > 0 {
				r, _ := utf8.DecodeRune(out[:written])
				return r, size, r != utf8.RuneError
			}
		}
		return '\uFEFF', len(raw), true // there was only a byte-order mark
	}
}
