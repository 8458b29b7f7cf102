package lang

import (
	"github.com/bromo-vm/bromo/internal/assertion"
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/vm"
)

func classLoaderNatives(assertions *assertion.Switches) vm.Natives {
	return vm.Natives{
		"registerNatives":    glue.Nothing,
		"defineClass0":       defineForLookup,
		"defineClass1":       defineFromArray,
		"defineClass2":       defineFromBuffer,
		"findBootstrapClass": findBootClass,
		"findLoadedClass0":   findLoadedClass,
		"retrieveDirectives": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
			return vm.Returning(assertionDirectives(t, assertions))
		},
	}
}

// NewDefinition gathers the arguments that all ways of defining a class from a byte[] share.
func NewDefinition(t *vm.Thread, loader, name, domain, bytes heap.Ref, offset, length int32) (vm.Definition, error) {
	switch {
	case bytes == 0:
		return vm.Definition{}, vm.NullPointer()
	case length < 0:
		return vm.Definition{}, &vm.Exception{Class: vm.ArrayIndexOutOfBoundsException}
	case offset < 0 || int(offset)+int(length) > t.Length(bytes):
		return vm.Definition{}, vm.Errorf(vm.ArrayIndexOutOfBoundsException, "Array region %d..%d out of bounds for length %d",
			offset, int(offset)+int(length), t.Length(bytes))
	}
	return definitionOf(t, loader, name, domain, heap.Elements[byte](t.Space, bytes)[offset:][:length])
}

func definitionOf(t *vm.Thread, loader, name, domain heap.Ref, bytes []byte) (_ vm.Definition, err error) {
	defer t.RecoverFault(&err) // the bytes may be those of a mapped file
	l, err := t.VM.LoaderOf(loader)
	if err != nil {
		return vm.Definition{}, err
	}
	d := vm.Definition{Loader: l, Name: internalName(t, name), Source: "__JVM_DefineClass__", ProtectionDomain: t.Hold(domain)}
	d.Bytes = t.VM.LastingCopy(l, d.Name, bytes)
	return d, nil
}

func defineFromArray(t *vm.Thread, a vm.Args) (vm.Value, error) {
	d, err := NewDefinition(t, a.Ref(0), a.Ref(1), a.Ref(5), a.Ref(2), a.Int(3), a.Int(4))
	if err != nil {
		return 0, err
	}
	return defineFrom(t, d, a.String(6))
}

// defineFromBuffer gets only direct buffers, with bounds that the library has checked.
func defineFromBuffer(t *vm.Thread, a vm.Args) (vm.Value, error) {
	address := *vm.FieldOf[int64](t.VM, a.Ref(2), "address") + int64(a.Int(3))
	d, err := definitionOf(t, a.Ref(0), a.Ref(1), a.Ref(5), host.Bytes(address, int(a.Int(4))))
	if err != nil {
		return 0, err
	}
	return defineFrom(t, d, a.String(6))
}

func defineFrom(t *vm.Thread, d vm.Definition, source string) (vm.Value, error) {
	if source != "" {
		d.Source = source
	}
	return glue.Mirror(t.DefineClass(d))
}

// The flags with which a Lookup defines a class.
const (
	defineNestmate   = 1
	defineHidden     = 2
	defineStrong     = 4
	definePrivileged = 8
)

func defineForLookup(t *vm.Thread, a vm.Args) (vm.Value, error) {
	lookup, initialize, flags := a.Class(1), a.Bool(7), a.Int(8)
	if lookup == nil {
		return 0, vm.Errorf(vm.IllegalArgumentException, "Lookup class is null")
	}
	d, err := NewDefinition(t, a.Ref(0), a.Ref(2), a.Ref(6), a.Ref(3), a.Int(4), a.Int(5))
	if err != nil {
		return 0, err
	}
	d.Source, d.ClassData = lookup.String(), t.Hold(a.Ref(9))
	d.Hidden, d.Privileged = flags&defineHidden != 0, flags&definePrivileged != 0
	d.Weak = d.Hidden && flags&defineStrong == 0
	if flags&defineNestmate != 0 {
		if d.NestHost, err = lookup.NestHost(t); err != nil {
			return 0, err
		}
	}
	c, err := t.DefineClass(d)
	switch {
	case err != nil:
	case initialize:
		err = t.Initialize(c)
	default:
		err = t.Link(c)
	}
	return glue.Mirror(c, err)
}

func findBootClass(t *vm.Thread, a vm.Args) (vm.Value, error) {
	if name := internalName(t, a.Ref(0)); isClassName(name) {
		return glue.Mirror(t.FindBootClass(name))
	}
	return 0, nil
}

func findLoadedClass(t *vm.Thread, a vm.Args) (vm.Value, error) {
	loader, err := t.VM.LoaderOf(a.Ref(0))
	if err != nil {
		return 0, err
	}
	return glue.Mirror(t.VM.FindLoaded(loader, internalName(t, a.Ref(1))), nil)
}

func assertionDirectives(t *vm.Thread, switches *assertion.Switches) (heap.Ref, error) {
	b := glue.Build(t, "java/lang/AssertionStatusDirectives")
	setRules := func(namesField, enabledField string, rules []assertion.Rule) {
		names, enabled := make([]string, len(rules)), make([]bool, len(rules))
		for i, rule := range rules {
			names[i], enabled[i] = rule.Name, rule.Enabled
		}
		b.Make(namesField, func() (heap.Ref, error) { return t.NewStringArray(names) })
		b.Make(enabledField, func() (heap.Ref, error) { return vm.NewArrayOf(t, classfile.Boolean, enabled) })
	}
	setRules("classes", "classEnabled", switches.Classes)
	setRules("packages", "packageEnabled", switches.Packages)
	b.Set("deflt", classfile.Boolean, vm.Bool(switches.User))
	return b.Done()
}
