package vm

import (
	"time"

	"github.com/bromo-vm/bromo/internal/platform"
)

// The values of Thread.status. Only the thread itself moves between running and safe. The others are bits that a safe
// thread can have: only the holder of VM.gate sets and clears held, and an idle thread is any goroutine's to claim.
const (
	safe    uint32 = 0
	running uint32 = 1
	held    uint32 = 2
	idle    uint32 = 4
)

// Poll lets a thread that is waiting to stop this one do so. Objects may move.
func (t *Thread) Poll() {
	if t.StopRequested.Load() != 0 {
		t.status.Store(safe)
		t.awaitGate()
	}
}

// BecomeSafe promises not to touch objects or the Java stack until BecomeRunning.
func (t *Thread) BecomeSafe() {
	t.VM.order()
	platform.StoreRelease(&t.status, safe)
}

// BecomeIdle is BecomeSafe for a goroutine that gives the thread up.
func (t *Thread) BecomeIdle() {
	t.VM.order()
	platform.StoreRelease(&t.status, idle)
}

// Claim makes an idle thread the caller's, and safe. Any goroutine may call it.
func (t *Thread) Claim() bool { return t.status.And(^idle)&idle != 0 }

// ClaimRunning is Claim and BecomeRunning in one step, less the Poll. It also fails while the thread is held.
func (t *Thread) ClaimRunning() bool { return t.resumeFrom(idle) }

// BecomeRunning waits until the thread may touch objects again. They may have moved.
func (t *Thread) BecomeRunning() {
	if t.resume() {
		t.Poll()
	} else {
		t.awaitGate()
	}
}

// Blocking runs f while the thread is safe: f may block, and must not touch objects.
func (t *Thread) Blocking(f func()) {
	t.BecomeSafe()
	f()
	t.BecomeRunning()
}

// resume makes a safe thread a running one. It fails only if the thread is held, so never within the gate.
func (t *Thread) resume() bool { return t.resumeFrom(safe) }

func (t *Thread) resumeFrom(status uint32) bool {
	resumed := t.status.CompareAndSwap(status, running)
	if resumed {
		t.holdsOnlyOld = false
		t.VM.order()
	}
	return resumed
}

func (t *Thread) awaitGate() {
	t.VM.gate.RLock()
	if t.VM.HasEnded() {
		t.VM.gate.RUnlock()
		t.unwind()
	}
	t.resume()
	t.VM.gate.RUnlock()
}

// order is for Go's race detector, which cannot see the locks and volatile fields in the Java heap. It is told that each
// step into or out of Go code follows all earlier ones.
func (vm *VM) order() {
	if platform.DetectsRaces {
		vm.ordering.Add(1)
	}
}

// StopTheWorld runs f while every other thread is held safe. Objects may move before
// f starts. f must not allocate objects, run Java or block.
func (t *Thread) StopTheWorld(f func(threads []*Thread)) {
	if t.isLast {
		f(t.VM.threads.all())
		return
	}
	t.closeGate()
	threads := t.VM.threads.all()
	t.hold(threads...)
	f(threads)
	t.openGate(threads...)
}

// Suspend is StopTheWorld for one thread, which may be t itself or have ended.
func (t *Thread) Suspend(target *Thread, f func()) {
	t.closeGate()
	t.hold(target)
	f()
	t.openGate(target)
}

func (t *Thread) closeGate() {
	t.BecomeSafe()
	t.VM.gate.Lock()
	if t.holdsGate = true; t.VM.HasEnded() {
		t.unwind()
	}
	t.resume()
}

func (t *Thread) hold(targets ...*Thread) {
	for _, target := range targets {
		if target != t {
			target.StopRequested.Store(1)
			t.VM.armPoll(target)
		}
	}
	for _, target := range targets {
		for spins := 0; target != t && !target.status.CompareAndSwap(safe, held) && !target.status.CompareAndSwap(idle, idle|held); spins++ {
			if t.VM.HasEnded() { // the target may have crashed
				t.unwind()
			}
			t.VM.armPoll(target)
			if spins < 2000 {
				platform.Yield()
			} else {
				time.Sleep(50 * time.Microsecond)
			}
		}
	}
}

func (vm *VM) armPoll(target *Thread) {
	if vm.Compiler != nil && target.status.Load() == running {
		vm.Compiler.ArmPoll(target)
	}
}

func (t *Thread) openGate(targets ...*Thread) {
	for _, target := range targets {
		if target != t {
			target.StopRequested.Store(0)
			target.status.And(^held)
		}
	}
	t.holdsGate = false
	t.VM.gate.Unlock()
}
