package verify

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// inference is the dataflow analysis of one method (JVMS 4.10.2.2). It keeps a state only where paths can meet, and
// runs the code in between on the verifier's own frame.
type inference struct {
	*verifier
	points      []*joinPoint  // by bci; nil where only the previous instruction leads
	subroutines callChain     // goes with the verifier's frame
	callers     map[int][]int // the bci of every jsr, by its subroutine
	exits       map[int]int   // the bci of each subroutine's ret, once reached
}

// joinPoint is what is known on entry to an instruction, over all the paths found so far.
type joinPoint struct {
	frame
	subroutines      callChain
	reached, changed bool
}

func (v *verifier) infer() {
	n := inference{verifier: v, points: make([]*joinPoint, len(v.code.Bytecode))}
	n.findJoinPoints()
	n.flowTo(0, &v.frame, nil)
	for again := true; again; {
		again = false
		for bci, point := range n.points {
			if point != nil && point.changed {
				point.changed, again = false, true
				n.runFrom(bci)
			}
		}
	}
}

// findJoinPoints also checks the operands of every instruction, reachable or not.
func (n *inference) findJoinPoints() {
	mark := func(bci int) {
		if !n.isStart(bci) {
			n.rejectAlike("Illegal target of jump or branch")
		}
		if n.points[bci] == nil {
			n.points[bci] = &joinPoint{}
		}
	}
	mark(0)
	bytecode, in := n.code.Bytecode, &n.in
	for bci := 0; bci < len(bytecode); bci = in.Next {
		in.Decode(bytecode, bci)
		n.checkOperands()
		for target := range in.Targets(bytecode) {
			mark(target)
		}
		// A return combines the states at a jsr and at a ret, so both are kept.
		if in.Op == classfile.Jsr || in.Op == classfile.Ret {
			mark(bci)
		}
		if in.Op == classfile.Jsr {
			n.addCaller()
			if in.Next < len(bytecode) {
				mark(in.Next)
			}
		}
	}
	n.checkHandlerTable()
	for _, h := range n.code.Handlers {
		mark(int(h.Handler))
	}
}

// runFrom follows the code from one join point until it stops or meets another.
func (n *inference) runFrom(bci int) {
	n.copyFrom(&n.points[bci].frame)
	n.subroutines = n.points[bci].subroutines.clone()
	bytecode, in := n.code.Bytecode, &n.in
	for {
		in.Decode(bytecode, bci)
		wasUninitialized := n.thisUninitialized
		n.flowToHandlers(wasUninitialized)
		switch in.Op {
		case classfile.Jsr:
			n.call()
			return
		case classfile.Ret:
			n.ret()
			return
		}
		n.executeInSubroutines()
		if n.isConstructorCall() {
			n.flowToHandlers(wasUninitialized)
		}
		for target := range in.Targets(bytecode) {
			n.flowTo(target, &n.frame, n.subroutines)
		}
		if !in.Op.FallsThrough() {
			return
		}
		if bci = in.Next; bci == len(bytecode) || n.points[bci] != nil {
			n.flowTo(bci, &n.frame, n.subroutines)
			return
		}
	}
}

func (n *inference) flowToHandlers(thisUninitialized bool) {
	for _, h := range n.code.Handlers {
		if !h.Covers(n.in.BCI) {
			continue
		}
		if n.code.MaxStack == 0 {
			n.rejectAlike("Stack size too large")
		}
		thrown := frame{locals: n.locals, stack: []vtype{n.caught(h)}, thisUninitialized: thisUninitialized}
		n.flowTo(int(h.Handler), &thrown, n.subroutines)
	}
}

// flowTo merges one more path into the join point at bci.
func (n *inference) flowTo(bci int, arriving *frame, subroutines callChain) {
	if bci == len(n.points) {
		n.rejectAlike("Falling off the end of the code")
	}
	point := n.points[bci]
	if !point.reached {
		n.keepFrames(1 + len(subroutines))
		point.copyFrom(arriving)
		point.subroutines, point.reached, point.changed = subroutines.clone(), true, true
		return
	}
	widen := func(known *vtype, t vtype) {
		if merged := n.merge(*known, t); merged != *known {
			*known, point.changed = merged, true
		}
	}
	if len(arriving.stack) != len(point.stack) {
		n.rejectAlike("Inconsistent stack height %d != %d", len(arriving.stack), len(point.stack))
	}
	if !slices.Equal(point.stack, arriving.stack) {
		for slot, t := range arriving.stack {
			if widen(&point.stack[slot], t); point.stack[slot] == top {
				n.rejectAlike("Mismatched stack types")
			}
		}
	}
	if len(arriving.locals) < len(point.locals) {
		point.locals, point.changed = point.locals[:len(arriving.locals)], true
	}
	for slot := range point.locals {
		widen(&point.locals[slot], arriving.locals[slot])
	}
	if arriving.thisUninitialized && !point.thisUninitialized {
		point.thisUninitialized, point.changed = true, true
	}
	point.changed = point.subroutines.merge(subroutines) || point.changed
}
