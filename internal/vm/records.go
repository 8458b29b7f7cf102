package vm

import (
	"sync/atomic"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// The records in this file live in the address space, where generated code reads
// them. They hold offsets only, and are the truth of which Class and Method are views.

// ClassID is the Addr of a ClassRecord.
type ClassID = heap.ClassID

// MethodID is the Addr of a MethodRecord.
type MethodID heap.Addr

// ClassAlignShift is log2 of the alignment of class records: an id fits in 24 bits without it.
const ClassAlignShift = 5

// DisplaySize is how many superclasses a class record lists for constant-time subtype checks.
const DisplaySize = 8

// ClassState is how far a class has come through JVMS 5.4 and 5.5.
type ClassState uint32

// The states, in order.
const (
	// Dormant classes are in a saved VM for a definition to adopt.
	Dormant ClassState = iota
	Loaded
	Linked
	Initializing
	Erroneous
	Initialized
)

// ClassFlags are the properties of a class that its class file does not spell out.
type ClassFlags uint16

// The properties of a class.
const (
	HiddenClass ClassFlags = 1 << iota
	// Finalizable classes have a finalize method that does something.
	Finalizable
	// Privileged classes may use the annotations that steer the VM.
	Privileged
	// InImage classes have their bytes in the JDK's image, not in metadata.
	InImage
	// AdapterClass classes were made from an Adapter. The entries of some are always inlined.
	AdapterClass
	inlinedAdapter
	// SavedClass classes start Dormant. Once one is claimed, no other definition can adopt it.
	SavedClass
	claimedClass
	// verifiedClass says that a saved class is valid, if its verifierLoads are still what their names mean.
	verifiedClass
	// Reentered classes are in heavy use while they are being initialised.
	Reentered
)

// ClassRecord describes a class. Its vtable of MethodIDs follows it, at VTableOffset.
type ClassRecord struct {
	heap.Shape
	// Answers caches interface dispatch and the subtype checks that Display cannot do.
	Answers AnswerTable
	// Display[d] is the superclass at depth d, which may be this class, or zero.
	Display [DisplaySize]ClassID
	// Mirror is the java.lang.Class, which holds the static fields. It is pinned.
	Mirror heap.Ref
	// Status holds a ClassState.
	Status atomic.Uint32
	// Initializer is the LockID of the thread that is initialising the class, or zero.
	Initializer heap.LockWord
	// ElementID is the component type of an array class.
	ElementID ClassID
	// DisplayIndex is where subclasses show this class in their Display. It is DisplaySize
	// for interfaces, arrays of references and deep classes, which are looked up in Answers.
	DisplayIndex uint8
	// Primitive is the kind that a primitive class stands for, and otherwise Reference.
	Primitive classfile.Kind
	Flags     ClassFlags
	SuperID   ClassID
	// ArrayID is the class of arrays of this class, once there is one.
	ArrayID      atomic.Uint32
	VTableLength uint32
	// Arena holds this class's metadata and cells.
	Arena heap.Arena

	serial        uint32 // the index of the view
	name          symbol
	bytes         symbol // the class file
	loader        heap.Addr
	pkg           heap.Addr
	interfaces    heap.Addr // a ClassID for each direct superinterface
	methodRecords heap.Addr // a MethodRecord for each method, in class file order
	fieldOffsets  heap.Addr // a uint32 for each field, in class file order and then the injected ones
	pool          heap.Addr // a Resolution for each constant pool entry
	fieldsEnd     uint32    // where a subclass's fields may start
	nestHost      atomic.Uint32
	initError     heap.Cell // why the class is Erroneous
	answerCount   uint32
	verifierLoads List[ClassID]
	outline       List[uint32] // of the class file, once the VM is saved
	nearCopy      symbol       // of a class file in the JDK's image, if one has been gathered
}

func (vm *VM) recordOf(id ClassID) *ClassRecord { return heap.At[ClassRecord](vm.Space, heap.Addr(id)) }

// VTableOffset is the offset of a class's vtable from its id.
const VTableOffset = unsafe.Sizeof(ClassRecord{})

// State returns how far the class has come.
func (r *ClassRecord) State() ClassState { return ClassState(r.Status.Load()) }

// VTable returns the methods that virtual calls select, by VTableIndex.
func (r *ClassRecord) VTable() []MethodID {
	return unsafe.Slice((*MethodID)(unsafe.Add(unsafe.Pointer(r), VTableOffset)), r.VTableLength)
}

// NoVTableIndex is the VTableIndex of a method that has no vtable entry of its own.
const NoVTableIndex = ^uint32(0)

// MethodRecord describes a method.
type MethodRecord struct {
	// Entry is the Addr that generated code calls. It is heap.CodeStart, where the
	// compiler puts its bridge to Invoke, while the method has no compiled code.
	Entry atomic.Uint32
	// CallBudget and LoopBudget count down to the interpreter's next report to the
	// compiler. Threads race on them, and lose only accuracy.
	CallBudget, LoopBudget int32
	// Code is the interpreter's form of the bytecode, and FrameSize the bytes of its frame.
	Code      heap.Addr
	FrameSize uint32
	HolderID  ClassID
	// Calls and Loops total the budgets that have been handed out.
	Calls, Loops uint32
	VTableIndex  uint32
	// Overridden is non-zero once a loaded class has replaced this method in its vtable.
	Overridden atomic.Uint32
	nameHash   uint32 // of the name and the descriptor
	index      uint16 // in the class file
	// ArgCount is the number of parameters, with the receiver.
	ArgCount uint8
	// Linker is not NoLinker for the methods that the VM makes for method handle calls.
	Linker Linker
}

// IsCompiled reports whether calls should go to generated code.
func (r *MethodRecord) IsCompiled() bool { return r.Entry.Load() != heap.CodeStart }

// MonitorRecord is an inflated lock. Whoever clears Owner must then, with a full
// fence between, read Contenders, and see to it that one is woken if that is not zero.
type MonitorRecord struct {
	// Owner is the LockID of the holder, or zero.
	Owner atomic.Uint32
	// Depth is how many times the holder has entered beyond the first.
	Depth uint32
	// Contenders is not zero if a thread may be asleep on the lock, and none has been woken since.
	Contenders atomic.Int32
	// Hash is the object's identity hash, or zero.
	Hash   atomic.Uint32
	object heap.Cell // weak
	serial uint32    // the index of the queues
}

const monitorRecordSize = unsafe.Sizeof(MonitorRecord{})

// symbol is text kept in metadata.
type symbol struct {
	addr   heap.Addr
	length uint32
}

// List is a slice in metadata. T must hold no Go pointers, and no padding, in which Go leaves stray bytes.
type List[T any] struct {
	addr   heap.Addr
	length uint32
}

// Get returns the items themselves.
func (l *List[T]) Get(vm *VM) []T { return heap.SliceAt[T](vm.Space, l.addr, int(l.length)) }

// Set makes the list a copy of items.
func (l *List[T]) Set(vm *VM, arena heap.Arena, items []T) error {
	stored, addr, err := newRecords[T](vm, arena, len(items))
	l.addr, l.length = addr, uint32(copy(stored, items))
	return err
}

// rootRecord leads to all other metadata.
type rootRecord struct {
	// classArena holds the records of classes that are never unloaded. Each run writes to them, so they lie close together.
	classArena    heap.Arena
	arena         heap.Arena
	bootLoader    heap.Addr
	javaBase      heap.Addr
	classCount    atomic.Uint32
	classesLoaded atomic.Int64
	modulesReady  bool
	primitives    [classfile.Reference]ClassID
	strings       hashTable    // weak cells of interned strings
	sites         hashTable    // siteRecords of invokedynamic instructions
	linkers       hashTable    // linkerRecords
	dormant       hashTable    // the saved classes that have names
	standIns      LoaderNumber // the highest
	code          SavedCode
	noAnswers     heap.Addr
	outOfMemory   heap.Cell // thrown when there is no room for a fresh error
	nextThreadID  int64
	saved         heap.Addr // a savedRecord, if the VM has been saved
}

// newRecords allocates n zeroed records.
func newRecords[T any](vm *VM, arena heap.Arena, n int) ([]T, heap.Addr, error) {
	if n == 0 {
		return nil, 0, nil
	}
	size := unsafe.Sizeof(*new(T))
	addr, err := vm.NewMetadata(arena, size*uintptr(n), 8)
	if err != nil {
		return nil, 0, err
	}
	return heap.SliceAt[T](vm.Space, addr, n), addr, nil
}

// newRecord allocates one zeroed record.
func newRecord[T any](vm *VM, arena heap.Arena) (*T, heap.Addr, error) {
	_, addr, err := newRecords[T](vm, arena, 1)
	return heap.At[T](vm.Space, addr), addr, err
}

// NewMetadata allocates zeroed bytes that never move, or throws OutOfMemoryError.
func (vm *VM) NewMetadata(arena heap.Arena, size, align uintptr) (heap.Addr, error) {
	addr, err := vm.Heap.AllocateMetadata(arena, size, align)
	return addr, metadataError(err)
}

// NewCell makes a root that keeps value alive as long as the arena, or throws OutOfMemoryError.
func (vm *VM) NewCell(arena heap.Arena, value heap.Ref) (heap.Cell, error) {
	cell, err := vm.Heap.NewCell(arena, value)
	return cell, metadataError(err)
}

func metadataError(err error) error {
	if err == nil {
		return nil
	}
	return Errorf(OutOfMemoryError, "Metaspace")
}

func (vm *VM) newSymbol(arena heap.Arena, text string) (symbol, error) {
	bytes, addr, err := newRecords[byte](vm, arena, len(text))
	copy(bytes, text)
	return symbol{addr, uint32(len(text))}, err
}

func (vm *VM) text(s symbol) string { return unsafe.String(heap.At[byte](vm.Space, s.addr), s.length) }

// addrOf returns the Addr of a record.
func addrOf[T any](vm *VM, record *T) heap.Addr {
	return heap.Addr(uintptr(unsafe.Pointer(record)) - uintptr(vm.Base()))
}
