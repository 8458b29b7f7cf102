package build

import (
	"unsafe"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// shortcut is a way to a method's result that may give up at several points.
type shortcut struct {
	*Builder
	results, failures []edge
}

// needs gives up unless a test holds.
func (s *shortcut) needs(test ssa.Test) {
	if holds, known := s.decide(s.Simplify(test)); holds && known {
		return
	}
	passed, failed := s.ForkOn(test)
	s.Current, s.Block(failed).Cold = failed, true
	s.failures, s.Current = s.arrive(s.failures, ssa.None), passed
}

// yieldsIf ends with a result if a test holds.
func (s *shortcut) yieldsIf(test ssa.Test, result func() ssa.ID) {
	passed, failed := s.ForkOn(test)
	s.Current = passed
	s.results, s.Current = s.arrive(s.results, result()), failed
}

// orCall ends with a result, and joins that with a call of the method from wherever the shortcut gave up.
func (s *shortcut) orCall(result ssa.ID, m *vm.Method, args []ssa.ID) ssa.ID {
	s.results = s.arrive(s.results, result)
	if s.join(s.failures); s.reachable() {
		s.results = s.arrive(s.results, s.call(m, s.methodID(m), 0, args))
	}
	return s.join(s.results)
}

// holdsThinly gives up a shortcut unless this thread has an object's lock and that is not inflated.
func (s *shortcut) holdsThinly(object ssa.ID) {
	word := s.load(cf.Int, object, heap.LockOffset, ssa.Untyped)
	owner := s.threadField(cf.Int, unsafe.Offsetof(vm.Context{}.LockID))
	s.needs(ssa.If(s.Binary(ssa.Xor, word, owner), ssa.NoBits, s.Int(^int32(heap.AgeMask|heap.DepthMask))))
}
