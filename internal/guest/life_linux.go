package guest

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"time"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/launch"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// FindJDK returns the JDK in a folder, or if that is "" the one that the environment leads to.
func FindJDK(home string) (classpath.JDK, error) {
	if home == "" {
		return classpath.FindJDK(os.Getenv)
	}
	return classpath.ReadUsableJDK(home)
}

// Precompile puts machine code for the class library in the cache.
func Precompile(config Config) error { return launch.Precompile(config.Options, config.JDK) }

// Start makes a VM, and brings up its class library.
func Start(config Config) (*Machine, error) {
	m := &Machine{config: config, settled: make(chan struct{})}
	streams := newStandardStreams(m)
	how := launch.Embedding{Embedder: (*embedder)(m), Wrap: streams.wrap, Log: streams.out[1], Warnings: streams.out[2]}
	if config.Pack != nil {
		how.Boot = config.Pack.Boot
	}
	parts, err := launch.Embed(config.Options, config.JDK, how)
	if err != nil {
		return nil, err
	}
	m.VM = parts.VM
	t, err := m.newThread()
	if err != nil {
		return nil, errors.Join(err, parts.Close())
	}
	life, endLife := context.WithCancel(context.Background())
	m.life = life
	go func() {
		<-m.VM.Halted()
		endLife()
		m.dismantle(parts)
	}()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	started := false
	t.Guard(func() {
		t.BecomeRunning()
		if err = m.bringUp(t, parts); err != nil {
			t.Fail(err)
		}
		t.unbind() // booting may have printed
		started = m.pool.put(m.pool.laneOf(currentGoroutine()), t)
	})
	if !started {
		t.Detach()
		<-m.settled
		return nil, errors.Join(cmp.Or(err, m.Err()), m.failure)
	}
	return m, nil
}

func (m *Machine) bringUp(t *Thread, parts *launch.Embedded) error {
	if err := parts.Start(t.Thread); err != nil {
		return err
	}
	loader, err := t.CallStatic("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;")
	if err == nil {
		m.Loader, err = m.VM.LoaderOf(loader.Ref())
	}
	if err == nil {
		m.group, err = m.VM.NewRoot(m.VM.GetRef(m.VM.GetRef(t.Object, "holder"), "group"))
	}
	if err != nil {
		return errors.New(t.Describe(err))
	}
	return nil
}

// unwindPatience is how long Shutdown waits for threads in the program's own code, or in system calls that nothing breaks.
const unwindPatience = time.Second

// dismantle follows the VM's halt. A thread that cannot be woken keeps the memory until it returns, but nothing else.
func (m *Machine) dismantle(parts *launch.Embedded) {
	start, settled := time.Now(), false
	for {
		for _, t := range m.pool.drain() {
			t.Detach()
		}
		left := m.VM.Rouse()
		if len(left) == 0 {
			break
		}
		for _, t := range left {
			parts.Host.Wake(posix.Waiter(t))
		}
		waited := time.Since(start)
		if !settled && (waited > unwindPatience || !slices.ContainsFunc(left, m.isAwaited)) {
			settled, m.failure = true, parts.Host.CloseDescriptors()
			close(m.settled)
		}
		select {
		case <-m.VM.Departures():
		case <-time.After(time.Millisecond + waited/4):
		}
	}
	m.peers.byID.Store(nil)
	if err := parts.Close(); !settled {
		m.failure = err
		close(m.settled)
	}
}

func (m *Machine) isAwaited(t *vm.Thread) bool {
	_, closes := m.closers.Load(t)
	return !closes
}

// embedder is a Machine as its VM sees it.
type embedder Machine

func (e *embedder) BeforeCollection(request heap.Request) { e.roots.beforeCollection(e.VM, request) }

func (e *embedder) AfterCollection(report heap.Report) { e.peers.afterCollection(e.VM, report) }

func (e *embedder) Detaching(t *vm.Thread) { t.EmbedderState.(*Thread).forget() }

// Caller makes Go pass for a class of the application's. Logger.getLogger and ServiceLoader.load fail without one.
func (e *embedder) Caller(t *vm.Thread) (*vm.Class, error) {
	if caller := e.caller.Load(); caller != nil || e.Loader == nil {
		return caller, nil
	}
	name := "bromo/Go$" + strconv.FormatInt(e.callersDefined.Add(1), 10) // threads that race define one each
	file, err := classfile.NewBuilder(name, classfile.ObjectName).Bytes()
	if err != nil {
		return nil, err
	}
	caller, err := t.DefineClass(vm.Definition{Loader: e.Loader, Name: name, Bytes: file, Source: "Go"})
	if err != nil {
		return nil, err
	}
	e.caller.CompareAndSwap(nil, caller)
	return e.caller.Load(), nil
}
