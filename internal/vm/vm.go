// Package vm is the Java virtual machine less its engines: classes and their loading,
// linking and initialisation (JVMS 5), threads, monitors, frames and exceptions. The
// interpreter, the compiler and the native methods plug in through engine.go.
//
// Invariants:
//   - What is known of a class lives in the address space (records.go). Class, Method
//     and Field are views, which can be dropped and rebuilt from an id.
//   - A function that takes or belongs to a Thread may move objects and the Java stack,
//     unless it says otherwise. Mirrors never move. Methods of VM move nothing.
//   - A Java exception is a Go error, never a panic (exception.go).
//   - No Go lock that a running thread waits for is held while objects can move.
package vm

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/platform"
)

// Config holds the settings of a VM.
type Config struct {
	Heap heap.Config
	// StackSize limits each thread's Java stack, in bytes. Zero means DefaultStackSize.
	StackSize uintptr
	// VerifyApplication and VerifyBoot say whose bytecode is verified.
	VerifyApplication, VerifyBoot bool
	EnablePreview                 bool
	// UnloadClasses lets the classes go that the program can no longer reach.
	UnloadClasses bool
	// StressStack moves a Java stack whenever it could move.
	StressStack bool
	// Warnings gets what the VM itself has to say while a program runs.
	Warnings io.Writer
	// Embedder is nil if the process ends when the VM halts.
	Embedder Embedder
}

// VM is one Java virtual machine. A process can hold several.
type VM struct {
	heap.Space
	Heap   *heap.Heap
	Config Config
	Events event.Stream
	// Started is when the VM was made.
	Started time.Time

	Library     Library
	Interpreter Interpreter
	// Compiler is nil if all code is interpreted. It is set before Boot.
	Compiler Compiler

	Known   Known
	Offsets Offsets

	root          *rootRecord
	classes       registry[Class]
	recentClasses [recentViews]atomic.Pointer[Class]
	recentMethods [recentViews]atomic.Pointer[Method]
	tablesLock    sync.Mutex // guards root, and every hashTable and Package
	answersLock   sync.Mutex
	serialsLock   sync.Mutex
	freeSerials   []uint32 // of unloaded classes
	linkerViews   sync.Map // MethodID to *Method
	constraints   loaderConstraints
	layer         *Layer // while one is open
	anySuperseded atomic.Bool
	inits         initializations
	monitors      monitorTable

	gate        sync.RWMutex // write-locked by whoever is stopping other threads
	collectLock sync.Mutex   // held by the thread that collects because it could not allocate
	threads     registry[Thread]
	census      threadCensus
	late        lateThreads
	metronome   platform.Metronome // for short timeouts
	pendings    chan struct{}      // signalled when a collection has left references pending

	statistics      Statistics
	watchesIdleness bool

	damage  atomic.Pointer[error] // of the first class in the image that could not be parsed
	ending  sync.Once
	failure error
	halted  chan struct{}
	status  int

	ended      atomic.Bool // set instead of keeping the gate, if the VM is embedded
	departures chan struct{}
	ordering   atomic.Uint32
}

// Known holds the classes that the VM itself uses.
type Known struct {
	Object, Class, String, Cloneable, Serializable, Throwable, Thread *Class
	// Arrays holds the array class of each primitive kind, and of Object.
	Arrays [classfile.Reference + 1]*Class
}

// Offsets locates the fields that the VM and generated code use most.
type Offsets struct {
	StringValue, StringCoder uintptr
	// MirrorClass holds a ClassID, and MemberTarget a MethodID. The VM injects both.
	MirrorClass, MemberTarget uintptr
	// HandleForm leads from a MethodHandle to its LambdaForm, and FormEntry from that to a MemberName.
	HandleForm, FormEntry uintptr
	// DescriptorNumber is in a FileDescriptor.
	DescriptorNumber uintptr

	loaderRecord, loaderAnchor, moduleRecord            uintptr
	backtrace, depth                                    uintptr
	threadLink, threadHolder, threadStatus, interrupted uintptr
}

// New makes a VM with no classes and no threads. Call Boot next.
func New(config Config, library Library, interpreter Interpreter) (*VM, error) {
	h, err := heap.New(config.Heap)
	if err != nil {
		return nil, err
	}
	vm := &VM{
		Space: h.Space, Heap: h, Config: config, Started: time.Now(), Library: library, Interpreter: interpreter,
		pendings: make(chan struct{}, 1), halted: make(chan struct{}), departures: make(chan struct{}, 1),
	}
	vm.census.usersGone = sync.NewCond(&vm.census.lock)
	if err := vm.makeRoot(); err != nil {
		return nil, fmt.Errorf("no room for the VM's metadata: %w", err)
	}
	return vm, nil
}

func (vm *VM) makeRoot() error {
	arena, err := vm.Heap.NewArena()
	if err != nil {
		return err
	}
	if vm.root, _, err = newRecord[rootRecord](vm, arena); err != nil {
		return err
	}
	vm.root.arena = arena
	if vm.root.classArena, err = vm.Heap.NewArena(); err != nil {
		return err
	}
	vm.root.nextThreadID = firstThreadID
	if _, vm.root.noAnswers, err = newRecord[uint64](vm, arena); err != nil {
		return err
	}
	boot, addr, err := newRecord[Loader](vm, arena)
	if err == nil {
		boot.arena, vm.root.bootLoader = arena, addr
	}
	return err
}

// Halt ends the VM with an exit status: no thread runs Java again. It does not return.
func (t *Thread) Halt(status int) { t.halt(status, nil) }

// Fail is Halt for a VM that cannot go on.
func (t *Thread) Fail(cause error) { t.halt(1, cause) }

func (t *Thread) halt(status int, cause error) {
	t.StopTheWorld(func([]*Thread) {
		if cause == nil && t.VM.Events.Wants(event.Halt) {
			t.isLast = true
			t.VM.Events.Report(event.Halting{Thread: t})
		}
		if t.VM.Config.Embedder != nil {
			t.endEmbedded(status, cause)
		}
		t.VM.announceEnd(status, cause)
		select {}
	})
}

func (vm *VM) announceEnd(status int, cause error) {
	vm.ending.Do(func() {
		vm.status, vm.failure = status, cause
		close(vm.halted)
	})
}

// Halted returns a channel that is closed once the VM has halted.
func (vm *VM) Halted() <-chan struct{} { return vm.halted }

// Wait returns the exit status once the VM has halted, and why it failed if it did.
func (vm *VM) Wait() (int, error) {
	<-vm.halted
	return vm.status, vm.failure
}

func (vm *VM) warn(format string, args ...any) {
	_, _ = fmt.Fprintf(vm.Config.Warnings, format, args...)
}
