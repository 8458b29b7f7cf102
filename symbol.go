package bromo

import (
	"context"
	"sync/atomic"
)

// Symbol names a member of a class, for use in any VM. Each VM looks it up once, and remembers it by its address, so declare
// it as a package's variable. The wrappers that bromo bind generates are made of these.
type Symbol struct {
	// Class is as for [VM.Class].
	Class string
	// Method is as for [Class.Method]. If it is "", Get names a field to read, or else Set one to write.
	Method, Get, Set string

	// quick is the member in one VM that is open, which so need not search for it.
	quick atomic.Pointer[Member]
}

// In returns the member that the symbol names in a VM.
func (s *Symbol) In(ctx context.Context, vm *VM) (*Member, error) {
	if s == nil {
		return nil, errNil
	}
	quick := s.quick.Load()
	if quick != nil && quick.class.mirror.owner == vm {
		return quick, nil
	}
	if err := vm.check(ctx); err != nil {
		return nil, err
	}
	known, ok := vm.symbols.Load(s)
	if !ok {
		member, err := s.lookUp(ctx, vm)
		if err != nil {
			return nil, err
		}
		known, _ = vm.symbols.LoadOrStore(s, member)
	}
	if quick == nil && s.quick.CompareAndSwap(nil, known.(*Member)) && vm.machine.Err() != nil {
		vm.forgetSymbols() // again, since it may have closed in between
	}
	return known.(*Member), nil
}

func (s *Symbol) lookUp(ctx context.Context, vm *VM) (*Member, error) {
	class, err := vm.Class(ctx, s.Class)
	switch {
	case err != nil:
		return nil, err
	case s.Method != "":
		return class.Method(ctx, s.Method)
	case s.Get != "":
		return class.Getter(ctx, s.Get)
	}
	return class.Setter(ctx, s.Set)
}

// forgetSymbols keeps a program's variables from holding on to a VM that has closed.
func (v *VM) forgetSymbols() {
	for s, member := range v.symbols.Range {
		s.(*Symbol).quick.CompareAndSwap(member.(*Member), nil)
	}
}

// Use is [Invoke] for the member that a symbol names in a VM.
func Use[R any](ctx context.Context, vm *VM, s *Symbol, args ...Argument) (result R, err error) {
	member, err := s.In(ctx, vm)
	if err != nil {
		return result, err
	}
	return Invoke[R](ctx, member, args...)
}

// Do is [Use] with no result.
//
//go:noinline
func Do(ctx context.Context, vm *VM, s *Symbol, args ...Argument) error {
	// Inlined in another package, this call would make the compiler put the arguments on the heap.
	_, err := Use[Void](ctx, vm, s, args...)
	return err
}
