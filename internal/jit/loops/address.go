package loops

import "github.com/bromo-vm/bromo/internal/jit/ssa"

// PinArrays works out the addresses of arrays before the loops in which nothing can move them. No later pass may move
// or merge values.
func PinArrays(f *ssa.Func) {
	for l := range hotLoops(f, outward) {
		if !l.isInnermost() || l.hasSafepoint() {
			continue
		}
		addresses := map[ssa.ID]ssa.ID{}
		for id, v := range l.values() {
			if !v.Op.IsAccess() || v.Flags&ssa.RawIfNull != 0 || l.Arg(id, 1) == ssa.None || !l.isFrequent(v.Block) {
				continue
			}
			if array := l.Arg(id, 0); l.TypeOf(array) == ssa.Ref && l.isInvariant(array) {
				if addresses[array] == ssa.None {
					addresses[array] = l.addressOf(array)
				}
				l.Args(id)[0] = addresses[array]
			}
		}
	}
}

func (l *loop) hasSafepoint() bool {
	for _, v := range l.values() {
		if v.Op.IsSafepoint() {
			return true
		}
	}
	return false
}

func (l *loop) addressOf(object ssa.ID) ssa.ID {
	return l.Emit(ssa.Value{Op: ssa.Address, Type: ssa.Long}, object)
}
