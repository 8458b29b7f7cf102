package interp

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// program is a translated method in metadata. It is a word that counts the instructions, the
// instructions, and then the bci of each, in ascending order. start is the first instruction.
type program struct {
	space heap.Space
	start heap.Addr
}

func (p program) length() int { return int(*heap.At[uint64](p.space, p.start-instructionSize)) }

func (p program) end() heap.Addr { return p.start + heap.Addr(p.length()*instructionSize) }

func (p program) bcis() []uint16 { return heap.SliceAt[uint16](p.space, p.end(), p.length()) }

func (p program) indexOf(pc heap.Addr) int { return int(pc-p.start) / instructionSize }

// entryAt returns where to start running the bytecode at bci, for m's program.
func (p program) entryAt(m *vm.Method, bci int) heap.Addr {
	return p.start + heap.Addr(firstAt(m, p.bcis(), bci)*instructionSize)
}

// firstAt returns the index of the first instruction for bytecode at or after bci.
func firstAt(m *vm.Method, bcis []uint16, bci int) int {
	index, _ := slices.BinarySearch(bcis, uint16(bci))
	if m.Access.Has(classfile.AccSynchronized) {
		return max(index, 1) // past the opLockMethod
	}
	return index
}

// methodState is what the interpreter works out for few methods, and can work out again.
type methodState struct {
	plain   atomic.Uint32 // the Addr of the program with no deferred operands
	refMaps sync.Map      // refMapKey to the []uint16 of slots that hold references

	reportedCalls atomic.Int32
	stepsLeft     int // of the one frame that is Recorded
}

func stateOf(m *vm.Method) *methodState {
	if m.InterpreterState.Load() == nil {
		m.InterpreterState.CompareAndSwap(nil, new(methodState))
	}
	return m.InterpreterState.Load().(*methodState)
}

// plainOf returns the plain program of a method that has one.
func plainOf(m *vm.Method) program {
	return program{m.Class.VM.Space, heap.Addr(stateOf(m).plain.Load())}
}

// programAt returns the program of m that pc is in.
func programAt(m *vm.Method, pc heap.Addr) program {
	p := program{m.Class.VM.Space, m.Code}
	if pc < p.start || pc >= p.end() {
		return plainOf(m)
	}
	return p
}

// prepare makes sure that m has its Code and FrameSize. Objects do not move.
func (in *Interpreter) prepare(m *vm.Method) error {
	if atomic.LoadUint32((*uint32)(&m.Code)) != 0 {
		return nil
	}
	p, err := in.makeProgram(m, false)
	if err == nil {
		m.FrameSize = uint32(vm.FrameHeaderSize + 8*layoutOf(m).slots)
		atomic.CompareAndSwapUint32((*uint32)(&m.Code), 0, uint32(p.start))
	}
	return err
}

// plainProgram returns the program that can be entered at any bci. Objects do not move.
func (in *Interpreter) plainProgram(m *vm.Method) (program, error) {
	if err := in.prepare(m); err != nil {
		return program{}, err
	}
	state := stateOf(m)
	if state.plain.Load() == 0 {
		p, err := in.makeProgram(m, true)
		if err != nil {
			return p, err
		}
		state.plain.CompareAndSwap(0, uint32(p.start))
	}
	return plainOf(m), nil
}

func (in *Interpreter) makeProgram(m *vm.Method, plain bool) (program, error) {
	if m.Body().Err != nil {
		return program{}, vm.Errorf(vm.InternalError, "cannot run '%s': %v", m, m.Body().Err)
	}
	if layoutOf(m).slots > maxSlots {
		return program{}, vm.Errorf(vm.InternalError, "cannot run '%s': its locals and operands need over %d slots", m, maxSlots)
	}
	tr := in.translators.Get().(*translator)
	defer in.translators.Put(tr)
	tr.translate(m, plain, -1)
	machine, n := m.Class.VM, len(tr.code)
	addr, err := machine.NewMetadata(m.Class.Arena, uintptr((n+1)*instructionSize+2*n), instructionSize)
	if err != nil {
		return program{}, err
	}
	*heap.At[uint64](machine.Space, addr) = uint64(n)
	p := program{machine.Space, addr + instructionSize}
	copy(heap.SliceAt[instruction](p.space, p.start, n), tr.code)
	copy(p.bcis(), tr.bcis)
	return p, nil
}
