package vm

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// injectedFields returns the fields that the VM adds to a class. Java cannot see them.
func injectedFields(class string, boot bool) []classfile.Member {
	field := func(name, descriptor string) classfile.Member {
		return classfile.Member{Access: classfile.AccPrivate, Name: name, Descriptor: descriptor}
	}
	if !boot {
		return nil
	}
	switch class {
	case "java/lang/Class":
		return []classfile.Member{field("vmclass", "I")}
	case "java/lang/ClassLoader":
		return []classfile.Member{field("vmanchor", "Ljava/lang/Object;"), field("vmloader", "I")}
	case "java/lang/Module":
		return []classfile.Member{field("vmmodule", "I")}
	case "java/lang/invoke/MemberName":
		return []classfile.Member{field("vmtarget", "I"), field("vmindex", "I")}
	case "java/lang/invoke/ResolvedMethodName":
		return []classfile.Member{field("vmtarget", "I")}
	}
	return nil
}

// packFields gives offsets from start to the static or the instance fields, and returns their
// end. References come first and together. The rest go largest first, except that any field
// which fits fills the gap before a larger one.
func packFields(fields []classfile.Member, offsets []uint32, static bool, start uintptr) uintptr {
	var gap, gapEnd uintptr
	end := start
	for _, group := range [...]struct {
		refs bool
		size uintptr
	}{{true, 4}, {false, 8}, {false, 4}, {false, 2}, {false, 1}} {
		for i := range fields {
			kind := classfile.KindOf(fields[i].Descriptor)
			if fields[i].Access.Has(classfile.AccStatic) != static || (kind == classfile.Reference) != group.refs || uintptr(kind.Size()) != group.size {
				continue
			}
			if at := heap.AlignUp(gap, group.size); !group.refs && at+group.size <= gapEnd {
				offsets[i], gap = uint32(at), at+group.size
				continue
			}
			at := heap.AlignUp(end, group.size)
			if at-end > gapEnd-gap {
				gap, gapEnd = end, at
			}
			offsets[i], end = uint32(at), at+group.size
		}
	}
	return end
}

// layOutFields places the instance fields, and tells the collector of them.
func (vm *VM) layOutFields(record *ClassRecord, file *classfile.File, super *Class, boot bool) error {
	fields := append(slices.Clip(file.Fields), injectedFields(file.Name(), boot)...)
	offsets, addr, err := newRecords[uint32](vm, record.Arena, len(fields))
	if err != nil {
		return err
	}
	record.fieldOffsets, record.fieldsEnd = addr, heap.HeaderSize
	if super != nil {
		record.Shape, record.fieldsEnd = super.Shape, super.fieldsEnd
	}
	record.fieldsEnd = uint32(packFields(fields, offsets, false, uintptr(record.fieldsEnd)))
	record.Size = uint32(heap.AlignUp(uintptr(record.fieldsEnd), heap.ObjectAlign))

	name := ""
	if boot {
		name = file.Name()
	}
	if kind, ok := referenceKind(name); ok {
		record.Kind = kind
	}
	var far []uint32
	for i, field := range fields {
		switch slot := offsets[i] / heap.RefSize; {
		case field.Access.Has(classfile.AccStatic) || classfile.KindOf(field.Descriptor) != classfile.Reference:
		case name == "java/lang/ref/Reference" && (field.Name == "referent" || field.Name == "discovered"):
		case slot < 64:
			record.RefBits |= 1 << slot
		default:
			far = append(far, offsets[i])
		}
	}
	if far == nil {
		return nil
	}
	far = append(far, heap.SliceAt[uint32](vm.Space, record.FarRefs, int(record.FarRefCount))...)
	stored, addr, err := newRecords[uint32](vm, record.Arena, len(far))
	copy(stored, far)
	record.FarRefs, record.FarRefCount = addr, uint32(len(far))
	return err
}

func referenceKind(name string) (heap.ShapeKind, bool) {
	switch name {
	case "java/lang/ref/SoftReference":
		return heap.SoftReference, true
	case "java/lang/ref/WeakReference":
		return heap.WeakReference, true
	case "java/lang/ref/FinalReference":
		return heap.FinalReference, true
	case "java/lang/ref/PhantomReference":
		return heap.PhantomReference, true
	}
	return 0, false
}

// layOutStatics places the static fields in the mirror, from start. It returns the
// mirror's size, and how many references lie at start.
func (c *Class) layOutStatics(start uintptr) (size uintptr, refs int) {
	if c.File == nil {
		return start, 0
	}
	fields := c.Fields()
	offsets := heap.SliceAt[uint32](c.VM.Space, c.fieldOffsets, len(fields))
	end := packFields(c.File.Fields, offsets, true, start)
	for i := range fields {
		f := &fields[i]
		f.Offset = uintptr(offsets[i])
		if f.IsStatic() && f.Kind == classfile.Reference {
			refs++
		}
	}
	return heap.AlignUp(end, heap.ObjectAlign), refs
}
