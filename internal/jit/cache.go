package jit

import (
	"cmp"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

// compiled is installed code.
type compiled struct {
	*code.Method
	build.Request
	entrance *entrance
	id       int
	address  heap.Addr
	size     int
	cells    []heap.Cell // that hold its constants
	mortals  []*vm.Class // whose unloading it must not outlast

	traps int // since it was installed; guarded by Compiler.lock
	// invalid says that something which the code assumes is no longer so. It changes only while the world is stopped.
	invalid bool
	freed   bool

	// presumed lists the saved classes that code which is being saved must not outlast.
	presumed []heap.Addr
	// saved code came with the VM. It is charged for its time, and excused its first traps.
	saved   bool
	charged atomic.Int64
	excused map[*code.Site]uint8
}

const (
	// MaxCodeCache is the most code that there can be, in bytes.
	MaxCodeCache = heap.OldStart - heap.CodeStart
	// Code starts at a multiple of codeAlign, so each such granule has one owner.
	codeAlign       = 64
	granulesPerPage = 1024
	// sweepAfter is how much code must be added for a sweep to be worth its pause, while there is room.
	sweepAfter = 16 << 20
)

var errCacheFull = errors.New("the code cache is full")

// extent is a range of offsets in the cache.
type extent struct{ start, end int }

// codeCache holds generated code, and finds the method that an address lies in. Compiler.lock guards all but owners.
type codeCache struct {
	vm     *vm.VM
	memory platform.CodeMemory
	linker emit.Linker
	stubs  *abi.Stubs
	// space is what methods may use. It is taken by methods, and by free, which is in ascending order.
	space   extent
	methods []*compiled
	free    []extent
	// added is the bytes since the last sweep, and refused the compilations that have found no room since.
	added, refused int
	owners         [MaxCodeCache / codeAlign / granulesPerPage]atomic.Pointer[[granulesPerPage]atomic.Pointer[compiled]]
}

func alignCode(size int) int { return int(heap.AlignUp(uintptr(size), codeAlign)) }

func (method *compiled) extent() extent {
	start := int(method.address - heap.CodeStart)
	return extent{start, start + alignCode(method.size)}
}

// add gives code an address and copies it there.
func (cache *codeCache) add(method *compiled, text []byte, relocations []code.Relocation) error {
	most := alignCode(len(text) + cache.linker.LinkSpace(relocations))
	i := slices.IndexFunc(cache.free, func(gap extent) bool { return gap.end-gap.start >= most })
	if i < 0 {
		cache.refused++
		return errCacheFull
	}
	start := cache.free[i].start
	text = cache.linker.Link(text, heap.CodeStart+heap.Addr(start), relocations, cache.stubs)
	size := alignCode(len(text))
	if cache.free[i].start += size; cache.free[i].start == cache.free[i].end {
		cache.free = slices.Delete(cache.free, i, i+1)
	}
	method.address, method.size = heap.CodeStart+heap.Addr(start), len(text)
	cache.methods, cache.added = append(cache.methods, method), cache.added+size
	cache.memory.Write(start, text)
	platform.SyncProcessors() // which covers the routines that it calls too
	cache.setOwner(method.extent(), method)
	return nil
}

func (cache *codeCache) setOwner(of extent, method *compiled) {
	for granule := of.start / codeAlign; granule < of.end/codeAlign; granule++ {
		page := &cache.owners[granule/granulesPerPage]
		if page.Load() == nil {
			page.CompareAndSwap(nil, new([granulesPerPage]atomic.Pointer[compiled]))
		}
		page.Load()[granule%granulesPerPage].Store(method)
	}
}

// owner returns the method that holds an address, or nil if that is in a stub.
func (cache *codeCache) owner(addr heap.Addr) *compiled {
	granule := (addr - heap.CodeStart) / codeAlign
	if page := cache.owners[granule/granulesPerPage].Load(); page != nil {
		if method := page[granule%granulesPerPage].Load(); method != nil {
			return method
		}
	}
	saved := savedAt(cache.vm, addr)
	if saved == nil {
		return nil
	}
	method := stateOf(cache.vm.Method(saved.method)).saved
	cache.setOwner(method.extent(), method)
	return method
}

// wantsSweep reports whether enough has changed since the last sweep.
func (cache *codeCache) wantsSweep() bool {
	const patience = 64 // with a cache that the last sweep left full
	return cache.added >= sweepAfter || cache.refused > 0 && cache.added > 0 || cache.refused >= patience
}

// retain frees the code that keep rejects.
func (cache *codeCache) retain(keep func(*compiled) bool) {
	before := len(cache.methods)
	cache.methods = slices.DeleteFunc(cache.methods, func(method *compiled) bool {
		if keep(method) {
			return false
		}
		cache.setOwner(method.extent(), nil)
		method.Sites = nil // so that a class definition which has already listed it patches nothing
		return true
	})
	if len(cache.methods) < before {
		cache.memory.Expire(cache.space.start, cache.space.end-cache.space.start)
	}
	slices.SortFunc(cache.methods, func(a, b *compiled) int { return cmp.Compare(a.address, b.address) })
	cache.free, cache.added, cache.refused = cache.free[:0], 0, 0
	gap := cache.space
	for _, method := range cache.methods {
		if taken := method.extent(); taken.start > gap.start {
			cache.free = append(cache.free, extent{gap.start, taken.start})
		}
		gap.start = method.extent().end
	}
	cache.free = append(cache.free, gap)
}

// divert makes every frame of a method call the Invalidated stub as soon as control returns to it. The world must be stopped, so no
// frame is anywhere but at a site.
func (cache *codeCache) divert(method *compiled) error {
	patch := func(text []byte) {
		for _, site := range method.Sites {
			cache.linker.Divert(text, method.address, site.Return, cache.stubs)
		}
	}
	if !method.saved {
		cache.memory.Change(int(method.address-heap.CodeStart), method.size, patch)
		return nil
	}
	return platform.ChangeCode(heap.SliceAt[byte](cache.vm.Space, method.address, method.size), patch)
}
