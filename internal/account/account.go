// Package account describes what a run did, for a later VM to prepare for: the classes that it loaded, the methods that
// it ran, and their profiles.
//
// Invariants:
//   - An account names things, and holds no address. So it suits any VM, which skips what it cannot find.
//   - It holds class files and counts, and nothing from the heap.
//   - An index is valid, and a class comes after its supertypes, its element and the class that it is an adapter of.
package account

// Account is the story of one run, or of several.
type Account struct {
	Classes []Class
	Methods []Method
}

// Loader numbers a class loader.
type Loader uint32

// The JDK's own loaders. Any higher number is a program's.
const (
	BootLoader Loader = iota
	PlatformLoader
	ApplicationLoader
	FirstCustomLoader
)

type (
	// ClassIndex is a position in Account.Classes.
	ClassIndex uint32
	// MethodIndex is a position in Account.Methods.
	MethodIndex uint32
)

// Origin says how to get a class again.
type Origin uint32

// The origins.
const (
	// FromJDK classes are in the JDK's image, in their Module.
	FromJDK Origin = iota
	// FromBytes classes come with their class file.
	FromBytes
	// Primitive classes are named by their descriptor.
	Primitive
	// ArrayOf is the origin of the class of arrays of Of.
	ArrayOf
	// AdapterOf is the origin of the class that the invokedynamic instruction at Site in Of was linked to.
	AdapterOf
	numOrigins
)

// Class is a class that was loaded.
type Class struct {
	Origin       Origin
	Loader       Loader
	Name, Module string
	Bytes        []byte
	Of           ClassIndex
	Site         Site
	// Initiators are the other loaders that know the class by its name (JVMS 5.3).
	Initiators []Loader
	// Reentered says that the class was in heavy use while it was being initialised.
	Reentered bool
	// Strings are the pool entries for strings that were resolved, in a class of the JDK.
	Strings []uint32
	// Tested are the classes that its instances were tested against, and Dispatched the interface methods called on them.
	Tested     []ClassIndex
	Dispatched []MethodIndex
}

// Forget leaves a class that no VM has in the place of one, so that the other indices hold.
func (a *Account) Forget(i ClassIndex) { a.Classes[i] = Class{Origin: Primitive} }

// Site is an instruction of a class.
type Site struct {
	Name, Descriptor string
	BCI              uint32
}

// Heat is how much a method ran.
type Heat uint32

// The degrees of heat.
const (
	// Named methods are only referred to.
	Named Heat = iota
	// Ran is for a method that is not worth compiling.
	Ran
	Warm
	// Hot methods are worth optimising.
	Hot
	numHeats
)

// Method is a method that ran or is referred to.
type Method struct {
	Class            ClassIndex
	Name, Descriptor string
	// Length is that of its bytecode, by which a method that has changed is told.
	Length uint32
	Heat   Heat
	// Ticks is how many calls and loop iterations the profile covers.
	Ticks   uint32
	Traps   []Trap
	Profile Profile
}

// Trap is an instruction at which compiled code has given up, with a code.Reason.
type Trap struct{ BCI, Reason uint32 }

// Profile is the counts of a method, and of those that were inlined into it.
type Profile struct {
	Counts  []Counts
	Classes []Classes
	Callees []Callee
}

// Counts are the counters of one profile.Kind at an instruction.
type Counts struct {
	BCI, Kind uint32
	Values    []uint32
}

// Classes are the classes that an instruction has met.
type Classes struct {
	BCI, Others, Nulls uint32
	Rows               []Row
}

// Row is a class and how often it was met.
type Row struct {
	Class ClassIndex
	Count uint32
}

// Callee is the profile of a method as called from one instruction.
type Callee struct {
	BCI     uint32
	Method  MethodIndex
	Profile Profile
}
