package vm

import (
	"errors"

	"github.com/bromo-vm/bromo/internal/heap"
)

// A VM that has its process to itself halts by stopping its threads for good. One that is embedded in a Go program must
// give back their goroutines and then its memory. So each of its threads panics with errHalted as it next tries to run,
// which unwinds the goroutine as far as Guard, or whatever else calls Recover.
//
// The memory has to stay for as long as any thread is not detached, since deferred calls may touch it.

// Embedder is the Go program that a VM is a part of.
type Embedder interface {
	// BeforeCollection and AfterCollection are called while the world is stopped. They may free cells.
	BeforeCollection(heap.Request)
	AfterCollection(heap.Report)
	// Detaching is called as a thread that has an EmbedderState ends.
	Detaching(*Thread)
	// Caller returns the class that a method takes for its caller where no frame has called it, or nil.
	Caller(*Thread) (*Class, error)
}

var errHalted = errors.New("the VM has halted")

// HasEnded reports whether an embedded VM has halted.
func (vm *VM) HasEnded() bool { return vm.ended.Load() }

// endEmbedded does not return. Those that the thread holds stay held.
func (t *Thread) endEmbedded(status int, cause error) {
	t.VM.ended.Store(true)
	t.VM.announceEnd(status, cause)
	t.unwind()
}

// unwind leaves a VM that has ended, in such a state that the next attempt to run does so again.
func (t *Thread) unwind() {
	t.StopRequested.Store(1)
	t.status.Store(held)
	if t.holdsGate {
		t.holdsGate = false
		t.VM.gate.Unlock()
	}
	panic(errHalted)
}

// Recover takes what a thread's goroutine has panicked with. Unless the VM had halted, it now fails. Recover returns
// only if the VM is embedded, and the thread is then good for nothing but Detach.
func (t *Thread) Recover(fault any) {
	if fault == errHalted {
		return
	}
	defer func() {
		if again := recover(); again != errHalted {
			panic(again)
		}
	}()
	t.failWith(fault)
}

// Rouse urges the threads of a VM that HasEnded to unwind, and returns those that are yet to detach. It can miss a thread
// that is just starting to wait, so the caller repeats it.
func (vm *VM) Rouse() []*Thread {
	vm.census.lock.Lock()
	threads := vm.threads.all()
	vm.census.lock.Unlock()
	vm.late.release()
	signal(vm.pendings)
	for _, t := range threads {
		t.StopRequested.Store(1) // after a crash, it may not have been stopped
		vm.armPoll(t)
		t.Interrupt()
		if m := t.awaited; m != nil {
			signal(m.vacancy)
		}
	}
	return threads
}

// Departures returns a channel that is signalled whenever a thread detaches from a VM that HasEnded.
func (vm *VM) Departures() <-chan struct{} { return vm.departures }

// NewRoot returns a cell that keeps an object alive until FreeRoot.
func (vm *VM) NewRoot(obj heap.Ref) (heap.Cell, error) { return vm.NewCell(vm.root.arena, obj) }

// FreeRoot gives back a cell from NewRoot. The caller must be running.
func (vm *VM) FreeRoot(cell heap.Cell) { vm.Heap.FreeCell(vm.root.arena, cell) }

// CollectYoung makes a minor collection, unless the heap is due for a full one.
func (t *Thread) CollectYoung(cause string) {
	t.stopToCollect(func(threads []*Thread) { t.VM.collect(threads, heap.Request{}, cause) })
}

// SetNative gives a native method its implementation, in place of any that it had.
func (m *Method) SetNative(f NativeFunc) { m.InterpreterState.Store(f) }
