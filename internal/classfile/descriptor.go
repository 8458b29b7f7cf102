package classfile

import (
	"iter"
	"strings"
)

// typeLength returns the length of the type that s, which is not empty, starts with.
func typeLength(s string) int {
	n := 0
	for n < len(s)-1 && s[n] == '[' {
		n++
	}
	if s[n] == 'L' {
		n += max(strings.IndexByte(s[n:], ';'), 0)
	}
	return n + 1
}

// Parameters yields the descriptor of each parameter of a method descriptor.
func Parameters(descriptor string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := strings.TrimPrefix(descriptor, "("); rest != "" && rest[0] != ')'; {
			n := typeLength(rest)
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// ReturnType returns the descriptor of a method descriptor's result: "V" if it has none.
func ReturnType(descriptor string) string {
	// A class name may contain ')', so searching for one would not do.
	end := len("()")
	for parameter := range Parameters(descriptor) {
		end += len(parameter)
	}
	return descriptor[min(end, len(descriptor)):]
}

// ParameterSlots returns how many slots a method's parameters take, not counting a receiver.
func ParameterSlots(descriptor string) int {
	slots := 0
	for parameter := range Parameters(descriptor) {
		slots += KindOf(parameter).Slots()
	}
	return slots
}

// Dimensions returns how many an array's descriptor has, and zero for any other descriptor or class name.
func Dimensions(descriptor string) int {
	return len(descriptor) - len(strings.TrimLeft(descriptor, "["))
}

// ClassNameOf returns the name that a Class entry gives to a reference type: "Ljava/lang/String;" becomes
// "java/lang/String", and an array's descriptor stays as it is.
func ClassNameOf(descriptor string) string {
	if len(descriptor) > 2 && descriptor[0] == 'L' {
		return descriptor[1 : len(descriptor)-1]
	}
	return descriptor
}

// DescriptorOf is the inverse of [ClassNameOf].
func DescriptorOf(className string) string {
	if strings.HasPrefix(className, "[") {
		return className
	}
	return "L" + className + ";"
}

// BinaryName turns a name in internal form into the dotted form that Class.getName returns.
func BinaryName(className string) string { return strings.ReplaceAll(className, "/", ".") }

// SourceName spells a field or return descriptor as Java source does: "[Ljava/lang/String;" is "java.lang.String[]".
func SourceName(descriptor string) string {
	element := strings.TrimLeft(descriptor, "[")
	brackets := strings.Repeat("[]", len(descriptor)-len(element))
	if kind := KindOf(element); kind != Reference {
		return kind.Name() + brackets
	}
	return BinaryName(ClassNameOf(element)) + brackets
}

// SourceParameters spells a method descriptor's parameters as Java source does: "int, java.lang.String[]".
func SourceParameters(descriptor string) string {
	var names []string
	for parameter := range Parameters(descriptor) {
		names = append(names, SourceName(parameter))
	}
	return strings.Join(names, ", ")
}
