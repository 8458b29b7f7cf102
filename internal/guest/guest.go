// Package guest runs a VM inside a Go program, for package bromo: it lends Java threads to goroutines, keeps each side's
// hold on the other's objects, keeps Java off the process's streams and signals, and takes the VM down again.
//
// Invariants:
//   - The VM's memory is mapped for as long as it has a thread. So only the holder of a Thread may touch it, and that
//     includes the names in a vm.Class or a vm.Method.
//   - The program's own code runs only within Thread.RunAway, where the thread is safe and panics stop.
//   - No panic of the VM's passes Machine.Call.
package guest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/launch"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Config is what a Machine is made of.
type Config struct {
	Options        *options.Options
	JDK            classpath.JDK
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Translate makes the error of a call, which may stand for a Java exception, fit to outlast the call.
	Translate func(*Thread, error) error
	// Throw throws the failure of a standard stream.
	Throw func(*Thread, *StreamError) error
	// Ended makes the error of calls to a VM that has halted. failure is nil if Java has exited, with status.
	Ended func(status int, failure error) error
}

// ErrShutDown is the failure of a VM that Shutdown has halted.
var ErrShutDown = errors.New("the VM has been shut down")

// Machine is a VM in a Go program. Any goroutine may call its methods.
type Machine struct {
	VM     *vm.VM
	config Config
	parts  *launch.Embedded

	// Loader is the application's class loader.
	Loader *vm.Loader
	group  heap.Cell // of the threads that are lent

	pool  pool
	roots roots
	peers peers

	// life is the context of Java's own threads. It ends as the VM halts.
	life context.Context
	// settled is closed once all has been given back that can be for now. failure is then what went wrong with that.
	settled chan struct{}
	failure error
}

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
	parts, err := launch.Embed(config.Options, config.JDK, launch.Embedding{
		Embedder: (*embedder)(m), Wrap: streams.wrap, Log: streams.out[1], Warnings: streams.out[2],
	})
	if err != nil {
		return nil, err
	}
	m.parts, m.VM = parts, parts.VM
	t, err := m.newThread()
	if err != nil {
		return nil, errors.Join(err, parts.Close())
	}
	life, endLife := context.WithCancel(context.Background())
	m.life = life
	go func() {
		<-m.VM.Halted()
		endLife()
		m.dismantle()
	}()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	t.Guard(func() {
		t.BecomeRunning()
		if err = m.bringUp(t); err != nil {
			t.Fail(err)
		}
		t.BecomeSafe()
	})
	if m.VM.HasEnded() {
		t.Detach()
		<-m.settled
		return nil, errors.Join(cmp.Or(err, m.Err()), m.failure)
	}
	m.pool.put(m.pool.laneOf(currentGoroutine()), t)
	return m, nil
}

func (m *Machine) bringUp(t *Thread) error {
	if err := m.parts.Start(t.Thread); err != nil {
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

// Err returns why the VM takes no more calls, or nil if it does.
func (m *Machine) Err() error {
	if !m.VM.HasEnded() {
		return nil
	}
	return m.config.Ended(m.VM.Wait())
}

// Shutdown runs the shutdown hooks, for no longer than ctx lasts, halts the VM and gives back what it holds.
func (m *Machine) Shutdown(ctx context.Context) (err error) {
	if !m.VM.HasEnded() {
		go m.runHooks()
		select {
		case <-m.VM.Halted():
		case <-ctx.Done():
			err = ctx.Err()
			go m.halt()
		}
	}
	<-m.settled
	return errors.Join(err, m.failure)
}

func (m *Machine) runHooks() {
	_ = m.Call(context.Background(), func(t *Thread) error {
		_, err := t.CallStatic("java/lang/Shutdown", "shutdown", "()V")
		return err
	}) // the library catches what hooks throw, so this fails only if the heap is full
	m.halt()
}

func (m *Machine) halt() {
	if t, err := m.VM.NewThread(0); err == nil {
		defer t.Detach()
		t.Guard(func() {
			t.BecomeRunning()
			t.Fail(ErrShutDown)
		})
	}
}

// unwindPatience is how long Shutdown waits for threads in system calls that nothing breaks.
const unwindPatience = time.Second

// dismantle follows the VM's halt. A thread that cannot be woken keeps the memory until it returns, but nothing else.
func (m *Machine) dismantle() {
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
			m.parts.Host.Wake(posix.Waiter(t))
		}
		waited := time.Since(start)
		if !settled && (waited > unwindPatience || !slices.ContainsFunc(left, isAtHome)) {
			settled, m.failure = true, m.parts.Host.CloseDescriptors()
			close(m.settled)
		}
		select {
		case <-m.VM.Departures():
		case <-time.After(time.Millisecond + waited/4):
		}
	}
	m.peers.byID.Clear()
	if err := m.parts.Close(); !settled {
		m.failure = err
		close(m.settled)
	}
}

func isAtHome(t *vm.Thread) bool { return !t.Away.Load() }

// embedder is a Machine as its VM sees it.
type embedder Machine

func (e *embedder) BeforeCollection(request heap.Request) { e.roots.beforeCollection(e.VM, request) }

func (e *embedder) AfterCollection(report heap.Report) { e.peers.afterCollection(e.VM, report) }

func (e *embedder) Detaching(t *vm.Thread) { t.EmbedderState.(*Thread).forget() }
