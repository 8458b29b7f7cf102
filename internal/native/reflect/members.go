package reflect

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/vm"
)

const (
	fieldClass       = "java/lang/reflect/Field"
	methodClass      = "java/lang/reflect/Method"
	constructorClass = "java/lang/reflect/Constructor"
	componentClass   = "java/lang/reflect/RecordComponent"
	parameterClass   = "java/lang/reflect/Parameter"
)

// The access flags that have a meaning for each sort of member (JVMS 4.5 and 4.6).
const (
	FieldModifiers  classfile.AccessFlags = 0x50DF
	MethodModifiers classfile.AccessFlags = 0x1DFF
)

func holderAndSlot(t *vm.Thread, member heap.Ref) (*vm.Class, int32) {
	return t.VM.ClassOfMirror(t.VM.GetRef(member, "clazz")), *vm.FieldOf[int32](t.VM, member, "slot")
}

// FieldOf returns what a Field describes.
func FieldOf(t *vm.Thread, field heap.Ref) *vm.Field {
	c, slot := holderAndSlot(t, field)
	return &c.Fields()[slot]
}

// MethodOf returns what a Method or a Constructor describes.
func MethodOf(t *vm.Thread, executable heap.Ref) *vm.Method {
	c, slot := holderAndSlot(t, executable)
	return c.MethodAt(int(slot))
}

// DeclaredFields makes the Field[] of a class.
func DeclaredFields(t *vm.Thread, c *vm.Class, publicOnly bool) (heap.Ref, error) {
	var fields []*vm.Field
	declared := c.DeclaredFields()
	for i := range declared {
		if f := &declared[i]; f.Name != vm.AdapterInstance && (!publicOnly || f.Access.Has(classfile.AccPublic)) {
			fields = append(fields, f)
		}
	}
	return glue.NewArray(t, fieldClass, fields, func(f *vm.Field) (heap.Ref, error) { return newField(t, f) })
}

// DeclaredMethods makes the Method[] of a class.
func DeclaredMethods(t *vm.Thread, c *vm.Class, publicOnly bool) (heap.Ref, error) {
	return declaredExecutables(t, c, publicOnly, methodClass)
}

// DeclaredConstructors makes the Constructor[] of a class.
func DeclaredConstructors(t *vm.Thread, c *vm.Class, publicOnly bool) (heap.Ref, error) {
	return declaredExecutables(t, c, publicOnly, constructorClass)
}

func declaredExecutables(t *vm.Thread, c *vm.Class, publicOnly bool, sort string) (heap.Ref, error) {
	var methods []*vm.Method
	for m := range c.Methods() {
		if (m.Name[0] != '<' || m.IsConstructor()) && executableClass(m) == sort && (!publicOnly || m.Access.Has(classfile.AccPublic)) {
			methods = append(methods, m)
		}
	}
	return glue.NewArray(t, sort, methods, func(m *vm.Method) (heap.Ref, error) { return newExecutable(t, m) })
}

func executableClass(m *vm.Method) string {
	if m.IsConstructor() {
		return constructorClass
	}
	return methodClass
}

// buildMember starts an object with the fields that all descriptions of members have.
func buildMember(t *vm.Thread, class string, holder *vm.Class, attributes classfile.Attributes) glue.Builder {
	b := glue.Build(t, class)
	b.Class("clazz", holder)
	b.Text("signature", holder.File.Signature(attributes))
	b.Attribute("annotations", holder, attributes, classfile.AttrRuntimeVisibleAnnotations)
	return b
}

func newField(t *vm.Thread, f *vm.Field) (heap.Ref, error) {
	b := buildMember(t, fieldClass, f.Class, f.Attributes)
	b.Int("slot", f.Index)
	b.Int("modifiers", int(f.Access&FieldModifiers))
	b.Set("trustedFinal", classfile.Boolean, vm.Bool(f.IsTrustedFinal()))
	b.Text("name", f.Name)
	b.Type("type", f.Class, f.Descriptor)
	return b.Done()
}

// newExecutable makes a Method or a Constructor.
func newExecutable(t *vm.Thread, m *vm.Method) (heap.Ref, error) {
	c := m.Class
	b := buildMember(t, executableClass(m), c, m.Attributes)
	b.Int("slot", m.Index())
	b.Int("modifiers", int(m.Access&MethodModifiers))
	b.Attribute("parameterAnnotations", c, m.Attributes, classfile.AttrRuntimeVisibleParameterAnnotations)
	b.Make("parameterTypes", func() (heap.Ref, error) {
		return loadTypes(t, c, slices.Collect(classfile.Parameters(m.Descriptor)))
	})
	if !m.IsConstructor() {
		b.Text("name", m.Name)
		b.Type("returnType", c, classfile.ReturnType(m.Descriptor))
		b.Attribute("annotationDefault", c, m.Attributes, classfile.AttrAnnotationDefault)
	}
	b.Make("exceptionTypes", func() (heap.Ref, error) {
		var thrown []string
		for _, index := range c.File.Exceptions(m.Member) {
			thrown = append(thrown, classfile.DescriptorOf(c.File.Pool.ClassName(index)))
		}
		return loadTypes(t, c, thrown)
	})
	return b.Done()
}

// loadTypes makes the Class[] of some descriptors, as the loader of c sees them.
func loadTypes(t *vm.Thread, c *vm.Class, descriptors []string) (heap.Ref, error) {
	return t.NewRefArray(t.VM.Known.Class, len(descriptors), func(i int) (heap.Ref, error) {
		mirror, err := glue.Mirror(t.VM.LoadType(t, c.Loader, descriptors[i]))
		return mirror.Ref(), err
	})
}

// RecordComponents makes the RecordComponent[] of a class, or gives null if it has no Record attribute.
func RecordComponents(t *vm.Thread, c *vm.Class) (heap.Ref, error) {
	components, isRecord := c.File.RecordComponents()
	if !isRecord {
		return 0, nil
	}
	return glue.NewArray(t, componentClass, components, func(component classfile.RecordComponent) (heap.Ref, error) {
		b := buildMember(t, componentClass, c, component.Attributes)
		b.Text("name", component.Name)
		b.Type("type", c, component.Descriptor)
		b.Attribute("typeAnnotations", c, component.Attributes, classfile.AttrRuntimeVisibleTypeAnnotations)
		if accessor := c.DeclaredMethod(component.Name, "()"+component.Descriptor); accessor != nil {
			b.Make("accessor", func() (heap.Ref, error) { return newExecutable(t, accessor) })
		}
		return b.Done()
	})
}

// parameters makes the Parameter[] of a method that has a MethodParameters attribute.
func parameters(t *vm.Thread, a vm.Args) (vm.Value, error) {
	m := MethodOf(t, a.Ref(0))
	pool := &m.Class.File.Pool
	list, ok := m.Class.File.MethodParameters(m.Member)
	if !ok {
		return 0, nil
	}
	position := -1
	return vm.Returning(glue.NewArray(t, parameterClass, list, func(p classfile.MethodParameter) (heap.Ref, error) {
		position++
		b := glue.Build(t, parameterClass)
		b.Int("index", position)
		b.Int("modifiers", int(p.Access))
		b.Set("executable", classfile.Reference, a.Value(0))
		if p.NameIndex != 0 {
			b.Make("name", func() (heap.Ref, error) {
				if err := checkEntry(pool, int32(p.NameIndex), classfile.TagUtf8); err != nil {
					return 0, err
				}
				return t.InternModified(p.Name)
			})
		}
		return b.Done()
	}))
}
