package jit

import (
	"cmp"
	"errors"
	"slices"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/account"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/jit/profile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// mostSavedCode bounds the code in a saved VM, in bytes.
const mostSavedCode = 48 << 20

// warmedCalls is how often the interpreter has called a method by the time that a run would compile it.
const warmedCalls = 96

// Saver compiles the code that a VM is saved with. That needs no more than any processor that can run generated code has.
type Saver struct {
	*Compiler
	t        *vm.Thread
	routines portableRoutines
	learned  []*vm.Method
}

// portableRoutines notes when a method would be better for instructions that not every processor has.
type portableRoutines struct {
	abi.Routines
	missed bool
}

func (r *portableRoutines) Has(routine abi.Routine) bool {
	has := r.Routines.Has(routine)
	r.missed = r.missed || !has
	return has
}

// NewSaver makes a compiler for a VM with an open layer. It is not the VM's: no Java may run once it has compiled.
func NewSaver(t *vm.Thread, target Target) (*Saver, error) {
	c, err := New(t.VM, Options{Target: target, TopLevel: build.Optimized, CodeCache: mostSavedCode, saving: true})
	if err != nil {
		return nil, err
	}
	s := &Saver{Compiler: c, t: t, routines: portableRoutines{Routines: c.stubs.Routines}}
	c.stubs.Routines = &s.routines
	return s, nil
}

// Learn takes in what an account says of a method that is worth compiling.
func (s *Saver) Learn(m *vm.Method, told *account.Method, meanings profile.Meanings) {
	state := stateOf(m)
	if state.heat == account.Named {
		s.learned = append(s.learned, m)
		m.Calls += warmedCalls
	}
	state.heat, state.ticks = max(state.heat, told.Heat), max(state.ticks, int64(told.Ticks))
	state.profile.Learn(&told.Profile, meanings)
	state.learnTraps(told.Traps)
}

// CompileAll compiles the methods that it has learned of. The hot ones go first, and lie together.
func (s *Saver) CompileAll() {
	for _, class := range s.vm.Classes() {
		if class.File != nil {
			s.ClassDefined(s.t, class, nil)
		}
	}
	s.vm.Known.Object.DeclaredMethod("hashCode", "()I").Entry.Store(heap.CodeStart) // each run sees to that

	// As in a run, a method that is called more is optimised before its callers, which then may not inline it.
	urgency := func(m *vm.Method) int64 {
		if state := stateOf(m); state.heat == account.Hot {
			calls, _ := state.profile.Count(0, profile.Entries)
			return 1 + int64(calls)
		}
		return 0
	}
	slices.SortStableFunc(s.learned, func(a, b *vm.Method) int { return cmp.Compare(urgency(b), urgency(a)) })
	for _, m := range s.learned {
		e, level := entranceOf(m, build.WholeMethod), s.firstLevel(m)
		if level == build.Profiling && stateOf(m).heat == account.Hot {
			level = build.Optimized
		}
		s.routines.missed = false
		if s.compile(s.t, task{e, level}) && s.routines.missed {
			s.retire(e.code) // each run compiles it for its own processor
		}
	}
}

// Finish describes the code in an arena, where a run will find it.
func (s *Saver) Finish(arena heap.Arena) error {
	var methods []savedMethod
	var dependents []dependency
	end := heap.CodeStart + heap.Addr(s.cache.space.start)
	slices.SortFunc(s.cache.methods, func(a, b *compiled) int { return cmp.Compare(a.address, b.address) })
	for _, method := range s.cache.methods {
		if method.entrance.code != method {
			continue
		}
		saved, err := s.describe(method, arena)
		if err != nil {
			return err
		}
		methods, end = append(methods, saved), method.address+heap.Addr(method.size)
		for _, subject := range slices.Concat(method.NotOverridden, method.presumed) {
			dependents = append(dependents, dependency{subject, saved.method})
		}
	}
	slices.SortStableFunc(dependents, func(a, b dependency) int { return cmp.Compare(a.subject, b.subject) })
	addr, err := s.vm.NewMetadata(arena, unsafe.Sizeof(savedCode{}), unsafe.Alignof(savedCode{}))
	if err != nil {
		return err
	}
	*s.vm.SavedCode() = vm.SavedCode{Record: addr, Size: uint32(heap.AlignUp(uintptr(end-heap.CodeStart), heap.SavedAlign))}
	record := savedOf(s.vm)
	return errors.Join(record.methods.Set(s.vm, arena, methods), record.dependents.Set(s.vm, arena, dependents))
}

func (s *Saver) describe(method *compiled, arena heap.Arena) (saved savedMethod, err error) {
	m := method.Request.Method
	state := stateOf(m)
	saved = savedMethod{
		address: method.address, size: uint32(method.size), method: m.ID, level: uint32(method.Level), frameSize: method.FrameSize, ticks: uint32(state.ticks),
	}
	if method.Level == build.Profiling {
		saved.countdown = state.profile.Site(0, profile.Ticks, 1)
		*heap.At[uint32](s.vm.Space, saved.countdown) = tickInterval
	}
	saved.profile, err = state.profile.Save(arena)
	details, firstSites := method.Tables()
	return saved, errors.Join(err,
		saved.traps.Set(s.vm, arena, tellTraps(m)), saved.scopes.Set(s.vm, arena, method.Scopes), saved.sites.Set(s.vm, arena, method.Sites),
		saved.details.Set(s.vm, arena, details), saved.firstSites.Set(s.vm, arena, firstSites))
}

// Close unmaps what the address space does not hold.
func (c *Compiler) Close() error { return c.cache.memory.Close() }
