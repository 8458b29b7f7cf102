package jit

import (
	"iter"
	"math/bits"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/vm"
)

// frame is an activation of compiled code. It is good until the stack next moves.
type frame struct {
	run *abi.Run
	// extent is the distance from run up to the return address into this frame, which the frame lies above.
	extent uint32
	method *compiled
	site   *code.Site
}

func (f frame) returnAddress() *uintptr {
	return (*uintptr)(unsafe.Add(unsafe.Pointer(f.run), f.extent))
}

// slot returns the word at an offset from the frame's stack pointer.
func (f frame) slot(offset uintptr) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(f.returnAddress()), code.WordSize+offset)
}

func (f frame) callerExtent() uint32 { return f.extent + code.WordSize + f.method.FrameSize }

// frameAt returns the frame that a return address leads to, unless it leads out of the run.
func (c *Compiler) frameAt(run *abi.Run, extent uint32) (f frame, ok bool) {
	f.run, f.extent = run, extent
	addr := heap.Addr(*f.returnAddress() - c.address(0))
	if f.method = c.cache.owner(addr); f.method == nil {
		return f, false
	}
	f.site = f.method.SiteAt(uint32(addr - f.method.address))
	return f, true
}

func (c *Compiler) topFrame(run *abi.Run) (frame, bool) { return c.frameAt(run, run.Extent) }

func (c *Compiler) frames(header *vm.FrameHeader) iter.Seq[frame] {
	return func(yield func(frame) bool) {
		run := (*abi.Run)(unsafe.Pointer(header))
		for f, ok := c.topFrame(run); ok && yield(f); {
			f, ok = c.frameAt(run, f.callerExtent())
		}
	}
}

// callee returns the method id or service that a call was for.
func (c *Compiler) callee(run *abi.Run) uint32 { return uint32(run.Registers[c.machine.Callee]) }

// argument returns where argument i of that call is.
func (c *Compiler) argument(run *abi.Run, i int, kind classfile.Kind) *uint64 {
	switch {
	case i >= abi.RegisterArguments:
		return (*uint64)(frame{run: run, extent: run.Extent}.slot(code.WordSize * uintptr(i-abi.RegisterArguments)))
	case isFloating(kind):
		return &run.Registers[c.machine.Floating.Arguments[i]]
	default:
		return &run.Registers[c.machine.General.Arguments[i]]
	}
}

// read returns a value of a frame. Only the innermost frame can have any in registers.
func (c *Compiler) read(f frame, l code.Location) vm.Value {
	switch l.Storage {
	case code.InRegister:
		return vm.Value(f.run.Registers[l.Index])
	case code.InFrame:
		return *(*vm.Value)(f.slot(uintptr(l.Index) * code.WordSize))
	case code.InCell:
		return vm.Object(c.vm.Get(heap.Cell(l.Index)))
	default:
		return vm.Value(l.Index)
	}
}

// Frames implements vm.Compiler.
func (c *Compiler) Frames(_ *vm.Thread, run *vm.FrameHeader, yield func(vm.Frame) bool) bool {
	for f := range c.frames(run) {
		for id, bci := range f.method.Positions(f.site.At) {
			if !yield(vm.Frame{Method: c.vm.Method(vm.MethodID(id)), BCI: bci}) {
				return false
			}
		}
	}
	return true
}

// VisitRefs implements vm.Compiler.
func (c *Compiler) VisitRefs(_ *vm.Thread, header *vm.FrameHeader, visit func(*heap.Ref)) {
	run := (*abi.Run)(unsafe.Pointer(header))
	if run.Errand == abi.Prologue {
		for i := range c.vm.Method(vm.MethodID(c.callee(run))).Signature().References() {
			visit((*heap.Ref)(unsafe.Pointer(c.argument(run, i, classfile.Reference))))
		}
	}
	for f := range c.frames(header) {
		for regs := f.site.RefRegisters; regs != 0; regs &= regs - 1 {
			visit((*heap.Ref)(unsafe.Pointer(&run.Registers[bits.TrailingZeros32(regs)])))
		}
		for offset := range f.method.References(f.site) {
			visit((*heap.Ref)(f.slot(offset)))
		}
	}
}
