package guest

import (
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Each side's collector sees only a few bytes of what it keeps alive on the other. So each prompts the other: Java's asks
// for a collection of Go's when its heap has doubled or is full, and one of Go's leads to a minor one of Java's.

const (
	// fewHolds is how many there can be before their doubling calls for a look at them.
	fewHolds = 1024
	// unpromptedGrowth is how far Java's heap grows, beyond doubling, before it asks Go to collect.
	unpromptedGrowth = 64 << 20
)

func goMetric(name string) uint64 {
	sample := [1]metrics.Sample{{Name: name}}
	metrics.Read(sample[:])
	return sample[0].Value.Uint64()
}

func goCollections() uint64 { return goMetric("/gc/cycles/total:gc-cycles") }

// collectGo returns once a collection of Go's has marked. runtime.GC goes on to sweep, and yields after each span, which
// takes seconds beside busy goroutines.
func collectGo() {
	const forced = "/gc/cycles/forced:gc-cycles"
	before, done := goMetric(forced), make(chan struct{})
	go func() {
		runtime.GC()
		close(done)
	}()
	for goMetric(forced) == before {
		select {
		case <-done:
			return
		case <-time.After(time.Millisecond):
		}
	}
}

// Root keeps a Java object alive for as long as Go can reach the Root, or what that is a field of.
type Root struct {
	Machine *Machine
	cell    heap.Cell
	self    *Root // so that a copy keeps the original
}

// Ref returns the object, or null once it has been released. The caller must be running.
func (r *Root) Ref() heap.Ref {
	obj := r.Machine.VM.Get(r.cell)
	runtime.KeepAlive(r)
	return obj
}

// Release lets the object go. The cell stays the Root's, for whoever else is about to read it. The caller must be running.
func (r *Root) Release() {
	r.Machine.VM.Set(r.cell, 0)
	runtime.KeepAlive(r)
}

// roots frees the cells of the Roots that Go has collected. Weak pointers tell which as soon as it has marked,
// where cleanups would come at some later time.
type roots struct {
	lock      sync.Mutex
	all       []rootEntry
	survivors int    // of the last sweep
	swept     uint64 // goCollections at that time
	anyNew    bool   // since Go last collected
	lowWater  uint64 // the least that the heap has held before a collection, since Go last collected
}

type rootEntry struct {
	root weak.Pointer[Root]
	cell heap.Cell
}

// SetRoot makes a new Root hold obj. Objects do not move.
func (t *Thread) SetRoot(r *Root, obj heap.Ref) (err error) {
	if r.cell, err = t.VM.NewRoot(obj); err != nil {
		return err
	}
	r.Machine, r.self = t.m, r
	entry, roots := rootEntry{weak.Make(r), r.cell}, &t.m.roots
	roots.lock.Lock()
	defer roots.lock.Unlock()
	if roots.all = append(roots.all, entry); len(roots.all) > 2*roots.survivors+fewHolds {
		roots.sweep(t.VM)
	}
	roots.anyNew = true
	return nil
}

// sweep reports whether Go has collected since the last one.
func (r *roots) sweep(machine *vm.VM) (collected bool) {
	now := goCollections()
	if collected = now != r.swept; collected {
		r.swept, r.anyNew = now, false
		r.all = slices.DeleteFunc(r.all, func(e rootEntry) bool {
			dead := e.root.Value() == nil
			if dead {
				machine.FreeRoot(e.cell)
			}
			return dead
		})
	}
	r.survivors = len(r.all)
	return collected
}

func (r *roots) beforeCollection(machine *vm.VM, request heap.Request) {
	r.lock.Lock()
	defer r.lock.Unlock()
	used, _, _ := machine.Heap.Usage()
	if r.sweep(machine) || used < r.lowWater {
		r.lowWater = used
	}
	if request.ClearSoft || r.anyNew && used > 2*r.lowWater+unpromptedGrowth {
		collectGo()
		r.sweep(machine)
		r.lowWater = used
	}
}

// PeerID is the number by which a Java object knows its Go value. It is never zero.
type PeerID uint32

// peers keeps Go values for as long as the Java objects that stand for them.
type peers struct {
	byID atomic.Pointer[[]atomic.Pointer[peer]] // which is replaced as it grows

	lock            sync.Mutex
	used, free      []PeerID
	made, survivors int
	swept           uint64 // goCollections at Java's last collection
}

type peer struct {
	value any
	cell  heap.Cell // a weak one
}

// NewPeer keeps a value for as long as an object lives.
func (t *Thread) NewPeer(obj vm.Handle, value any) (PeerID, error) {
	cell, err := t.VM.Heap.NewWeakCell(obj.Ref())
	if err != nil {
		return 0, vm.Errorf(vm.OutOfMemoryError, "%v", err)
	}
	id, isDue := t.m.peers.add(&peer{value, cell})
	if isDue {
		t.CollectYoung("Go Collection")
	}
	return id, nil
}

// add also reports whether Java should collect.
func (p *peers) add(added *peer) (id PeerID, isDue bool) {
	const peersPerLook = 8
	p.lock.Lock()
	defer p.lock.Unlock()
	if last := len(p.free) - 1; last >= 0 {
		id, p.free = p.free[last], p.free[:last]
	} else if id = PeerID(len(p.used) + 1); int(id) >= len(p.table()) {
		larger := make([]atomic.Pointer[peer], 4*id)
		for i := range p.table() {
			larger[i].Store(p.table()[i].Load())
		}
		p.byID.Store(&larger)
	}
	p.table()[id].Store(added)
	if p.used, p.made = append(p.used, id), p.made+1; p.made%peersPerLook == 0 {
		now := goCollections()
		p.swept, isDue = now, now != p.swept
	}
	return id, isDue
}

func (p *peers) table() []atomic.Pointer[peer] {
	if table := p.byID.Load(); table != nil {
		return *table
	}
	return nil
}

// Peer returns the value of an object that is alive, or nil if id is none.
func (m *Machine) Peer(id PeerID) any {
	if table := m.peers.table(); int(id) < len(table) {
		if found := table[id].Load(); found != nil {
			return found.value
		}
	}
	return nil
}

func (p *peers) afterCollection(machine *vm.VM, report heap.Report) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if count := len(p.used); count == 0 || !report.Full && count > fewHolds && count < p.survivors+p.survivors/4 {
		return
	}
	p.used = slices.DeleteFunc(p.used, func(id PeerID) bool {
		cell := p.table()[id].Load().cell
		if machine.Get(cell) != 0 {
			return false
		}
		machine.Heap.FreeWeakCell(cell)
		p.table()[id].Store(nil)
		p.free = append(p.free, id)
		return true
	})
	p.survivors, p.swept = len(p.used), goCollections()
}
