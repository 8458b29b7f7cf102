package vm

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// handleNatives is the class to which the VM hands the linking of dynamic constants and calls.
const handleNatives = "java/lang/invoke/MethodHandleNatives"

// siteRecord is one invokedynamic instruction. Each links apart, even if they share an entry (JVMS 5.4.3.6).
type siteRecord struct {
	Resolution
	method  MethodID
	bci     uint32
	dormant ClassID // the adapter that an earlier run linked it to
}

func (m *Method) site(bci int) (*siteRecord, error) {
	vm := m.Class.VM
	vm.tablesLock.Lock()
	defer vm.tablesLock.Unlock()
	hash := AnswerHash(uint32(m.ID)) + uint32(bci)*31
	if addr := vm.root.sites.find(vm, hash, func(addr uint32) bool {
		site := heap.At[siteRecord](vm.Space, heap.Addr(addr))
		return site.method == m.ID && site.bci == uint32(bci)
	}); addr != 0 {
		return heap.At[siteRecord](vm.Space, heap.Addr(addr)), nil
	}
	site, addr, err := newRecord[siteRecord](vm, m.Class.Arena)
	if err != nil {
		return nil, err
	}
	site.method, site.bci = m.ID, uint32(bci)
	return site, vm.root.sites.add(vm, vm.root.arena, hash, uint32(addr))
}

func (m *Method) resolveDynamicCall(t *Thread, index uint16, bci int) (Call, error) {
	c := m.Class
	site, err := m.site(bci)
	if err != nil {
		return Call{}, err
	}
	adapter, appendix, err := c.resolveOnce(t, &site.Resolution, func() (uint32, uint32, error) {
		if t == nil {
			return 0, 0, ErrUnresolved
		}
		if class, err := c.defineAdapter(t, site, index); err != nil {
			return 0, 0, t.asBootstrapError(err)
		} else if class != nil {
			return uint32(class.adapterEntry()), 0, t.asBootstrapError(t.startAdapter(class))
		}
		adapter, appendix, err := c.linkAdapter(t, func(appendixOut Handle) (Value, error) {
			return c.bootstrap(t, index, "linkCallSite", "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;", appendixOut)
		})
		return adapter, appendix, t.asBootstrapError(err)
	})
	if err != nil {
		return Call{}, err
	}
	return Call{Method: c.VM.Method(MethodID(adapter)), Site: addrOf(c.VM, &site.Resolution), Appendix: heap.Cell(appendix)}, nil
}

func (c *Class) makeDynamicConstant(t *Thread, index uint16) (heap.Ref, error) {
	// A constant may be its own argument, by way of others, and then no Java frame is ever pushed.
	if err := t.EnsureStack(dynamicNesting); err != nil {
		return 0, err
	}
	t.PushFrame(0, dynamicNesting, Spacer|Invisible)
	defer t.PopFrame()
	constant, err := c.bootstrap(t, index, "linkDynamicConstant", ")Ljava/lang/Object;")
	return constant.Ref(), t.asBootstrapError(err)
}

// dynamicNesting is how much Java stack each level of nested dynamic constants counts for.
const dynamicNesting = 1024

// asBootstrapError wraps what linking threw, unless that is an Error.
func (t *Thread) asBootstrapError(err error) error {
	if err == nil || t.Is(err, "java/lang/Error") {
		return err
	}
	return t.WithCause(Errorf("java/lang/BootstrapMethodError", "bootstrap method initialization exception"), err)
}

// bootstrap resolves the parts of a Dynamic or InvokeDynamic entry, and passes them and
// any extra arguments to one of the library's linkage methods.
func (c *Class) bootstrap(t *Thread, index uint16, linker, descriptorEnd string, extra ...Handle) (Value, error) {
	position, name, descriptor := c.File.Pool.Dynamic(index)
	specifier := c.Bootstrap(position)
	method, err := c.ResolveObject(t, specifier.MethodHandle)
	if err != nil {
		return 0, err
	}
	nameObj, typeObj, err := c.nameAndType(t, name, descriptor)
	defer nameObj.Release()
	if err != nil {
		return 0, err
	}
	static, err := t.NewRefArray(t.VM.Known.Object, len(specifier.Arguments), func(i int) (heap.Ref, error) {
		return c.ResolveBoxed(t, specifier.Arguments[i])
	})
	if err != nil {
		return 0, err
	}
	if len(specifier.Arguments) == 0 {
		static = 0
	}
	args := []Value{Object(c.Mirror), Object(t.Get(method)), nameObj.Value(), typeObj.Value(), Object(static)}
	for _, h := range extra {
		args = append(args, h.Value())
	}
	const object = "Ljava/lang/Object;"
	return t.CallStatic(handleNatives, linker, "("+object+object+object+object+object+descriptorEnd, args...)
}

// linkInvoker links a call of MethodHandle.invoke, invokeExact or a VarHandle's access mode.
func (c *Class) linkInvoker(t *Thread, generic *Method, descriptor string) (adapter, appendix uint32, err error) {
	if t == nil {
		return 0, 0, ErrUnresolved
	}
	return c.linkAdapter(t, func(appendixOut Handle) (Value, error) {
		name, typ, err := c.nameAndType(t, generic.Name, descriptor)
		if err != nil {
			return 0, err
		}
		return t.CallStatic(handleNatives, "linkMethod",
			"(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;",
			Object(c.Mirror), Int(int32(classfile.RefInvokeVirtual)), Object(generic.Class.Mirror), name.Value(), typ.Value(), appendixOut.Value())
	})
}

// linkAdapter turns the MemberName and the appendix that link gives into the halves of a Resolution.
func (c *Class) linkAdapter(t *Thread, link func(appendixOut Handle) (Value, error)) (adapter, appendix uint32, err error) {
	out, err := t.Holding(t.NewPrimitiveArray(classfile.Reference, 1))
	defer out.Release()
	if err != nil {
		return 0, 0, err
	}
	member, err := link(out)
	if err != nil {
		return 0, 0, err
	}
	m := c.VM.MemberTarget(member.Ref())
	if err := c.VM.tie(c.Arena, m.Class); err != nil {
		return 0, 0, err
	}
	if obj := heap.Elements[heap.Ref](t.Space, out.Ref())[0]; obj != 0 {
		cell, err := c.VM.NewCell(c.Arena, obj)
		if err != nil {
			return 0, 0, err
		}
		appendix = uint32(cell)
	}
	return uint32(m.ID), appendix, t.Initialize(m.Class)
}
