package vm

import (
	"strings"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// Code is saved with every class of its layer at hand, but runs while they are loaded one by one. So before an
// instruction that could be the first to need a class, it tests that resolving the instruction would have no effect.

// Condition is a test of a word in metadata. Once it holds it always will.
type Condition struct {
	Addr  heap.Addr
	Value uint32
	// OrMore lets the word be greater too.
	OrMore bool
}

// HasReached is the condition that a class has come as far as a state.
func (c *Class) HasReached(state ClassState) Condition {
	return Condition{heap.Addr(c.ID) + heap.Addr(unsafe.Offsetof(ClassRecord{}.Status)), uint32(state), true}
}

func (r *Resolution) isAsNow(vm *VM) Condition {
	target, _ := r.Load()
	return Condition{Addr: addrOf(vm, r), Value: target}
}

// SiteResolved is the condition that an instruction has been linked by the library, whatever to. Its Addr is that of
// the Resolution. It fails for an instruction that is linked in another way.
func (m *Method) SiteResolved(op classfile.Opcode, index uint16, bci int) (Condition, error) {
	c := m.Class
	r := c.resolution(index)
	if op == classfile.Invokedynamic {
		site, err := m.site(bci)
		if err != nil {
			return Condition{}, err
		}
		r = &site.Resolution
	} else if ref := c.File.Pool.Ref(index); op != classfile.Invokevirtual || !c.VM.isInvoker(ref) {
		return Condition{}, ErrUnresolved
	}
	return Condition{addrOf(c.VM, r), resolutionFailed + 1, true}, nil
}

func (vm *VM) isInvoker(ref classfile.Ref) bool {
	holder := vm.FindLoaded(vm.BootLoader(), ref.Class)
	return holder != nil && holder.polymorphicMethod(ref.Name) != nil && linkerNamed(ref.Name) == NoLinker
}

// SiteConditions is Conditions for an invokedynamic instruction that is linked.
func (call Call) SiteConditions() []Condition {
	if c := call.Method.Class; c.IsSaved() {
		return []Condition{heap.At[Resolution](c.VM.Space, call.Site).isAsNow(c.VM)}
	}
	return nil
}

// TakesForGranted reports whether saved code of c may take a name to mean the class that it does now. If that class is
// saved, the code must depend on its not being superseded.
func (c *Class) TakesForGranted(other *Class) bool {
	return c.Loader == other.Loader || c.Loader.IsBuiltin() || isReserved(other.Innermost().Name) || other.Innermost().IsPrimitive()
}

// isReserved reports whether only the JDK's loaders can define a class of some name.
func isReserved(name string) bool { return strings.HasPrefix(name, "java/") }

// Conditions returns what makes a resolved entry for a class or a member mean in a later run what it does now, with
// nothing left to load; and the class that it names. hasInstance says that an instance of that will be at hand.
func (c *Class) Conditions(index uint16, hasInstance bool) (conditions []Condition, named *Class) {
	vm, pool := c.VM, &c.File.Pool
	classIndex := index
	if pool.Tag(index) != classfile.TagClass {
		classIndex = pool.Ref(index).ClassIndex
	}
	id, _ := c.resolution(classIndex).Load()
	named = vm.Class(ClassID(id)).Innermost()
	switch {
	case c.alwaysKnows(named), hasInstance && c.Loader.IsBuiltin():
	case c.Loader == named.Loader || c.Loader.IsBuiltin():
		conditions = append(conditions, named.HasReached(Loaded))
	default:
		conditions = append(conditions, c.resolution(classIndex).isAsNow(vm))
	}
	if classIndex == index || c.IsAdapter() {
		return conditions, named
	}

	holder, member := c.resolvedMember(index)
	if host := vm.Class(ClassID(c.nestHost.Load())); member.Access.Has(classfile.AccPrivate) && holder != c && host != nil && host != c && host.IsSaved() {
		conditions = append(conditions, host.HasReached(Loaded))
	}
	if c.Loader != holder.Loader && !c.Loader.IsBuiltin() && needsConstraints(member.Descriptor) {
		conditions = append(conditions, c.resolution(index).isAsNow(vm))
	}
	return conditions, named
}

// alwaysKnows reports whether c's loader is sure to know another class as soon as it has defined c.
func (c *Class) alwaysKnows(other *Class) bool {
	switch {
	case c == other || other.IsPrimitive() || c.IsAdapter() && isReserved(other.Name) && other.Loader.IsBoot():
		return true
	case c.Loader.IsBuiltin():
		return !other.IsSaved() || c.searchSupertypes(other)
	}
	return c.hasDirectSupertype(other)
}

func (c *Class) resolvedMember(index uint16) (holder *Class, member *classfile.Member) {
	target, extra := c.resolution(index).Load()
	if c.File.Pool.Tag(index) == classfile.TagFieldref {
		holder = c.VM.Class(ClassID(target))
		return holder, holder.Fields()[extra].Member
	}
	m := c.VM.Method(MethodID(target))
	return m.Class, m.Member
}

// VariesIn reports whether a final field of an object is filled in again in each run.
func (f *Field) VariesIn(holder heap.Ref) bool {
	vm := f.Class.VM
	if f.Class == vm.Known.Class && !f.IsStatic() {
		return f.Kind == classfile.Reference && f.Name != "componentType" && vm.ClassOfMirror(holder).IsSaved()
	}
	return vm.layer.varying[f]
}

// LinkInstruction does what comes before running an instruction that names a pool entry: it resolves that, and
// initialises a class if the instruction calls for it.
func (t *Thread) LinkInstruction(m *Method, bci int) (err error) {
	var initializes *Class
	switch in := classfile.Decode(m.Body().Bytecode, bci); {
	case in.Op.Has(classfile.Invokes):
		var call Call
		if call, err = m.ResolveCall(t, in.Op, in.Index, bci); err == nil && in.Op == classfile.Invokestatic {
			initializes = call.Method.Class
		}
	case in.Op == classfile.Ldc:
		_, err = m.Class.ResolveConstant(t, in.Index)
	case in.Op <= classfile.Putfield:
		var f *Field
		if f, err = m.ResolveField(t, in.Op, in.Index); err == nil && f.IsStatic() {
			initializes = f.Class
		}
	case in.Op == classfile.New:
		if initializes, err = m.Class.ResolveClass(t, in.Index); err == nil && initializes.Access.Has(classfile.AccAbstract) {
			initializes = nil
		}
	default:
		_, err = m.Class.ResolveClass(t, in.Index)
	}
	if err != nil || initializes == nil {
		return err
	}
	return t.Initialize(initializes)
}
