package jit

import (
	"cmp"
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

// task is an entrance that is to have code.
type task struct {
	*entrance
	level build.Level
}

// enqueue needs the lock.
func (c *Compiler) enqueue(t task) {
	c.queue = append(c.queue, t)
	if c.workers < c.maxWorkers && !c.options.Batch {
		c.workers++
		go c.work()
	}
}

// work compiles until the queue is empty.
func (c *Compiler) work() {
	t, err := c.vm.NewThread(0)
	if err != nil {
		c.dequeue(false)
		return
	}
	defer t.Detach()
	platform.PrepareToSyncProcessors() // while no other thread can be waiting for this one
	t.Guard(func() {
		t.BecomeRunning() // a task that has left the queue must not wait at a safepoint, where its class may be unloaded
		for task, ok := c.dequeue(true); ok; task, ok = c.dequeue(true) {
			c.compile(t, task)
			t.Poll()
		}
	})
}

// runBatch does the queued work on a running thread, if there are to be no workers. Objects may move.
func (c *Compiler) runBatch(t *vm.Thread) {
	if !c.options.Batch {
		return
	}
	for {
		c.lock.Lock()
		if len(c.queue) == 0 {
			c.lock.Unlock()
			return
		}
		task := c.queue[0]
		c.queue = c.queue[1:]
		c.lock.Unlock()
		c.compile(t, task)
	}
}

// dequeue returns the task that is most worth doing, or else retires the worker.
func (c *Compiler) dequeue(able bool) (task, bool) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if len(c.queue) == 0 || !able {
		c.workers--
		return task{}, false
	}
	best := slices.MaxFunc(c.queue, func(x, y task) int { return cmp.Compare(x.worth(), y.worth()) })
	i := slices.Index(c.queue, best)
	c.queue = slices.Delete(c.queue, i, i+1)
	return best, true
}

// worth is how much a task's method has run in the tier that it is to leave. Optimising takes longer, and gains less.
func (t task) worth() int64 {
	const iterationsPerCall, optimizingCost = 4, 200
	if t.level == build.Optimized {
		return stateOf(t.method).ticks / optimizingCost
	}
	return int64(t.method.Calls + t.method.Loops/iterationsPerCall)
}
