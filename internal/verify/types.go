package verify

import (
	"strconv"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// vtype is the verification type of one slot (JVMS 4.10.1.2): a sort in the low bits, and above them a number that
// tells the types of that sort apart. Equal types are equal numbers.
type vtype uint32

const (
	sortBits = 4
	sortMask = 1<<sortBits - 1
)

// The sorts. Up to uninitializedThis each is also a whole type.
const (
	top vtype = iota // unusable
	integer
	float
	long
	longHigh // the slot after a long
	double
	doubleHigh
	null
	uninitializedThis
	uninitialized // numbered by the bci of its new
	named         // a class or an array, numbered by the nameTable
	returnAddress // numbered by the bci of its subroutine
)

// The types that every nameTable starts with.
const (
	object vtype = iota<<sortBits | named
	throwable
	cloneable
	serializable
)

func numbered(sort vtype, n int) vtype { return vtype(n)<<sortBits | sort }

func (t vtype) sort() vtype { return t & sortMask }
func (t vtype) number() int { return int(t >> sortBits) }

func (t vtype) isWide() bool { return t == long || t == double }
func (t vtype) isHigh() bool { return t == longHigh || t == doubleHigh }

// high returns the type of the second slot of a long or double.
func (t vtype) high() vtype { return t + 1 }

// isReference includes null, and objects whose constructor has not run.
func (t vtype) isReference() bool { return null <= t.sort() && t.sort() <= named }

// isInitialized reports whether t is null or a finished object.
func (t vtype) isInitialized() bool { return t == null || t.sort() == named }

func appendSlots(slots []vtype, t vtype) []vtype {
	if t.isWide() {
		return append(slots, t, t.high())
	}
	return append(slots, t)
}

// typeOfKind returns the type of a primitive, object for Reference, and top for Void.
func typeOfKind(kind classfile.Kind) vtype {
	switch kind.OnStack() {
	case classfile.Int:
		return integer
	case classfile.Float:
		return float
	case classfile.Long:
		return long
	case classfile.Double:
		return double
	case classfile.Reference:
		return object
	default:
		return top
	}
}

// nameTable numbers the class and array names that one class's verification meets.
type nameTable struct {
	types   map[string]vtype
	entries []nameEntry
}

type nameEntry struct {
	name  string // as a Class entry spells it
	class Loaded // once it has been needed
}

func newNameTable(poolSize int) nameTable {
	expected := 8 + poolSize/12
	t := nameTable{types: make(map[string]vtype, expected), entries: make([]nameEntry, 0, expected)}
	for _, name := range [...]string{classfile.ObjectName, "java/lang/Throwable", "java/lang/Cloneable", "java/io/Serializable"} {
		t.intern(name)
	}
	return t
}

func (n *nameTable) intern(name string) vtype {
	t, ok := n.types[name]
	if !ok {
		t = numbered(named, len(n.entries))
		n.types[name] = t
		n.entries = append(n.entries, nameEntry{name: name})
	}
	return t
}

func (n *nameTable) of(t vtype) *nameEntry { return &n.entries[t.number()] }

// typeOf returns the type of a field or return descriptor.
func (n *nameTable) typeOf(descriptor string) vtype {
	if kind := classfile.KindOf(descriptor); kind != classfile.Reference {
		return typeOfKind(kind)
	}
	return n.intern(classfile.ClassNameOf(descriptor))
}

func (n *nameTable) isArray(t vtype) bool { return t.sort() == named && n.of(t).name[0] == '[' }

// elementKind returns the kind of an array's elements, and Void for any other type.
func (n *nameTable) elementKind(t vtype) classfile.Kind {
	if !n.isArray(t) {
		return classfile.Void
	}
	return classfile.KindOf(n.of(t).name[1:])
}

// holdReferences reports whether both types are arrays of references.
func (n *nameTable) holdReferences(a, b vtype) bool {
	return n.elementKind(a) == classfile.Reference && n.elementKind(b) == classfile.Reference
}

func (n *nameTable) element(array vtype) vtype { return n.typeOf(n.of(array).name[1:]) }

func (n *nameTable) arrayOf(element vtype) vtype {
	return n.intern("[" + classfile.DescriptorOf(n.of(element).name))
}

// describe spells a type as HotSpot's messages do.
func (n *nameTable) describe(t vtype) string {
	switch t.sort() {
	case named:
		return "'" + n.of(t).name + "'"
	case uninitialized:
		return "uninitialized " + strconv.Itoa(t.number())
	case returnAddress:
		return "returnAddress"
	default:
		return [...]string{"top", "integer", "float", "long", "long_2nd", "double", "double_2nd", "null", "uninitializedThis"}[t]
	}
}
