package verify

import (
	"fmt"
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// typeCheck verifies the current method in one pass, against its stack maps (JVMS 4.10.1).
func (v *verifier) typeCheck() {
	v.checkHandlerTable()
	v.checkLocalVariableTable()
	v.readStackMaps()
	m, in := &v.maps, &v.in
	m.localsVersion = 1
	m.handlerVersions = append(m.handlerVersions[:0], make([]int, len(v.code.Handlers))...)

	bytecode := v.code.Bytecode
	reachable, nextMap := true, 0
	for bci := 0; bci < len(bytecode); bci = in.Next {
		in.Decode(bytecode, bci)
		v.stackBefore = len(v.stack)
		if nextMap < len(m.offsets) && m.offsets[nextMap] == bci {
			v.enterStackMap(&m.frames[nextMap], reachable)
			nextMap++
		} else if !reachable {
			v.rejectBecause(missingFrame, "Expecting a stack map frame", "")
		}
		if in.Op == classfile.Jsr || in.Op == classfile.Ret {
			v.rejectAlike("Bad instruction: %02x", uint8(in.Op))
		}
		v.checkOperands()
		v.checkInstruction()
		reachable = in.Op.FallsThrough()
	}
	if reachable {
		in.BCI = len(bytecode)
		v.rejectAlike("Control flow falls through code end")
	}
}

func (v *verifier) checkLocalVariableTable() {
	for variable := range v.file.LocalVariables(v.code) {
		switch {
		case !v.isStart(variable.Start):
			v.rejectTable(fmt.Sprint("Illegal local variable table start_pc ", variable.Start), "")
		case !v.isStartOrEnd(variable.End):
			v.rejectTable(fmt.Sprint("Illegal local variable table length ", variable.End-variable.Start), "")
		}
	}
}

func (v *verifier) enterStackMap(declared *frame, fallingIn bool) {
	if fallingIn {
		if reason := v.conflict(&v.frame, declared); reason != "" {
			v.rejectBecause(reason, "Instruction type does not match stack map", "")
		}
	}
	v.copyFrom(declared)
	v.stackBefore = len(v.stack)
	v.maps.localsVersion++
}

func (v *verifier) checkInstruction() {
	in := &v.in
	switch wasUninitialized := v.thisUninitialized; {
	case in.Op.Has(classfile.WritesLocal):
		v.checkHandlers(wasUninitialized)
		v.execute()
		v.maps.localsVersion++
	case v.isConstructorCall():
		// A constructor that throws may or may not have done its work, so a handler must allow for both.
		v.checkHandlers(wasUninitialized)
		v.execute()
		v.maps.localsVersion++
		v.checkHandlers(wasUninitialized)
		v.maps.localsVersion++
	default:
		v.execute()
		for target := range in.Targets(v.code.Bytecode) {
			v.checkBranch(target)
		}
		v.checkHandlers(wasUninitialized)
	}
}

const missingFrame = "Expected stackmap frame at this location."

// declaredAt returns the stack map frame that a branch target or a handler must have.
func (v *verifier) declaredAt(bci int) *frame {
	i, found := slices.BinarySearch(v.maps.offsets, bci)
	if !found {
		v.rejectBecause(missingFrame, fmt.Sprint("Expecting a stackmap frame at branch target ", bci), "")
	}
	return &v.maps.frames[i]
}

func (v *verifier) checkBranch(target int) {
	if offset := target - v.in.BCI; max(offset, -offset) > classfile.MaxCodeLength {
		v.rejectAlike("Illegal target of jump or branch (bci %d + offset %d)", v.in.BCI, offset)
	}
	if reason := v.conflict(&v.frame, v.declaredAt(target)); reason != "" {
		v.rejectBecause(reason, fmt.Sprint("Inconsistent stackmap frames at branch target ", target), "")
	}
}

// checkHandlers checks that the current locals suit every handler of the current instruction (JVMS 4.10.1.6).
func (v *verifier) checkHandlers(thisUninitialized bool) {
	m := &v.maps
	for i, h := range v.code.Handlers {
		if !h.Covers(v.in.BCI) || m.handlerVersions[i] == m.localsVersion {
			continue
		}
		m.handlerVersions[i] = m.localsVersion
		thrown := frame{locals: v.locals, stack: []vtype{v.caught(h)}, thisUninitialized: thisUninitialized}
		if reason := v.conflict(&thrown, v.declaredAt(int(h.Handler))); reason != "" {
			v.rejectBecause(reason, fmt.Sprint("Stack map does not match the one at exception handler ", h.Handler), "")
		}
	}
}

// conflict says why a frame is not assignable to a declared one (JVMS 4.10.1.4), or returns "" if it is.
func (v *verifier) conflict(actual, declared *frame) (reason string) {
	if len(actual.stack) != len(declared.stack) {
		return "Current frame's stack size doesn't match stackmap."
	}
	explain := func(got, want vtype, part string, slot int) string {
		return v.mismatch(got, part, slot, fmt.Sprintf("%s (stack map, %s[%d])", v.names.describe(want), part, slot))
	}
	for slot, want := range declared.locals {
		if got := actual.local(slot); !v.assignable(got, want) {
			return explain(got, want, "locals", slot)
		}
	}
	for slot, want := range declared.stack {
		if got := actual.stack[slot]; !v.assignable(got, want) {
			return explain(got, want, "stack", slot)
		}
	}
	if actual.thisUninitialized && !declared.thisUninitialized {
		return "Current frame's flags are not assignable to stack map frame's."
	}
	return ""
}
