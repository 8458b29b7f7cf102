package classfile

import "math/bits"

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

// SizeShift returns log2 of Size, by which an index is scaled.
func (k Kind) SizeShift() uint8 { return uint8(bits.TrailingZeros(uint(k.Size()))) }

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

// WidensTo reports whether one primitive is the other, or has a widening conversion to it (JLS 5.1.2).
func (k Kind) WidensTo(to Kind) bool {
	return k == to || Boolean < k && k < to && to < Reference && to != Char && (k != Char || to != Short)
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
