package vm

import (
	"sync"
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/heap"
)

// firstThreadID is where the library's thread identifiers start. It gives the main thread 3 without asking.
const firstThreadID = 4

// threadCensus hands out the ids that thin locks name, and counts the threads that keep the VM alive.
type threadCensus struct {
	lock       sync.Mutex
	lastID     uint32
	freeIDs    []uint32
	started    uint32
	enrolled   int // the live platform threads
	timesWaits atomic.Bool
	users      int        // the started threads that are not daemons
	usersGone  *sync.Cond // not a WaitGroup, since a daemon may start a user thread while the last one ends
}

func (c *threadCensus) addUsers(n int) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.users += n; c.users == 0 {
		c.usersGone.Broadcast()
	}
}

func (c *threadCensus) awaitUsers() {
	c.lock.Lock()
	defer c.lock.Unlock()
	for c.users > 0 {
		c.usersGone.Wait()
	}
}

// NextThreadID returns the counter from which the library draws thread identifiers.
func (vm *VM) NextThreadID() *int64 { return &vm.root.nextThreadID }

// NewThread makes a thread that is safe and has no java.lang.Thread. The caller must not be a
// running thread. A stackSize of zero means the VM's default. The new thread's goroutine
// calls BecomeRunning before it touches objects, and Detach at the end.
func (vm *VM) NewThread(stackSize uintptr) (*Thread, error) {
	if stackSize == 0 {
		stackSize = vm.Config.StackSize
	}
	if stackSize == 0 {
		stackSize = DefaultStackSize
	}
	t := &Thread{
		Space: vm.Space, VM: vm, maxStack: min(max(stackSize, minStackSize), maxStackSize),
		permit: make(chan struct{}, 1), wakeup: make(chan struct{}, 1),
	}
	t.handles = t.firstHandles[:0]
	t.moveStack(initialStackRoom)
	vm.gate.RLock() // whoever stops the world must see all threads
	defer vm.gate.RUnlock()
	census := &vm.census
	census.lock.Lock()
	defer census.lock.Unlock()
	if vm.HasEnded() {
		return nil, errHalted
	}
	if last := len(census.freeIDs) - 1; last >= 0 {
		t.id, census.freeIDs = census.freeIDs[last], census.freeIDs[:last]
	} else if census.lastID+1 < registryLimit {
		census.lastID++
		t.id = census.lastID
	} else {
		return nil, Errorf(OutOfMemoryError, "unable to create native thread: possibly out of memory or process/resource limits reached")
	}
	census.started++
	t.hashSeed = census.started*0x9E3779B1 | 1
	t.LockID = heap.LockWord(t.id)<<heap.OwnerShift | heap.Thin
	return vm.threads.setOnce(t.id, t), nil
}

// Detach ends a thread that NewThread made. It may be running or safe.
func (t *Thread) Detach() {
	vm := t.VM
	t.status.CompareAndSwap(running, safe)
	if t.EmbedderState != nil {
		vm.Config.Embedder.Detaching(t)
	}
	vm.gate.RLock()
	defer vm.gate.RUnlock()
	t.Object, t.Top = 0, 0
	vm.threads.slot(t.id).Store(nil)
	vm.census.lock.Lock()
	defer vm.census.lock.Unlock()
	vm.census.freeIDs = append(vm.census.freeIDs, t.id)
	if vm.HasEnded() {
		signal(vm.departures)
	}
}

// Threads returns the threads that have a java.lang.Thread. The caller must be running.
func (vm *VM) Threads() (threads []*Thread) {
	for _, t := range vm.threads.all() {
		if t.Object != 0 {
			threads = append(threads, t)
		}
	}
	return threads
}

// ThreadOf returns the thread of a java.lang.Thread, or nil if that is not alive.
func (vm *VM) ThreadOf(obj heap.Ref) *Thread {
	if t := vm.threads.get(uint32(vm.threadLink(obj).Load())); t != nil && t.Object == obj {
		return t
	}
	return nil
}

// threadLink returns the field that holds the thread's id while it is alive.
func (vm *VM) threadLink(obj heap.Ref) *atomic.Int64 {
	return heap.Field[atomic.Int64](vm.Space, obj, vm.Offsets.threadLink)
}

// enrol makes the thread's java.lang.Thread alive. The statistics leave out virtual threads.
func (t *Thread) enrol() {
	vm := t.VM
	vm.threadLink(t.Object).Store(int64(t.id))
	if t.enrolled = !t.IsVirtual(); !t.enrolled {
		return
	}
	vm.census.lock.Lock()
	defer vm.census.lock.Unlock()
	vm.census.enrolled++
	vm.statistics.ThreadsStarted++
	vm.statistics.PeakThreads = max(vm.statistics.PeakThreads, vm.census.enrolled)
}

func (t *Thread) withdraw() {
	t.VM.threadLink(t.Object).Store(0)
	if census := &t.VM.census; t.enrolled {
		census.lock.Lock()
		defer census.lock.Unlock()
		census.enrolled--
	}
}

// IsVirtual reports whether the thread, which has a java.lang.Thread, is a virtual one.
func (t *Thread) IsVirtual() bool {
	return t.ClassOf(t.Object).Name == "java/lang/ThreadBuilders$BoundVirtualThread"
}

// Attach gives a thread that has none a java.lang.Thread, with a group and a name.
func (t *Thread) Attach(group, name Handle) error {
	vm := t.VM
	constructor, err := t.BootMethod("java/lang/Thread", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V")
	if err != nil {
		return err
	}
	if t.Object, err = t.New(vm.Known.Thread); err != nil {
		return err
	}
	t.enrol()
	if _, err := t.Call(constructor, Object(t.Object), group.Value(), name.Value()); err != nil {
		return err
	}
	t.setStatus(statusRunnable)
	return nil
}

// Start is Thread.start: it runs a java.lang.Thread on a goroutine of its own.
func (t *Thread) Start(obj heap.Ref) error {
	_, err := t.start(obj, (*Thread).BecomeRunning)
	return err
}

// start has the new goroutine call begin, which leaves its thread running.
func (t *Thread) start(obj heap.Ref, begin func(*Thread)) (*Thread, error) {
	vm := t.VM
	h := t.Hold(obj)
	defer h.Release()
	holder := vm.Load(obj, vm.Offsets.threadHolder)
	stackSize, daemon := max(0, *FieldOf[int64](vm, holder, "stackSize")), *FieldOf[bool](vm, holder, "daemon")
	var child *Thread
	var err error
	started := false
	defer func() {
		if child != nil && !started { // the VM has halted
			child.Detach()
		}
	}()
	if t.Blocking(func() { child, err = vm.NewThread(uintptr(stackSize)) }); err != nil {
		return nil, err
	}
	started = true
	child.Object = h.Ref()
	child.enrol()
	child.setStatus(statusRunnable)
	if !daemon {
		vm.census.addUsers(1)
	}
	go func() {
		if !daemon {
			defer vm.census.addUsers(-1)
		}
		defer child.Detach()
		child.Guard(func() {
			begin(child)
			_, err := child.CallVirtual("run", "()V", Object(child.Object))
			child.Finish(err)
		})
	}()
	return child, nil
}

// Finish ends the life of t's java.lang.Thread, whose run method ended with err, and wakes those who join it.
func (t *Thread) Finish(err error) {
	if err != nil {
		t.ReportUncaught(err)
	}
	if _, err := t.callThread("exit", "()V"); err != nil {
		t.Catch(err) // there is nobody left to tell
	}
	locked := t.Lock(t.Object) == nil
	t.setStatus(statusTerminated)
	t.withdraw()
	if locked { // then neither of these can fail
		_ = t.Notify(t.Object, true)
		_ = t.Unlock(t.Object)
	}
}

// ReportUncaught hands an exception to the thread's uncaught exception handler.
func (t *Thread) ReportUncaught(err error) {
	if _, err = t.callThread("dispatchUncaughtException", "(Ljava/lang/Throwable;)V", Object(t.Catch(err))); err != nil {
		thrown := t.ClassOf(t.Catch(err))
		t.VM.warn("\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n", thrown, t.VM.GoString(t.VM.GetRef(t.Object, "name")))
	}
}

func (t *Thread) callThread(name, descriptor string, args ...Value) (Value, error) {
	return t.Invoke(t.VM.Known.Thread.DeclaredMethod(name, descriptor), append([]Value{Object(t.Object)}, args...))
}

// Shutdown ends the main thread, waits for the other threads that are not daemons, runs the
// shutdown hooks and halts the VM with status. It does not return.
func (t *Thread) Shutdown(status int) {
	vm := t.VM
	group := t.Hold(vm.GetRef(vm.Load(t.Object, vm.Offsets.threadHolder), "group"))
	t.Finish(nil)
	t.Object = 0
	t.Blocking(vm.census.awaitUsers)
	// The hooks are started and joined by a thread that is alive, under the name that HotSpot gives it.
	if name, err := t.Holding(t.NewString("DestroyJavaVM")); err == nil && t.Attach(group, name) == nil {
		_, _ = t.CallStatic("java/lang/Shutdown", "shutdown", "()V") // it catches what hooks throw
	}
	t.Halt(status)
}
