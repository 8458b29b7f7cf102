package interp

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/vm"
)

// translator turns verified bytecode into instructions, in one pass. Operands are in their
// homes wherever control flow joins; in a plain program they are before every bytecode.
type translator struct {
	layout
	bytecode   []byte
	pool       *classfile.Pool
	plain      bool
	localSlots []uint16

	code     []instruction
	bcis     []uint16
	jumps    []jump
	labels   []label   // by bci
	entries  []operand // the stacks that labels refer to
	stack    []operand
	bci      int
	producer int // the index of the last instruction whose result can be redirected

	probe  int       // the index of an instruction, or -1
	probed []operand // the stack just before it
}

// noProducer is no index of an instruction, nor the one before the first.
const noProducer = -2

type jump struct{ from, bci int }

type label struct {
	target, loop bool
	known        bool   // whether the stack is known yet
	depth        uint16 // of the stack
	start        uint32 // of the stack in entries
}

func (tr *translator) translate(m *vm.Method, plain bool, probe int) {
	body := m.Body()
	*tr = translator{
		layout: layoutOf(m), bytecode: body.Bytecode, pool: &m.Class.File.Pool, plain: plain, probe: probe,
		code: tr.code[:0], bcis: tr.bcis[:0], jumps: tr.jumps[:0], entries: tr.entries[:0], stack: tr.stack[:0],
		labels: append(tr.labels[:0], make([]label, len(body.Bytecode))...), localSlots: tr.localSlots[:0],
	}
	tr.localSlots = tr.layout.localSlots(tr.localSlots)
	tr.findLabels(body.Handlers)
	if m.Access.Has(classfile.AccSynchronized) {
		tr.emit(encode(opLockMethod, 0, 0, 0))
	}
	tr.producer = noProducer
	var in classfile.Instruction
	for bci, reachable := 0, true; bci < len(tr.bytecode); bci = in.Next {
		in.Decode(tr.bytecode, bci)
		if tr.labels[bci].target {
			reachable = tr.startBlock(bci, reachable)
		}
		if !reachable {
			continue
		}
		if tr.bci = bci; plain && m.Class.VM.Events.Wants(event.Calls) {
			tr.emit(encode(opTrace, 0, 0, 0))
		}
		tr.instruction(&in)
		if reachable = !in.Op.Has(classfile.Stops); plain && reachable {
			tr.settleBelow(0)
		}
	}
	for _, j := range tr.jumps {
		tr.code[j.from] |= encode(0, 0, 0, firstAt(m, tr.bcis, j.bci)-j.from)
	}
}

func (tr *translator) findLabels(handlers []classfile.Handler) {
	var in classfile.Instruction
	for bci := 0; bci < len(tr.bytecode); {
		code := classfile.Opcode(tr.bytecode[bci])
		if length := code.Length(); length != 0 && !code.Has(classfile.Branches) {
			bci += length
			continue
		}
		in.Decode(tr.bytecode, bci)
		for target := range in.Targets(tr.bytecode) {
			l := &tr.labels[target]
			l.target, l.loop = true, l.loop || target <= bci
		}
		bci = in.Next
	}
	// The handlers share one stack: the exception.
	tr.entries = append(tr.entries, operand{slot: tr.home(0)})
	for _, h := range handlers {
		l := &tr.labels[h.Handler]
		l.target, l.known, l.depth = true, true, 1
		// A store must not be hoisted into an instruction that another handler covers.
		tr.labels[h.Start].target = true
		if int(h.End) < len(tr.labels) {
			tr.labels[h.End].target = true
		}
	}
}

// startBlock sets up the stack at a label, and reports whether the code there can be reached.
func (tr *translator) startBlock(bci int, fallsIn bool) bool {
	l := tr.labels[bci]
	switch {
	case fallsIn:
		tr.settleBelow(0)
	case l.known:
		tr.stack = append(tr.stack[:0], tr.entries[l.start:][:l.depth]...)
	default: // only later code comes here, which javac never arranges
		flow := tr.m.Body().Flow()
		if !flow.Blocks[flow.BlockAt(bci)].Reachable {
			return false
		}
		tr.stack = tr.stack[:0]
		for _, kind := range flow.OperandsAt(bci) {
			tr.push(kind)
		}
	}
	if tr.bci = bci; l.loop {
		tr.emit(encode(opLoop, len(tr.stack), 0, 0))
	}
	tr.producer = noProducer
	return true
}

func (tr *translator) emit(in instruction) {
	if len(tr.code) == tr.probe {
		tr.probed = slices.Clone(tr.stack)
	}
	tr.code, tr.bcis = append(tr.code, in), append(tr.bcis, uint16(tr.bci))
}

// emitJump emits an instruction whose c leads to target. The operands must be in their homes.
func (tr *translator) emitJump(in instruction, target int) {
	if l := &tr.labels[target]; !l.known {
		l.known, l.start, l.depth = true, uint32(len(tr.entries)), uint16(len(tr.stack))
		tr.entries = append(tr.entries, tr.stack...)
	}
	tr.jumps = append(tr.jumps, jump{len(tr.code), target})
	tr.emit(in)
}
