package java

import (
	"fmt"
	"os"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/java/diag"
)

// Source is a compilation unit in memory.
type Source struct {
	Name    string // for diagnostics and the SourceFile attribute
	Text    string // in UTF-8
	AnyName bool   // a public class need not be named after it
}

// readSource reads and decodes a file. Bytes that the encoding lacks are reported in the list.
func readSource(path, encoding string) (*diag.List, error) {
	data, err := os.ReadFile(path)
	if os.IsNotExist(err) {
		return nil, fmt.Errorf("file not found: %s", path)
	} else if err != nil {
		return nil, fmt.Errorf("error reading %s; %w", path, err)
	}
	if len(data) > 1<<29 {
		return nil, fmt.Errorf("error reading %s; the file is too large", path)
	}
	text := unsafe.String(unsafe.SliceData(data), len(data)) // nothing else holds data
	switch strings.ReplaceAll(strings.ReplaceAll(strings.ToUpper(encoding), "-", ""), "_", "") {
	case "", "UTF8":
		if utf8.ValidString(text) {
			return diag.NewList(diag.NewSource(path, text)), nil
		}
		return decode(path, text, "UTF-8", utf8.DecodeRuneInString), nil
	case "ASCII", "USASCII":
		return decode(path, text, "US-ASCII", func(s string) (rune, int) { return utf8.DecodeRuneInString(s[:1]) }), nil
	case "ISO88591", "LATIN1":
		return decode(path, text, "ISO-8859-1", func(s string) (rune, int) { return rune(s[0]), 1 }), nil
	case "WINDOWS1252", "CP1252":
		return decode(path, text, "windows-1252", decodeWindows1252), nil
	}
	return nil, fmt.Errorf("unsupported encoding: %s", encoding)
}

func decodeWindows1252(s string) (rune, int) {
	if s[0] < 0x80 || s[0] >= 0xA0 {
		return rune(s[0]), 1
	}
	return []rune("€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ")[s[0]-0x80], 1
}

// decode converts raw to UTF-8. Like the utf8 package, next answers a bad byte with RuneError and a size of one.
func decode(path, raw, encoding string, next func(string) (r rune, size int)) *diag.List {
	diags := diag.NewList(diag.NewSource(path, ""))
	text := make([]byte, 0, len(raw))
	for raw != "" {
		r, size := next(raw)
		if r == utf8.RuneError && size == 1 {
			diags.Errorf(int32(len(text)), "unmappable character (0x%02X) for encoding %s\n"+
				"  name the file's encoding with -encoding, as in -encoding windows-1252", raw[0], encoding)
		}
		text, raw = utf8.AppendRune(text, r), raw[size:]
	}
	diags.Source.Text = string(text)
	return diags
}
