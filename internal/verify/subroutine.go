package verify

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// A subroutine is analysed once for all its callers, which would blur the types of the locals that it leaves alone.
// So the analysis records which locals it touches, and a return takes the others from the caller (JVMS 4.10.2.5).

// activeCall is a subroutine that is being executed.
type activeCall struct {
	entry   int
	touched []bool // by local
}

// callChain lists the subroutines that every path to an instruction is within, outermost first.
type callChain []activeCall

func (c callChain) clone() callChain {
	copied := slices.Clone(c)
	for i := range copied {
		copied[i].touched = slices.Clone(c[i].touched)
	}
	return copied
}

func (c callChain) find(entry int) int {
	return slices.IndexFunc(c, func(call activeCall) bool { return call.entry == entry })
}

func (c callChain) touch(slot int) {
	for _, call := range c {
		call.touched[slot] = true
	}
}

// merge keeps the calls that both chains have, with the locals that either has touched, and reports any change.
func (c *callChain) merge(other callChain) (changed bool) {
	kept := (*c)[:0]
	for _, call := range *c {
		i := other.find(call.entry)
		if i < 0 {
			changed = true
			continue
		}
		for slot, touched := range other[i].touched {
			if touched && !call.touched[slot] {
				call.touched[slot], changed = true, true
			}
		}
		kept, other = append(kept, call), other[i+1:]
	}
	*c = kept
	return changed
}

// executeInSubroutines is execute, noting which locals the instruction touches.
func (n *inference) executeInSubroutines() {
	if len(n.subroutines) == 0 {
		n.execute()
		return
	}
	before := slices.Clone(n.locals)
	n.execute()
	for slot, t := range before {
		if t != n.locals[slot] { // as when a constructor initialises it
			n.subroutines.touch(slot)
		}
	}
	if n.in.Op.Has(classfile.ReadsLocal | classfile.WritesLocal) {
		for i := range n.in.Op.Info().Kind.Slots() {
			n.subroutines.touch(n.in.Local + i)
		}
	}
}

func (n *inference) addCaller() {
	if n.callers == nil {
		n.callers, n.exits = map[int][]int{}, map[int]int{}
	}
	n.callers[n.in.Target] = append(n.callers[n.in.Target], n.in.BCI)
}

// forgetUninitialized makes the results of new unusable. Otherwise one could pass into or out of a subroutine, and be
// confused with a later object from the same instruction.
func (f *frame) forgetUninitialized() {
	for _, slots := range [...][]vtype{f.locals, f.stack} {
		for i, t := range slots {
			if t.sort() == uninitialized {
				slots[i] = top
			}
		}
	}
}

// call performs a jsr.
func (n *inference) call() {
	entry := n.in.Target
	if n.subroutines.find(entry) >= 0 {
		n.rejectAlike("Recursive call to jsr entry")
	}
	n.forgetUninitialized()
	n.push(numbered(returnAddress, entry))
	n.flowTo(entry, &n.frame, append(n.subroutines, activeCall{entry, make([]bool, n.code.MaxLocals)}))
	if exit, ok := n.exits[entry]; ok {
		n.points[exit].changed = true // it has a new or changed caller to return to
	}
}

// ret returns to every caller that has been reached.
func (n *inference) ret() {
	address := n.local(n.in.Local)
	if address.sort() != returnAddress {
		n.rejectAlike("Register %d does not contain return address", n.in.Local)
	}
	entry := address.number()
	depth := n.subroutines.find(entry)
	if depth < 0 {
		n.rejectAlike("Illegal return from subroutine")
	}
	if exit, ok := n.exits[entry]; ok && exit != n.in.BCI {
		n.rejectAlike("Multiple returns to single jsr")
	}
	n.exits[entry] = n.in.BCI

	for _, bci := range n.callers[entry] {
		caller := n.points[bci]
		if !caller.reached {
			continue
		}
		after := frame{locals: slices.Clone(caller.locals), stack: n.stack, thisUninitialized: n.thisUninitialized}
		subroutines := caller.subroutines.clone()
		for slot, touched := range n.subroutines[depth].touched {
			if touched {
				after.setLocal(slot, n.local(slot))
				subroutines.touch(slot)
			}
		}
		after.forgetUninitialized()
		n.flowTo(bci+classfile.InstructionLength(n.code.Bytecode, bci), &after, subroutines)
	}
}
