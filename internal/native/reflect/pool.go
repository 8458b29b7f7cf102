package reflect

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/vm"
)

// NewConstantPool makes the object through which the library decodes the annotations of a class.
func NewConstantPool(t *vm.Thread, c *vm.Class) (heap.Ref, error) {
	b := glue.Build(t, "jdk/internal/reflect/ConstantPool")
	b.Class("constantPoolOop", c)
	return b.Done()
}

// poolEntry is an entry that has been checked to be of the kind that a native method reads.
type poolEntry struct {
	*classfile.Pool
	t     *vm.Thread
	class *vm.Class
	index uint16
}

func poolNatives() vm.Natives {
	const field, method, interfaceMethod = classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref
	return vm.Natives{
		"getSize0": func(_ *vm.Thread, a vm.Args) (vm.Value, error) { return vm.Int(a.Class(1).File.Pool.Len()), nil },

		"getTagAt0":    reading(func(e poolEntry) (vm.Value, error) { return vm.Int(int(e.Tag(e.index))), nil }),
		"getIntAt0":    reading(poolEntry.constant, classfile.TagInteger),
		"getLongAt0":   reading(poolEntry.constant, classfile.TagLong),
		"getFloatAt0":  reading(poolEntry.constant, classfile.TagFloat),
		"getDoubleAt0": reading(poolEntry.constant, classfile.TagDouble),
		"getStringAt0": reading(poolEntry.constant, classfile.TagString),
		"getUTF8At0":   reading(poolEntry.text, classfile.TagUtf8),

		"getClassAt0":          reading(poolEntry.constant, classfile.TagClass),
		"getClassAtIfLoaded0":  reading(poolEntry.loadedClass, classfile.TagClass),
		"getFieldAt0":          reading(poolEntry.member, field),
		"getFieldAtIfLoaded0":  reading(poolEntry.memberIfLoaded, field),
		"getMethodAt0":         reading(poolEntry.member, method, interfaceMethod),
		"getMethodAtIfLoaded0": reading(poolEntry.memberIfLoaded, method, interfaceMethod),

		"getMemberRefInfoAt0":       reading(poolEntry.memberTexts, field, method, interfaceMethod),
		"getClassRefIndexAt0":       reading(poolEntry.classIndex, field, method, interfaceMethod),
		"getNameAndTypeRefIndexAt0": reading(poolEntry.nameAndTypeIndex, field, method, interfaceMethod, classfile.TagInvokeDynamic),
		"getNameAndTypeRefInfoAt0":  reading(poolEntry.nameAndTypeTexts, classfile.TagNameAndType),
	}
}

// checkEntry checks that an index names an entry with one of the tags, or with any if none is given.
func checkEntry(pool *classfile.Pool, index int32, tags ...classfile.Tag) error {
	switch {
	case index <= 0 || int(index) >= pool.Len():
		return vm.Errorf(vm.IllegalArgumentException, "Constant pool index out of bounds")
	case len(tags) > 0 && !slices.Contains(tags, pool.Tag(uint16(index))):
		return vm.Errorf(vm.IllegalArgumentException, "Wrong type at constant pool index")
	}
	return nil
}

func reading(read func(poolEntry) (vm.Value, error), tags ...classfile.Tag) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		c := a.Class(1)
		if err := checkEntry(&c.File.Pool, a.Int(2), tags...); err != nil {
			return 0, err
		}
		return read(poolEntry{&c.File.Pool, t, c, uint16(a.Int(2))})
	}
}

func (e poolEntry) constant() (vm.Value, error) { return e.class.ResolveConstant(e.t, e.index) }

func (e poolEntry) text() (vm.Value, error) {
	return vm.Returning(e.t.NewModifiedString(e.Utf8(e.index)))
}

func (e poolEntry) texts(texts ...string) (vm.Value, error) {
	return vm.Returning(glue.NewArray(e.t, "java/lang/String", texts, e.t.NewModifiedString))
}

func (e poolEntry) loadedClass() (vm.Value, error) {
	return glue.Mirror(e.t.VM.FindLoaded(e.class.Loader, e.ClassName(e.index)), nil)
}

func (e poolEntry) member() (vm.Value, error) {
	ref := e.Ref(e.index)
	holder, err := e.class.ResolveClass(e.t, ref.ClassIndex)
	if err != nil {
		return 0, err
	}
	sort := "method"
	if e.Tag(e.index) == classfile.TagFieldref {
		if f := holder.LookupField(ref.Name, ref.Descriptor); f != nil {
			return vm.Returning(newField(e.t, f))
		}
		sort = "field"
	} else if m := holder.LookupMethod(ref.Name, ref.Descriptor); m != nil {
		return vm.Returning(newExecutable(e.t, m))
	}
	return 0, vm.Errorf("java/lang/RuntimeException", "Unable to look up %s in target class", sort)
}

func (e poolEntry) memberIfLoaded() (vm.Value, error) {
	if e.t.VM.FindLoaded(e.class.Loader, e.ClassName(e.Ref(e.index).ClassIndex)) == nil {
		return 0, nil
	}
	return e.member()
}

func (e poolEntry) memberTexts() (vm.Value, error) {
	ref := e.Ref(e.index)
	return e.texts(e.ClassName(ref.ClassIndex), ref.Name, ref.Descriptor)
}

func (e poolEntry) nameAndTypeTexts() (vm.Value, error) { return e.texts(e.NameAndType(e.index)) }

func (e poolEntry) classIndex() (vm.Value, error) { return vm.Int(e.Ref(e.index).ClassIndex), nil }

// nameAndTypeIndex returns the first NameAndType entry that says what this entry's does.
func (e poolEntry) nameAndTypeIndex() (vm.Value, error) {
	ref := e.Ref(e.index)
	if e.Tag(e.index) == classfile.TagInvokeDynamic {
		_, ref.Name, ref.Descriptor = e.Dynamic(e.index)
	}
	for i := range uint16(e.Len()) {
		if name, descriptor := e.NameAndType(i); name == ref.Name && descriptor == ref.Descriptor {
			return vm.Int(i), nil
		}
	}
	return 0, nil
}
