package classfile

import (
	"strings"
	"unicode"
)

// The grammar of names (JVMS 4.2) and descriptors (JVMS 4.3).

// nameSort selects among the rules for names.
type nameSort uint8

const (
	fieldName nameSort = iota
	methodName
	className
)

func (c *checker) legalName(name string, sort nameSort) bool {
	if c.Major < Java5 {
		return legalIdentifier(name, sort)
	}
	for i := range len(name) {
		switch name[i] {
		case '.', ';', '[':
			return false
		case '/':
			if sort != className || i == 0 || i == len(name)-1 || name[i+1] == '/' {
				return false
			}
		case '<', '>':
			if sort == methodName {
				return false
			}
		}
	}
	return name != ""
}

// legalIdentifier is the rule before Java 5, when names had to be those of the Java language.
func legalIdentifier(name string, sort nameSort) bool {
	for i, r := range ToGoString(name) {
		switch {
		case r == '/' && sort == className:
		case unicode.In(r, unicode.L, unicode.Nl, unicode.Sc, unicode.Pc):
		case i == 0:
			return false
		case unicode.In(r, unicode.Nd, unicode.Mc, unicode.Mn, unicode.Cf):
		case r == 0 || 0x80 <= r && r <= 0x9F: // ignorable, and not encoded as ASCII
		default:
			return false
		}
	}
	return name != "" && !strings.Contains(name, "//")
}

func (c *checker) checkClassName(name string) {
	if strings.HasPrefix(name, "[") && c.fieldTypeLength(name) == len(name) || c.legalName(name, className) {
		return
	}
	c.fail(`Illegal class name "%s"`, name)
}

func (c *checker) checkFieldName(name string) {
	if !c.legalName(name, fieldName) {
		panic(formatError(`Illegal field name "%s" in class %s`, name, c.name))
	}
}

func (c *checker) checkMethodName(name string) {
	if name != ConstructorName && name != ClassInitializerName && !c.legalName(name, methodName) {
		panic(formatError(`Illegal method name "%s" in class %s`, name, c.name))
	}
}

// fieldTypeLength returns the length of the field type that s starts with, or 0 if it starts with none.
func (c *checker) fieldTypeLength(s string) int {
	element := strings.TrimLeft(s, "[")
	dimensions := len(s) - len(element)
	if dimensions > MaxArrayDimensions {
		c.fail("Array type descriptor has more than 255 dimensions")
	}
	switch KindOf(element) {
	case Void:
		return 0
	case Reference:
		end := strings.IndexByte(element, ';')
		if end < 0 {
			return 0
		}
		if c.legalName(element[1:end], className) {
			return dimensions + end + 1
		}
		if c.Major >= Java5 {
			c.fail("Class name is empty or contains illegal character in descriptor")
		}
		return 0
	default:
		return dimensions + 1
	}
}

func (c *checker) isFieldType(s string) bool { return s != "" && c.fieldTypeLength(s) == len(s) }

func (c *checker) failDescriptor(noun, name, descriptor string) {
	panic(formatError(`%s "%s" in class %s has illegal signature "%s"`, noun, name, c.name, descriptor))
}

func (c *checker) checkFieldDescriptor(name, descriptor string) {
	if !c.isFieldType(descriptor) {
		c.failDescriptor("Field", name, descriptor)
	}
}

func (c *checker) checkMethodDescriptor(name, descriptor string) {
	rest, opens := strings.CutPrefix(descriptor, "(")
	for n := 1; opens && n > 0; rest = rest[n:] {
		n = c.fieldTypeLength(rest)
	}
	result, closes := strings.CutPrefix(rest, ")")
	if !opens || !closes || result != "V" && !c.isFieldType(result) {
		c.failDescriptor("Method", name, descriptor)
	}
}

// checkInitializerDescriptor applies JVMS 2.9 if the name, which is not empty, is that of an initialiser.
func (c *checker) checkInitializerDescriptor(name, descriptor string) {
	if name[0] == '<' && !strings.HasSuffix(descriptor, "V") ||
		name == ClassInitializerName && c.Major >= Java7 && descriptor != "()V" {
		c.failDescriptor("Method", name, descriptor)
	}
}
