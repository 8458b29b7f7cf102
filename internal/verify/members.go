package verify

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// poolEntry caches the types that a Class entry, a member reference or a call site mentions.
type poolEntry struct {
	class vtype // of a Class entry, or of the member's class
	value vtype // the field's type or the method's result; top for void

	firstParameter    uint32 // an index into verifier.arena
	parameters, slots uint16

	parsed                            bool
	isConstructor, isClassInitializer bool
}

// classAt returns the type that a Class entry names.
func (v *verifier) classAt(index uint16) vtype {
	entry := &v.entries[index]
	if entry.class == top {
		entry.class = v.names.intern(v.pool.ClassName(index))
	}
	return entry.class
}

// member returns the field, method or call site that the current instruction names.
func (v *verifier) member() *poolEntry {
	entry := &v.entries[v.in.Index]
	if !entry.parsed {
		v.parseMember(entry, v.in.Index)
	}
	return entry
}

func (v *verifier) parseMember(entry *poolEntry, index uint16) {
	ref := v.pool.Ref(index)
	if ref.ClassIndex != 0 {
		entry.class = v.classAt(ref.ClassIndex)
	} else {
		_, ref.Name, ref.Descriptor = v.pool.Dynamic(index)
	}
	entry.parsed = true
	if v.pool.Tag(index) == classfile.TagFieldref {
		entry.value = v.names.typeOf(ref.Descriptor)
		return
	}
	entry.isConstructor = ref.Name == classfile.ConstructorName
	entry.isClassInitializer = ref.Name == classfile.ClassInitializerName
	entry.firstParameter = uint32(len(v.arena))
	for parameter := range classfile.Parameters(ref.Descriptor) {
		v.arena = append(v.arena, v.names.typeOf(parameter))
		entry.parameters++
		entry.slots = min(entry.slots+uint16(classfile.KindOf(parameter).Slots()), classfile.MaxParameterSlots+1)
	}
	entry.value = v.names.typeOf(classfile.ReturnType(ref.Descriptor))
}

func (v *verifier) accessField() {
	field := v.member()
	switch v.in.Op {
	case classfile.Getstatic:
		v.push(field.value)
	case classfile.Putstatic:
		v.pop(field.value)
	case classfile.Getfield:
		v.checkProtected(field, v.pop(field.class))
		v.push(field.value)
	default:
		v.pop(field.value)
		receiver := v.popSlot()
		if receiver == uninitializedThis && field.class == v.self {
			// A constructor may set its own class's fields before it calls super(), as inner classes do.
			if ref := v.pool.Ref(v.in.Index); v.file.Field(ref.Name, ref.Descriptor) != nil {
				receiver = v.self
			}
		}
		if !v.assignable(receiver, field.class) {
			v.rejectOperand(badOperand+" in putfield", receiver, field.class)
		}
		v.checkProtected(field, receiver)
	}
}

const badProtectedAccess = "Bad access to protected data"

func (v *verifier) checkProtected(member *poolEntry, receiver vtype) {
	if !v.mayUseProtected(member, receiver) {
		v.rejectBecause(v.mismatch(receiver, "stack", len(v.stack), v.names.describe(v.self)),
			badProtectedAccess+" in "+v.in.Op.String(), badProtectedAccess)
	}
}

func (v *verifier) invoke() {
	callee := v.member()
	// The type checker leaves this to resolution, which finds no such method.
	if operands := int(callee.parameters); v.inferring && operands >= classfile.MaxParameterSlots &&
		(operands > classfile.MaxParameterSlots || v.in.Op != classfile.Invokestatic) {
		v.rejectAlike("Signature %s has too many arguments", v.pool.Descriptor(v.in.Index))
	}
	for _, parameter := range slices.Backward(v.arena[callee.firstParameter:][:callee.parameters]) {
		v.pop(parameter)
	}
	switch op := v.in.Op; {
	case callee.isConstructor:
		v.construct(callee)
	case op == classfile.Invokespecial:
		v.pop(v.self)
	case op == classfile.Invokevirtual:
		v.checkProtected(callee, v.pop(callee.class))
	case op == classfile.Invokeinterface:
		v.pop(callee.class)
	}
	if callee.value != top {
		v.push(callee.value)
	}
}

// construct calls a constructor, after which every copy of its receiver is initialised.
func (v *verifier) construct(constructor *poolEntry) {
	const wrongConstructor = "Call to wrong initialization method"
	switch receiver := v.popReference(); receiver.sort() {
	case uninitializedThis:
		if constructor.class != v.self && v.names.of(constructor.class).name != v.file.SuperName() {
			v.reject("Bad <init> method call", wrongConstructor)
		}
		v.replace(receiver, v.self)
		v.thisUninitialized = false
	case uninitialized:
		creation := classfile.Decode(v.code.Bytecode, receiver.number())
		if v.pool.Tag(creation.Index) != classfile.TagClass || v.classAt(creation.Index) != constructor.class {
			v.reject("Call to wrong <init> method", wrongConstructor)
		}
		if !v.mayUseProtected(constructor, constructor.class) {
			v.reject("Bad access to protected <init> method", badProtectedAccess)
		}
		v.replace(receiver, constructor.class)
	default:
		v.reject("Bad operand type when invoking <init>", "Expecting to find uninitialized object on stack")
	}
}

// isConstructorCall reports whether the current instruction, whose operands have been checked, calls a constructor.
func (v *verifier) isConstructorCall() bool {
	return v.in.Op == classfile.Invokespecial && v.member().isConstructor
}
