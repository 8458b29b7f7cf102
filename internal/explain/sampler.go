package explain

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/bromo-vm/bromo/internal/jit"
	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/vm"
)

// tier is where a thread's time goes.
type tier int

const (
	interpreting tier = iota
	inBaseline
	inOptimized
	inNative
	collecting
	numTiers
)

func (t tier) String() string {
	return [...]string{"Interpreter", "Baseline and profiling code", "Optimised code", "Native methods", "Garbage collection"}[t]
}

// Each sample stops the program for a moment, and a longer run needs fewer for the same precision.
const (
	shortestPause, longestPause = time.Millisecond, 10 * time.Millisecond
	pausesSoFar                 = 100
)

// sample keeps stopping one of the running threads, and charges the time since it last did to what that is in.
// It does not return: the halt of the VM leaves it waiting.
func (r *recorder) sample() {
	t, err := r.machine.NewThread(0)
	if err != nil {
		return
	}
	// With a processor of its own it wakes on time, even while the program and the compiler use all the others.
	processors := min(runtime.GOMAXPROCS(runtime.GOMAXPROCS(0)+1), runtime.NumCPU())
	last := r.clock()
	for pause := shortestPause; ; {
		time.Sleep(pause)
		t.BecomeRunning()
		started := time.Now()
		running := slices.DeleteFunc(r.machine.Threads(), func(other *vm.Thread) bool { return !other.IsRunning() })
		pause = max(shortestPause, min(last/pausesSoFar, longestPause), 10*time.Since(started)) // there may be very many
		now := r.clock()
		if n := len(running); n > 0 {
			target, weight := running[rand.N(n)], max(0, now-last)*time.Duration(min(n, processors))
			probed := func() int { return 0 }
			if compiler, ok := r.machine.Compiler.(*jit.Compiler); ok {
				probed = compiler.Probe(target)
			}
			t.Suspend(target, func() { r.charge(target, probed(), weight) })
		}
		last = now
		t.BecomeSafe()
	}
}

// clock stands still during collections, which are timed exactly.
func (r *recorder) clock() time.Duration {
	r.lock.Lock()
	defer r.lock.Unlock()
	return time.Since(r.machine.Started) - r.tiers[collecting]
}

// charge takes a thread that is suspended, and the compilation that it was in when it was asked to stop. If that is
// none, its innermost frame counts.
func (r *recorder) charge(target *vm.Thread, probed int, weight time.Duration) {
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.samples++; r.spendInCode(probed, weight) {
		return
	}
	for record := range target.Records() {
		switch {
		case record.Flags&vm.CompiledRun != 0:
			if id, _ := r.machine.Compiler.(*jit.Compiler).Innermost(record); !r.spendInCode(id, weight) {
				continue
			}
		case record.Flags&(vm.Spacer|vm.Invisible) != 0:
			continue
		case record.Flags&vm.NativeFrame != 0:
			r.spend(r.method(r.machine.Method(record.Method)), inNative, weight)
		default:
			r.spend(r.method(r.machine.Method(record.Method)), interpreting, weight)
		}
		return
	}
}

// spendInCode reports whether there is such a compilation.
func (r *recorder) spendInCode(id int, weight time.Duration) bool {
	c := r.compilations[id]
	if c == nil {
		return false
	}
	if c.time += weight; c.Level == int(build.Optimized) {
		r.spend(c.of, inOptimized, weight)
	} else {
		r.spend(c.of, inBaseline, weight)
	}
	return true
}

func (r *recorder) spend(m *method, in tier, weight time.Duration) {
	m.time += weight
	r.tiers[in] += weight
}
