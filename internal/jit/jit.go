// Package jit compiles hot methods and runs the result. It decides what to compile, drives the pipeline of its
// subpackages, keeps the code, and serves that code when it calls Go.
//
// Invariants:
//   - Code never moves, and is changed only to invalidate it, while the world is stopped.
//   - Every return address into a compiled method is a code.Site, so a run of frames can be walked from its top.
//   - Deoptimisation reads a frame, drops it, and has the interpreter finish it in its place, with no safepoint between.
//   - Compiler.lock is never held across a safepoint.
package jit

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Options configure a Compiler.
type Options struct {
	// Target is the Host if it is empty. Code for another can only be saved.
	Target Target
	// Eager compiles each method on the calling thread, before its first call.
	Eager bool
	// Batch has the thread that makes a method hot compile it, so that one run is like the next.
	Batch bool
	// TopLevel is the highest tier to use.
	TopLevel build.Level
	// Tier3 says when a method leaves the interpreter, and Tier4 when it is optimised.
	Tier3, Tier4 Threshold
	// CodeCache bounds the code of methods, in bytes, as MaxCodeCache does too.
	CodeCache int
	// Excludes, if not nil, says which methods, spelled java.lang.String::length, are left to the interpreter.
	Excludes func(method string) bool
	// AVX512 allows those instructions, where the processor is good at them.
	AVX512 bool
	// FailGuards has guards fail at seeded random.
	FailGuards bool
	// Verify checks the IR between passes, and makes a failure of the compiler fatal.
	Verify bool
	Debug  Debug

	saving bool
}

// Compiler is the vm.Compiler of one VM.
type Compiler struct {
	vm      *vm.VM
	options Options
	target  emit.Target
	machine *regalloc.Machine
	stubs   *abi.Stubs
	cache   codeCache
	fuse    fuse

	lock       sync.Mutex // guards what follows, and each methodState
	queue      []task
	workers    int // that are running
	maxWorkers int
	pipelines  []*pipeline // that are idle
	lastID     int
	hierarchy  hierarchy
	statistics statistics
}

// New makes a compiler for a VM that has not booted. It fails with errors.ErrUnsupported on a machine that it cannot
// generate code for.
func New(machine *vm.VM, options Options) (*Compiler, error) {
	target := options.backEnd()
	if target == nil {
		return nil, errors.ErrUnsupported
	}
	region := heap.SliceAt[byte](machine.Space, heap.CodeStart, MaxCodeCache)
	if size := machine.SavedCode().Size; size != 0 && platform.MakeExecutable(region[:size]) != nil {
		DropSavedCode(machine) // a security policy forbids that
	}
	saved := int(machine.SavedCode().Size)
	memory, err := platform.MapCode(region, saved, options.Debug.SymbolMap != nil)
	if err != nil {
		return nil, fmt.Errorf("cannot map the code cache: %w", err)
	}
	if err := platform.CatchFaults(); err != nil {
		return nil, err
	}
	const coresPerWorker = 3
	c := &Compiler{
		vm: machine, options: options, target: target, machine: &target.NewWriter().Machine, hierarchy: newHierarchy(),
		maxWorkers: max(1, runtime.GOMAXPROCS(0)/coresPerWorker),
	}
	var text []byte
	text, c.stubs = emit.Stubs(target)
	c.cache.vm, c.cache.memory, c.cache.linker, c.cache.stubs = machine, memory, target, c.stubs
	routines := saved // which starts with the same stubs
	if saved == 0 {
		memory.Write(0, text)
		routines = alignCode(len(text))
	}
	c.stubs.Routines = c.newRoutines(heap.CodeStart + heap.Addr(routines))
	start := routines + emit.RoutineSpace
	c.cache.space = extent{start, min(start+alignCode(options.CodeCache), MaxCodeCache)}
	c.cache.free = []extent{c.cache.space}
	options.Debug.announce(c.address(heap.CodeStart), len(text), "stubs")
	if options.FailGuards {
		err = c.lightFuse()
	}
	return c, err
}

func (c *Compiler) newRoutines(start heap.Addr) *emit.Routines {
	return &emit.Routines{
		Target: c.target, Start: start,
		Install: func(address heap.Addr, text []byte, name string) {
			c.cache.memory.Write(int(address-heap.CodeStart), text)
			c.options.Debug.announce(c.address(address), len(text), name)
		},
		Run: func(address heap.Addr, context unsafe.Pointer) { platform.Enter(context, c.address(address), nil) },
	}
}

// address returns where something in the address space is in this process.
func (c *Compiler) address(addr heap.Addr) uintptr { return uintptr(c.vm.Base()) + uintptr(addr) }
