package vm

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bromo-vm/bromo/internal/heap"
)

// A lock is thin, in the object's header, until it is contended, waited on, hashed or nested
// too deeply. Then it inflates to a MonitorRecord, until a collection finds that idle.

// lockSpins is how often a thread retries a held lock before it gives up its processor. That outlasts a short critical
// section and the cache misses of handing it over.
const lockSpins = 1000

// monitor is the Go side of a MonitorRecord.
type monitor struct {
	*MonitorRecord
	addr    heap.Addr
	vacancy chan struct{} // signalled when the owner leaves while others contend
	waiters []*waiter     // the wait set, which only the owner touches
	users   atomic.Int32  // threads that need it to stay inflated while they are safe
}

type waiter struct {
	thread *Thread
	// left is set by whichever comes first: a notification, or the thread's waking without one (JLS 17.2.1).
	left atomic.Bool
}

type monitorTable struct {
	lock       sync.Mutex
	bySerial   registry[monitor]
	used, free []*monitor
	survivors  int // of the last deflation
}

func (vm *VM) monitorOf(word heap.LockWord) *monitor {
	return vm.monitors.bySerial.get(heap.At[MonitorRecord](vm.Space, heap.Addr(word&heap.PayloadMask)).serial)
}

func (t *Thread) lockWord(obj heap.Ref) heap.LockWord { return heap.LockWord(t.LockWordOf(obj).Load()) }

func (t *Thread) swapLockWord(obj heap.Ref, old, word heap.LockWord) bool {
	return t.LockWordOf(obj).CompareAndSwap(uint32(old), uint32(word))
}

func (t *Thread) ownsThin(word heap.LockWord) bool {
	return word&^(heap.AgeMask|heap.DepthMask) == t.LockID
}

func (t *Thread) thinOwner(word heap.LockWord) *Thread {
	return t.VM.threads.get(uint32(word >> heap.OwnerShift))
}

// Lock is monitorenter on an object that is not null.
func (t *Thread) Lock(obj heap.Ref) error {
	for spins := 0; ; spins++ {
		word := t.lockWord(obj)
		switch {
		case word&^heap.AgeMask == heap.Unlocked:
			if t.swapLockWord(obj, word, word|t.LockID) {
				return nil
			}
		case t.ownsThin(word) && word&heap.DepthMask != heap.DepthMask:
			t.LockWordOf(obj).Store(uint32(word + heap.DepthUnit))
			return nil
		case word.State() == heap.Thin && spins < lockSpins:
		default:
			m, err := t.inflate(obj)
			if err != nil {
				return err
			}
			return t.enter(m, t.IsStoppable())
		}
	}
}

// enter can fail only if it is stoppable.
func (t *Thread) enter(m *monitor, stoppable bool) (err error) {
	if m.Owner.Load() == uint32(t.LockID) {
		m.Depth++
		return nil
	}
	acquire := func() bool { return m.Owner.Load() == 0 && m.Owner.CompareAndSwap(0, uint32(t.LockID)) }
	for range lockSpins {
		if acquire() {
			return nil
		}
	}
	m.users.Add(1)
	t.awaited = m
	t.blocks++
	for owns := false; !owns && err == nil; {
		t.blockingAs(statusBlocked, func() {
			// The flag stays set for whoever else sleeps, so leaving wakes the next.
			for m.Contenders.Swap(1); !acquire(); m.Contenders.Swap(1) {
				if !t.awaitVacancy(m, stoppable) {
					return
				}
			}
			owns = true
		})
		if !owns {
			err = t.CheckStop()
		}
	}
	t.awaited = nil
	m.users.Add(-1)
	return err
}

// awaitVacancy reports false if the thread has been woken for another reason.
func (t *Thread) awaitVacancy(m *monitor, stoppable bool) bool {
	if !stoppable {
		<-m.vacancy
		return !t.VM.HasEnded()
	}
	select {
	case <-m.vacancy:
		return true
	case <-t.wakeup:
		return false
	}
}

// Unlock is monitorexit on an object that is not null. Objects do not move.
func (t *Thread) Unlock(obj heap.Ref) error {
	word := t.lockWord(obj)
	switch {
	case t.ownsThin(word) && word&heap.DepthMask != 0:
		t.LockWordOf(obj).Store(uint32(word - heap.DepthUnit))
	case t.ownsThin(word):
		t.LockWordOf(obj).Store(uint32(word & heap.AgeMask))
	case !t.HoldsLock(obj):
		return notOwner()
	default:
		if m := t.VM.monitorOf(word); m.Depth > 0 {
			m.Depth--
		} else {
			m.leave()
		}
	}
	return nil
}

// leave and a contender each write one word and then read the other's. They swap, since qemu lets an atomic load pass an
// atomic store.
func (m *monitor) leave() {
	m.Owner.Swap(0)
	if m.Contenders.Load() != 0 && m.Contenders.Swap(0) != 0 {
		signal(m.vacancy)
	}
}

func notOwner() error {
	return Errorf(IllegalMonitorStateException, "current thread is not owner")
}

// HoldsLock is Thread.holdsLock. Objects do not move.
func (t *Thread) HoldsLock(obj heap.Ref) bool {
	word := t.lockWord(obj)
	return t.ownsThin(word) || word.State() == heap.Inflated && t.VM.monitorOf(word).Owner.Load() == uint32(t.LockID)
}

// inflate returns the monitor of obj, which lasts until the thread is next safe.
func (t *Thread) inflate(obj heap.Ref) (m *monitor, err error) {
	h := t.Hold(obj)
	defer h.Release()
	for err == nil {
		word := t.lockWord(h.Ref())
		switch {
		case word.State() == heap.Inflated:
			return t.VM.monitorOf(word), nil
		case word.State() == heap.Unlocked || t.ownsThin(word):
			err = t.installMonitor(h.Ref(), word)
		default:
			// The owner writes a thin word without atomics, so it must stand still.
			// It may have ended, even without unlocking, and its id may go to a new thread before the gate closes.
			owner := t.thinOwner(word)
			t.Suspend(cmp.Or(owner, t), func() {
				if now := t.lockWord(h.Ref()); now.State() == heap.Thin && t.thinOwner(now) == owner {
					err = t.installMonitor(h.Ref(), now)
				}
			})
		}
	}
	return nil, err
}

// installMonitor replaces a lock word with a monitor that says the same, unless the word changes first.
func (t *Thread) installMonitor(obj heap.Ref, word heap.LockWord) error {
	vm, table := t.VM, &t.VM.monitors
	table.lock.Lock()
	defer table.lock.Unlock()
	if len(table.free) == 0 {
		serial := uint32(len(table.used))
		addr, err := vm.NewMetadata(vm.root.arena, monitorRecordSize, 16)
		if err != nil || serial == registryLimit {
			return Errorf(OutOfMemoryError, "too many monitors")
		}
		m := &monitor{MonitorRecord: heap.At[MonitorRecord](vm.Space, addr), addr: addr, vacancy: make(chan struct{}, 1)}
		m.serial = serial
		table.free = append(table.free, table.bySerial.setOnce(serial, m))
	}
	m := table.free[len(table.free)-1]
	owner, depth, hash := heap.LockWord(0), heap.LockWord(0), word>>heap.HashShift
	if word.State() == heap.Thin {
		owner, depth, hash = word&^(heap.AgeMask|heap.DepthMask), word&heap.DepthMask/heap.DepthUnit, 0
	}
	m.Owner.Store(uint32(owner))
	m.Hash.Store(uint32(hash))
	m.Depth = uint32(depth)
	cell, err := vm.Heap.NewWeakCell(obj)
	if err != nil {
		return metadataError(err)
	}
	if !t.swapLockWord(obj, word, heap.LockWord(m.addr)|word&heap.AgeMask|heap.Inflated) {
		vm.Heap.FreeWeakCell(cell)
		return nil
	}
	m.object = cell
	table.free, table.used = table.free[:len(table.free)-1], append(table.used, m)
	return nil
}

// deflateIdleMonitors runs while the world is stopped. Between full collections it waits for
// the monitors to double, so that its cost is shared among their inflations.
func (vm *VM) deflateIdleMonitors(full bool) {
	table := &vm.monitors
	if !full && len(table.used) < 2*table.survivors+1024 {
		return
	}
	table.used = slices.DeleteFunc(table.used, func(m *monitor) bool {
		obj := vm.Get(m.object)
		if m.users.Load() != 0 || obj != 0 && m.Owner.Load() != 0 {
			return false
		}
		if obj != 0 {
			word := vm.LockWordOf(obj)
			word.Store(word.Load()&uint32(heap.AgeMask) | m.Hash.Load()<<heap.HashShift)
		}
		vm.Heap.FreeWeakCell(m.object)
		table.free = append(table.free, m)
		return true
	})
	table.survivors = len(table.used)
}

// Wait is Object.wait. A timeout of zero is none.
func (t *Thread) Wait(obj heap.Ref, timeout time.Duration) error {
	if !t.HoldsLock(obj) {
		return notOwner()
	}
	if err := t.interruption(""); err != nil {
		return err
	}
	m, err := t.inflate(obj)
	if err != nil {
		return err
	}
	self, depth := &waiter{thread: t}, m.Depth
	m.users.Add(1)
	m.waiters, m.Depth = append(m.waiters, self), 0
	t.VM.order()
	m.leave()
	t.awaited = m
	t.await(statusWaiting, timeout, self.left.Load)
	notified := self.left.Swap(true)
	t.awaited = nil
	_ = t.enter(m, false) // it must return with the lock, even to throw
	t.VM.order()
	t.setStatus(statusRunnable) // a notifier may have marked it blocked just after it had woken
	m.Depth = depth
	m.users.Add(-1)
	if notified { // then an interrupt stays pending, or the notification would be lost (JLS 17.2.4)
		return nil
	}
	m.waiters = slices.DeleteFunc(m.waiters, func(w *waiter) bool { return w == self })
	return t.interruption("")
}

// Notify is Object.notify, or notifyAll. Objects do not move.
func (t *Thread) Notify(obj heap.Ref, all bool) error {
	if !t.HoldsLock(obj) {
		return notOwner()
	}
	word := t.lockWord(obj)
	if word.State() != heap.Inflated {
		return nil
	}
	for m, more := t.VM.monitorOf(word), true; more && len(m.waiters) > 0; {
		w := m.waiters[0]
		if m.waiters = m.waiters[1:]; !w.left.Swap(true) {
			w.thread.setStatus(statusBlocked)
			signal(w.thread.wakeup)
			more = all
		}
	}
	return nil
}

// IdentityHash is System.identityHashCode of an object that is not null.
func (t *Thread) IdentityHash(obj heap.Ref) (int32, error) {
	for {
		word := t.lockWord(obj)
		switch {
		case word.State() != heap.Unlocked:
			m, err := t.inflate(obj)
			if err != nil {
				return 0, err
			}
			if m.Hash.Load() == 0 {
				m.Hash.CompareAndSwap(0, t.nextHash())
			}
			return int32(m.Hash.Load()), nil
		case word>>heap.HashShift != 0:
			return int32(word >> heap.HashShift), nil
		}
		t.swapLockWord(obj, word, word|heap.LockWord(t.nextHash())<<heap.HashShift)
	}
}

// nextHash steps a xorshift generator until the bits that fit in a lock word are not all zero.
func (t *Thread) nextHash() uint32 {
	for {
		t.hashSeed ^= t.hashSeed << 13
		t.hashSeed ^= t.hashSeed >> 17
		t.hashSeed ^= t.hashSeed << 5
		if hash := t.hashSeed >> heap.HashShift; hash != 0 {
			return hash
		}
	}
}
