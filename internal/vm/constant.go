package vm

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// ResolveConstant returns what ldc makes of a loadable entry (JVMS 5.1).
func (c *Class) ResolveConstant(t *Thread, index uint16) (Value, error) {
	pool := &c.File.Pool
	switch pool.Tag(index) {
	case classfile.TagInteger:
		return Int(pool.Int(index)), nil
	case classfile.TagFloat:
		return Float(pool.Float(index)), nil
	case classfile.TagLong:
		return Long(pool.Long(index)), nil
	case classfile.TagDouble:
		return Double(pool.Double(index)), nil
	case classfile.TagClass:
		target, err := c.ResolveClass(t, index)
		if err != nil {
			return 0, err
		}
		return Object(target.Mirror), nil
	}
	cell, err := c.ResolveObject(t, index)
	if err != nil {
		return 0, err
	}
	if pool.ConstantKind(index) != classfile.Reference {
		value, _ := c.VM.Unbox(c.VM.Get(cell))
		return value, nil
	}
	return Object(c.VM.Get(cell)), nil
}

// ResolveObject resolves a String, MethodType, MethodHandle or Dynamic entry, and returns the
// cell that holds it. A dynamic constant of a primitive type is boxed.
func (c *Class) ResolveObject(t *Thread, index uint16) (heap.Cell, error) {
	cell, _, err := c.resolveOnce(t, c.resolution(index), func() (uint32, uint32, error) {
		if t == nil {
			return 0, 0, ErrUnresolved
		}
		obj, err := c.makeConstant(t, index)
		if err != nil {
			return 0, 0, err
		}
		if _, reserved := c.resolution(index).Load(); reserved != 0 && c.File.Pool.Tag(index) == classfile.TagString {
			c.VM.Set(heap.Cell(reserved), obj)
			return reserved, 0, nil
		}
		cell, err := c.VM.NewCell(c.Arena, obj)
		return uint32(cell), 0, err
	})
	return heap.Cell(cell), err
}

// ReserveString returns the cell that a String entry, which is not resolved, will have. It is null until then.
func (c *Class) ReserveString(index uint16) (heap.Cell, error) {
	if _, reserved := c.resolution(index).Load(); reserved != 0 {
		return heap.Cell(reserved), nil
	}
	cell, err := c.VM.NewCell(c.Arena, 0)
	c.resolution(index).word.Store(uint64(cell) << 32)
	return cell, err
}

func (c *Class) makeConstant(t *Thread, index uint16) (heap.Ref, error) {
	switch pool := &c.File.Pool; pool.Tag(index) {
	case classfile.TagString:
		if c.IsAdapter() { // its strings are no literals of the program
			return t.NewModifiedString(pool.StringValue(index))
		}
		return t.InternModified(pool.StringValue(index))
	case classfile.TagMethodType:
		return t.MethodType(c, pool.MethodType(index))
	case classfile.TagMethodHandle:
		return c.makeMethodHandle(t, index)
	}
	return c.makeDynamicConstant(t, index)
}

// ResolveBoxed is ResolveConstant with primitives boxed, as bootstrap methods get them.
func (c *Class) ResolveBoxed(t *Thread, index uint16) (heap.Ref, error) {
	if c.File.Pool.Tag(index) == classfile.TagDynamic {
		cell, err := c.ResolveObject(t, index)
		if err != nil {
			return 0, err
		}
		return t.Get(cell), nil
	}
	value, err := c.ResolveConstant(t, index)
	if err != nil {
		return 0, err
	}
	return t.Box(c.File.Pool.ConstantKind(index), value)
}

// ResolveSignature resolves the types in a method descriptor (JVMS 5.4.3.5).
func (c *Class) ResolveSignature(t *Thread, descriptor string) (params []*Class, result *Class, err error) {
	for param := range classfile.Parameters(descriptor) {
		typ, err := c.resolveType(t, param)
		if err != nil {
			return nil, nil, err
		}
		params = append(params, typ)
	}
	result, err = c.resolveType(t, classfile.ReturnType(descriptor))
	return params, result, err
}

// MethodType makes the MethodType of a method descriptor as accessor sees it.
func (t *Thread) MethodType(accessor *Class, descriptor string) (heap.Ref, error) {
	types, result, err := accessor.ResolveSignature(t, descriptor)
	if err != nil {
		return 0, err
	}
	params, err := t.NewMirrorArray(types)
	if err != nil {
		return 0, err
	}
	methodType, err := t.CallStatic(handleNatives, "findMethodHandleType", "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;",
		Object(result.Mirror), Object(params))
	return methodType.Ref(), err
}

func (c *Class) resolveType(t *Thread, descriptor string) (*Class, error) {
	target, err := c.VM.LoadType(t, c.Loader, descriptor)
	if err != nil {
		return nil, err
	}
	return target, c.CheckClassAccess(t, target)
}

// nameAndType makes the String, and the Class or MethodType, that the library's linkage methods take.
func (c *Class) nameAndType(t *Thread, name, descriptor string) (nameObj, typeObj Handle, err error) {
	if nameObj, err = t.Holding(t.InternModified(name)); err != nil {
		return nameObj, typeObj, err
	}
	if descriptor[0] == '(' {
		typeObj, err = t.Holding(t.MethodType(c, descriptor))
		return nameObj, typeObj, err
	}
	fieldType, err := c.resolveType(t, descriptor)
	if err != nil {
		return nameObj, typeObj, err
	}
	return nameObj, t.Hold(fieldType.Mirror), nil
}

func (c *Class) makeMethodHandle(t *Thread, index uint16) (heap.Ref, error) {
	kind, member := c.File.Pool.MethodHandle(index)
	ref := c.File.Pool.Ref(member)
	var holder *Class
	var err error
	if kind <= classfile.RefPutStatic {
		holder, err = c.ResolveClass(t, ref.ClassIndex)
	} else {
		holder, err = c.resolveMethodHolder(t, member)
	}
	if err != nil {
		return 0, err
	}
	name, typ, err := c.nameAndType(t, ref.Name, ref.Descriptor)
	defer name.Release()
	if err != nil {
		return 0, err
	}
	// The library would wrap the errors of resolving the method (JVMS 5.4.3.5) in others.
	if kind > classfile.RefPutStatic && holder.polymorphicMethod(ref.Name) == nil {
		m, err := holder.FindMethod(t, c, ref.Name, ref.Descriptor)
		if err == nil {
			err = m.CheckCallBy(kind == classfile.RefInvokeStatic, holder)
		}
		if err != nil {
			return 0, err
		}
	}
	handle, err := t.CallStatic(handleNatives, "linkMethodHandleConstant",
		"(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/invoke/MethodHandle;",
		Object(c.Mirror), Int(int32(kind)), Object(holder.Mirror), name.Value(), typ.Value())
	return handle.Ref(), err
}
