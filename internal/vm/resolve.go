package vm

import (
	"errors"
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// Every Resolve function takes a thread that may be nil. The compiler passes nil: resolution
// then does only what a program cannot observe, moves no object, and fails for the rest. The
// caller must still be running, for the names of loaders in error messages.

// ErrUnresolved is the failure of a resolution that would have to load a class or run Java.
var ErrUnresolved = errors.New("not resolved yet")

// Resolution is the outcome of resolving one constant pool entry or call site. It is
// written once. Its two halves hold:
//
//	a class                  the ClassID
//	a field                  the ClassID of its holder, and its index there
//	a method                 the MethodID, and the Cell of an appendix if it has one
//	an object constant       its Cell
//	an unresolved string     zero, and the Cell that saved code expects it in, if any
//	a failure                resolutionFailed, and the Cell of the LinkageError
type Resolution struct{ word atomic.Uint64 }

const resolutionFailed = 1

// Load returns both halves. The first is zero until it is resolved.
func (r *Resolution) Load() (target, extra uint32) {
	word := r.word.Load()
	return uint32(word), uint32(word >> 32)
}

// resolveOnce returns the recorded outcome, getting it from attempt if there is none. Of racing
// attempts the first to finish wins, and a LinkageError is thrown again each time (JVMS 5.4.3).
func (c *Class) resolveOnce(t *Thread, r *Resolution, attempt func() (target, extra uint32, err error)) (target, extra uint32, err error) {
	if target, extra = r.Load(); target == 0 {
		unresolved := uint64(extra) << 32
		if target, extra, err = attempt(); err != nil {
			if t == nil || !t.Is(err, LinkageError) {
				return 0, 0, err
			}
			cell, err := c.VM.NewCell(c.Arena, t.Catch(err))
			if err != nil {
				return 0, 0, err
			}
			if r.word.CompareAndSwap(unresolved, resolutionFailed|uint64(cell)<<32) {
				return 0, 0, t.Throw(t.Get(cell))
			}
		} else {
			r.word.CompareAndSwap(unresolved, uint64(target)|uint64(extra)<<32)
		}
		target, extra = r.Load()
	}
	switch {
	case target != resolutionFailed:
		return target, extra, nil
	case t == nil:
		return 0, 0, ErrUnresolved
	}
	return 0, 0, t.throwCopy(t.Get(heap.Cell(extra)))
}

func (c *Class) resolution(index uint16) *Resolution {
	return heap.At[Resolution](c.VM.Space, c.pool+8*heap.Addr(index))
}

// IsResolved reports whether resolving a pool entry has succeeded.
func (c *Class) IsResolved(index uint16) bool {
	target, _ := c.resolution(index).Load()
	return target > resolutionFailed
}

// ResolveClass resolves a Class entry (JVMS 5.4.3.1).
func (c *Class) ResolveClass(t *Thread, index uint16) (*Class, error) {
	id, _, err := c.resolveOnce(t, c.resolution(index), func() (uint32, uint32, error) {
		name := c.File.Pool.ClassName(index)
		if name == c.File.Name() { // the only way to name a hidden class
			return uint32(c.ID), 0, nil
		}
		loader := c.Loader
		if c.IsAdapter() && isReserved(name) && c.VM.namedModuleOf(c.VM.BootLoader(), PackageName(name)) != nil {
			loader = c.VM.BootLoader()
		}
		target, err := c.VM.LoadClass(t, loader, name)
		if err != nil {
			return 0, 0, err
		}
		return uint32(target.ID), 0, c.CheckClassAccess(t, target)
	})
	return c.VM.Class(ClassID(id)), err
}

// ResolveFieldRef resolves a Fieldref entry.
func (c *Class) ResolveFieldRef(t *Thread, index uint16) (*Field, error) {
	holder, position, err := c.resolveOnce(t, c.resolution(index), func() (uint32, uint32, error) {
		ref := c.File.Pool.Ref(index)
		named, err := c.ResolveClass(t, ref.ClassIndex)
		if err != nil {
			return 0, 0, err
		}
		f, err := named.FindField(t, c, ref.Name, ref.Descriptor)
		if err != nil {
			return 0, 0, err
		}
		return uint32(f.Class.ID), uint32(f.Index), nil
	})
	if err != nil {
		return nil, err
	}
	return &c.VM.Class(ClassID(holder)).Fields()[position], nil
}

// ResolveField resolves the field that an instruction of m gets or puts, and applies that
// instruction's linking rules. It does not initialise the field's class.
func (m *Method) ResolveField(t *Thread, op classfile.Opcode, index uint16) (*Field, error) {
	f, err := m.Class.ResolveFieldRef(t, index)
	if err != nil {
		return nil, err
	}
	kind, initializer := "non-static", "<init>"
	static := op == classfile.Getstatic || op == classfile.Putstatic
	if static {
		kind, initializer = "static", "<clinit>"
	}
	switch {
	case f.IsStatic() != static:
		return nil, Errorf(IncompatibleClassChangeError, "Expected %s field %s.%s", kind, f.Class, f.Name)
	case op == classfile.Getstatic || op == classfile.Getfield || !f.Access.Has(classfile.AccFinal):
	case f.Class != m.Class:
		return nil, Errorf(IllegalAccessError, "Update to %s final field %s.%s attempted from a different class (%s) than the field's declaring class",
			kind, f.Class, f.Name, m.Class)
	case m.Class.File.Major >= classfile.Java9 && m.Name != initializer:
		return nil, Errorf(IllegalAccessError, "Update to %s final field %s.%s attempted from a different method (%s) than the initializer method %s ",
			kind, f.Class, f.Name, m.Name, initializer)
	}
	return f, nil
}
