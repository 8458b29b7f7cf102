package guest

import (
	"cmp"
	"context"
	"errors"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

// interruptNotice is how long a cancelled call has to act on its interrupt, before it is stopped.
const interruptNotice = 50 * time.Millisecond

// maxDepth bounds how calls from Go nest, whatever -Xss allows. Each takes kilobytes of Go's stack, whose overflow is fatal.
const maxDepth = 10_000

// Thread is a Java thread on which Go calls Java or Java calls Go. It is either lent to a goroutine for a call, or one that
// Java has started. While it is in Go code it is bound to the goroutine, whose calls then nest: they hold the same locks.
type Thread struct {
	*vm.Thread
	m *Machine
	// State belongs to package bromo.
	State any

	ctx         context.Context // of the innermost call
	depth, pins int             // the calls in progress, and the calls of Pin
	boundTo     goroutine
	home        *lane // of which it is the resident, if any

	// watches has an entry for each context that differs from the one outside it. The first watching are in use.
	watches  []watch
	watching int

	direct [MaxDirect]vm.Value
}

// watch outlasts its call once a context has come twice in a row. That saves later calls all work, and costs a goroutine
// when the context ends.
type watch struct {
	*vm.Watch
	done <-chan struct{}
	kept bool
}

func (w *watch) forget() {
	if w.Watch != nil {
		w.Forget()
		w.Watch = nil
	}
}

func (m *Machine) newThread() (*Thread, error) {
	t, err := m.VM.NewThread(0)
	if err != nil {
		return nil, err
	}
	return m.adopt(t), nil
}

func (m *Machine) adopt(t *vm.Thread) *Thread {
	adopted := &Thread{Thread: t, m: m}
	t.EmbedderState = adopted
	return adopted
}

// ThreadOf returns the Thread that a native method is running on.
func (m *Machine) ThreadOf(t *vm.Thread) *Thread {
	if known, ok := t.EmbedderState.(*Thread); ok {
		return known
	}
	own := m.adopt(t)
	own.ctx, own.depth = m.life, 1
	return own
}

// Context returns that of the call which the thread is serving. For Java's own threads it lasts as long as the VM.
func (t *Thread) Context() context.Context { return t.ctx }

// Call runs f on a thread that is running, and stops it if ctx ends. The handles that f makes are released.
func (m *Machine) Call(ctx context.Context, f func(*Thread) error) error {
	_, err := m.call(ctx, f, nil, nil)
	return err
}

// MaxDirect is the most arguments that CallDirect takes.
const MaxDirect = 8

// CallDirect is Call for a static method whose parameters and result are primitive, without the steps that others need.
func (m *Machine) CallDirect(ctx context.Context, method *vm.Method, args []vm.Value) (vm.Value, error) {
	return m.call(ctx, nil, method, args)
}

func (m *Machine) call(ctx context.Context, f func(*Thread) error, method *vm.Method, args []vm.Value) (result vm.Value, err error) {
	g := goroutine(uintptr(platform.CurrentGoroutine()))
	if g == 0 {
		g = currentGoroutine()
	}
	l := m.pool.laneOf(g)
	t := l.resident.Load()
	running := t != nil && l.nBound.Load() == 0 && t.ClaimRunning()
	if !running {
		if t, err = m.borrow(l, g); err != nil {
			return 0, err
		}
	}
	returned, outer, faults := false, t.ctx, debug.SetPanicOnFault(true)
	t.ctx, t.depth = ctx, t.depth+1
	defer func() {
		if debug.SetPanicOnFault(faults); !returned {
			err = t.abandon(recover())
		}
	}()
	if running {
		t.Poll()
	} else if err = t.prepare(); err != nil {
		returned = true
		return 0, err
	}
	var w *vm.Watch
	done := ctx.Done()
	if done != nil {
		w = t.beginWatch(ctx, done)
		err = ctx.Err()
	}
	if err == nil {
		switch {
		case t.depth > maxDepth:
			err = t.StackOverflow()
		case f != nil:
			handles := t.Hold(0)
			err = f(t)
			handles.Release()
		default:
			result, err = t.Invoke(method, append(t.direct[:0], args...)) // or the caller's would have to be on Go's heap
		}
		if err != nil {
			err = t.translate(ctx, err)
		}
	}
	if done != nil {
		err = t.endWatch(ctx, w, err)
	}
	if t.ctx, t.depth = outer, t.depth-1; t.home != nil && t.boundTo == 0 {
		t.TakeInterrupt() // or the next goroutine would get it
		t.BecomeIdle()
	} else {
		t.giveBack(l)
	}
	returned = true
	return result, err
}

func (t *Thread) translate(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		t.Pending = 0
		return ctx.Err()
	}
	return t.m.config.Translate(t, err)
}

// borrow returns a thread that is safe.
func (m *Machine) borrow(l *lane, g goroutine) (t *Thread, err error) {
	if l.nBound.Load() != 0 {
		if t = l.boundTo(g); t != nil {
			return t, nil
		}
	}
	if t = m.pool.takeAny(); t != nil {
		return t, nil
	}
	if t, err = m.newThread(); m.VM.HasEnded() && err != nil {
		err = m.Err()
	}
	return t, err
}

// prepare makes a borrowed thread fit to run Java, or else ends it.
func (t *Thread) prepare() (err error) {
	if t.BecomeRunning(); t.Object == 0 {
		if err = t.attach(); err != nil {
			t.retire()
		}
	}
	return err
}

func (t *Thread) giveBack(l *lane) {
	if t.depth+t.pins > 0 {
		t.BecomeSafe()
		return
	}
	t.TakeInterrupt()
	if t.unbind(); t.home != nil {
		t.BecomeIdle()
	} else if !t.m.pool.put(l, t) {
		t.depth = 1 // in case it is abandoned
		t.retire()
	}
}

// attach gives a new thread its java.lang.Thread.
func (t *Thread) attach() error {
	machine := t.VM
	name, err := t.Holding(t.NewString("Go-" + strconv.FormatInt(t.m.pool.made.Add(1), 10)))
	defer name.Release()
	if err == nil {
		err = t.Attach(t.Hold(machine.Get(t.m.group)), name)
	}
	if err != nil {
		return errors.New("cannot make a Java thread: " + t.Describe(err))
	}
	machine.SetRef(t.Object, "contextClassLoader", machine.LoaderObject(t.m.Loader))
	return nil
}

// retire ends a thread that is running.
func (t *Thread) retire() {
	if t.Object != 0 {
		t.Finish(nil)
	}
	t.Detach()
}

// abandon is for a call that has been unwound, by a panic or, if fault is nil, by runtime.Goexit.
func (t *Thread) abandon(fault any) error {
	if fault != nil {
		t.Recover(fault)
	}
	if t.depth > 1 {
		t.depth--
	} else {
		t.Detach()
	}
	return t.m.Err()
}

// forget lets go of a thread that is detaching.
func (t *Thread) forget() {
	t.unbind()
	for _, w := range t.watches {
		w.forget()
	}
}

func (t *Thread) bind() {
	if t.boundTo == 0 {
		t.boundTo = currentGoroutine()
		t.m.pool.laneOf(t.boundTo).bind(t.boundTo, t)
	}
}

func (t *Thread) unbind() {
	if t.boundTo != 0 {
		t.m.pool.laneOf(t.boundTo).unbind(t.boundTo)
		t.boundTo = 0
	}
}

// beginWatch returns nil if the call outside has the same context, and so is stopped with this one.
func (t *Thread) beginWatch(ctx context.Context, done <-chan struct{}) *vm.Watch {
	if t.watching > 0 && t.watches[t.watching-1].done == done {
		return nil
	} else if t.watching == len(t.watches) {
		t.watches = append(t.watches, watch{})
	}
	w := &t.watches[t.watching]
	if w.done != done || w.Watch == nil {
		w.forget()
		*w = watch{t.NewWatch(ctx, interruptNotice), done, w.done == done}
	}
	t.watching++
	w.Begin()
	return w.Watch
}

// endWatch gives a call that may have been interrupted the context's error, since its work may have been cut short.
func (t *Thread) endWatch(ctx context.Context, w *vm.Watch, err error) error {
	if w == nil {
		return cmp.Or(ctx.Err(), err)
	}
	if t.watching--; !t.watches[t.watching].kept {
		t.watches[t.watching].forget()
	}
	if w.End() {
		return ctx.Err()
	}
	return err
}

// Pin has the calls that this goroutine makes within f run on one thread.
func (m *Machine) Pin(ctx context.Context, f func() error) error {
	pin := func(n int) func(*Thread) error {
		return func(t *Thread) error {
			t.pins += n
			t.bind()
			return nil
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := m.Call(context.Background(), pin(1)); err != nil {
		return err
	}
	defer func() { _ = m.Call(context.Background(), pin(-1)) }() // it fails only if the VM has ended, and the pin with it
	return f()
}

// Panic is the error of a function that has panicked.
type Panic struct {
	Value any
	Stack []byte
}

func (*Panic) Error() string { return "panic" }

var errGoexit = errors.New("a Go function that Java had called ran runtime.Goexit")

// RunAway runs the program's own code while the thread is safe. If that panics, the error is a *Panic.
func (t *Thread) RunAway(f func() error) (err error) {
	t.bind()
	t.BecomeSafe()
	returned := false
	defer func() {
		if !returned { // the goroutine is ending, and nothing can unlock what its Java frames hold
			t.Guard(func() {
				t.BecomeRunning()
				t.Fail(errGoexit)
			})
		}
	}()
	err = catching(f)
	returned = true
	t.BecomeRunning()
	return err
}

func catching(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &Panic{value, debug.Stack()}
		}
	}()
	return f()
}
