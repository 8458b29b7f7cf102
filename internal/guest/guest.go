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
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Config is what a Machine is made of.
type Config struct {
	Options        *options.Options
	JDK            classpath.JDK
	Pack           *Pack // that the JDK is from, or nil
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

	// Loader is the application's class loader.
	Loader *vm.Loader
	group  heap.Cell // of the threads that are lent
	// caller is the class that stands for Go, once a method has asked who called it.
	caller         atomic.Pointer[vm.Class]
	callersDefined atomic.Int64

	pool  pool
	roots roots
	peers peers

	// life is the context of Java's own threads. It ends as the VM halts.
	life context.Context
	// closers has the threads that have called Shutdown, which cannot wait for them.
	closers sync.Map
	// settled is closed once all has been given back that can be for now. failure is then what went wrong with that.
	settled chan struct{}
	failure error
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
	g := currentGoroutine()
	if t := m.pool.laneOf(g).boundTo(g); t != nil {
		m.closers.Store(t.Thread, nil)
	}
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
