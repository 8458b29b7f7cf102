package jit

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/bromo-vm/bromo/internal/account"
	"github.com/bromo-vm/bromo/internal/classfile/flow"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/jit/profile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// A saved VM can come with code, at the start of the code region. It needs no installing: the Entry of each method
// already leads to it. Its description is in metadata, and Go looks at that only when it meets one of its frames.

// savedCode is the record that vm.SavedCode leads to.
type savedCode struct {
	methods    vm.List[savedMethod] // by address
	dependents vm.List[dependency]  // by subject
}

type savedMethod struct {
	address heap.Addr
	size    uint32
	method  vm.MethodID
	level   uint32
	// ticks is what its profile covers, and countdown the counter of its calls and iterations, if it has one.
	ticks     uint32
	countdown heap.Addr
	profile   profile.Saved
	traps     vm.List[account.Trap]

	frameSize  uint32
	scopes     vm.List[code.Scope]
	sites      vm.List[code.Site]
	details    vm.List[byte]
	firstSites vm.List[uint32]
}

// dependency says that the code of a method assumes that another is not overridden, or a class not superseded.
type dependency struct {
	subject heap.Addr
	method  vm.MethodID
}

// savedOf returns an empty record if the VM has no saved code.
func savedOf(machine *vm.VM) *savedCode {
	if addr := machine.SavedCode().Record; addr != 0 {
		return heap.At[savedCode](machine.Space, addr)
	}
	return new(savedCode)
}

// savedAt returns the saved method that holds an address, or nil.
func savedAt(machine *vm.VM, addr heap.Addr) *savedMethod {
	if addr >= heap.CodeStart+heap.Addr(machine.SavedCode().Size) {
		return nil
	}
	methods := savedOf(machine).methods.Get(machine)
	if len(methods) == 0 || addr < methods[0].address { // a stub, as ends every walk of a stack
		return nil
	}
	i, _ := slices.BinarySearchFunc(methods, addr, func(m savedMethod, addr heap.Addr) int { return cmp.Compare(m.address+heap.Addr(m.size)-1, addr) })
	if i == len(methods) || addr < methods[i].address {
		return nil
	}
	return &methods[i]
}

// restore returns the state of a method whose Entry leads to this code.
func (s *savedMethod) restore(m *vm.Method) *methodState {
	machine := m.Class.VM
	e := &entrance{method: m, bci: build.WholeMethod}
	e.code = &compiled{
		Method:  &code.Method{FrameSize: s.frameSize, Scopes: s.scopes.Get(machine), Sites: s.sites.Get(machine)},
		Request: build.Request{Method: m, Entry: build.WholeMethod, Level: build.Level(s.level)},
		address: s.address, size: int(s.size), entrance: e, saved: true,
	}
	e.code.SetTables(s.details.Get(machine), s.firstSites.Get(machine))
	state := &methodState{entrances: []*entrance{e}, profile: profile.Restore(m, &s.profile), ticks: int64(s.ticks), saved: e.code}
	state.learnTraps(s.traps.Get(machine))
	return state
}

// DropSavedCode has a VM that has yet to run do without the code that it was saved with.
func DropSavedCode(machine *vm.VM) {
	for _, saved := range savedOf(machine).methods.Get(machine) {
		heap.At[vm.MethodRecord](machine.Space, heap.Addr(saved.method)).Entry.Store(heap.CodeStart)
	}
	*machine.SavedCode() = vm.SavedCode{}
}

// savedDependents returns the saved code that is still valid, and assumes something of a method or a class.
func (c *Compiler) savedDependents(subject heap.Addr) (methods []*compiled) {
	all := savedOf(c.vm).dependents.Get(c.vm)
	i, _ := slices.BinarySearchFunc(all, subject, func(d dependency, subject heap.Addr) int { return cmp.Compare(d.subject, subject) })
	for ; i < len(all) && all[i].subject == subject; i++ {
		// A class that has been unloaded has lost its state, and perhaps the way to its saved code.
		if method := stateOf(c.vm.Method(all[i].method)).saved; method != nil && !method.invalid {
			methods = append(methods, method)
		}
	}
	return methods
}

// ClassSuperseded implements vm.Compiler.
func (c *Compiler) ClassSuperseded(t *vm.Thread, dormant vm.ClassID) {
	c.invalidate(t, c.savedDependents(heap.Addr(dormant)))
}

// excusesTrap reports whether a trap of saved code may be no more than its meeting an instruction for the first time
// in this run. It needs the lock.
func (method *compiled) excusesTrap(site *code.Site) bool {
	const excuses = 2
	if method.excused == nil {
		method.excused = map[*code.Site]uint8{}
	}
	if method.excused[site] == excuses {
		return false
	}
	method.excused[site]++
	return true
}

// Saved optimised code has no counters, and is a little slower than what the compiler can make once the program's
// classes are initialised. So each time that it calls Go it is charged for what that says of the time spent in it, in
// microseconds, and it is compiled again once that is worth it.
const (
	// Go preempts a goroutine that has run for 10 ms. Other polls are as rare.
	pollCharge = 5000
	// A thread's allocation buffer, or a callee's budget of calls, lasts about this long.
	refillCharge = 10
	// Code is due after leastCharge, and chargePerByte more for what compiling it costs. A short run has nothing to gain.
	leastCharge, chargePerByte = 10000, 2
	youngRun                   = 150 * time.Millisecond
)

// charge finds the innermost saved optimised code among the top frames. It reports whether that is the top one, and
// there is better code for it.
func (x *thread) charge(microseconds int64) (outdone bool) {
	const framesToSearch = 3
	if x.VM.SavedCode().Size == 0 {
		return false
	}
	depth := 0
	for f := range x.c.frames(&x.run().FrameHeader) {
		if x.c.chargeCode(f.method, microseconds) {
			return depth == 0 && x.c.codeOf(f.method.Request.Method) != f.method
		}
		if depth++; depth == framesToSearch {
			break
		}
	}
	return false
}

// NoteHotCall implements build.History. Code that calls nothing need never call Go either, so its loops go unseen.
func (c *Compiler) NoteHotCall(m *vm.Method) {
	method := c.codeOf(m)
	if method != nil && method.saved && !slices.ContainsFunc(method.Sites, func(s code.Site) bool { return s.Kind == code.Call }) &&
		slices.ContainsFunc(m.Body().Flow().Blocks, func(b flow.Block) bool { return b.LoopHeader }) {
		c.chargeCode(method, math.MaxInt32)
	}
}

// chargeCode reports whether the code is of the kind that is charged.
func (c *Compiler) chargeCode(method *compiled, microseconds int64) bool {
	if !method.saved || method.Level != build.Optimized {
		return false
	}
	if method.charged.Add(microseconds) < int64(leastCharge+chargePerByte*method.size) || time.Since(c.vm.Started) < youngRun {
		return true
	}
	method.charged.Store(0)
	c.lock.Lock()
	defer c.lock.Unlock()
	if method.entrance.code == method {
		c.request(method.entrance, build.Optimized)
	}
	return true
}
