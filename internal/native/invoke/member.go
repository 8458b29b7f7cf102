package invoke

import (
	"cmp"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/reflect"
	"github.com/bromo-vm/bromo/internal/vm"
)

// The flags of a MemberName, above its modifiers.
const (
	isMethod        = 0x01_0000
	isConstructor   = 0x02_0000
	isField         = 0x04_0000
	callerSensitive = 0x10_0000
	trustedFinal    = 0x20_0000
	hiddenMember    = 0x40_0000
	refKindShift    = 24
)

// member is the MemberName that is the first argument of a native method.
type member struct {
	t *vm.Thread
	a vm.Args
}

func (n member) ref(field string) heap.Ref { return n.t.VM.GetRef(n.a.Ref(0), field) }
func (n member) int(field string) *int32   { return vm.FieldOf[int32](n.t.VM, n.a.Ref(0), field) }
func (n member) class() *vm.Class          { return n.t.VM.ClassOfMirror(n.ref("clazz")) }

func (n member) refKind() classfile.RefKind {
	return classfile.RefKind(*n.int("flags") >> refKindShift & 0xF)
}

func (n member) set(holder *vm.Class, flags int32, kind classfile.RefKind, index int32) {
	n.t.VM.SetRef(n.a.Ref(0), "clazz", holder.Mirror)
	*n.int("flags"), *n.int("vmindex") = flags|int32(kind)<<refKindShift, index
}

func (n member) setField(f *vm.Field, writes bool) {
	flags, kind := isField|int32(f.Access&reflect.FieldModifiers), classfile.RefGetField
	if f.IsTrustedFinal() {
		flags |= trustedFinal
	}
	if f.IsStatic() {
		kind = classfile.RefGetStatic
	}
	if writes {
		kind += classfile.RefPutField - classfile.RefGetField
	}
	n.set(f.Class, flags, kind, int32(f.Offset))
}

// MethodFlags returns the flags of a MemberName for m, less the kind of reference.
func MethodFlags(m *vm.Method) int32 {
	flags := int32(m.Access & reflect.MethodModifiers)
	if m.IsConstructor() {
		flags |= isConstructor
	} else {
		flags |= isMethod
	}
	if m.Hints()&vm.CallerSensitive != 0 {
		flags |= callerSensitive
	}
	if m.IsHidden() {
		flags |= hiddenMember
	}
	return flags
}

// setMethod records a method that was found through the class named, with the cheapest kind of call that is right.
func (n member) setMethod(named *vm.Class, m *vm.Method, dispatched bool) {
	// The library asserts that vmindex is negative exactly when calls need no dispatch.
	holder, kind, index := m.Class, classfile.RefInvokeVirtual, int32(0)
	switch {
	case m.IsStatic():
		kind, index = classfile.RefInvokeStatic, -1
	case !dispatched || m.IsFinal():
		kind, index = classfile.RefInvokeSpecial, -1
	case holder.IsInterface() && named.IsInterface():
		kind = classfile.RefInvokeInterface
	case holder.IsInterface():
		holder = named // a virtual call needs a class
	}
	n.set(holder, MethodFlags(m), kind, index)
	*heap.Field[vm.MethodID](n.t.Space, n.a.Ref(0), n.t.VM.Offsets.MemberTarget) = m.ID
}

// initMember resolves a MemberName to what a Field, a Method or a Constructor describes.
func initMember(t *vm.Thread, a vm.Args) (vm.Value, error) {
	n := member{t, a}
	if t.ClassOf(a.Ref(1)).Name == "java/lang/reflect/Field" {
		n.setField(reflect.FieldOf(t, a.Ref(1)), false)
	} else if m := reflect.MethodOf(t, a.Ref(1)); !m.IsPolymorphic() {
		n.setMethod(m.Class, m, true)
	}
	return 0, nil
}

// expandMember fills in the class, the name and the type of a resolved MemberName that lacks them.
func expandMember(t *vm.Thread, a vm.Args) (vm.Value, error) {
	n := member{t, a}
	holder, declared := n.declaration()
	if declared == nil {
		return 0, vm.Errorf(vm.InternalError, "nothing to expand")
	}
	b := glue.Fill(t, a.Ref(0))
	if n.ref("clazz") == 0 {
		b.Class("clazz", holder)
	}
	if n.ref("name") == 0 {
		b.Text("name", declared.Name)
	}
	if n.ref("type") == 0 {
		b.Text("type", declared.Descriptor)
	}
	return vm.Returning(b.Done())
}

func (n member) declaration() (*vm.Class, *classfile.Member) {
	flags := *n.int("flags")
	if flags&isField == 0 && *n.int("vmtarget") != 0 {
		m := n.t.VM.MemberTarget(n.a.Ref(0))
		return m.Class, m.Member
	}
	if c := n.class(); c != nil && flags&isField != 0 {
		for _, f := range c.Fields() {
			if int32(f.Offset) == *n.int("vmindex") && f.IsStatic() == classfile.AccessFlags(flags).Has(classfile.AccStatic) {
				return c, f.Member
			}
		}
	}
	return nil, nil
}

// descriptor spells the member's type, which is a Class, a MethodType or already a String.
func (n member) descriptor() string {
	machine, typ := n.t.VM, n.ref("type")
	switch n.t.ClassOf(typ) {
	case machine.Known.String:
		return machine.ModifiedString(typ)
	case machine.Known.Class:
		return machine.ClassOfMirror(typ).Descriptor()
	}
	var text strings.Builder
	text.WriteByte('(')
	for _, param := range heap.Elements[heap.Ref](machine.Space, machine.GetRef(typ, "ptypes")) {
		text.WriteString(machine.ClassOfMirror(param).Descriptor())
	}
	text.WriteByte(')')
	text.WriteString(machine.ClassOfMirror(machine.GetRef(typ, "rtype")).Descriptor())
	return text.String()
}

// resolveMember resolves a MemberName from its class, name, type and kind of reference (JVMS 5.4.3.5).
func resolveMember(t *vm.Thread, a vm.Args) (vm.Value, error) {
	n, caller, speculative := member{t, a}, a.Class(1), a.Bool(3)
	if *n.int("vmtarget") != 0 {
		return a.Value(0), nil
	}
	named := n.class()
	if named == nil || n.ref("name") == 0 || n.ref("type") == 0 {
		return 0, vm.Errorf(vm.IllegalArgumentException, "nothing to resolve")
	}
	if named.IsArray() {
		named = t.VM.Known.Object
	}
	if err := t.Link(named); err != nil {
		return 0, err
	}
	var err error
	if name := t.VM.ModifiedString(n.ref("name")); *n.int("flags")&isField != 0 {
		err = n.resolveField(named, name)
	} else {
		err = n.resolveMethod(named, caller, name)
	}
	if err != nil && speculative {
		t.Pending = 0
		return 0, nil
	}
	return a.Value(0), err
}

// resolveField leaves access checks to the library.
func (n member) resolveField(named *vm.Class, name string) error {
	f, err := named.FindField(n.t, nil, name, n.descriptor())
	if err == nil {
		n.setField(f, n.refKind() >= classfile.RefPutField)
	}
	return err
}

func (n member) resolveMethod(named, caller *vm.Class, name string) error {
	kind := n.refKind()
	dispatched := kind == classfile.RefInvokeVirtual || kind == classfile.RefInvokeInterface
	if err := named.CheckNamedAs(kind == classfile.RefInvokeInterface); err != nil && dispatched {
		return err
	}
	m, err := named.FindMethod(n.t, caller, name, n.descriptor())
	if err != nil {
		return err
	}
	if m.IsPolymorphic() {
		return vm.Errorf(vm.NoSuchMethodError, "method resolution failed")
	}
	if err = m.CheckCallBy(kind == classfile.RefInvokeStatic, named); err == nil && kind == classfile.RefInvokeSpecial {
		m, err = cmp.Or(caller, named).SelectSpecial(named, m)
	}
	if err == nil {
		n.setMethod(named, m, dispatched)
	}
	return err
}
