package jit

import (
	"errors"
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/amd64"
	"github.com/bromo-vm/bromo/internal/platform"
)

// compiled is installed code.
type compiled struct {
	*code.Method
	task
	id      int
	address heap.Addr
	size    int

	traps int // since it was installed; guarded by Compiler.lock
	// invalid says that something which the code assumes is no longer so. It changes only while the world is stopped.
	invalid bool
}

const (
	codeSpace = heap.OldStart - heap.CodeStart
	// Code starts at a multiple of codeAlign, so each such granule has one owner.
	codeAlign       = 64
	granulesPerPage = 1024
)

var errCacheFull = errors.New("the code cache is full")

// codeCache holds generated code, and finds the method that an address lies in.
type codeCache struct {
	memory platform.CodeMemory
	used   int
	owners [codeSpace / codeAlign / granulesPerPage]atomic.Pointer[[granulesPerPage]atomic.Pointer[compiled]]
}

func alignCode(size int) int { return (size + codeAlign - 1) &^ (codeAlign - 1) }

// add gives code an address and copies it there. The caller holds Compiler.lock.
func (cache *codeCache) add(method *compiled, text []byte, relocations []code.Relocation) error {
	start, end := cache.used, cache.used+alignCode(len(text))
	if end > codeSpace {
		return errCacheFull
	}
	cache.used, method.address, method.size = end, heap.CodeStart+heap.Addr(start), len(text)
	amd64.Link(text, method.address, relocations)
	copy(cache.memory.Writable[start:], text)
	for granule := start / codeAlign; granule < end/codeAlign; granule++ {
		page := &cache.owners[granule/granulesPerPage]
		if page.Load() == nil {
			page.Store(new([granulesPerPage]atomic.Pointer[compiled]))
		}
		page.Load()[granule%granulesPerPage].Store(method)
	}
	return nil
}

// owner returns the method that holds an address, or nil if that is in a stub.
func (cache *codeCache) owner(addr heap.Addr) *compiled {
	granule := (addr - heap.CodeStart) / codeAlign
	if page := cache.owners[granule/granulesPerPage].Load(); page != nil {
		return page[granule%granulesPerPage].Load()
	}
	return nil
}

// divert makes every frame of a method call stub as soon as control returns to it. The world must be stopped, so no
// frame is anywhere but at a site.
func (cache *codeCache) divert(method *compiled, stub heap.Addr) {
	method.invalid = true
	for _, site := range method.Sites {
		at := method.address + heap.Addr(site.Return)
		amd64.PatchCall(cache.memory.Writable[at-heap.CodeStart:], at, stub)
	}
}
