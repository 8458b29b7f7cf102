package vm

import (
	"runtime/debug"
	"time"

	"github.com/bromo-vm/bromo/internal/heap"
)

// A program that has gone idle makes no collection that would give back the memory of a spike, so the VM makes one.
const (
	shortestIdleWait, longestIdleWait = 4 * time.Second, 4 * time.Minute
	// idleWaitPerPause bounds the time that goes on collections which find little.
	idleWaitPerPause = 100
)

// trimWhenIdle runs from the time that the heap first grows large, until the VM halts.
func (vm *VM) trimWhenIdle() {
	patience, quietSince := shortestIdleWait, time.Now()
	collections, trimmed := vm.Heap.Collections(), uint64(0)
	ticks := time.NewTicker(shortestIdleWait / 4)
	defer ticks.Stop()
	for {
		select {
		case <-vm.halted:
			return
		case <-ticks.C:
		}
		footprint := vm.Heap.Footprint()
		if footprint > 2*trimmed { // a new spike
			patience = shortestIdleWait
		}
		if now := vm.Heap.Collections(); now != collections || vm.RunningThreads() > 0 {
			collections, quietSince = now, time.Now()
		}
		if footprint < heap.WorthTrimming || time.Since(quietSince) < patience {
			continue
		}
		start := time.Now()
		vm.trim()
		patience = max(min(2*patience, longestIdleWait), idleWaitPerPause*time.Since(start))
		collections, trimmed, quietSince = vm.Heap.Collections(), vm.Heap.Footprint(), time.Now()
	}
}

// RunningThreads counts those that are at work, or waiting only for a processor. Anybody may ask.
func (vm *VM) RunningThreads() (count int) {
	for _, t := range vm.threads.all() {
		if t.IsRunning() {
			count++
		}
	}
	return count
}

func (vm *VM) trim() {
	t, err := vm.NewThread(0)
	if err != nil {
		return
	}
	t.Guard(func() {
		t.BecomeRunning()
		t.stopToCollect(func(threads []*Thread) { vm.collect(threads, heap.Request{Full: true, Trim: true}, "Idle") })
	})
	t.Detach()
	if vm.Config.Embedder == nil { // or Go's heap is mostly another's
		debug.FreeOSMemory()
	}
}
