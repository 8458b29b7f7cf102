package image

import (
	"slices"
	"strings"
	"time"

	"github.com/bromo-vm/bromo/internal/account"
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit"
	"github.com/bromo-vm/bromo/internal/vm"
)

// The limits of an account, which bound the time and memory that making an image of it takes.
const (
	mostClasses    = 40_000
	mostClassBytes = 128 << 20
	// mostNamesakes also bounds the search that each definition makes among the dormant classes.
	mostNamesakes = 32
)

// namesakes counts the classes of custom loaders by name.
type namesakes map[string]int

// admits counts a class, and reports whether an account has room for one more of its name.
func (n namesakes) admits(c *vm.Class) bool {
	if c.Loader.IsBuiltin() {
		return true
	}
	n[c.Name]++
	return n[c.Name] <= mostNamesakes
}

// teller makes the account of a VM.
type teller struct {
	vm       *vm.VM
	compiler *jit.Compiler // nil if there is none

	told       account.Account
	classBytes int
	names      namesakes
	adapters   map[vm.ClassID]vm.Position
	classes    map[vm.ClassID]int // -1 for one that cannot be told of
	methods    map[vm.MethodID]account.MethodIndex
	loaders    map[*vm.Loader]account.Loader
	nextLoader account.Loader
}

func newTeller(machine *vm.VM) *teller {
	compiler, _ := machine.Compiler.(*jit.Compiler)
	return &teller{
		vm: machine, compiler: compiler, adapters: machine.Adapters(), nextLoader: account.Loader(machine.FirstFreeNumber()),
		names: namesakes{}, classes: map[vm.ClassID]int{}, methods: map[vm.MethodID]account.MethodIndex{}, loaders: map[*vm.Loader]account.Loader{},
	}
}

// Tell returns the account of a VM's run so far. The VM has halted, or else the caller is a running thread.
func Tell(machine *vm.VM) *account.Account {
	t := newTeller(machine)
	if t.compiler != nil {
		t.compiler.NoticeSavedCode()
	}
	classes := machine.ClassesInUse()
	var methods []*vm.Method
	for _, c := range classes {
		methods = slices.AppendSeq(methods, c.TranslatedMethods())
	}
	return t.tell(classes, methods)
}

// Novelty estimates how much of a VM's run so far an image of its account would have spared.
func Novelty(machine *vm.VM) (spared time.Duration) {
	const perClass, perScatteredClass = 70 * time.Microsecond, 4 * time.Microsecond
	names := namesakes{}
	for _, c := range machine.ClassesInUse() {
		if names.admits(c) && c.IsFresh() && (c.IsAdapter() || canRecur(c)) {
			spared += perClass
		} else if c.IsScattered() {
			spared += perScatteredClass
		}
	}
	if compiler, ok := machine.Compiler.(*jit.Compiler); ok {
		spared += compiler.Novelty()
	}
	return spared
}

// canRecur reports whether a class could be known by its loader, its name and its bytes in another run.
func canRecur(c *vm.Class) bool {
	if c.IsHidden() {
		return false
	}
	if m := c.Module(); m != nil {
		return c.Loader.IsBuiltin() && strings.HasPrefix(c.VM.ModuleLocation(m), "jrt:") && (c.Flags&vm.InImage != 0 || !c.IsFresh())
	}
	return !c.Loader.IsBoot()
}

func (t *teller) tell(classes []*vm.Class, methods []*vm.Method) *account.Account {
	var loaders ordered[*vm.Loader]
	for _, c := range classes {
		if _, ok := t.ClassIndex(c.ID); ok && !c.Loader.IsBoot() {
			loaders.add(c.Loader)
		}
	}
	for _, l := range loaders.list {
		for _, c := range t.vm.Initiated(l) {
			if i, ok := t.ClassIndex(c.ID); ok {
				t.told.Classes[i].Initiators = append(t.told.Classes[i].Initiators, t.numberOf(l))
			}
		}
	}
	for _, m := range methods {
		t.tellMethod(m)
	}
	for _, c := range classes {
		t.tellQuestions(c)
	}
	return &t.told
}

func (t *teller) numberOf(l *vm.Loader) account.Loader {
	if l.Number != vm.NoNumber {
		return account.Loader(l.Number)
	}
	if _, numbered := t.loaders[l]; !numbered {
		t.loaders[l] = t.nextLoader
		t.nextLoader++
	}
	return t.loaders[l]
}

// ClassIndex implements profile.Names.
func (t *teller) ClassIndex(id vm.ClassID) (account.ClassIndex, bool) {
	index, known := t.classes[id]
	if !known {
		index = -1
		if told, ok := t.describe(id); ok {
			index, t.told.Classes = len(t.told.Classes), append(t.told.Classes, told)
		}
		t.classes[id] = index
	}
	return account.ClassIndex(index), index >= 0
}

// describe first gives places to the classes that must come before this one.
func (t *teller) describe(id vm.ClassID) (told account.Class, ok bool) {
	if t.vm.IsDormant(id) || len(t.told.Classes) >= mostClasses {
		return told, false
	}
	c := t.vm.Class(id)
	told = account.Class{Loader: t.numberOf(c.Loader), Name: c.Name, Reentered: c.WasReentered()}
	switch site, isAdapter := t.adapters[id]; {
	case c.IsPrimitive():
		told.Origin, told.Name, ok = account.Primitive, c.Descriptor(), true
	case c.IsArray():
		told.Origin = account.ArrayOf
		told.Of, ok = t.ClassIndex(c.Element.ID)
	case isAdapter:
		m := t.vm.Method(site.Method)
		told.Origin, told.Site = account.AdapterOf, account.Site{Name: m.Name, Descriptor: m.Descriptor, BCI: uint32(site.BCI)}
		told.Of, ok = t.ClassIndex(m.Class.ID)
	case !canRecur(c) || t.vm.FindLoaded(c.Loader, c.Name) != c || !t.names.admits(c) || !t.hasSupertypes(c):
	case c.Module() != nil:
		told.Origin, told.Module, ok = account.FromJDK, t.vm.ModuleName(c.Module()), true
		for index := range uint16(c.File.Pool.Len()) {
			if c.IsResolved(index) && c.File.Pool.Tag(index) == classfile.TagString {
				told.Strings = append(told.Strings, uint32(index))
			}
		}
	default:
		t.classBytes += len(c.File.Bytes)
		told.Origin, told.Bytes, ok = account.FromBytes, c.File.Bytes, t.classBytes <= mostClassBytes
	}
	return told, ok
}

func (t *teller) hasSupertypes(c *vm.Class) bool {
	lacks := func(super *vm.Class) bool {
		_, ok := t.ClassIndex(super.ID)
		return !ok
	}
	return (c.Super == nil || !lacks(c.Super)) && !slices.ContainsFunc(c.Interfaces, lacks)
}

// MethodIndex implements profile.Names.
func (t *teller) MethodIndex(id vm.MethodID) (account.MethodIndex, bool) {
	if index, known := t.methods[id]; known {
		return index, true
	}
	class, ok := t.ClassIndex(heap.At[vm.MethodRecord](t.vm.Space, heap.Addr(id)).HolderID)
	if !ok {
		return 0, false
	}
	m := t.vm.Method(id)
	t.methods[id] = account.MethodIndex(len(t.told.Methods))
	t.told.Methods = append(t.told.Methods, account.Method{Class: class, Name: m.Name, Descriptor: m.Descriptor})
	return t.methods[id], true
}

func (t *teller) tellMethod(m *vm.Method) {
	index, ok := t.MethodIndex(m.ID)
	if !ok || !m.HasBytecode() {
		return
	}
	told := account.Method{Heat: account.Ran}
	if t.compiler != nil {
		told = t.compiler.Tell(m, t)
	}
	named := &t.told.Methods[index]
	told.Class, told.Name, told.Descriptor, told.Length = named.Class, named.Name, named.Descriptor, uint32(len(m.Body().Bytecode))
	*named = told
}

func (t *teller) tellQuestions(c *vm.Class) {
	index, ok := t.ClassIndex(c.ID)
	if !ok {
		return
	}
	classes, methods := c.Questions()
	tested, dispatched := placesOf(classes, t.ClassIndex), placesOf(methods, t.MethodIndex)
	t.told.Classes[index].Tested, t.told.Classes[index].Dispatched = tested, dispatched
}

func placesOf[ID, Index any](ids []ID, placeOf func(ID) (Index, bool)) (indices []Index) {
	for _, id := range ids {
		if index, ok := placeOf(id); ok {
			indices = append(indices, index)
		}
	}
	return indices
}
