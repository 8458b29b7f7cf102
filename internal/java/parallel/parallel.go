// Package parallel shares the compiler's work on files among the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for each index below n, on as many goroutines as there are processors, the caller's among them.
// Each has a state of its own. A panic goes on to the caller, who can report it.
func Each[State any](n int, work func(state *State, i int)) {
	var next atomic.Int64
	var problem atomic.Pointer[any]
	worker := func() {
		defer func() {
			if r := recover(); r != nil {
				problem.Store(&r)
			}
		}()
		var state State
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			work(&state, int(i))
		}
	}
	var group sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		group.Go(worker)
	}
	worker()
	if group.Wait(); problem.Load() != nil {
		panic(*problem.Load())
	}
}
