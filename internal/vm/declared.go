package vm

import (
	"iter"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// MethodAt returns a method that the class declares, by its position in the class file.
func (c *Class) MethodAt(index int) *Method {
	if m := c.methods[index].Load(); m != nil {
		return m
	}
	id := MethodID(c.methodRecords) + MethodID(uintptr(index)*unsafe.Sizeof(MethodRecord{}))
	m := &Method{MethodRecord: heap.At[MethodRecord](c.VM.Space, heap.Addr(id)), Member: c.File.AllMethods().At(index), ID: id, Class: c}
	if f := c.substitutes.find(m); f != nil {
		m.substituted = true
		m.InterpreterState.Store(f)
	}
	c.methods[index].CompareAndSwap(nil, m)
	return c.methods[index].Load()
}

// Methods yields the methods that the class declares, in class file order.
func (c *Class) Methods() iter.Seq[*Method] {
	return func(yield func(*Method) bool) {
		for i := 0; i < len(c.methods) && yield(c.MethodAt(i)); i++ {
		}
	}
}

// TranslatedMethods is Methods less those that have never been made ready to run.
func (c *Class) TranslatedMethods() iter.Seq[*Method] {
	return func(yield func(*Method) bool) {
		records := heap.SliceAt[MethodRecord](c.VM.Space, c.methodRecords, len(c.methods))
		for i := range records {
			if records[i].Code != 0 && !yield(c.MethodAt(i)) {
				return
			}
		}
	}
}

// MethodsInUse is Methods less those that nothing has looked at.
func (c *Class) MethodsInUse() iter.Seq[*Method] {
	return func(yield func(*Method) bool) {
		for i := range c.methods {
			if m := c.methods[i].Load(); m != nil && !yield(m) {
				return
			}
		}
	}
}

// DeclaredMethod returns the method that the class itself declares, or nil.
func (c *Class) DeclaredMethod(name, descriptor string) *Method {
	if len(c.methods) == 0 {
		return nil
	}
	if i := c.File.AllMethods().Index(name, descriptor); i >= 0 {
		return c.MethodAt(i)
	}
	return nil
}

// Fields returns the fields that the class declares, in class file order, and then those that the VM injects.
func (c *Class) Fields() []Field {
	if c.fields.Load() == nil {
		var fields []Field
		if c.File != nil {
			fields = c.newFieldViews()
		}
		c.fields.CompareAndSwap(nil, &fields)
	}
	return *c.fields.Load()
}

func (c *Class) newFieldViews() []Field {
	declared, injected := c.File.AllFields(), injectedFields(c.Name, c.Loader.IsBoot())
	fields := make([]Field, declared.Len()+len(injected))
	for i, offset := range heap.SliceAt[uint32](c.VM.Space, c.fieldOffsets, len(fields)) {
		var member *classfile.Member
		if i < declared.Len() {
			member = declared.At(i)
		} else {
			member = &injected[i-declared.Len()]
		}
		fields[i] = Field{Member: member, Class: c, Index: i, Offset: uintptr(offset), Kind: classfile.KindOf(member.Descriptor)}
	}
	return fields
}

// DeclaredFields is Fields less the injected ones.
func (c *Class) DeclaredFields() []Field {
	if c.File == nil {
		return nil
	}
	return c.Fields()[:c.File.AllFields().Len()]
}

// DeclaredField returns the first of Fields that has a name, or nil.
func (c *Class) DeclaredField(name string) *Field {
	fields := c.Fields()
	for i := range fields {
		if fields[i].Name == name {
			return &fields[i]
		}
	}
	return nil
}
