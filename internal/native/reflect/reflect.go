// Package reflect implements the native methods of java.lang.reflect and jdk.internal.reflect,
// and makes the objects that describe members. The slot of such an object is the member's
// position in its class file.
package reflect

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Natives builds the native methods of a class, or returns nil.
func Natives(class string) vm.Natives {
	switch class {
	case "java/lang/reflect/Array":
		return arrayNatives()
	case "java/lang/reflect/Executable":
		return vm.Natives{"getParameters0": parameters, "getTypeAnnotationBytes0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			m := MethodOf(t, a.Ref(0))
			return vm.Returning(glue.Attribute(t, m.Class, m.Attributes, classfile.AttrRuntimeVisibleTypeAnnotations))
		}}
	case "java/lang/reflect/Field":
		return vm.Natives{"getTypeAnnotationBytes0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			f := FieldOf(t, a.Ref(0))
			return vm.Returning(glue.Attribute(t, f.Class, f.Attributes, classfile.AttrRuntimeVisibleTypeAnnotations))
		}}
	case "jdk/internal/reflect/Reflection":
		return vm.Natives{"getCallerClass": callerClass, "getClassAccessFlags": ClassAccessFlags, "areNestMates": areNestMates}
	case "jdk/internal/reflect/ConstantPool":
		return poolNatives()
	case "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor":
		return vm.Natives{"invoke0": invokeMethod}
	case "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor":
		return vm.Natives{"newInstance0": invokeConstructor}
	}
	return nil
}

// ClassAccessFlags is a native method that returns the flags in the class file of its first argument.
func ClassAccessFlags(_ *vm.Thread, a vm.Args) (vm.Value, error) {
	if a.Ref(0) == 0 {
		return 0, vm.NullPointer()
	}
	return vm.Int(a.Class(0).Access &^ classfile.AccModule), nil
}

func areNestMates(t *vm.Thread, a vm.Args) (vm.Value, error) {
	first, err := a.Class(0).NestHost(t)
	if err != nil {
		return 0, err
	}
	second, err := a.Class(1).NestHost(t)
	return vm.Bool(first == second), err
}

// callerClass returns the class that called the method that asks.
func callerClass(t *vm.Thread, _ vm.Args) (vm.Value, error) {
	depth := 0
	for frame := range t.Frames() {
		switch m := frame.Method; {
		case depth == 1 && m.Hints()&vm.CallerSensitive == 0:
			return 0, vm.Errorf(vm.InternalError, "CallerSensitive annotation expected at frame 1")
		case depth > 1 && !IsCallMachinery(m):
			return vm.Object(m.Class.Mirror), nil
		}
		depth++
	}
	if embedder := t.VM.Config.Embedder; embedder != nil {
		caller, err := embedder.Caller(t)
		if caller == nil {
			return 0, err
		}
		return vm.Object(caller.Mirror), nil
	}
	return 0, nil
}

// IsCallMachinery reports whether a method only passes on a call made by reflection or a method handle.
func IsCallMachinery(m *vm.Method) bool {
	c := m.Class
	if m.Hints()&vm.CompiledLambdaForm != 0 {
		return true
	}
	return c.Loader.IsBoot() && (m.Name == "invoke" && c.Name == methodClass ||
		c.Super != nil && c.Super.Name == "jdk/internal/reflect/MethodAccessorImpl")
}
