package build

import (
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// object is a constant that the collector may move.
type object struct {
	handle vm.Handle
	cell   heap.Cell // one that always holds it, if there is any yet
}

func (b *Builder) classID(c *vm.Class) ssa.ID { return b.Int(int32(c.ID)) }

func (b *Builder) mirror(c *vm.Class) ssa.ID { return b.objectConstant(c.Mirror, 0) }

// objectConstant returns the one constant for an object or null, which cell always holds unless it is zero.
func (b *Builder) objectConstant(ref heap.Ref, cell heap.Cell) ssa.ID {
	if ref == 0 {
		return b.Null()
	}
	var x ssa.ID
	if ref < heap.CodeStart>>heap.RefShift {
		x = b.Constant(ssa.Ref, int64(ref))
	} else {
		n := 0
		for n < len(b.objects) && b.objects[n].handle.Ref() != ref {
			n++
		}
		if n == len(b.objects) {
			b.objects = append(b.objects, object{b.t.Hold(ref), cell})
		}
		x = b.ObjectConstant(n)
	}
	f := b.fact(x)
	f.class, f.exact, f.nonNull = b.t.ClassOf(ref), true, true
	if b.keep(f.class); f.class == b.vm.Known.Class {
		b.keep(b.vm.ClassOfMirror(ref))
	}
	return x
}

// objectOf returns the object that x always is, or null. It is good until the builder next polls.
func (b *Builder) objectOf(x ssa.ID) heap.Ref {
	switch v := b.Value(x); v.Op {
	case ssa.Const:
		return heap.Ref(v.Aux)
	case ssa.Object:
		return b.objects[v.Aux].handle.Ref()
	}
	return 0
}

// BindObjects gives each object that the optimised graph still uses a cell, in place of its number.
// It returns the cells that it has made.
func (b *Builder) BindObjects() (made []heap.Cell, err error) {
	bound := make([]bool, len(b.Values))
	bind := func(x ssa.ID) {
		if v := b.Value(x); v.Op == ssa.Object && !bound[x] && err == nil {
			o := b.objects[v.Aux]
			if o.cell == 0 {
				if o.cell, err = b.newCell(o.handle.Ref()); err == nil {
					made = append(made, o.cell)
				}
			}
			v.Aux, bound[x] = int64(o.cell), true
		}
	}
	for _, block := range b.Order {
		for _, id := range b.Block(block).Values {
			b.Uses(id, bind)
		}
	}
	return made, err
}

func (b *Builder) newCell(obj heap.Ref) (heap.Cell, error) {
	if b.Saving {
		return b.vm.NewCell(b.vm.Known.Object.Arena, obj)
	}
	return b.vm.Heap.NewConstantCell(obj)
}

// constantOf returns the constant for a value that has been read from the heap.
func (b *Builder) constantOf(kind classfile.Kind, value vm.Value, cell heap.Cell) ssa.ID {
	if kind == classfile.Reference {
		return b.objectConstant(value.Ref(), cell)
	}
	return b.Constant(ssa.TypeFor(kind), value.Long())
}

func isZero(kind classfile.Kind, value vm.Value) bool {
	return value == 0 || !ssa.TypeFor(kind).IsWide() && value.Int() == 0
}

func isStaticVariable(f vm.Field) bool {
	return f.Access&(classfile.AccStatic|classfile.AccFinal) == classfile.AccStatic
}

// foldField returns the constant in a field of a known object or of an initialised class's mirror, or None.
func (b *Builder) foldField(f *vm.Field, holder heap.Ref) ssa.ID {
	value, stable := b.vm.LoadValue(holder, f.Offset, f.Kind), f.Hints()&vm.Stable != 0
	if !neverChanges(f) && (!stable || isZero(f.Kind, value)) || b.Saving && f.VariesIn(holder) {
		return ssa.None
	}
	var cell heap.Cell
	// A static field serves as its own cell, unless other threads may be writing its neighbours, such as what a lock guards.
	if f.IsStatic() && !stable && (b.Saving || f.Kind == classfile.Reference && !slices.ContainsFunc(f.Class.Fields(), isStaticVariable)) {
		cell = heap.Cell(f.StaticAddr())
	}
	x := b.constantOf(f.Kind, value, cell)
	if stable {
		b.fact(x).stable = uint8(classfile.Dimensions(f.Descriptor))
	}
	return x
}

// ClassOfConstant implements opt.Constants.
func (b *Builder) ClassOfConstant(object ssa.ID) ssa.ID {
	return b.classID(b.t.ClassOf(b.objectOf(object)))
}

// FinalField implements opt.Constants.
func (b *Builder) FinalField(object ssa.ID, offset int64, kind classfile.Kind) ssa.ID {
	holder := b.objectOf(object)
	for class := b.t.ClassOf(holder); class != nil; class = class.Super {
		for i := range class.Fields() {
			if f := &class.Fields()[i]; !f.IsStatic() && int64(f.Offset) == offset && f.Kind == kind {
				return b.foldField(f, holder)
			}
		}
	}
	return ssa.None
}

// neverChanges reports whether a field is final, and either beyond reflection or in a part of the JDK that relies on it.
func neverChanges(f *vm.Field) bool {
	name := f.Class.Name
	if !f.Access.Has(classfile.AccFinal) || name == "java/lang/System" || name == "java/lang/invoke/CallSite" {
		return false // native methods write these
	}
	switch name[:max(0, strings.LastIndexByte(name, '/'))] {
	case "java/lang", "java/lang/invoke", "jdk/internal/reflect", "jdk/internal/foreign":
		return f.Class.Loader.IsBoot()
	}
	return f.IsTrustedFinal() || strings.HasPrefix(name, "java/util/Optional") ||
		strings.HasPrefix(name, "java/util/concurrent/atomic/") && strings.Contains(name, "FieldUpdater")
}

// foldElement returns the constant at an index of a stable array, or None.
func (b *Builder) foldElement(kind classfile.Kind, array, index ssa.ID) ssa.ID {
	levels, ref := b.fact(array).stable, b.objectOf(array)
	i, ok := b.ConstantBits(index)
	if levels == 0 || ref == 0 || !ok || i < 0 || i >= int64(b.vm.Length(ref)) {
		return ssa.None
	}
	value := b.vm.LoadValue(ref, heap.ElementsOffset+uintptr(i)*uintptr(kind.Size()), kind)
	if isZero(kind, value) {
		return ssa.None
	}
	x := b.constantOf(kind, value, 0)
	b.fact(x).stable = max(b.fact(x).stable, levels-1)
	return x
}
