package lang

import (
	"strings"

	"github.com/bromo-vm/bromo/internal/assertion"
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/reflect"
	"github.com/bromo-vm/bromo/internal/vm"
)

func classNatives(assertions *assertion.Switches) vm.Natives {
	return vm.Natives{
		"registerNatives":   glue.Nothing,
		"forName0":          forName,
		"getPrimitiveClass": primitiveClass,
		"isAssignableFrom":  isAssignableFrom,
		"isInstance": func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
			return vm.Bool(a.Class(0).IsInstance(a.Ref(1))), nil
		},
		"isHidden":  func(_ *vm.Thread, a vm.Args) (vm.Value, error) { return vm.Bool(a.Class(0).IsHidden()), nil },
		"isRecord0": func(_ *vm.Thread, a vm.Args) (vm.Value, error) { return vm.Bool(a.Class(0).IsRecord()), nil },
		"initClassName": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return vm.Returning(className(t, a.Class(0)))
		},
		"getSuperclass": superclass,
		"getInterfaces0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return vm.Returning(t.NewMirrorArray(a.Class(0).Interfaces))
		},
		"getClassFileVersion0":    classFileVersion,
		"getClassAccessFlagsRaw0": reflect.ClassAccessFlags,
		"desiredAssertionStatus0": func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
			c := a.Class(0)
			return vm.Bool(c.File != nil && assertions.Enabled(c.Name, c.Loader.IsBoot())), nil
		},

		"getGenericSignature0": fromClassFile(func(t *vm.Thread, c *vm.Class) (heap.Ref, error) {
			return glue.OptionalText(t, c.File.Signature(c.File.Attributes))
		}),
		"getRawAnnotations":     classAttribute(classfile.AttrRuntimeVisibleAnnotations),
		"getRawTypeAnnotations": classAttribute(classfile.AttrRuntimeVisibleTypeAnnotations),
		"getConstantPool":       fromClassFile(reflect.NewConstantPool),
		"getRecordComponents0":  fromClassFile(reflect.RecordComponents),

		"getDeclaredFields0":       declaredMembers(reflect.DeclaredFields),
		"getDeclaredMethods0":      declaredMembers(reflect.DeclaredMethods),
		"getDeclaredConstructors0": declaredMembers(reflect.DeclaredConstructors),

		"getEnclosingMethod0":     fromClassFile(enclosingMethod),
		"getDeclaringClass0":      fromClassFile(declaringClass),
		"getSimpleBinaryName0":    fromClassFile(simpleBinaryName),
		"getPermittedSubclasses0": fromClassFile(permittedSubclasses),
		"getDeclaredClasses0":     declaredClasses,
		"getNestHost0":            func(t *vm.Thread, a vm.Args) (vm.Value, error) { return glue.Mirror(a.Class(0).NestHost(t)) },
		"getNestMembers0":         nestMembers,
	}
}

// fromClassFile makes a native method that gives null for an array class or a primitive type.
func fromClassFile(get func(*vm.Thread, *vm.Class) (heap.Ref, error)) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		if c := a.Class(0); c.File != nil {
			return vm.Returning(get(t, c))
		}
		return 0, nil
	}
}

func classAttribute(name string) vm.NativeFunc {
	return fromClassFile(func(t *vm.Thread, c *vm.Class) (heap.Ref, error) {
		return glue.Attribute(t, c, c.File.Attributes, name)
	})
}

func declaredMembers(list func(t *vm.Thread, c *vm.Class, publicOnly bool) (heap.Ref, error)) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		if err := t.Link(a.Class(0)); err != nil {
			return 0, err
		}
		return vm.Returning(list(t, a.Class(0), a.Bool(1)))
	}
}

// internalName returns a String that holds a binary name in internal form.
func internalName(t *vm.Thread, name heap.Ref) string {
	return strings.ReplaceAll(t.VM.ModifiedString(name), ".", "/")
}

// isClassName reports whether a loader may be asked for an internal name. Array names are checked as they are loaded.
func isClassName(name string) bool {
	if strings.HasPrefix(name, "[") {
		return true
	}
	return name != "" && !strings.ContainsAny(name, ";[") && name[0] != '/' && !strings.Contains(name, "//") && !strings.HasSuffix(name, "/")
}

func forName(t *vm.Thread, a vm.Args) (vm.Value, error) {
	if a.Ref(0) == 0 {
		return 0, vm.NullPointer()
	}
	if given := a.String(0); strings.Contains(given, "/") {
		return 0, vm.Errorf(vm.ClassNotFoundException, "%s", given)
	}
	name := internalName(t, a.Ref(0))
	if !isClassName(name) {
		return 0, classNotFound(t, name)
	}
	loader, err := t.VM.LoaderOf(a.Ref(2))
	if err != nil {
		return 0, err
	}
	c, err := t.FindClass(loader, name)
	if err == nil && a.Bool(1) {
		err = t.Initialize(c)
	}
	return glue.Mirror(c, err)
}

// classNotFound keeps an empty name as the message, which vm.Errorf would turn into null.
func classNotFound(t *vm.Thread, name string) error {
	message, err := t.NewModifiedString(name)
	if err != nil {
		return err
	}
	exception, err := t.Construct(vm.ClassNotFoundException, "(Ljava/lang/String;)V", vm.Object(message))
	if err != nil {
		return err
	}
	return t.Throw(exception)
}

func primitiveClass(t *vm.Thread, a vm.Args) (vm.Value, error) {
	name := a.String(0)
	for kind := classfile.Void; kind < classfile.Reference; kind++ {
		if kind.Name() == name {
			return vm.Object(t.VM.Primitive(kind).Mirror), nil
		}
	}
	return 0, vm.Errorf(vm.ClassNotFoundException, "%s", name)
}

func isAssignableFrom(_ *vm.Thread, a vm.Args) (vm.Value, error) {
	if a.Ref(1) == 0 {
		return 0, vm.NullPointer()
	}
	return vm.Bool(a.Class(1).IsSubtypeOf(a.Class(0))), nil
}

// className returns the result of Class.getName, which the mirror caches.
func className(t *vm.Thread, c *vm.Class) (heap.Ref, error) {
	offset := t.VM.OffsetOf(c.Mirror, "name")
	if name := t.Load(c.Mirror, offset); name != 0 {
		return name, nil
	}
	name, err := t.InternModified(c.BinaryName())
	if err == nil {
		t.Store(c.Mirror, offset, name)
	}
	return name, err
}

func superclass(_ *vm.Thread, a vm.Args) (vm.Value, error) {
	if c := a.Class(0); !c.IsInterface() {
		return glue.Mirror(c.Super, nil)
	}
	return 0, nil
}

func classFileVersion(_ *vm.Thread, a vm.Args) (vm.Value, error) {
	if file := a.Class(0).Innermost().File; file != nil {
		return vm.Int(uint32(file.Minor)<<16 | uint32(file.Major)), nil
	}
	return vm.Int(classfile.MaxMajor), nil
}

// hasStaticInitializer serves serialization, which expects the class to be initialised by the question.
func hasStaticInitializer(t *vm.Thread, a vm.Args) (vm.Value, error) {
	c := a.Class(0)
	return vm.Bool(c.DeclaredMethod(classfile.ClassInitializerName, "()V") != nil), t.Initialize(c)
}
