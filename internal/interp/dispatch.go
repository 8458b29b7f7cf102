package interp

import (
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

// The accessors below must stay tiny: Go inlines little into a function as big as dispatch.

// slots is a frame, seen as its slots.
type slots struct{ header unsafe.Pointer }

func (f slots) at(slot int) *vm.Value {
	return (*vm.Value)(unsafe.Add(f.header, vm.FrameHeaderSize+slot*8))
}

func (f slots) a(in instruction) *vm.Value {
	return (*vm.Value)(unsafe.Add(f.header, vm.FrameHeaderSize+uintptr(uint16(in>>8))*8))
}

func (f slots) b(in instruction) vm.Value {
	return *(*vm.Value)(unsafe.Add(f.header, vm.FrameHeaderSize+uintptr(uint16(in>>24))*8))
}

func (f slots) c(in instruction) vm.Value {
	return *(*vm.Value)(unsafe.Add(f.header, vm.FrameHeaderSize+uintptr(in>>40)*8))
}

// memory is the address space, without the safety of heap.Space's types.
type memory struct{ base unsafe.Pointer }

func (m memory) at(addr uint32) unsafe.Pointer { return unsafe.Add(m.base, addr) }

func (m memory) object(ref vm.Value) unsafe.Pointer {
	return unsafe.Add(m.base, uintptr(uint32(ref))<<heap.RefShift)
}

func (m memory) dirty(slot unsafe.Pointer) {
	*(*byte)(unsafe.Add(m.base, int((uintptr(slot)-uintptr(m.base))>>heap.CardShift)+heap.CardTableStart)) = heap.DirtyCard
}

// classOf takes the address of an object.
func (m memory) classOf(obj unsafe.Pointer) *vm.ClassRecord {
	return (*vm.ClassRecord)(unsafe.Add(m.base, *(*uint32)(obj)))
}

func (in instruction) class() uint32 { return uint32(in>>40) << vm.ClassAlignShift }

// from returns the pc just before the target of a jump at pc.
func (in instruction) from(pc unsafe.Pointer) unsafe.Pointer {
	return unsafe.Add(pc, (int(in)>>40-1)*instructionSize)
}

func length(array unsafe.Pointer) uint32 { return *(*uint32)(unsafe.Add(array, heap.LengthOffset)) }

func element(array unsafe.Pointer, index uint32, size uintptr) unsafe.Pointer {
	return unsafe.Add(array, heap.ElementsOffset+uintptr(index)*size)
}

// dispatch runs instructions from the innermost frame's PC, through calls and returns among
// interpreted frames, until one needs more than it can do. It returns that one undone, with
// t.Top and the PC at it, and, if it is a call whose method has been found, the method.
//
// It calls nothing, so that Go keeps its state in registers.
//
//go:norace
//go:nocheckptr
func dispatch(t *vm.Thread) (undone instruction, callee vm.MethodID) {
	mem, f := memory{t.Base()}, slots{t.StackPointer(t.Top)}
	// Advancing pc at the top lets each case jump straight there. Every taken branch that is
	// saved leaves the predictor more history to tell the next instruction by.
	pc := mem.at(uint32((*vm.FrameHeader)(f.header).PC) - instructionSize)
	for {
		pc = unsafe.Add(pc, instructionSize)
		in := *(*instruction)(pc)
		var method uint32
		switch in.op() {
		case opMove, opL2I:
			*f.a(in) = f.b(in)
		case opConst:
			*f.a(in) = vm.Value(int64(in) >> 32)
		case opConstWide:
			pc = unsafe.Add(pc, instructionSize)
			*f.a(in) = *(*vm.Value)(pc)

		case opIAdd, opLAdd:
			*f.a(in) = f.b(in) + f.c(in)
		case opISub, opLSub:
			*f.a(in) = f.b(in) - f.c(in)
		case opIMul, opLMul:
			*f.a(in) = f.b(in) * f.c(in)
		case opINeg, opLNeg:
			*f.a(in) = -f.b(in)
		case opIAnd, opLAnd:
			*f.a(in) = f.b(in) & f.c(in)
		case opIOr, opLOr:
			*f.a(in) = f.b(in) | f.c(in)
		case opIXor, opLXor:
			*f.a(in) = f.b(in) ^ f.c(in)
		case opIShl:
			*f.a(in) = f.b(in) << (f.c(in) & 31)
		case opLShl:
			*f.a(in) = f.b(in) << (f.c(in) & 63)
		case opIShr:
			*f.a(in) = vm.Value(int32(f.b(in)) >> (f.c(in) & 31))
		case opLShr:
			*f.a(in) = vm.Value(int64(f.b(in)) >> (f.c(in) & 63))
		case opIUshr:
			*f.a(in) = vm.Value(uint32(f.b(in)) >> (f.c(in) & 31))
		case opLUshr:
			*f.a(in) = f.b(in) >> (f.c(in) & 63)
		case opAddConst:
			*f.a(in) = f.b(in) + vm.Value(in.c())
		case opMulConst:
			*f.a(in) = f.b(in) * vm.Value(in.c())
		case opAndConst:
			*f.a(in) = f.b(in) & vm.Value(in.c())
		case opShlConst:
			*f.a(in) = f.b(in) << (in.c() & 63)
		case opIShrConst:
			*f.a(in) = vm.Value(int32(f.b(in)) >> (in.c() & 31))
		case opIUshrConst:
			*f.a(in) = vm.Value(uint32(f.b(in)) >> (in.c() & 31))
		case opIDiv:
			divisor := int32(f.c(in))
			if divisor == 0 {
				goto leave
			}
			*f.a(in) = vm.Value(int32(f.b(in)) / divisor)
		case opIRem:
			divisor := int32(f.c(in))
			if divisor == 0 {
				goto leave
			}
			*f.a(in) = vm.Value(int32(f.b(in)) % divisor)
		case opLDiv:
			divisor := int64(f.c(in))
			if divisor == 0 {
				goto leave
			}
			*f.a(in) = vm.Value(int64(f.b(in)) / divisor)
		case opLRem:
			divisor := int64(f.c(in))
			if divisor == 0 {
				goto leave
			}
			*f.a(in) = vm.Value(int64(f.b(in)) % divisor)

		case opFAdd:
			*f.a(in) = vm.Float(f.b(in).Float() + f.c(in).Float())
		case opFSub:
			*f.a(in) = vm.Float(f.b(in).Float() - f.c(in).Float())
		case opFMul:
			*f.a(in) = vm.Float(f.b(in).Float() * f.c(in).Float())
		case opFDiv:
			*f.a(in) = vm.Float(f.b(in).Float() / f.c(in).Float())
		case opFNeg:
			*f.a(in) = f.b(in) ^ 1<<31
		case opDAdd:
			*f.a(in) = vm.Double(f.b(in).Double() + f.c(in).Double())
		case opDSub:
			*f.a(in) = vm.Double(f.b(in).Double() - f.c(in).Double())
		case opDMul:
			*f.a(in) = vm.Double(f.b(in).Double() * f.c(in).Double())
		case opDDiv:
			*f.a(in) = vm.Double(f.b(in).Double() / f.c(in).Double())
		case opDNeg:
			*f.a(in) = f.b(in) ^ 1<<63

		case opI2L:
			*f.a(in) = vm.Value(int32(f.b(in)))
		case opI2B:
			*f.a(in) = vm.Value(int8(f.b(in)))
		case opI2C:
			*f.a(in) = vm.Value(uint16(f.b(in)))
		case opI2S:
			*f.a(in) = vm.Value(int16(f.b(in)))
		case opI2F:
			*f.a(in) = vm.Float(float32(int32(f.b(in))))
		case opI2D:
			*f.a(in) = vm.Double(float64(int32(f.b(in))))
		case opL2F:
			*f.a(in) = vm.Float(float32(int64(f.b(in))))
		case opL2D:
			*f.a(in) = vm.Double(float64(int64(f.b(in))))
		case opF2D:
			*f.a(in) = vm.Double(float64(f.b(in).Float()))
		case opD2F:
			*f.a(in) = vm.Float(float32(f.b(in).Double()))
		case opD2I, opD2L:
			x := f.b(in).Double()
			if !(x > math.MinInt32 && x < math.MaxInt32) {
				goto leave
			}
			*f.a(in) = vm.Value(int64(x))

		case opLCmp:
			x, y := int64(f.b(in)), int64(f.c(in))
			*f.a(in) = vm.Bool(x > y) - vm.Bool(x < y)
		case opFCmpL:
			x, y := f.b(in).Float(), f.c(in).Float()
			*f.a(in) = vm.Bool(x > y) + vm.Bool(x >= y) - 1
		case opFCmpG:
			x, y := f.b(in).Float(), f.c(in).Float()
			*f.a(in) = 1 - vm.Bool(x < y) - vm.Bool(x <= y)
		case opDCmpL:
			x, y := f.b(in).Double(), f.c(in).Double()
			*f.a(in) = vm.Bool(x > y) + vm.Bool(x >= y) - 1
		case opDCmpG:
			x, y := f.b(in).Double(), f.c(in).Double()
			*f.a(in) = 1 - vm.Bool(x < y) - vm.Bool(x <= y)

		case opIfEq:
			if int32(*f.a(in)) == int32(f.b(in)) {
				pc = in.from(pc)
			}
		case opIfNe:
			if int32(*f.a(in)) != int32(f.b(in)) {
				pc = in.from(pc)
			}
		case opIfLt:
			if int32(*f.a(in)) < int32(f.b(in)) {
				pc = in.from(pc)
			}
		case opIfGe:
			if int32(*f.a(in)) >= int32(f.b(in)) {
				pc = in.from(pc)
			}
		case opIfGt:
			if int32(*f.a(in)) > int32(f.b(in)) {
				pc = in.from(pc)
			}
		case opIfLe:
			if int32(*f.a(in)) <= int32(f.b(in)) {
				pc = in.from(pc)
			}
		case opIfEqConst:
			if int32(*f.a(in)) == in.smallB() {
				pc = in.from(pc)
			}
		case opIfNeConst:
			if int32(*f.a(in)) != in.smallB() {
				pc = in.from(pc)
			}
		case opIfLtConst:
			if int32(*f.a(in)) < in.smallB() {
				pc = in.from(pc)
			}
		case opIfGeConst:
			if int32(*f.a(in)) >= in.smallB() {
				pc = in.from(pc)
			}
		case opIfGtConst:
			if int32(*f.a(in)) > in.smallB() {
				pc = in.from(pc)
			}
		case opIfLeConst:
			if int32(*f.a(in)) <= in.smallB() {
				pc = in.from(pc)
			}
		case opIfLongEq:
			if int64(*f.a(in)) == int64(f.b(in)) {
				pc = in.from(pc)
			}
		case opIfLongNe:
			if int64(*f.a(in)) != int64(f.b(in)) {
				pc = in.from(pc)
			}
		case opIfLongLt:
			if int64(*f.a(in)) < int64(f.b(in)) {
				pc = in.from(pc)
			}
		case opIfLongGe:
			if int64(*f.a(in)) >= int64(f.b(in)) {
				pc = in.from(pc)
			}
		case opIfLongGt:
			if int64(*f.a(in)) > int64(f.b(in)) {
				pc = in.from(pc)
			}
		case opIfLongLe:
			if int64(*f.a(in)) <= int64(f.b(in)) {
				pc = in.from(pc)
			}
		case opJump:
			pc = in.from(pc)
		case opJumpLoop:
			pc = unsafe.Add(pc, in.c()*instructionSize)
			fallthrough
		case opLoop:
			record := (*vm.MethodRecord)(mem.at(uint32((*vm.FrameHeader)(f.header).Method)))
			if record.LoopBudget <= 0 {
				in = *(*instruction)(pc)
				goto leave
			}
			record.LoopBudget--
		case opTableSwitch:
			pc = unsafe.Add(pc, instructionSize)
			pc = unsafe.Add(pc, uintptr(min(uint32(*f.a(in))-*(*uint32)(pc), in.word()))*instructionSize)
			pc = (*instruction)(pc).from(pc)
		case opLookupSwitch:
			key, cases := int32(*f.a(in)), unsafe.Add(pc, instructionSize)
			pc = unsafe.Add(cases, uintptr(in.word())*instructionSize)
			for low, high := uintptr(0), uintptr(in.word()); low < high; {
				middle := (low + high) / 2
				if found := *(*int32)(unsafe.Add(cases, middle*instructionSize)); found < key {
					low = middle + 1
				} else if high = middle; found == key {
					pc = unsafe.Add(cases, middle*instructionSize)
					break
				}
			}
			pc = (*instruction)(pc).from(pc)

		case opLoad8:
			array, index := mem.object(f.b(in)), uint32(f.c(in))
			if array == mem.base || index >= length(array) {
				goto leave
			}
			*f.a(in) = vm.Value(*(*int8)(element(array, index, 1)))
		case opLoadChar:
			array, index := mem.object(f.b(in)), uint32(f.c(in))
			if array == mem.base || index >= length(array) {
				goto leave
			}
			*f.a(in) = vm.Value(*(*uint16)(element(array, index, 2)))
		case opLoadShort:
			array, index := mem.object(f.b(in)), uint32(f.c(in))
			if array == mem.base || index >= length(array) {
				goto leave
			}
			*f.a(in) = vm.Value(*(*int16)(element(array, index, 2)))
		case opLoad32:
			array, index := mem.object(f.b(in)), uint32(f.c(in))
			if array == mem.base || index >= length(array) {
				goto leave
			}
			*f.a(in) = vm.Value(*(*uint32)(element(array, index, 4)))
		case opLoad64:
			array, index := mem.object(f.b(in)), uint32(f.c(in))
			if array == mem.base || index >= length(array) {
				goto leave
			}
			*f.a(in) = vm.Value(*(*uint64)(element(array, index, 8)))
		case opStore8:
			array, index := mem.object(f.b(in)), uint32(f.c(in))
			if array == mem.base || index >= length(array) {
				goto leave
			}
			value := uint8(*f.a(in))
			if value > 1 && mem.classOf(array) == t.VM.Known.Arrays[classfile.Boolean].ClassRecord {
				value &= 1
			}
			*(*uint8)(element(array, index, 1)) = value
		case opStore16:
			array, index := mem.object(f.b(in)), uint32(f.c(in))
			if array == mem.base || index >= length(array) {
				goto leave
			}
			*(*uint16)(element(array, index, 2)) = uint16(*f.a(in))
		case opStore32:
			array, index := mem.object(f.b(in)), uint32(f.c(in))
			if array == mem.base || index >= length(array) {
				goto leave
			}
			*(*uint32)(element(array, index, 4)) = uint32(*f.a(in))
		case opStore64:
			array, index := mem.object(f.b(in)), uint32(f.c(in))
			if array == mem.base || index >= length(array) {
				goto leave
			}
			*(*uint64)(element(array, index, 8)) = uint64(*f.a(in))
		case opStoreRef:
			array, index := mem.object(f.b(in)), uint32(f.c(in))
			if array == mem.base || index >= length(array) {
				goto leave
			}
			if value := mem.object(*f.a(in)); value != mem.base {
				want := mem.classOf(array).ElementID
				depth := (*vm.ClassRecord)(mem.at(uint32(want))).DisplayIndex
				if *(*vm.ClassID)(value) != want && mem.classOf(value).Display[depth%vm.DisplaySize] != want {
					goto leave
				}
			}
			platform.Publish((*uint32)(element(array, index, heap.RefSize)), uint32(*f.a(in)))
			mem.dirty(element(array, index, heap.RefSize))
		case opLength:
			obj := mem.object(f.b(in))
			if obj == mem.base {
				goto leave
			}
			*f.a(in) = vm.Value(length(obj))

		case opGet8:
			obj := mem.object(f.b(in))
			if obj == mem.base {
				goto leave
			}
			*f.a(in) = vm.Value(*(*int8)(unsafe.Add(obj, in.c())))
		case opGetChar:
			obj := mem.object(f.b(in))
			if obj == mem.base {
				goto leave
			}
			*f.a(in) = vm.Value(*(*uint16)(unsafe.Add(obj, in.c())))
		case opGetShort:
			obj := mem.object(f.b(in))
			if obj == mem.base {
				goto leave
			}
			*f.a(in) = vm.Value(*(*int16)(unsafe.Add(obj, in.c())))
		case opGet32:
			obj := mem.object(f.b(in))
			if obj == mem.base {
				goto leave
			}
			*f.a(in) = vm.Value(*(*uint32)(unsafe.Add(obj, in.c())))
		case opGet64:
			obj := mem.object(f.b(in))
			if obj == mem.base {
				goto leave
			}
			*f.a(in) = vm.Value(*(*uint64)(unsafe.Add(obj, in.c())))
		case opGetVolatile32:
			obj := mem.object(f.b(in))
			if obj == mem.base {
				goto leave
			}
			*f.a(in) = vm.Value(atomic.LoadUint32((*uint32)(unsafe.Add(obj, in.c()))))
		case opPutBool:
			obj := mem.object(f.b(in))
			if obj == mem.base {
				goto leave
			}
			*(*uint8)(unsafe.Add(obj, in.c())) = uint8(*f.a(in)) & 1
		case opPut8:
			obj := mem.object(f.b(in))
			if obj == mem.base {
				goto leave
			}
			*(*uint8)(unsafe.Add(obj, in.c())) = uint8(*f.a(in))
		case opPut16:
			obj := mem.object(f.b(in))
			if obj == mem.base {
				goto leave
			}
			*(*uint16)(unsafe.Add(obj, in.c())) = uint16(*f.a(in))
		case opPut32:
			obj := mem.object(f.b(in))
			if obj == mem.base {
				goto leave
			}
			*(*uint32)(unsafe.Add(obj, in.c())) = uint32(*f.a(in))
		case opPut64:
			obj := mem.object(f.b(in))
			if obj == mem.base {
				goto leave
			}
			*(*uint64)(unsafe.Add(obj, in.c())) = uint64(*f.a(in))
		case opPutRef:
			obj := mem.object(f.b(in))
			if obj == mem.base {
				goto leave
			}
			platform.Publish((*uint32)(unsafe.Add(obj, in.c())), uint32(*f.a(in)))
			mem.dirty(unsafe.Add(obj, in.c()))

		// Another thread may have initialised the class and then linked the instruction, and what follows must see all
		// that it wrote (JLS 12.4.2). A static call's load of its budget acquires too, as the wider loads here do.
		case opGetStatic8:
			platform.Acquire((*uint64)(pc))
			*f.a(in) = vm.Value(*(*int8)(mem.at(in.word())))
		case opGetStatic32:
			*f.a(in) = vm.Value(atomic.LoadUint32((*uint32)(mem.at(in.word()))))
		case opGetStatic64:
			*f.a(in) = vm.Value(atomic.LoadUint64((*uint64)(mem.at(in.word()))))
		case opPutStatic32:
			platform.Acquire((*uint64)(pc))
			*(*uint32)(mem.at(in.word())) = uint32(*f.a(in))
		case opPutStatic64:
			platform.Acquire((*uint64)(pc))
			*(*vm.Value)(mem.at(in.word())) = *f.a(in)
		case opPutStaticRef:
			platform.Acquire((*uint64)(pc))
			platform.Publish((*uint32)(mem.at(in.word())), uint32(*f.a(in)))
			mem.dirty(mem.at(in.word()))

		case opNew:
			platform.Acquire((*uint64)(pc))
			obj, units := t.Buffer.Top, heap.Ref((*vm.ClassRecord)(mem.at(in.word())).Size>>heap.RefShift)
			if units > t.Buffer.End-obj {
				goto leave
			}
			t.Buffer.Top = obj + units
			*(*uint32)(mem.object(vm.Value(obj))) = in.word()
			*f.a(in) = vm.Value(obj)
		case opNewArray:
			obj, count := t.Buffer.Top, uintptr(uint32(f.b(in)))
			size := count << ((*vm.ClassRecord)(mem.at(in.class())).ElementShift & 3)
			units := (size + heap.ElementsOffset + heap.ObjectAlign - 1) >> heap.RefShift
			if units > uintptr(t.Buffer.End-obj) {
				goto leave
			}
			t.Buffer.Top = obj + heap.Ref(units)
			array := mem.object(vm.Value(obj))
			*(*uint32)(array), *(*uint32)(unsafe.Add(array, heap.LengthOffset)) = in.class(), uint32(count)
			*f.a(in) = vm.Value(obj)
		case opCheckCast, opInstanceOf:
			obj, is := mem.object(f.b(in)), false
			if obj != mem.base {
				class := mem.classOf(obj)
				if depth := (*vm.ClassRecord)(mem.at(in.class())).DisplayIndex; depth < vm.DisplaySize {
					is = uint32(class.Display[depth]) == in.class()
				} else {
					table := class.Answers.Word()
					answer := *(*uint64)(mem.at(uint32(table) + vm.AnswerHash(in.class())&uint32(table>>32)))
					if uint32(answer) != in.class() {
						goto leave
					}
					is = answer>>32 == vm.AnswerYes
				}
			}
			if in.op() == opInstanceOf {
				*f.a(in) = vm.Bool(is)
			} else if !is && obj != mem.base {
				goto leave
			}

		case opCallStatic:
			method = in.word()
			goto call
		case opCallDirect:
			if uint32(*f.a(in)) == 0 {
				goto leave
			}
			method = in.word()
			goto call
		case opCallVirtual:
			receiver := mem.object(*f.a(in))
			if receiver == mem.base {
				goto leave
			}
			method = *(*uint32)(mem.at(*(*uint32)(receiver) + in.word()))
			goto call
		case opCallInterface:
			receiver := mem.object(*f.a(in))
			if receiver == mem.base {
				goto leave
			}
			table := mem.classOf(receiver).Answers.Word()
			for at := vm.AnswerHash(in.word()); ; at += 8 {
				answer := *(*uint64)(mem.at(uint32(table) + at&uint32(table>>32)))
				if method = uint32(answer >> 32); uint32(answer) == in.word() {
					goto call
				} else if answer == 0 {
					goto leave
				}
			}
		case opCallChecked:
			receiver, site := mem.object(*f.a(in)), (*checkedCall)(mem.at(in.word()))
			if receiver == mem.base {
				goto leave
			}
			// The receiver's class must have both answers already: that it has the interface, and which method it selects.
			table, key := mem.classOf(receiver).Answers.Word(), uint32(site.named)
			for at := vm.AnswerHash(key); ; at += 8 {
				answer := *(*uint64)(mem.at(uint32(table) + at&uint32(table>>32)))
				switch method = uint32(answer >> 32); {
				case answer == 0:
					goto leave
				case uint32(answer) != key:
				case method == vm.AnswerNo:
					goto leave
				case method == vm.AnswerYes:
					key = uint32(site.method)
					at = vm.AnswerHash(key) - 8
				default:
					goto call
				}
			}
		case opCallSite:
			site := *(*uint64)(mem.at(in.word()))
			if method = uint32(site); site>>32 != 0 {
				*f.at(in.a() + int((*vm.MethodRecord)(mem.at(method)).ArgCount) - 1) = vm.Value(*(*uint32)(mem.at(uint32(site >> 32))))
			}
			goto call
		case opCallBasic:
			handle, offsets := mem.object(*f.a(in)), &t.VM.Offsets
			if handle == mem.base {
				goto leave
			}
			form := mem.object(vm.Value(*(*uint32)(unsafe.Add(handle, offsets.HandleForm))))
			member := mem.object(vm.Value(*(*uint32)(unsafe.Add(form, offsets.FormEntry))))
			method = *(*uint32)(unsafe.Add(member, offsets.MemberTarget))
			goto call
		case opCallMember:
			method = *(*uint32)(unsafe.Add(mem.object(*f.at(in.a() + int(in.tag()))), t.VM.Offsets.MemberTarget))
			goto call

		case opReturn, opReturnBool:
			header, result := (*vm.FrameHeader)(f.header), *f.a(in)
			if header.Flags != 0 {
				goto leave
			}
			if in.op() == opReturnBool {
				result &= 1
			}
			f.header = unsafe.Add(f.header, header.Link)
			pc = mem.at(uint32((*vm.FrameHeader)(f.header).PC))
			*f.a(*(*instruction)(pc)) = result

		default:
			goto leave
		}
		continue

	call:
		// A method has a budget only while it can be run from here, so that is read before its code and its frame's size.
		if record := (*vm.MethodRecord)(mem.at(method)); atomic.LoadInt32(&record.CallBudget) > 0 && uintptr(f.header)-uintptr(record.FrameSize) >= t.StackLimit {
			record.CallBudget--
			(*vm.FrameHeader)(f.header).PC = heap.Addr(uintptr(pc) - uintptr(mem.base))
			args := unsafe.Pointer(f.a(in))
			f.header = unsafe.Add(f.header, -int(record.FrameSize))
			*(*vm.FrameHeader)(f.header) = vm.FrameHeader{Method: vm.MethodID(method), Link: record.FrameSize}
			*f.at(0), *f.at(1), *f.at(2) = *(*vm.Value)(args), *(*vm.Value)(unsafe.Add(args, 8)), *(*vm.Value)(unsafe.Add(args, 16))
			for i := minSlots; i < int(record.ArgCount); i++ {
				*f.at(i) = *(*vm.Value)(unsafe.Add(args, i*8))
			}
			pc = mem.at(uint32(record.Code) - instructionSize)
			continue
		}
		callee = vm.MethodID(method)

	leave:
		(*vm.FrameHeader)(f.header).PC = heap.Addr(uintptr(pc) - uintptr(mem.base))
		t.Top = vm.StackOffset(t.StackEnd - uintptr(f.header))
		return in, callee
	}
}
