// Package launch assembles a VM from its parts, and runs a program on it as the java launcher does.
package launch

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/image"
	"github.com/bromo-vm/bromo/internal/interp"
	"github.com/bromo-vm/bromo/internal/launch/hint"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/launch/source"
	"github.com/bromo-vm/bromo/internal/native"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

// launcher runs one command line.
type launcher struct {
	opts *options.Options
	// start brings up the class library on the main thread.
	start func(*vm.Thread) error
	// main runs after it. By default, it does what the command line asks for.
	main func(*vm.Thread) error
	// source is the program, if it is being compiled.
	source *source.Launch
	// learner is nil unless the run may add to the cache.
	learner *learner
	// findingMain is set while the JDK looks for the main class: it reports a failure, and exits.
	findingMain atomic.Bool
	// built is nil unless this is a stand-alone executable.
	built *Built
}

// Run does what opts ask for, and returns the exit status. It is meant for a process of
// its own, which then exits: the VM's threads are left stopped.
func Run(opts *options.Options, jdk classpath.JDK) (exitStatus int, err error) {
	l := &launcher{opts: opts, source: source.Start(opts, jdk)}
	return l.run(func() (*vm.VM, *image.Image, error) { return l.restoreOrCreate(jdk) })
}

// run takes its VM from obtain, along with the image that it holds, if any.
func (l *launcher) run(obtain func() (*vm.VM, *image.Image, error)) (exitStatus int, err error) {
	opts := l.opts
	paceGoCollector(0)
	// Each Java thread in a system call holds a thread of the system. Let the system say when there are too many.
	debug.SetMaxThreads(math.MaxInt32)
	machine, saved, err := obtain()
	if err != nil {
		return 1, err
	}
	if l.source != nil {
		l.source.Attach(machine)
	}
	logEvents(machine, opts.Log, host.Stdout)
	if err := attachCompiler(machine, opts); err != nil {
		return 1, err
	}
	if os.Getenv("GOMAXPROCS") == "" {
		turns{}.watch(machine.RunningThreads) // only now that the library and the compiler have counted the processors
	}
	t, err := machine.NewThread(0)
	if err != nil {
		return 1, err
	}
	l.start = (*vm.Thread).Boot
	if saved != nil {
		l.start = saved.Resume
	}
	go t.Guard(func() { l.mainThread(t) })
	if l.learner != nil && !l.learner.waits {
		l.learner.watch(machine, firstLesson)
	}
	exitStatus, err = machine.Wait()
	finishCompiler(machine)
	if err == nil {
		err = writeAccount(machine)
	}
	if l.learner != nil && err == nil && !l.findingMain.Load() {
		l.learner.finish(machine)
	}
	if l.findingMain.Load() && exitStatus != 0 && l.built == nil {
		fmt.Fprint(os.Stderr, hint.For(opts))
	}
	return exitStatus, err
}

func newMachine(opts *options.Options, jdk classpath.JDK) (*vm.VM, error) {
	library, err := openLibrary(opts, jdk)
	if err != nil {
		return nil, err
	}
	return vm.New(machineConfig(opts), library, interp.New())
}

func machineConfig(opts *options.Options) vm.Config {
	return vm.Config{
		Heap: heap.Config{
			MaxSize: maxHeap(opts), InitialSize: uint64(opts.InitialHeap), YoungSize: uint64(opts.Nursery),
			MaxMetadata: uint64(opts.MaxMetadata), Stress: opts.Stress.GC, Verify: opts.Stress.Verify,
		},
		StackSize:         uintptr(opts.ThreadStack),
		VerifyApplication: opts.Verify != options.VerifyNone,
		VerifyBoot:        opts.Verify == options.VerifyAll,
		EnablePreview:     opts.EnablePreview,
		UnloadClasses:     !opts.KeepClasses,
		StressStack:       opts.Stress.Stack,
		Warnings:          host.Stderr,
	}
}

func maxHeap(opts *options.Options) uint64 {
	if opts.MaxHeap == 0 && opts.MaxRAMPercentage > 0 {
		return min(uint64(float64(platform.UsableMemory())*opts.MaxRAMPercentage/100), heap.LargestHeap)
	}
	return uint64(opts.MaxHeap)
}

func openLibrary(opts *options.Options, jdk classpath.JDK) (*native.Library, error) {
	config, err := libraryConfig(opts, jdk)
	if err != nil {
		return nil, err
	}
	return native.New(config), nil
}

func libraryConfig(opts *options.Options, jdk classpath.JDK) (config native.Config, err error) {
	config = native.Config{
		JDK: jdk, Host: host.New(), Patches: map[string]classpath.Path{},
		VMInfo: "mixed mode", VMArgs: opts.VMArgs, Assertions: opts.Assertions,
		Processors: opts.ActiveProcessors, HelpfulNullPointers: opts.HelpfulNullPointers,
	}
	config.Host.StandIn = opts.StandIn
	config.Host.Mount(opts.Mounts)
	open := func(path string) (*classpath.Entry, error) {
		if files, name := host.Mounts(opts.Mounts).Find(path); files != nil {
			return classpath.OpenEntryIn(files, name, path)
		}
		return classpath.OpenEntry(path)
	}
	if config.Image, err = jdk.OpenLibrary(); err != nil {
		return config, err
	}
	if config.BootPath, err = classpath.OpenPathWith(open, opts.BootClassPath); err != nil {
		return config, err
	}
	for module, paths := range opts.Patches {
		if config.Patches[module], err = classpath.OpenPathWith(open, paths); err != nil {
			return config, err
		}
	}
	for _, p := range opts.Properties {
		config.Properties = append(config.Properties, native.Property(p))
	}
	if config.Processors <= 0 {
		config.Processors = platform.UsableProcessors()
	}
	switch opts.Execution {
	case options.Interpreted:
		config.VMInfo = "interpreted mode"
	case options.Compiled:
		config.VMInfo = "compiled mode"
	}
	return config, nil
}

func (l *launcher) mainThread(t *vm.Thread) {
	t.BecomeRunning()
	if err := l.start(t); errors.Is(err, vm.ErrBootLayer) {
		t.Halt(1)
	} else if err != nil {
		t.Fail(cmp.Or(t.VM.FindDamage(), fmt.Errorf("the class library failed to start: %w", err)))
	}
	status := 0
	if l.main == nil {
		l.main = l.perform
	}
	if err := l.main(t); err != nil {
		l.reportUncaught(t, err)
		status = 1
	}
	t.Shutdown(status)
}
