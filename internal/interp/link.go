package interp

import (
	"sync/atomic"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// bytecode returns the innermost frame's method, and the bytecode that it is at.
func (x *activation) bytecode() (*vm.Method, classfile.Instruction) {
	m := x.method()
	return m, classfile.Decode(m.Body().Bytecode, x.BCI(m, x.frame()))
}

// link resolves what an opLink refers to, and puts the real instruction in its place.
func (x *activation) link(in instruction) error {
	m, bytecode := x.bytecode()
	switch op := bytecode.Op; {
	case op == classfile.Checkcast && x.slot(in.b()).Ref() == 0:
		return x.next(nil) // null resolves nothing (JVMS 6.5)
	case op == classfile.Instanceof && x.slot(in.b()).Ref() == 0:
		return x.yield(in, 0, nil)
	}
	return x.linkEntry(m, &bytecode, in)
}

func (x *activation) linkEntry(m *vm.Method, bytecode *classfile.Instruction, in instruction) error {
	switch op := bytecode.Op; {
	case op.Has(classfile.Invokes):
		return x.linkCall(m, bytecode, in)
	case op == classfile.Ldc || op == classfile.Ldc2W:
		return x.linkConstant(m.Class, bytecode.Index, in)
	case op <= classfile.Putfield:
		return x.linkField(m, bytecode, in)
	}
	return x.linkClass(m.Class, bytecode, in)
}

// replace makes linked the current instruction, for dispatch to run next.
func (x *activation) replace(linked instruction) error {
	heap.At[atomic.Uint64](x.t.Space, x.frame().PC).Store(uint64(linked))
	return nil
}

// replaceOnceInitialized initialises c and links. While this thread is still initialising c,
// others must go on waiting here, so it runs the stand-in and leaves the opLink.
func (x *activation) replaceOnceInitialized(c *vm.Class, linked, standIn instruction) error {
	if err := x.t.Initialize(c); err != nil {
		return err
	}
	if c.IsInitialized() {
		return x.replace(linked)
	}
	return x.step(standIn)
}

func (x *activation) linkConstant(c *vm.Class, index uint16, in instruction) error {
	pool := &c.File.Pool
	if pool.Tag(index) == classfile.TagClass || pool.ConstantKind(index) != classfile.Reference {
		value, err := c.ResolveConstant(x.t, index)
		if err != nil || pool.ConstantKind(index).Slots() == 2 {
			return x.yield(in, value, err)
		}
		return x.replace(encodeWord(opConst, in.a(), 0, uint32(value))) // mirrors never move
	}
	cell, err := c.ResolveObject(x.t, index)
	if err != nil {
		return err
	}
	return x.replace(encodeWord(opGetStatic32, in.a(), 0, uint32(cell)))
}

func (x *activation) linkClass(from *vm.Class, bytecode *classfile.Instruction, in instruction) error {
	c, err := from.ResolveClass(x.t, bytecode.Index)
	if err != nil {
		return err
	}
	switch bytecode.Op {
	case classfile.New:
		slowly := encodeWord(opNewSlowly, in.a(), 0, uint32(c.ID))
		if c.Flags&vm.Finalizable != 0 || c.Access.Has(classfile.AccAbstract) {
			return x.replace(slowly)
		}
		return x.replaceOnceInitialized(c, encodeWord(opNew, in.a(), 0, uint32(c.ID)), slowly)
	case classfile.Anewarray:
		if c, err = c.ArrayClass(); err != nil {
			return err
		}
		return x.replace(encode(opNewArray, in.a(), in.b(), packClass(c)))
	case classfile.Multianewarray:
		return x.replace(encodeWord(opNewMulti, in.a(), uint8(bytecode.Value), uint32(c.ID)))
	case classfile.Checkcast:
		return x.replace(encode(opCheckCast, in.a(), in.b(), packClass(c)))
	}
	return x.replace(encode(opInstanceOf, in.a(), in.b(), packClass(c)))
}

func (x *activation) linkField(m *vm.Method, bytecode *classfile.Instruction, in instruction) error {
	f, err := m.ResolveField(x.t, bytecode.Op, bytecode.Index)
	if err != nil {
		return err
	}
	gets, volatile := bytecode.Op == classfile.Getfield || bytecode.Op == classfile.Getstatic, f.Access.Has(classfile.AccVolatile)
	if f.IsStatic() {
		general := opPutStaticAny
		if gets {
			general = opGetStaticAny
		}
		access := encodeWord(0, in.a(), uint8(f.Kind), uint32(f.StaticAddr()))
		return x.replaceOnceInitialized(f.Class, access|instruction(staticOp(f.Kind, gets, volatile, general)), access|instruction(general))
	}
	o, c := fieldOp(f.Kind, gets, volatile), int(f.Offset)
	if o == opGetAny || o == opPutAny {
		c |= int(f.Kind) << anyKindShift
	}
	return x.replace(encode(o, in.a(), in.b(), c))
}

func staticOp(kind classfile.Kind, gets, volatile bool, general op) op {
	switch size := kind.Size(); {
	case gets && size == 1 && !volatile:
		return opGetStatic8
	case size < 4 || volatile && !gets:
		return general
	case gets:
		return opGetStatic32 + op(size/8)
	case kind == classfile.Reference:
		return opPutStaticRef
	default:
		return opPutStatic32 + op(size/8)
	}
}

func fieldOp(kind classfile.Kind, gets, volatile bool) op {
	switch {
	case volatile && gets && kind.Size() == 4:
		return opGetVolatile32
	case volatile && gets:
		return opGetAny
	case volatile:
		return opPutAny
	case gets: // fields come in the order of array elements
		return arrayOps(kind).load - opLoad8 + opGet8
	case kind == classfile.Boolean:
		return opPutBool
	}
	return arrayOps(kind).store - opStore8 + opPut8
}

func (x *activation) linkCall(m *vm.Method, bytecode *classfile.Instruction, in instruction) error {
	call, err := m.ResolveCall(x.t, bytecode.Op, bytecode.Index, bytecode.BCI)
	if err != nil {
		return err
	}
	target := call.Method
	o, word := opCallDirect, uint32(target.ID)
	switch {
	case call.Site != 0:
		o, word = opCallSite, uint32(call.Site)
	case target.Linker == vm.InvokeBasic:
		o = opCallBasic
	case target.Linker == vm.LinkToStatic:
		return x.replace(encodeWord(opCallMember, in.a(), target.ArgCount-1, word))
	case call.Dispatch == vm.Static:
		linked := encodeWord(opCallStatic, in.a(), 0, word)
		return x.replaceOnceInitialized(target.Class, linked, linked)
	case call.Dispatch == vm.Virtual:
		o, word = opCallVirtual, uint32(vm.VTableOffset)+4*target.VTableIndex
	case call.Implements != nil:
		const size = unsafe.Sizeof(checkedCall{})
		site, err := x.t.VM.NewMetadata(m.Class.Arena, size, size)
		if err != nil {
			return err
		}
		*heap.At[checkedCall](x.t.Space, site) = checkedCall{call.Implements.ID, target.ID}
		o, word = opCallChecked, uint32(site)
	case call.Dispatch == vm.Interface:
		o = opCallInterface
	}
	return x.replace(encodeWord(o, in.a(), 0, word))
}
