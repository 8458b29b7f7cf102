package classfile

import (
	"iter"
	"strings"
)

// Kind is a type with all references lumped together.
type Kind uint8

// The kinds of value.
const (
	Void Kind = iota
	Boolean
	Byte
	Char
	Short
	Int
	Long
	Float
	Double
	Reference
)

var kindInfo = [...]struct {
	name, descriptor string
	size, slots      uint8
}{
	Void:      {"void", "V", 0, 0},
	Boolean:   {"boolean", "Z", 1, 1},
	Byte:      {"byte", "B", 1, 1},
	Char:      {"char", "C", 2, 1},
	Short:     {"short", "S", 2, 1},
	Int:       {"int", "I", 4, 1},
	Long:      {"long", "J", 8, 2},
	Float:     {"float", "F", 4, 1},
	Double:    {"double", "D", 8, 2},
	Reference: {"reference", "Ljava/lang/Object;", 4, 1},
}

var kindByLetter = [256]Kind{
	'Z': Boolean, 'B': Byte, 'C': Char, 'S': Short, 'I': Int, 'J': Long, 'F': Float, 'D': Double,
	'L': Reference, '[': Reference,
}

// KindOf returns the kind of the type that descriptor starts with. Anything that is no field type is Void.
func KindOf(descriptor string) Kind {
	if descriptor == "" {
		return Void
	}
	return kindByLetter[descriptor[0]]
}

// Size returns the bytes that a field or array element takes. References are 32 bits wide.
func (k Kind) Size() int { return int(kindInfo[k].size) }

// Slots returns how many local variables or stack slots a value takes: 0, 1 or 2.
func (k Kind) Slots() int { return int(kindInfo[k].slots) }

// Name returns the kind's keyword in Java source, or "reference".
func (k Kind) Name() string { return kindInfo[k].name }

func (k Kind) String() string { return k.Name() }

// Descriptor returns the kind's descriptor. For Reference it is that of java.lang.Object.
func (k Kind) Descriptor() string { return kindInfo[k].descriptor }

// OnStack returns the computational type (JVMS 2.11.1): the kinds narrower than Int widen to it.
func (k Kind) OnStack() Kind {
	if Boolean <= k && k <= Short {
		return Int
	}
	return k
}

// NewarrayKind returns the element kind that newarray's operand stands for, or Void.
func NewarrayKind(atype int) Kind {
	const first = 4
	kinds := [...]Kind{Boolean, Char, Float, Double, Byte, Short, Int, Long}
	if atype < first || atype >= first+len(kinds) {
		return Void
	}
	return kinds[atype-first]
}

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
