package verify

import (
	"fmt"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// frame is the type of every slot at one point in a method.
//
// Overwriting half of a long or double leaves the other half as it was. That is sound because a load checks both.
type frame struct {
	locals            []vtype // those past its end are top
	stack             []vtype
	thisUninitialized bool // in a constructor that has yet to call super() or this()
}

func (f *frame) local(slot int) vtype {
	if slot >= len(f.locals) {
		return top
	}
	return f.locals[slot]
}

func (f *frame) setLocal(slot int, t vtype) {
	for slot >= len(f.locals) {
		f.locals = append(f.locals, top)
	}
	f.locals[slot] = t
}

// copyFrom makes f equal to other, reusing f's storage.
func (f *frame) copyFrom(other *frame) {
	f.locals = append(f.locals[:0], other.locals...)
	f.stack = append(f.stack[:0], other.stack...)
	f.thisUninitialized = other.thisUninitialized
}

// replace changes the type of every slot that holds a given one.
func (f *frame) replace(from, to vtype) {
	for _, slots := range [...][]vtype{f.locals, f.stack} {
		for i, t := range slots {
			if t == from {
				slots[i] = to
			}
		}
	}
}

func (v *verifier) push(t vtype) {
	v.stack = appendSlots(v.stack, t)
	v.checkOverflow()
}

func (v *verifier) checkOverflow() {
	if len(v.stack) > v.code.MaxStack {
		v.rejectBecause("Exceeded max stack size.", "Operand stack overflow", "Stack size too large")
	}
}

func (v *verifier) checkDepth(slots int) {
	if len(v.stack) < slots {
		v.rejectBecause("Attempt to pop empty stack.", "Operand stack underflow", "Unable to pop operand off an empty stack")
	}
}

// popSlot pops one slot, whatever it holds.
func (v *verifier) popSlot() vtype {
	v.checkDepth(1)
	t := v.stack[len(v.stack)-1]
	v.stack = v.stack[:len(v.stack)-1]
	return t
}

// pop pops a value that is assignable to want, and returns its own type.
func (v *verifier) pop(want vtype) vtype {
	if want.isWide() {
		if !v.inferring {
			v.checkDepth(2)
		}
		if t := v.popSlot(); t != want.high() {
			v.rejectOperand(badOperand, t, want.high())
		}
	}
	t := v.popSlot()
	if t != want && !v.assignableReference(t, want) {
		v.rejectOperand(badOperand, t, want)
	}
	return t
}

// popReference pops any reference, even one to an object that is not yet initialised.
func (v *verifier) popReference() vtype {
	t := v.popSlot()
	if !t.isReference() {
		v.rejectBecause(v.mismatch(t, "stack", len(v.stack), "reference type"), badOperand, expectingReference)
	}
	return t
}

// shuffle performs pop, dup, swap or a variant, none of which may separate the halves of a value (JVMS 4.10.1.9).
func (v *verifier) shuffle() {
	info := v.in.Op.Info()
	touched := len(info.Pops)
	moved := len(info.Pushes) - touched // what dup copies
	switch {
	case moved == 0:
		moved = 1
	case moved < 0:
		moved = touched
	}
	for depth := 1; depth <= touched; depth++ {
		v.checkDepth(depth)
		slot := len(v.stack) - depth
		if t := v.stack[slot]; t == top && !v.inferring || t.isHigh() && (depth == moved || depth == touched) {
			v.rejectBecause(v.mismatch(t, "stack", slot, "category1 type"), badOperand, "Attempt to split long or double on the stack")
		}
	}
	v.stack = classfile.Shuffle(v.in.Op, v.stack)
	v.checkOverflow()
}

// readLocal returns the type of the current instruction's local variable, which must be of this kind.
func (v *verifier) readLocal(kind classfile.Kind) vtype {
	v.checkLocalIndex()
	slot, want := v.in.Local, typeOfKind(kind)
	t := v.local(slot)
	switch {
	case kind == classfile.Reference:
		if !t.isReference() {
			v.rejectLocal(slot, "reference type")
		}
	case t != want:
		v.rejectLocal(slot, v.names.describe(want))
	case t.isWide() && v.local(slot+1) != t.high():
		v.rejectLocal(slot+1, v.names.describe(t.high()))
	}
	return t
}

func (v *verifier) rejectLocal(slot int, want string) {
	t, first := v.local(slot), v.in.Local
	register := fmt.Sprint(first)
	if v.in.Op.Info().Kind.Slots() == 2 {
		register = fmt.Sprintf("pair %d/%d", first, first+1)
	}
	inference := "Register " + register + " contains wrong type"
	switch {
	case slot >= len(v.locals):
		inference = "Accessing value from uninitialized register " + register
	case t.sort() == returnAddress && v.in.Op == classfile.Aload:
		inference = "Cannot load return address from register " + register
	}
	v.rejectBecause(v.mismatch(t, "locals", slot, want), "Bad local variable type", inference)
}

func (v *verifier) storeLocal(kind classfile.Kind) {
	var t vtype
	switch {
	case kind != classfile.Reference:
		t = v.pop(typeOfKind(kind))
	case len(v.stack) > 0 && v.stack[len(v.stack)-1].sort() == returnAddress:
		t = v.popSlot()
	default:
		t = v.popReference()
	}
	v.checkLocalIndex()
	v.setLocal(v.in.Local, t)
	if t.isWide() {
		v.setLocal(v.in.Local+1, t.high())
	}
}
