package scan

import "unicode"

// IsNameStart is Character.isJavaIdentifierStart.
func IsNameStart(r rune) bool { return r < unicode.MaxASCII && isLetter(byte(r)) || startsName(r) }

// IsNamePart is Character.isJavaIdentifierPart.
func IsNamePart(r rune) bool {
	return IsNameStart(r) || unicode.In(r, unicode.Nd, unicode.Mc, unicode.Mn) || ignorable(r)
}

// IsName reports whether text is spelled as an identifier or a keyword is.
func IsName(text string) bool {
	for i, r := range text {
		if i == 0 && !IsNameStart(r) || !IsNamePart(r) {
			return false
		}
	}
	return text != ""
}
