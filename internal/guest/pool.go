package guest

import (
	"bytes"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/platform"
)

// goroutine tells a goroutine from all others that are alive. It is never zero.
type goroutine uintptr

func currentGoroutine() goroutine {
	if g := platform.CurrentGoroutine(); g != nil {
		return goroutine(uintptr(g))
	}
	return numberedGoroutine()
}

// numberedGoroutine serves the processors for which there is no assembly. A trace starts "goroutine 18 [".
func numberedGoroutine() goroutine {
	var trace [40]byte
	number, _ := strconv.ParseUint(string(bytes.Fields(trace[:runtime.Stack(trace[:], false)])[1]), 10, 64)
	return goroutine(number)
}

const (
	laneBits = 6
	// maxSpares bounds the idle threads beyond those in the lanes. Each collection has to visit them.
	maxSpares = 192
)

// pool holds the threads that are between calls, and knows which goroutines have one while they run Go code.
// A goroutine keeps to one lane, so that calls on different processors seldom share a cache line.
type pool struct {
	lanes  [1 << laneBits]lane
	made   atomic.Int64
	lock   sync.Mutex
	spares []*Thread
}

type lane struct {
	// resident stays here while it is in use, so that a call takes one atomic operation: its claim. Only its holder moves it.
	resident atomic.Pointer[Thread]
	nBound   atomic.Int32
	lock     sync.Mutex
	bound    map[goroutine]*Thread
	_        [32]byte
}

func (p *pool) laneOf(g goroutine) *lane {
	const spread = 0x9E3779B97F4A7C15
	return &p.lanes[uint64(g)*spread>>(64-laneBits)]
}

// boundTo returns the thread of a goroutine that Java has called, or nil.
func (l *lane) boundTo(g goroutine) *Thread {
	l.lock.Lock()
	defer l.lock.Unlock()
	return l.bound[g]
}

func (l *lane) bind(g goroutine, t *Thread) {
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.bound == nil {
		l.bound = map[goroutine]*Thread{}
	}
	l.bound[g] = t
	l.nBound.Add(1)
}

func (l *lane) unbind(g goroutine) {
	l.lock.Lock()
	defer l.lock.Unlock()
	delete(l.bound, g)
	l.nBound.Add(-1)
}

// takeAny returns a thread that is safe, or nil.
func (p *pool) takeAny() (t *Thread) {
	p.lock.Lock()
	if last := len(p.spares) - 1; last >= 0 {
		t, p.spares[last], p.spares = p.spares[last], nil, p.spares[:last]
	}
	p.lock.Unlock()
	for i := 0; t == nil && i < len(p.lanes); i++ {
		if resident := p.lanes[i].resident.Load(); resident != nil && resident.Claim() {
			t = resident
			t.home.resident.Store(nil)
			t.home = nil
		}
	}
	return t
}

// put takes a running thread that has no home, unless there are enough.
func (p *pool) put(l *lane, t *Thread) bool {
	if l.resident.CompareAndSwap(nil, t) {
		t.home = l
		t.BecomeIdle()
		return true
	}
	p.lock.Lock()
	defer p.lock.Unlock()
	if len(p.spares) == maxSpares {
		return false
	}
	t.BecomeSafe()
	p.spares = append(p.spares, t)
	return true
}

func (p *pool) drain() (threads []*Thread) {
	for t := p.takeAny(); t != nil; t = p.takeAny() {
		threads = append(threads, t)
	}
	return threads
}
