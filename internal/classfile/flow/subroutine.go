package flow

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// HasSubroutines reports whether code, which belongs to f, uses jsr. It costs nothing for classes of Java 7 or later.
func HasSubroutines(f *classfile.File, code *classfile.Code) bool {
	return f.Major < classfile.Java7 && uses(code, classfile.Jsr)
}

// Origins maps each bci of rewritten code to that of the instruction it came from. Nil maps every bci to itself.
type Origins []uint16

// Of returns the original bci, which is the one that line numbers and local variable names refer to.
func (o Origins) Of(bci int) int {
	if uint(bci) >= uint(len(o)) {
		return bci
	}
	return int(o[bci])
}

// InlineSubroutines returns code that does the same without jsr and ret; code that has none is returned as it is, with
// nil Origins. The result keeps the original's Attributes, so look them up by [Origins.Of] a bci.
// The only error is [classfile.ErrCodeTooLarge].
//
// Each block is copied once for every arrangement of return addresses with which it can be reached. A jsr then becomes
// aconst_null and a jump, and a ret becomes a jump, since its copy knows where to. Addresses that no ret can read any
// more are forgotten, so code that leaves a subroutine by a goto or an exception rejoins its caller's copy.
func InlineSubroutines(f *classfile.File, code *classfile.Code) (*classfile.Code, Origins, error) {
	if !HasSubroutines(f, code) {
		return code, nil, nil
	}
	locals := newLiveness(NewGraph(code))
	inlined, origins, err := inline(f, &locals, false)
	if errors.Is(err, classfile.ErrBranchTooFar) {
		inlined, origins, err = inline(f, &locals, true)
	}
	if err != nil {
		return nil, nil, err
	}
	inlined.MaxStack, inlined.MaxLocals, inlined.Attributes = code.MaxStack, code.MaxLocals, code.Attributes
	return inlined, origins, nil
}

// addresses gives, for each slot of a frame, the return address in it. Zero, which no jsr returns to, means none.
type addresses struct{ locals, stack []uint16 }

// blockCopy is a block, as reached with certain return addresses.
type blockCopy struct {
	block int
	addresses
	label classfile.Label
}

// catcher is an exception table entry whose range is still to be decided.
type catcher struct {
	handler classfile.Label
	class   uint16
}

type inliner struct {
	classfile.Assembler
	*Graph
	pool   *classfile.Pool
	locals *liveness

	copies  map[string]*blockCopy // by block and addresses
	pending []*blockCopy
	origins Origins

	catchers  []catcher // of the code emitted since catchFrom
	catchFrom classfile.Label
}

func inline(f *classfile.File, locals *liveness, far bool) (*classfile.Code, Origins, error) {
	n := inliner{Graph: locals.graph, pool: &f.Pool, locals: locals, copies: map[string]*blockCopy{}}
	n.Far = far
	n.copyOf(0, addresses{locals: make([]uint16, n.Code.MaxLocals)})
	for i := 0; i < len(n.pending); i++ {
		for c := n.pending[i]; c != nil && n.Position(c.label) < 0 && n.Len() <= classfile.MaxCodeLength; {
			c = n.emitBlock(c)
		}
	}
	n.protect(nil)
	code, err := n.Assemble()
	return code, n.origins, err
}

// copyOf returns the copy of the block at bci that suits these addresses, scheduling it if it is new.
func (n *inliner) copyOf(bci int, held addresses) *blockCopy {
	block := n.BlockAt(bci)
	locals := make([]uint16, len(held.locals))
	for slot := range n.locals.row(n.locals.entry, block).All() {
		locals[slot] = held.locals[slot]
	}
	key := binary.AppendUvarint(nil, uint64(block))
	for slot, address := range slices.Concat(locals, held.stack) {
		if address != 0 {
			key = binary.AppendUvarint(key, uint64(slot)<<16|uint64(address))
		}
	}
	c := n.copies[string(key)]
	if c == nil {
		c = &blockCopy{block: block, addresses: addresses{locals, slices.Clone(held.stack)}, label: n.NewLabel()}
		n.copies[string(key)] = c
		n.pending = append(n.pending, c)
	}
	return c
}

// emitBlock emits one copy, using up its addresses. It returns the copy that control runs on into, if any: unless that
// has been emitted already, it must come next.
func (n *inliner) emitBlock(c *blockCopy) (next *blockCopy) {
	n.Bind(c.label)
	b := &n.Blocks[c.block]
	for in := range instructions(n.Code.Bytecode, b.Start, b.End) {
		n.protect(n.catchersOf(in.BCI, c.addresses))
		if continueAt, ok := n.emitInstruction(in, &c.addresses); ok && in.BCI == b.Last {
			if next = n.copyOf(continueAt, c.addresses); n.Position(next.label) >= 0 {
				n.Branch(classfile.Goto, next.label)
			}
		}
		for len(n.origins) < n.Len() {
			n.origins = append(n.origins, uint16(in.BCI))
		}
	}
	return next
}

// emitInstruction copies an instruction and tracks the addresses through it. It returns where control goes on to.
func (n *inliner) emitInstruction(in *classfile.Instruction, held *addresses) (continueAt int, ok bool) {
	switch {
	case in.Op == classfile.Jsr:
		n.Op(classfile.AconstNull)
		held.stack = append(held.stack, uint16(in.Next))
		return in.Target, true
	case in.Op == classfile.Ret:
		// Every copy emits something, or a handler's range could be empty and a cycle of copies endless.
		n.Op(classfile.Nop)
		continueAt, held.locals[in.Local] = int(held.locals[in.Local]), 0
		return continueAt, true
	case in.Op == classfile.Astore:
		held.locals[in.Local] = held.stack[len(held.stack)-1]
	case in.Op.Has(classfile.WritesLocal):
		clear(held.locals[in.Local : in.Local+in.Op.Info().Kind.Slots()])
	}
	held.stack = Step(held.stack, in, n.pool, func(classfile.Kind) uint16 { return 0 })

	switch {
	case in.Op.Has(classfile.Branches):
		n.Branch(in.Op, n.copyOf(in.Target, *held).label)
	case in.Op.Has(classfile.Switches):
		table := in.Switch(n.Code.Bytecode)
		cases := make([]classfile.SwitchCase, table.Len())
		for i := range cases {
			key, target := table.Case(i)
			cases[i] = classfile.SwitchCase{Key: key, Target: n.copyOf(target, *held).label}
		}
		n.Switch(in.Op, n.copyOf(in.Target, *held).label, cases)
	default:
		n.Raw(n.Code.Bytecode[in.BCI:in.Next]...)
	}
	return in.Next, in.Op.FallsThrough()
}

func (n *inliner) catchersOf(bci int, held addresses) []catcher {
	var catchers []catcher
	for _, h := range n.Code.Handlers {
		if h.Covers(bci) {
			handler := n.copyOf(int(h.Handler), addresses{locals: held.locals, stack: []uint16{0}})
			catchers = append(catchers, catcher{handler.label, h.CatchType})
		}
	}
	return catchers
}

// protect says which handlers cover the code emitted from now on.
func (n *inliner) protect(catchers []catcher) {
	if slices.Equal(catchers, n.catchers) {
		return
	}
	here := n.Here()
	for _, c := range n.catchers {
		n.Catch(n.catchFrom, here, c.handler, c.class)
	}
	n.catchers, n.catchFrom = catchers, here
}
