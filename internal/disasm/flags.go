package disasm

import (
	"fmt"
	"strings"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

// flagNames lists the meaning of each bit of the access flags in one place, from the lowest. A name in lower case is
// also a modifier in source code, and a dash is a bit with no meaning.
type flagNames string

const (
	classFlags  flagNames = "public - - - final SUPER - - - INTERFACE abstract - SYNTHETIC ANNOTATION ENUM MODULE"
	innerFlags  flagNames = "public private protected static final - - - - INTERFACE abstract"
	fieldFlags  flagNames = "public private protected static final - volatile transient - - - - SYNTHETIC - ENUM"
	methodFlags flagNames = "public private protected static final synchronized BRIDGE VARARGS native - abstract strictfp SYNTHETIC"
)

func (names flagNames) of(flags cf.AccessFlags) (set []string) {
	for name := range strings.SplitSeq(string(names), " ") {
		if flags&1 != 0 && name != "-" {
			set = append(set, name)
		}
		flags >>= 1
	}
	return set
}

// modifiers spells the flags that source code has words for, each with a space after it.
func (names flagNames) modifiers(flags cf.AccessFlags) (words string) {
	if flags.Has(cf.AccInterface) {
		flags &^= cf.AccAbstract
	}
	for _, name := range names.of(flags) {
		if name[0] >= 'a' {
			words += name + " "
		}
	}
	return words
}

func (names flagNames) describe(flags cf.AccessFlags) string {
	set := names.of(flags)
	for i, name := range set {
		set[i] = "ACC_" + strings.ToUpper(strings.TrimSuffix(name, "fp"))
	}
	return fmt.Sprintf("flags: (0x%04x) %s", uint16(flags), strings.Join(set, ", "))
}

func (v Visibility) shows(flags cf.AccessFlags) bool {
	switch {
	case flags.Has(cf.AccPrivate):
		return v <= Private
	case flags.Has(cf.AccProtected):
		return v <= Protected
	}
	return v <= Package || flags.Has(cf.AccPublic)
}

// when returns text if a condition holds, and otherwise nothing.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
