package explain

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// A run never makes the same call in two tiers, so it cannot tell what compiling saved. After it, calls that it did
// make are repeated in both. That is safe only for a method that computes a number from numbers: it changes nothing,
// and ends as it did before. For any other, the time of an interpreted call bounds the saving.

// The best of many short rounds counts, since whatever else the machine does can only add time.
const (
	timingRounds  = 40
	shortestRound = 50 * time.Microsecond
	longestTiming = 50 * time.Millisecond // after the first few rounds
)

// breakEven says what compiling a method cost and, if that can be measured, after how many calls it had paid.
func (x teller) breakEven(m *method) string {
	var cost, ran time.Duration
	for _, c := range m.compilations {
		if !c.onRequest {
			cost, ran = cost+c.Took, ran+c.time
		}
	}
	if cost == 0 {
		return ""
	}
	text := fmt.Sprintf("Compiling it took %s in all", duration(cost))
	if ran > 0 {
		text += fmt.Sprintf(", and that code then ran for about %s, apart from any copies inlined into callers", duration(ran))
	}
	methods, pure := pureClosure(m.view, nil)
	if !pure || len(m.quickCalls) == 0 || !m.view.IsCompiled() {
		return text + ". " + earliestBreakEven(cost, m.callTimes)
	}
	level := x.compiler.LevelOf(m.view)
	fast := x.timeCalls(m)
	restore := x.interpretOnly(methods)
	slow := x.timeCalls(m)
	restore()
	text += fmt.Sprintf(". Repeated after the run, its early calls took %s each in the interpreter and %s in %s. ",
		duration(slow), duration(fast), levelName(int(level)))
	if slow <= fast {
		return text + "On such calls, compiling gains only where it is inlined."
	}
	return text + fmt.Sprintf("So compiling paid for itself after about %s.", suchCalls(cost, slow-fast))
}

// earliestBreakEven is for a method that cannot be called again, and takes the times of its interpreted calls.
func earliestBreakEven(cost time.Duration, calls []time.Duration) string {
	if len(calls) == 0 {
		return "Too few of its calls were interpreted to tell what that saves on each."
	}
	usual := max(1, slices.Sorted(slices.Values(calls))[(len(calls)-1)/2])
	return fmt.Sprintf("Its early calls took at most %s each in the interpreter, with all that they called. Compiled code "+
		"cannot save more than that, so it pays for itself after no fewer than %s.", duration(usual), suchCalls(cost, usual))
}

// suchCalls says how many savings make up for a cost.
func suchCalls(cost, saving time.Duration) string {
	if cost < saving {
		return "one such call"
	}
	return grouped(uint64(cost/saving)+1) + " such calls"
}

// pureClosure adds m and all that it calls to methods, if they touch nothing but their own numbers.
func pureClosure(m *vm.Method, methods []*vm.Method) (_ []*vm.Method, pure bool) {
	switch {
	case slices.Contains(methods, m):
		return methods, true
	case !m.IsStatic() || m.Access.Has(classfile.AccSynchronized) || slices.Contains(m.Signature().Params, classfile.Reference):
		return nil, false
	case m.Class.Name == "java/lang/Math" || m.Class.Name == "java/lang/StrictMath":
		return append(methods, m), m.Name != "random"
	case !m.HasBytecode() || !m.Class.IsInitialized() || m.Body().Err != nil || len(m.Body().Handlers) > 0:
		return nil, false
	}
	methods = append(methods, m)
	for in := range classfile.Instructions(m.Body().Bytecode) {
		switch op := in.Op; {
		case op == classfile.Invokestatic:
			call, err := m.ResolveCall(nil, op, in.Index, in.BCI)
			if err != nil {
				return nil, false
			}
			if methods, pure = pureClosure(call.Method, methods); !pure {
				return nil, false
			}
		case op >= classfile.Getstatic && op <= classfile.Multianewarray: // fields, other calls, allocation and locks
			return nil, false
		}
	}
	return methods, true
}

// timeCalls returns how long one of a method's quick calls takes, on average.
func (x teller) timeCalls(m *method) time.Duration {
	best := time.Duration(math.MaxInt64)
	for round, repeats := 0, 1; round < timingRounds; round++ {
		started := time.Now()
		for range repeats {
			for _, args := range m.quickCalls {
				_, _ = x.t.Invoke(m.view, args) // it has returned from this call before
			}
		}
		took := time.Since(started)
		if best = min(best, took/time.Duration(repeats*len(m.quickCalls))); took < shortestRound {
			repeats *= 2
		}
		if round >= 2 && best*time.Duration(round*len(m.quickCalls)) > longestTiming {
			break
		}
	}
	return best
}

// idleCompiler hears of nothing hot.
type idleCompiler struct{ vm.Compiler }

func (idleCompiler) HotCall(*vm.Thread, *vm.Method)           {}
func (idleCompiler) HotLoop(*vm.Thread, *vm.Method, int) bool { return false }

// interpretOnly takes the code of some methods away, and keeps them from getting any.
func (x teller) interpretOnly(methods []*vm.Method) (restore func()) {
	x.machine.Compiler = idleCompiler{x.compiler}
	entries := make([]uint32, len(methods))
	for i, m := range methods {
		entries[i] = m.Entry.Swap(heap.CodeStart)
	}
	return func() {
		for i, m := range methods {
			m.Entry.Store(entries[i])
			m.CallBudget = 0 // which is when the interpreter looks for code
		}
		x.machine.Compiler = x.compiler
	}
}
