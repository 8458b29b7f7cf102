package flow

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// PairsMonitors reports whether code provably keeps the rules of structured locking (JVMS 2.11.10): on every path,
// exceptions included, it exits the monitors that it has entered, in reverse order, and no others. What compilers
// make of a synchronized block does. The code belongs to f, and has no subroutines.
func PairsMonitors(f *classfile.File, code *classfile.Code) bool {
	has := func(op classfile.Opcode) bool { return slices.Contains(code.Bytecode, byte(op)) && uses(code, op) } // most need no decoding
	if !has(classfile.Monitorenter) && !has(classfile.Monitorexit) {
		return true
	}
	p := pairing{Graph: NewGraph(code), pool: &f.Pool}
	if len(p.Blocks)*(code.MaxLocals+code.MaxStack) > maxAliases {
		return false
	}
	p.entries = make([]*lockState, len(p.Blocks))
	p.flowTo(0, lockState{locals: make([]alias, code.MaxLocals)})
	for len(p.pending) > 0 && !p.failed {
		block := p.pending[0]
		p.pending = p.pending[1:]
		p.run(block)
	}
	return !p.failed
}

// alias says what else is known to be the value in a slot.
type alias struct {
	value int    // the same for copies made within one block
	locks uint64 // bit n is set if it is the object of the nth monitor held
}

// Past these, no proof is attempted.
const (
	maxLockDepth = 64
	maxAliases   = 1 << 22
)

type lockState struct {
	depth         int // how many monitors are held
	locals, stack []alias
}

func (s *lockState) clone() lockState {
	return lockState{s.depth, slices.Clone(s.locals), slices.Clone(s.stack)}
}

func (s *lockState) update(change func(*alias)) {
	for _, slots := range [...][]alias{s.locals, s.stack} {
		for i := range slots {
			change(&slots[i])
		}
	}
}

type pairing struct {
	*Graph
	pool    *classfile.Pool
	entries []*lockState // by block; nil until it is reached
	pending []int
	values  int
	failed  bool
}

func (p *pairing) fresh(classfile.Kind) alias {
	p.values++
	return alias{value: p.values}
}

// flowTo merges one more path into a block. Paths must agree on how many monitors are held.
func (p *pairing) flowTo(block int, arriving lockState) {
	known, changed := p.entries[block], false
	narrow := func(slots, others []alias) {
		for i := range slots {
			changed = changed || slots[i].locks&^others[i].locks != 0
			slots[i].locks &= others[i].locks
		}
	}
	switch {
	case known == nil:
		p.entries[block], changed = new(arriving.clone()), true
	case known.depth != arriving.depth:
		p.failed = true
	default:
		narrow(known.locals, arriving.locals)
		narrow(known.stack, arriving.stack)
	}
	if changed {
		p.pending = append(p.pending, block)
	}
}

func (p *pairing) run(block int) {
	b, s := &p.Blocks[block], p.entries[block].clone()
	s.update(func(a *alias) { a.value = p.fresh(classfile.Void).value })
	for in := range instructions(p.Code.Bytecode, b.Start, b.End) {
		switch {
		case in.Op.Has(classfile.Returns):
			p.failed = p.failed || s.depth > 0
		case in.Op.Has(classfile.CanThrow) && in.Op != classfile.Monitorexit: // one that is paired cannot fail
			p.throw(in.BCI, &s)
		}
		if p.step(in, &s); p.failed {
			return
		}
	}
	for _, next := range b.Successors {
		p.flowTo(next, s)
	}
}

// throw follows an exception from bci, which must not leave the method with a monitor held.
func (p *pairing) throw(bci int, s *lockState) {
	for _, h := range p.Code.Handlers {
		if !h.Covers(bci) {
			continue
		}
		p.flowTo(p.BlockAt(int(h.Handler)), lockState{s.depth, s.locals, []alias{{}}})
		if h.CatchType == 0 || p.pool.ClassName(h.CatchType) == "java/lang/Throwable" {
			return
		}
	}
	p.failed = p.failed || s.depth > 0
}

func (p *pairing) step(in *classfile.Instruction, s *lockState) {
	var top alias
	if len(s.stack) > 0 {
		top = s.stack[len(s.stack)-1]
	}
	s.stack = Step(s.stack, in, p.pool, p.fresh)
	switch in.Op {
	case classfile.Aload:
		s.stack[len(s.stack)-1] = s.locals[in.Local]
	case classfile.Checkcast:
		s.stack[len(s.stack)-1] = top
	case classfile.Astore: // other stores may leave an alias behind, as verified code cannot load it
		s.locals[in.Local] = top
	case classfile.Monitorenter:
		s.update(func(a *alias) {
			if a.value == top.value {
				a.locks |= 1 << s.depth
			}
		})
		s.depth++
		p.failed = p.failed || s.depth > maxLockDepth
	case classfile.Monitorexit:
		if s.depth--; s.depth < 0 || top.locks&(1<<s.depth) == 0 {
			p.failed = true
			return
		}
		s.update(func(a *alias) { a.locks &^= 1 << s.depth })
	}
}
