package loops

import "github.com/bromo-vm/bromo/internal/jit/ssa"

// PinArrays works out the addresses of arrays before the loops in which nothing can move them, and folds constants in
// their indices into offsets. No later pass may move or merge values.
func PinArrays(f *ssa.Func) {
	for l := range hotLoops(f, outward) {
		if !l.isInnermost() || l.hasSafepoint() {
			continue
		}
		addresses, indexed := map[ssa.ID]ssa.ID{}, map[ssa.ID]ssa.BlockID{}
		for id, v := range l.values() {
			if !v.Op.IsAccess() || v.Flags&ssa.RawIfNull != 0 || l.Arg(id, 1) == ssa.None || !l.isFrequent(v.Block) {
				continue
			}
			if index := l.Arg(id, 1); v.Flags&ssa.Element != 0 && l.TypeOf(index) == ssa.Int {
				l.foldIndex(id, indexed)
				indexed[index] = v.Block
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

// foldIndex turns an index x+n into x and an offset. Indices are unsigned, so x must not be negative unless n is:
// indexed has the blocks in which values have served as indices, which shows that.
func (l *loop) foldIndex(access ssa.ID, indexed map[ssa.ID]ssa.BlockID) {
	v := l.Value(access)
	x, n := l.splitConstant(l.Arg(access, 1))
	if n < 0 || indexed[x] != 0 && l.Dominates(indexed[x], v.Block) {
		v.Aux += n << v.Shift
		l.Args(access)[1] = x
	}
}

// splitConstant returns a value as the sum of another and a small constant.
func (l *loop) splitConstant(id ssa.ID) (ssa.ID, int64) {
	if l.Value(id).Op == ssa.Add {
		if n, ok := l.smallConstant(l.Arg(id, 1)); ok {
			return l.Arg(id, 0), n
		}
	}
	return id, 0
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
