package vm

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// Dispatch is how a call finds the method to run.
type Dispatch uint8

// The kinds of dispatch. All but Static check that the receiver is not null.
const (
	// Static calls run the method itself, once its class is initialised.
	Static Dispatch = iota
	// Direct calls run the method itself.
	Direct
	// Virtual calls run the entry at the method's VTableIndex in the receiver's class.
	Virtual
	// Interface calls run what the receiver's class gives for SelectInterface.
	Interface
)

// Call is a resolved invoke instruction.
type Call struct {
	Method   *Method
	Dispatch Dispatch
	// Implements, if not nil, is an interface that the receiver must have, which neither
	// the verifier nor the dispatch guarantees.
	Implements *Class
	// Site is the Addr of a Resolution if the instruction was linked to a static adapter, as
	// invokedynamic and the invokers of method and variable handles are. The adapter takes the
	// instruction's operands and then, unless it is zero, what is in Appendix.
	Site     heap.Addr
	Appendix heap.Cell
}

// ResolveCall resolves the invoke instruction at bci in m, and applies its linking rules.
// It does not initialise the class of a static method.
func (m *Method) ResolveCall(t *Thread, op classfile.Opcode, index uint16, bci int) (Call, error) {
	if op == classfile.Invokedynamic {
		return m.resolveDynamicCall(t, index, bci)
	}
	c := m.Class
	target, appendix, err := c.resolveMethodRef(t, index)
	if err != nil {
		return Call{}, err
	}
	ref := c.File.Pool.Ref(index)
	if target.Name != ref.Name && op == classfile.Invokevirtual || appendix != 0 {
		return Call{Method: target, Site: addrOf(c.VM, c.resolution(index)), Appendix: appendix}, nil
	}
	named, err := c.ResolveClass(t, ref.ClassIndex)
	if err != nil {
		return Call{}, err
	}
	if err := target.CheckCallBy(op == classfile.Invokestatic, named); err != nil {
		return Call{}, err
	}
	call := Call{Method: target, Dispatch: Direct}
	switch {
	case op == classfile.Invokestatic:
		call.Dispatch = Static
	case op == classfile.Invokespecial:
		call.Method, err = c.SelectSpecial(named, target)
	case target.IsFinal():
		if target.Class.IsInterface() {
			call.Implements = named
		}
	case target.Class.IsInterface():
		if call.Dispatch = Interface; named.IsInterface() && named != target.Class {
			call.Implements = named
		}
	default:
		call.Dispatch = Virtual
	}
	return call, err
}

// CheckCallBy fails unless a call through a named class suits the method's being static or not (JVMS 6.5).
func (m *Method) CheckCallBy(static bool, named *Class) error {
	switch {
	case m.IsStatic() == static:
		return nil
	case static:
		return Errorf(IncompatibleClassChangeError, "Expected static method '%s'", m)
	case !named.IsInterface():
		return Errorf(IncompatibleClassChangeError, "Expecting non-static method '%s'", m)
	}
	return Errorf(IncompatibleClassChangeError, "Expected instance not static method '%s'", m)
}

// resolveMethodRef resolves a Methodref or InterfaceMethodref entry, to a method and any appendix.
func (c *Class) resolveMethodRef(t *Thread, index uint16) (*Method, heap.Cell, error) {
	id, appendix, err := c.resolveOnce(t, c.resolution(index), func() (uint32, uint32, error) {
		ref := c.File.Pool.Ref(index)
		named, err := c.resolveMethodHolder(t, index)
		if err != nil {
			return 0, 0, err
		}
		m, err := named.FindMethod(t, c, ref.Name, ref.Descriptor)
		if err != nil {
			return 0, 0, err
		}
		if m.Linker == NoLinker && m == named.polymorphicMethod(ref.Name) {
			return c.linkInvoker(t, m, ref.Descriptor)
		}
		return uint32(m.ID), 0, nil
	})
	if err != nil {
		return nil, 0, err
	}
	return c.VM.Method(MethodID(id)), heap.Cell(appendix), nil
}

// resolveMethodHolder resolves the class that a method reference names, which must be of the kind that it says.
func (c *Class) resolveMethodHolder(t *Thread, index uint16) (*Class, error) {
	named, err := c.ResolveClass(t, c.File.Pool.Ref(index).ClassIndex)
	if err == nil {
		err = named.CheckNamedAs(c.File.Pool.Tag(index) == classfile.TagInterfaceMethodref)
	}
	return named, err
}

// CheckNamedAs fails unless the class is an interface exactly if a method reference says so (JVMS 5.4.3.3 and 5.4.3.4).
func (c *Class) CheckNamedAs(wantsInterface bool) error {
	switch {
	case c.IsInterface() == wantsInterface:
		return nil
	case wantsInterface:
		return Errorf(IncompatibleClassChangeError, "Found class %s, but interface was expected", c)
	}
	return Errorf(IncompatibleClassChangeError, "Found interface %s, but class was expected", c)
}
