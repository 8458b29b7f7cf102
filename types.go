package bromo

import (
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// javaType is the type that a Go value has to become.
type javaType struct {
	kind classfile.Kind
	// class is nil if it cannot be found, as when a library's optional dependency is absent. Only null fits then.
	class   *vm.Class
	missing string
	// arguments are the type of a collection's elements, or those of a map's keys and values, if they are declared.
	arguments []javaType
}

func typeOfClass(c *vm.Class) javaType { return javaType{kind: c.Primitive, class: c} }

func (j *javaType) String() string {
	if j.class == nil {
		return classfile.SourceName(j.missing) + ", which is missing"
	}
	return classfile.ToGoString(classfile.SourceName(j.class.Descriptor()))
}

// is reports whether the type is a certain class of the JDK.
func (j *javaType) is(name string) bool { return j.class != nil && j.class.Name == name }

// argument returns type argument i of n, which is Object unless it is declared.
func (j *javaType) argument(i, n int) javaType {
	if len(j.arguments) == n {
		return j.arguments[i]
	}
	return typeOfClass(j.class.VM.Known.Object)
}

// typesOf returns the types of a method's parameters and result.
func (t *thread) typesOf(m *vm.Method) (params []javaType, result javaType, err error) {
	descriptors := append(slices.Collect(classfile.Parameters(m.Descriptor)), classfile.ReturnType(m.Descriptor))
	generics := parseMethodType(m.Class.File.Signature(m.Attributes))
	if len(generics) != len(descriptors) { // the compiler has added parameters
		generics = make([]genericType, len(descriptors))
	}
	types := make([]javaType, len(descriptors))
	for i := 0; i < len(types) && err == nil; i++ {
		types[i], err = t.loadType(m.Class, descriptors[i], generics[i])
	}
	return types[:len(types)-1], types[len(types)-1], err
}

func (t *thread) loadType(user *vm.Class, descriptor string, generic genericType) (javaType, error) {
	c, err := t.VM.LoadType(t.Thread.Thread, user.Loader, descriptor)
	if t.Is(err, vm.LinkageError) {
		t.Pending = 0
		return javaType{kind: classfile.Reference, missing: descriptor}, nil
	} else if err != nil {
		return javaType{}, err
	}
	typ := typeOfClass(c)
	// Of these classes, the ones that a slice or a map can become have its elements' types for their arguments.
	if !strings.HasPrefix(c.Name, "java/util/") && c.Name != "java/lang/Iterable" || strings.HasPrefix(c.Name, "java/util/function/") {
		return typ, nil
	}
	typ.arguments = make([]javaType, len(generic.arguments))
	for i := 0; i < len(typ.arguments) && err == nil; i++ {
		typ.arguments[i], err = t.loadType(user, generic.arguments[i].erasure, generic.arguments[i])
	}
	return typ, err
}
