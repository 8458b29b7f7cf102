package verify

import "github.com/bromo-vm/bromo/internal/classfile"

// execute applies the current instruction, whose operands have been checked, to the frame (JVMS 4.10.1.9).
// Where control goes next, and so all of jsr and ret, is left to the caller.
func (v *verifier) execute() {
	in := &v.in
	info := in.Op.Info()
	v.stackBefore = len(v.stack)
	switch in.Op {
	case classfile.Iload, classfile.Lload, classfile.Fload, classfile.Dload, classfile.Aload:
		v.push(v.readLocal(info.Kind))
	case classfile.Istore, classfile.Lstore, classfile.Fstore, classfile.Dstore, classfile.Astore:
		v.storeLocal(info.Kind)
	case classfile.Iinc:
		v.readLocal(classfile.Int)
	case classfile.AconstNull:
		v.push(null)
	case classfile.Ldc, classfile.Ldc2W:
		v.push(v.constantType())
	case classfile.Pop, classfile.Pop2, classfile.Dup, classfile.DupX1, classfile.DupX2,
		classfile.Dup2, classfile.Dup2X1, classfile.Dup2X2, classfile.Swap:
		v.shuffle()

	case classfile.Iaload, classfile.Laload, classfile.Faload, classfile.Daload,
		classfile.Aaload, classfile.Baload, classfile.Caload, classfile.Saload:
		v.pop(integer)
		v.loadElement(v.popArray(info.Kind), info.Kind)
	case classfile.Iastore, classfile.Lastore, classfile.Fastore, classfile.Dastore,
		classfile.Aastore, classfile.Bastore, classfile.Castore, classfile.Sastore:
		v.pop(typeOfKind(info.Kind))
		v.pop(integer)
		v.popArray(info.Kind)
	case classfile.Arraylength:
		v.popArray(classfile.Void)
		v.push(integer)

	case classfile.New:
		v.push(numbered(uninitialized, in.BCI))
	case classfile.Newarray:
		v.pop(integer)
		v.push(v.names.intern("[" + classfile.NewarrayKind(int(in.Value)).Descriptor()))
	case classfile.Anewarray:
		v.pop(integer)
		v.push(v.names.arrayOf(v.classAt(in.Index)))
	case classfile.Multianewarray:
		for range in.Value {
			v.pop(integer)
		}
		v.push(v.classAt(in.Index))
	case classfile.Checkcast:
		v.pop(object)
		v.push(v.classAt(in.Index))

	case classfile.Ifnull, classfile.Ifnonnull:
		v.popReference()
	case classfile.IfAcmpeq, classfile.IfAcmpne, classfile.Monitorenter, classfile.Monitorexit:
		for range len(info.Pops) {
			if v.inferring { // only the type checker admits an uninitialised object here
				v.pop(object)
			} else {
				v.popReference()
			}
		}
	case classfile.Athrow:
		v.pop(throwable)
	case classfile.Ireturn, classfile.Lreturn, classfile.Freturn, classfile.Dreturn, classfile.Areturn:
		v.returnValue(info.Kind)
	case classfile.Return:
		v.returnVoid()

	case classfile.Getstatic, classfile.Putstatic, classfile.Getfield, classfile.Putfield:
		v.accessField()
	case classfile.Invokevirtual, classfile.Invokespecial, classfile.Invokestatic,
		classfile.Invokeinterface, classfile.Invokedynamic:
		v.invoke()

	default: // the opcode table says it all
		for i := len(info.Pops) - 1; i >= 0; i-- {
			v.pop(typeOfKind(classfile.KindOf(info.Pops[i:])))
		}
		if info.Pushes != "" {
			v.push(typeOfKind(classfile.KindOf(info.Pushes)))
		}
	}
}

func (v *verifier) constantType() vtype {
	switch v.pool.Tag(v.in.Index) {
	case classfile.TagString:
		return v.names.intern("java/lang/String")
	case classfile.TagClass:
		return v.names.intern("java/lang/Class")
	case classfile.TagMethodHandle:
		return v.names.intern("java/lang/invoke/MethodHandle")
	case classfile.TagMethodType:
		return v.names.intern("java/lang/invoke/MethodType")
	case classfile.TagDynamic:
		return v.names.typeOf(v.pool.Descriptor(v.in.Index))
	default:
		return typeOfKind(v.pool.ConstantKind(v.in.Index))
	}
}

// popArray pops null, or an array whose elements are of this kind; for Void, any array.
func (v *verifier) popArray(want classfile.Kind) vtype {
	array := v.popReference()
	kind := v.names.elementKind(array)
	if kind == classfile.Boolean {
		kind = classfile.Byte // baload and bastore serve both
	}
	if array == null || kind != classfile.Void && (kind == want || want == classfile.Void) {
		return array
	}
	elements := ""
	switch want {
	case classfile.Void:
	case classfile.Reference:
		elements = " of objects or arrays"
	case classfile.Byte:
		elements = " of bytes or Booleans"
	default:
		elements = " of " + want.Name() + "s"
	}
	v.rejectBecause(v.mismatch(array, "stack", len(v.stack), "array"+elements),
		badOperand+" in "+v.in.Op.String(), "Expecting to find array"+elements+" on stack")
	return top
}

func (v *verifier) loadElement(array vtype, kind classfile.Kind) {
	switch {
	case kind != classfile.Reference:
		v.push(typeOfKind(kind))
	case array == null:
		v.push(null)
	default:
		v.push(v.names.element(array))
	}
}

func (v *verifier) returnValue(kind classfile.Kind) {
	var t vtype
	if kind == classfile.Reference {
		t = v.popReference()
	} else {
		t = v.pop(typeOfKind(kind))
	}
	switch {
	case v.result == top:
		v.reject("Method does not expect a return value", wrongReturn)
	case !v.assignable(t, v.result):
		want := v.names.describe(v.result) + " (from method signature)"
		v.rejectBecause(v.mismatch(t, "stack", len(v.stack), want), "Bad return type", wrongReturn)
	}
}

func (v *verifier) returnVoid() {
	switch {
	case v.result != top:
		v.reject("Method expects a return value", wrongReturn)
	case v.thisUninitialized && v.method.Name == classfile.ConstructorName:
		v.reject("Constructor must call super() or this() before return", "Constructor must call super() or this()")
	}
}
