package emit

import (
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// The arguments, as regalloc.Needs names them.
const First, Second, Third, Fourth = 1, 2, 4, 8

// Needs tells what the values that an Emitter has its own code for ask of the allocator. It takes the general
// result register. A Leaf is left to the target.
func Needs(f *ssa.Func, id ssa.ID, result Reg) (n regalloc.Needs) {
	switch f.Value(id).Op {
	case ssa.Dispatch:
		n.Constants = Second
	case ssa.New, ssa.NewArray:
		n.Constants, n.EarlyResult = First|Second, true
	case ssa.Lock:
		n.Clobbers = regalloc.SetOf(result)
	case ssa.Switch:
		n.Temps = 1
	case ssa.Return, ssa.KeepAlive:
		n.Constants, n.Memory = First, First
	}
	return n
}

// TestNeeds is Needs for the type test of a branch, guard or select.
func TestNeeds(v *ssa.Value) (n regalloc.Needs) {
	n.Constants, n.Memory = Second|Third|Fourth, Third|Fourth
	if v.Aux == ssa.TestByAnswer {
		n.Temps = 1
	}
	return n
}

// AddressNeeds is Needs for the base and index that Emitter.Address reads.
func AddressNeeds(f *ssa.Func, access ssa.ID) (n regalloc.Needs) {
	if base := f.Value(f.Arg(access, 0)); base.Op == ssa.Const && base.Type != ssa.Long && f.Value(access).Flags&ssa.RawIfNull == 0 {
		n.Constants = First
	}
	return n
}
