package util

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
)

// locale is what the system properties say of a POSIX locale.
type locale struct{ language, script, country, variant, encoding string }

// Encoding returns the value that native.encoding has in an environment.
func Encoding(getenv func(string) string) string {
	_, format := chooseLocales(getenv, localeInstalled)
	return format.encoding
}

// ascii is the encoding of the "C" locale.
const ascii = "ANSI_X3.4-1968"

// GuestEncoding takes a locale's encoding, and returns that of a VM inside a Go program. That program's file names are in UTF-8
// even with no locale, as a service or a container often has.
func GuestEncoding(encoding string) string {
	if encoding == ascii {
		return "UTF-8"
	}
	return encoding
}

// chooseLocales returns the locales of messages and of text as the C library would choose them:
// if the environment names one that is not installed, for any category, all of them are "C".
func chooseLocales(getenv func(string) string, installed func(name string) bool) (display, format locale) {
	nameFor := func(category string) string {
		return cmp.Or(getenv("LC_ALL"), getenv("LC_"+category), getenv("LANG"), "C")
	}
	checked := "C"
	for _, category := range [...]string{"CTYPE", "MESSAGES", "NUMERIC", "TIME", "COLLATE", "MONETARY",
		"PAPER", "NAME", "ADDRESS", "TELEPHONE", "MEASUREMENT", "IDENTIFICATION"} {
		if name := nameFor(category); name != checked && name != "C" && name != "POSIX" {
			if checked = name; !installed(name) {
				return parseLocale("C"), parseLocale("C")
			}
		}
	}
	return parseLocale(nameFor("MESSAGES")), parseLocale(nameFor("CTYPE"))
}

// splitLocale takes apart a name of the form language_COUNTRY.codeset@modifier.
func splitLocale(name string) (region, codeset, modifier string) {
	name, modifier, _ = strings.Cut(name, "@")
	region, codeset, _ = strings.Cut(name, ".")
	return region, codeset, modifier
}

// plainCodeset spells a codeset as installed locales do: "UTF-8" is "utf8".
func plainCodeset(codeset string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(codeset, "-", ""), "_", ""))
}

func parseLocale(name string) (l locale) {
	region, codeset, modifier := splitLocale(name)
	l.language, l.country, _ = strings.Cut(region, "_")
	portable := region == "C" || region == "POSIX"
	if portable {
		l.language = "en"
		if name == region { // the JDK takes the bare name for American English
			l.country = "US"
		}
	}
	switch modifier {
	case "latin", "iqtelif":
		l.script = "Latn"
	case "cyrillic":
		l.script = "Cyrl"
	case "devanagari":
		l.script = "Deva"
	case "arabic":
		l.script = "Arab"
	case "nynorsk":
		l.variant = "NY"
	case "valencia":
		l.variant = modifier
	}
	switch plain := plainCodeset(codeset); {
	case plain == "utf8":
		l.encoding = "UTF-8"
	case strings.HasPrefix(plain, "iso8859"):
		l.encoding = "ISO-8859-" + plain[len("iso8859"):]
	case plain == "eucjp":
		l.encoding = "EUC-JP-LINUX"
	case plain != "":
		l.encoding = strings.ToUpper(codeset)
	case portable:
		l.encoding = ascii
	case modifier == "euro":
		l.encoding = "ISO-8859-15"
	default:
		l.encoding = "ISO-8859-1"
	}
	return l
}

// localeInstalled reports whether the GNU C library would find a locale, in a folder or in its archive.
func localeInstalled(name string) bool {
	const folder = "/usr/lib/locale"
	plain, codeset, modifier := splitLocale(name)
	if codeset != "" {
		plain += "." + plainCodeset(codeset)
	}
	if modifier != "" {
		plain += "@" + modifier
	}
	if plain == "C.utf8" {
		return true
	}
	for _, spelling := range [...]string{name, plain} {
		if _, err := os.Stat(filepath.Join(folder, spelling, "LC_CTYPE")); err == nil {
			return true
		}
	}
	return bytes.Contains(archivedLocales(filepath.Join(folder, "locale-archive")), []byte("\x00"+plain+"\x00"))
}

// archivedLocales returns the names in a locale archive, with a zero byte on each side of each.
func archivedLocales(path string) []byte {
	archive, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = archive.Close() }() // it was only read
	var header [28]byte                    // 32-bit words; the last two locate the names
	if _, err := archive.ReadAt(header[:], 0); err != nil {
		return nil
	}
	offset, size := binary.NativeEndian.Uint32(header[20:]), binary.NativeEndian.Uint32(header[24:])
	names := make([]byte, 1+min(size, 1<<20))
	n, _ := archive.ReadAt(names[1:], int64(offset)) // a short archive has fewer names
	return names[:1+n]
}
