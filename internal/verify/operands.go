package verify

import (
	"fmt"
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// The static constraints of JVMS 4.9.1, which hold whatever the frame contains, and even for unreachable code.

func (v *verifier) findInstructions() {
	bytecode := v.code.Bytecode
	v.starts = append(v.starts[:0], make([]bool, len(bytecode))...)
	for bci := 0; bci < len(bytecode); {
		length := classfile.InstructionLength(bytecode, bci)
		if length == 0 {
			v.in.BCI = bci
			inference := "Code stops in the middle of instruction  starting at offset %d"
			if classfile.Opcode(bytecode[bci]).Length() == 0 || !classfile.Opcode(bytecode[bci]).Valid() {
				inference = "Illegal instruction found at offset %d"
			}
			v.reject("Bad instruction", fmt.Sprintf(inference, bci))
		}
		v.starts[bci] = true
		bci += length
	}
}

func (v *verifier) isStart(bci int) bool { return uint(bci) < uint(len(v.starts)) && v.starts[bci] }

func (v *verifier) isStartOrEnd(bci int) bool { return bci == len(v.starts) || v.isStart(bci) }

func (v *verifier) checkHandlerTable() {
	const badRange = "Illegal exception table range"
	for _, h := range v.code.Handlers {
		switch {
		case !v.isStart(int(h.Start)):
			v.rejectTable(fmt.Sprint("Illegal exception table start_pc ", h.Start), badRange)
		case !v.isStartOrEnd(int(h.End)):
			v.rejectTable(fmt.Sprint("Illegal exception table end_pc ", h.End), badRange)
		case !v.isStart(int(h.Handler)) || h.Handler == 0 && v.inferring:
			v.rejectTable(fmt.Sprint("Illegal exception table handler_pc ", h.Handler), "Illegal exception table handler")
		case !v.assignable(v.caught(h), throwable):
			v.reject(fmt.Sprint("Catch type is not a subclass of Throwable in exception handler ", h.Handler),
				"catch_type not a subclass of Throwable")
		}
	}
}

// caught returns the type of the exception that a handler starts with.
func (v *verifier) caught(h classfile.Handler) vtype {
	if h.CatchType == 0 {
		return throwable
	}
	return v.classAt(h.CatchType)
}

// checkOperands checks the current instruction. Branch targets are left to the caller.
func (v *verifier) checkOperands() {
	in := &v.in
	switch in.Op.Info().Format {
	case classfile.FormatLocal, classfile.FormatIinc:
		if v.inferring { // the type checker reaches every instruction, and checks this as it does
			v.checkLocalIndex()
		}
	case classfile.FormatNewarray:
		if classfile.NewarrayKind(int(in.Value)) == classfile.Void {
			v.reject("Illegal newarray instruction", "Bad type passed to newarray")
		}
	case classfile.FormatTableswitch, classfile.FormatLookupswitch:
		v.checkSwitch()
	case classfile.FormatPoolByte, classfile.FormatPool, classfile.FormatMultianewarray,
		classfile.FormatInvokeinterface, classfile.FormatInvokedynamic:
		v.checkPoolOperand()
	}
}

func (v *verifier) checkLocalIndex() {
	slots := v.in.Op.Info().Kind.Slots()
	if v.in.Local+slots <= v.code.MaxLocals {
		return
	}
	checking := "Local variable table overflow"
	if slots == 2 && v.in.Op.Has(classfile.ReadsLocal) {
		checking = "get long/double overflows locals"
	}
	v.rejectBecause(fmt.Sprintf("Local index %d is invalid", v.in.Local), checking, "Illegal local variable number")
}

func (v *verifier) checkSwitch() {
	padding := v.code.Bytecode[v.in.BCI+1 : classfile.SwitchOperands(v.in.BCI)]
	if v.file.Major < classfile.Java7 && slices.ContainsFunc(padding, func(b byte) bool { return b != 0 }) {
		v.reject("Nonzero padding byte in lookupswitch or tableswitch", "Non zero padding bytes in switch")
	}
	table := v.in.Switch(v.code.Bytecode)
	for i := 1; i < table.Len(); i++ {
		previous, _ := table.Case(i - 1)
		if key, _ := table.Case(i); key <= previous {
			v.reject("Bad lookupswitch instruction", "Unsorted lookup switch")
		}
	}
}

// requireEntry rejects the instruction's pool entry unless it is suitable.
func (v *verifier) requireEntry(suitable bool) {
	index := int(v.in.Index)
	switch {
	case suitable:
	case index == 0 || index >= v.pool.Len():
		v.reject(fmt.Sprintf("Illegal constant pool index %d in class %s", index, classfile.BinaryName(v.file.Name())),
			"Illegal constant pool index")
	default:
		v.reject(fmt.Sprintf("Illegal type at constant pool entry %d in class %s", index, classfile.BinaryName(v.file.Name())),
			"Illegal type in constant pool")
	}
}

func (v *verifier) checkPoolOperand() {
	in := &v.in
	tag := v.pool.Tag(in.Index)
	switch in.Op {
	case classfile.Ldc:
		v.requireEntry(v.pool.ConstantKind(in.Index).Slots() == 1 && (tag != classfile.TagClass || v.file.Major >= classfile.Java5))
	case classfile.Ldc2W:
		v.requireEntry(v.pool.ConstantKind(in.Index).Slots() == 2)
	case classfile.Getstatic, classfile.Putstatic:
		v.requireEntry(tag == classfile.TagFieldref)
	case classfile.Getfield, classfile.Putfield:
		v.requireEntry(tag == classfile.TagFieldref)
		if v.names.isArray(v.member().class) && !v.inferring {
			v.rejectAlike("Expecting reference to class in class %s at constant pool index %d", classfile.BinaryName(v.file.Name()), in.Index)
		}
	case classfile.Invokevirtual:
		v.requireEntry(tag == classfile.TagMethodref)
	case classfile.Invokespecial, classfile.Invokestatic:
		v.requireEntry(tag == classfile.TagMethodref || tag == classfile.TagInterfaceMethodref && v.file.Major >= classfile.Java8)
	case classfile.Invokeinterface:
		v.requireEntry(tag == classfile.TagInterfaceMethodref)
	case classfile.Invokedynamic:
		v.requireEntry(tag == classfile.TagInvokeDynamic)
	default:
		v.requireEntry(tag == classfile.TagClass)
		v.checkClassOperand()
	}
	if in.Op.Has(classfile.Invokes) {
		v.checkCallOperands()
	}
}

func (v *verifier) checkClassOperand() {
	dimensions := classfile.Dimensions(v.pool.ClassName(v.in.Index))
	switch op, count := v.in.Op, int(v.in.Value); {
	case op == classfile.New && dimensions > 0:
		v.reject("Illegal new instruction", "Illegal creation of multi-dimensional array")
	case op == classfile.Anewarray && dimensions >= classfile.MaxArrayDimensions:
		v.reject("Illegal anewarray instruction, array has more than 255 dimensions", "Array with too many dimensions")
	case op == classfile.Multianewarray && dimensions == 0:
		v.reject("Illegal constant pool index in multianewarray instruction", "Illegal dimension argument")
	case op == classfile.Multianewarray && (count == 0 || count > dimensions):
		v.reject(fmt.Sprint("Illegal dimension in multianewarray instruction: ", count), "Illegal dimension argument")
	}
}

func (v *verifier) checkCallOperands() {
	in, callee := &v.in, v.member()
	reserved := v.code.Bytecode[in.BCI+3 : in.Next]
	switch {
	case in.Op == classfile.Invokeinterface && int(in.Value) != 1+int(callee.slots):
		v.reject("Inconsistent args count operand in invokeinterface", "Inconsistent args_size for invokeinterface")
	case in.Op == classfile.Invokeinterface && reserved[1] != 0:
		v.rejectAlike("Fourth operand byte of invokeinterface must be zero")
	case in.Op == classfile.Invokedynamic && reserved[0]|reserved[1] != 0:
		v.rejectAlike("Third and fourth operand bytes of invokedynamic must be zero")
	case callee.isConstructor && in.Op != classfile.Invokespecial:
		v.reject("Illegal call to internal method", "Must call initializers using invokespecial")
	case callee.isClassInitializer:
		v.rejectAlike("Illegal call to internal method")
	case callee.isConstructor && callee.value != top:
		v.rejectAlike("Return type must be void in <init> method")
	case in.Op == classfile.Invokespecial && !callee.isConstructor:
		v.checkSpecialTarget(callee.class)
	}
}

// checkSpecialTarget checks that invokespecial names this class, a superclass or a direct superinterface.
func (v *verifier) checkSpecialTarget(class vtype) {
	const inference = "Illegal use of nonvirtual function call"
	name := v.names.of(class).name
	isNamed := func(index uint16) bool { return v.pool.ClassName(index) == name }
	switch {
	case class == v.self || isNamed(v.file.SuperClass):
	case v.inferring:
		if !v.isSuperclassName(class) {
			v.rejectAlike(inference)
		}
	case slices.ContainsFunc(v.file.Interfaces, isNamed):
	case !v.assignable(v.self, class):
		v.reject("Bad invokespecial instruction: current class isn't assignable to reference class.", inference)
	case class != object && v.isInterface(class):
		v.reject("Bad invokespecial instruction: interface method to invoke is not in a direct superinterface.", inference)
	}
}
