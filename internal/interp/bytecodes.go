package interp

import (
	"math"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// This file translates each kind of bytecode.

func (tr *translator) instruction(in *classfile.Instruction) {
	info := in.Op.Info()
	switch code := in.Op; {
	case code == classfile.Nop:
	case code <= classfile.Ldc2W:
		tr.constant(in)
	case code <= classfile.Aload:
		tr.stack = append(tr.stack, operand{slot: slotOf(tr.localSlots, in.Local), wide: info.Kind.Slots() == 2})
	case code <= classfile.Saload:
		array := tr.use(1)
		tr.produce(arrayOps(info.Kind).load, array, tr.use(0), 2, info.Kind)
	case code <= classfile.Astore:
		tr.store(slotOf(tr.localSlots, in.Local))
	case code <= classfile.Sastore:
		array, index := tr.use(2), tr.use(1)
		tr.emit(encode(arrayOps(info.Kind).store, tr.use(0), array, index))
		tr.drop(3)
	case code <= classfile.Swap:
		tr.shuffle(code)
	case code == classfile.Iinc:
		slot := slotOf(tr.localSlots, in.Local)
		tr.protect(slot, 0)
		tr.emit(encode(opAddConst, slot, slot, int(in.Value)))
	case code == classfile.Lcmp && tr.compareLongs(in):
	case code <= classfile.Dcmpg:
		tr.arithmetic(code, len(info.Pops), classfile.KindOf(info.Pushes))
	case code.Has(classfile.Branches | classfile.Switches):
		tr.branch(in)
	case code.Has(classfile.Returns):
		tr.leave()
	case code.Has(classfile.Invokes):
		tr.call(in)
	default:
		tr.objectOperation(in)
	}
}

func (tr *translator) constant(in *classfile.Instruction) {
	switch code := in.Op; {
	case code >= classfile.Fconst0 && code <= classfile.Fconst2:
		tr.pushConstant(int32(math.Float32bits(float32(code-classfile.Fconst0))), false)
	case code == classfile.Dconst0 || code == classfile.Dconst1:
		tr.wideConstant(math.Float64bits(float64(code - classfile.Dconst0)))
	case code < classfile.Ldc:
		tr.pushConstant(in.Value, code == classfile.Lconst0 || code == classfile.Lconst1)
	default:
		switch tr.pool.Tag(in.Index) {
		case classfile.TagInteger, classfile.TagFloat:
			value, _ := tr.m.Class.ResolveConstant(nil, in.Index) // numbers cannot fail
			tr.pushConstant(value.Int(), false)
		case classfile.TagLong, classfile.TagDouble:
			value, _ := tr.m.Class.ResolveConstant(nil, in.Index)
			tr.wideConstant(uint64(value))
		default:
			tr.produce(opLink, 0, 0, 0, tr.pool.ConstantKind(in.Index))
		}
	}
}

func (tr *translator) wideConstant(bits uint64) {
	if int64(int32(bits)) == int64(bits) {
		tr.pushConstant(int32(bits), true)
		return
	}
	tr.emit(encode(opConstWide, tr.push(classfile.Long), 0, 0))
	tr.emit(instruction(bits))
}

func arrayOps(kind classfile.Kind) (ops struct{ load, store op }) {
	switch kind {
	case classfile.Byte, classfile.Boolean:
		ops.load, ops.store = opLoad8, opStore8
	case classfile.Char:
		ops.load, ops.store = opLoadChar, opStore16
	case classfile.Short:
		ops.load, ops.store = opLoadShort, opStore16
	case classfile.Long, classfile.Double:
		ops.load, ops.store = opLoad64, opStore64
	case classfile.Reference:
		ops.load, ops.store = opLoad32, opStoreRef
	default:
		ops.load, ops.store = opLoad32, opStore32
	}
	return ops
}

func (tr *translator) shuffle(code classfile.Opcode) {
	switch code {
	case classfile.Pop, classfile.Pop2:
		tr.drop(tr.operandsIn(int(code-classfile.Pop)+1, 0))
	case classfile.Swap:
		tr.duplicate(1, 1) // into the spare slot at worst
		tr.drop(1)
	default:
		form := int(code - classfile.Dup)
		tr.duplicate(form/3+1, form%3)
	}
}

func (tr *translator) arithmetic(code classfile.Opcode, operands int, result classfile.Kind) {
	generic := opIAdd + op(code-classfile.Iadd)
	if operands == 1 {
		tr.produce(generic, tr.use(0), 0, 1, result)
		return
	}
	left := tr.use(1)
	if right := tr.top(0); right.constant {
		if o, value, ok := withConstant(code, right.value); ok && fitsC(value) {
			tr.produce(o, left, int(value), 2, result)
			return
		}
	}
	tr.produce(generic, left, tr.use(0), 2, result)
}

// withConstant returns the operation for a right operand that is constant. The low half of a sum,
// a product or a left shift does not depend on the high half, so ints and longs share those.
func withConstant(bytecode classfile.Opcode, value int32) (op, int32, bool) {
	switch bytecode {
	case classfile.Iadd, classfile.Ladd:
		return opAddConst, value, true
	case classfile.Isub, classfile.Lsub:
		return opAddConst, -value, true
	case classfile.Imul, classfile.Lmul:
		return opMulConst, value, true
	case classfile.Iand, classfile.Land:
		return opAndConst, value, true
	case classfile.Ishl:
		return opShlConst, value & 31, true
	case classfile.Lshl:
		return opShlConst, value & 63, true
	case classfile.Ishr:
		return opIShrConst, value, true
	case classfile.Iushr:
		return opIUshrConst, value, true
	}
	return 0, 0, false
}

// compareLongs translates an lcmp together with the branch after it, if it can.
func (tr *translator) compareLongs(in *classfile.Instruction) bool {
	next := classfile.Decode(tr.bytecode, in.Next)
	if tr.plain || next.Op < classfile.Ifeq || next.Op > classfile.Ifle || tr.labels[in.Next].target {
		return false
	}
	tr.conditional(opIfLongEq+op(next.Op-classfile.Ifeq), next.Target)
	in.Next = next.Next
	return true
}

func (tr *translator) conditional(o op, target int) {
	tr.settleBelow(2)
	left, right := tr.use(1), *tr.top(0)
	if o <= opIfLe && right.constant && right.value == int32(int16(right.value)) {
		o, right.slot = o-opIfEq+opIfEqConst, int(right.value)
	} else {
		right.slot = tr.use(0)
	}
	tr.drop(2)
	tr.emitJump(encode(o, left, right.slot, 0), target)
}

func (tr *translator) branch(in *classfile.Instruction) {
	switch code := in.Op; {
	case code <= classfile.Ifle:
		tr.pushConstant(0, false)
		tr.conditional(opIfEq+op(code-classfile.Ifeq), in.Target)
	case code <= classfile.IfAcmpne:
		tr.conditional(opIfEq+op(code-classfile.IfIcmpeq)%6, in.Target)
	case code == classfile.Ifnull || code == classfile.Ifnonnull:
		tr.pushConstant(0, false)
		tr.conditional(opIfEq+op(code-classfile.Ifnull), in.Target)
	case code == classfile.Goto:
		tr.settleBelow(0)
		o := opJump
		if tr.labels[in.Target].loop {
			o = opJumpLoop
		}
		tr.emitJump(encode(o, 0, 0, 0), in.Target)
	default:
		tr.settleBelow(1)
		table, o := in.Switch(tr.bytecode), opTableSwitch+op(code-classfile.Tableswitch)
		tr.emit(encodeWord(o, tr.use(0), 0, uint32(table.Len())))
		tr.drop(1)
		for i := range table.Len() {
			key, target := table.Case(i)
			tr.emitJump(instruction(uint32(key)), target)
		}
		tr.emitJump(0, in.Target)
	}
}

// leave translates a return, which narrows an int to the method's result type (JVMS 6.5, ireturn).
func (tr *translator) leave() {
	if tr.listsLocks {
		tr.emit(encode(opCheckLocks, 0, 0, 0))
	}
	o := opReturn
	switch tr.m.Signature().Result {
	case classfile.Void:
		tr.emit(encode(opReturn, 0, 0, 0))
		return
	case classfile.Boolean:
		o = opReturnBool
	case classfile.Byte:
		tr.produce(opI2B, tr.use(0), 0, 1, classfile.Int)
	case classfile.Char:
		tr.produce(opI2C, tr.use(0), 0, 1, classfile.Int)
	case classfile.Short:
		tr.produce(opI2S, tr.use(0), 0, 1, classfile.Int)
	}
	tr.emit(encode(o, tr.use(0), 0, 0))
}

func (tr *translator) call(in *classfile.Instruction) {
	descriptor, args := tr.pool.Descriptor(in.Index), 0
	if in.Op != classfile.Invokestatic && in.Op != classfile.Invokedynamic {
		args++
	}
	for range classfile.Parameters(descriptor) {
		args++
	}
	tr.consumeRun(args, classfile.KindOf(classfile.ReturnType(descriptor)))
}

// consumeRun emits an opLink that takes n operands from their homes, and leaves any result in the first.
func (tr *translator) consumeRun(n int, result classfile.Kind) {
	tr.emit(encode(opLink, tr.settleTop(n), 0, 0))
	if tr.drop(n); result != classfile.Void {
		tr.push(result)
	}
}

func (tr *translator) consume(o op, a, b, operands int) {
	tr.emit(encode(o, a, b, 0))
	tr.drop(operands)
}

func (tr *translator) objectOperation(in *classfile.Instruction) {
	switch in.Op {
	case classfile.Getstatic:
		tr.produce(opLink, 0, 0, 0, classfile.KindOf(tr.pool.Descriptor(in.Index)))
	case classfile.Putstatic:
		tr.consume(opLink, tr.use(0), 0, 1)
	case classfile.Getfield:
		tr.produce(opLink, tr.use(0), 0, 1, classfile.KindOf(tr.pool.Descriptor(in.Index)))
	case classfile.Putfield:
		tr.consume(opLink, tr.use(0), tr.use(1), 2)
	case classfile.New:
		tr.produce(opLink, 0, 0, 0, classfile.Reference)
	case classfile.Newarray:
		array := tr.m.Class.VM.Known.Arrays[classfile.NewarrayKind(int(in.Value))]
		tr.produce(opNewArray, tr.use(0), packClass(array), 1, classfile.Reference)
	case classfile.Anewarray, classfile.Instanceof:
		tr.produce(opLink, tr.use(0), 0, 1, classfile.Int)
	case classfile.Multianewarray:
		tr.consumeRun(int(in.Value), classfile.Reference)
	case classfile.Arraylength:
		tr.produce(opLength, tr.use(0), 0, 1, classfile.Int)
	case classfile.Checkcast:
		tr.consume(opLink, 0, tr.use(0), 0)
	case classfile.Athrow:
		tr.consume(opThrow, 0, tr.use(0), 1)
	case classfile.Monitorenter, classfile.Monitorexit:
		o := opLock
		if tr.listsLocks {
			o = opLockListed
		}
		tr.consume(o+op(in.Op-classfile.Monitorenter), 0, tr.use(0), 1)
	}
}

func packClass(c *vm.Class) int { return int(c.ID >> vm.ClassAlignShift) }
