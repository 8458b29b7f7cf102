package loops

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// Memory says what may change the result of a load.
type Memory interface {
	IsChangedIn(loop ssa.LoopID, load ssa.ID) bool
	Overwrites(value, load ssa.ID) bool
}

// Hoist moves invariant arithmetic, loads and guards out of loops.
//
// Nothing but its position ties a load to the checks that make it safe. So it stays if any test that is left before it
// looks at the same object, and an index or a divisor is checked afresh.
func Hoist(f *ssa.Func, memory Memory) (changed bool) {
	for l := range hotLoops(f, outward) {
		h := hoister{loop: l, memory: memory, tested: map[ssa.ID]bool{}}
		for _, b := range l.blocks() {
			frequent := f.Block(b).Loop == l.id && l.isFrequent(b)
			f.Block(b).Values = slices.DeleteFunc(f.Block(b).Values, func(id ssa.ID) bool {
				if frequent && h.hoist(id) {
					changed = true
					return true
				}
				if frequent && h.regroup(id) {
					changed = true
				}
				h.noteTest(id)
				return false
			})
		}
		for _, load := range h.updated {
			changed = h.promote(load) || changed
		}
	}
	return changed
}

type hoister struct {
	*loop
	memory Memory
	tested map[ssa.ID]bool // the objects that the loop has looked at so far
	// switched holds the invariant branches so far. What only one arm checks is unlikely to hold for the other.
	switched []ssa.BlockID
	updated  []ssa.ID // the loads that stay only because the loop writes
}

func (h *hoister) noteTest(id ssa.ID) {
	if op := h.Value(id).Op; op == ssa.Guard || op == ssa.Branch || op == ssa.Switch {
		for _, arg := range h.Args(id) {
			h.markSubjects(arg, maxDepth)
		}
		if op != ssa.Guard && h.hasInvariantArgs(id) {
			h.switched = append(h.switched, h.Value(id).Block)
		}
	}
}

// markSubjects notes the objects whose class, or being null, a value may tell of. Even a constant object may be bound
// to fail the test, and any int but a constant may be the address of a record, or zero.
func (h *hoister) markSubjects(id ssa.ID, depth int) {
	if id = h.subject(id); h.isFixedNumber(id) {
		return
	}
	h.tested[id] = true
	if v := h.Value(id); v.Type != ssa.Ref && v.Op.IsPure() && depth > 0 {
		for _, arg := range h.Args(id) {
			h.markSubjects(arg, depth-1)
		}
	}
}

func (h *hoister) isFixedNumber(id ssa.ID) bool { return h.IsConstant(id) && h.TypeOf(id) != ssa.Ref }

// isTested looks through selections, since one needs no check of its own if its choices have had theirs. If a
// choice is null, its check may have become a test of what it chooses by.
func (h *hoister) isTested(id ssa.ID) bool {
	id = h.subject(id)
	if v := h.Value(id); v.Op == ssa.Select && slices.ContainsFunc(h.Args(id)[2:], h.isTested) || id == h.Null() {
		return true
	}
	return h.tested[id]
}

// subject returns the object from whose class a value was read, or else the value. What is read at a fixed address,
// as saved code reads a string literal, is its own subject.
func (h *hoister) subject(id ssa.ID) ssa.ID {
	for {
		v := h.Value(id)
		if v.Op != ssa.Dispatch && (v.Op != ssa.Load || h.TypeOf(h.Arg(id, 0)) != ssa.Int && v.Aux != heap.ClassOffset) ||
			h.isFixedNumber(h.Arg(id, 0)) {
			return id
		}
		id = h.Arg(id, 0)
	}
}

func (h *hoister) hoist(id ssa.ID) bool {
	v := *h.Value(id)
	arithmetic := v.Op >= ssa.Add && v.Op <= ssa.Select
	if !arithmetic && v.Op != ssa.Load && v.Op != ssa.Guard || !h.hasInvariantArgs(id) {
		return false
	}
	x := h.Arg(id, 0)
	if (v.Op == ssa.Load || v.Op.IsConditional() && v.Cond.IsTypeTest()) && h.isTested(x) {
		return false
	}
	if v.Op == ssa.Load && !h.isSteady(id) {
		if h.mayPromote(id) {
			h.updated = append(h.updated, id)
		}
		return false
	}
	isDivision := (v.Op == ssa.Div || v.Op == ssa.Rem) && !v.Type.IsFloating()
	if isElement := v.Op == ssa.Load && v.Flags&ssa.Element != 0; isElement || isDivision || v.Op == ssa.Guard {
		reason := h.reasonFor(v.Block, code.LoopInvariant)
		if v.Op == ssa.Guard && v.Reason != code.Throws && v.Reason != code.LoopInvariant {
			reason = code.LoopProfile
		}
		dominates := func(b ssa.BlockID) bool { return h.Dominates(b, v.Block) }
		switch {
		case !h.mayGuess(reason), h.isAvoidable(v.Block) && slices.ContainsFunc(h.switched, dominates):
			return false
		case isElement:
			h.guess(h.inBounds(id), reason)
		case isDivision:
			h.guess(ssa.If(h.Arg(id, 1), ssa.Ne, h.Constant(v.Type, 0)), reason)
		default:
			h.guess(h.TestOf(id), reason)
			return true
		}
	}
	h.Value(id).Block = h.Current
	h.Block(h.Current).Values = append(h.Block(h.Current).Values, id)
	return true
}

// regroup turns (x + a) + b, where only x varies, into x + (a + b). Constants stay apart, to become offsets.
func (h *hoister) regroup(id ssa.ID) bool {
	inner, outerOp, b := h.splitInvariant(id)
	x, innerOp, a := h.splitInvariant(inner)
	if x == ssa.None {
		return false
	}
	op := ssa.Add
	if innerOp != outerOp {
		op = ssa.Sub
	}
	both := h.Binary(op, a, b)
	h.Value(id).Op = innerOp
	copy(h.Args(id), []ssa.ID{x, both})
	return true
}

// splitInvariant matches an integer against something that varies, plus or minus an invariant that is no constant.
func (l *loop) splitInvariant(id ssa.ID) (varying ssa.ID, op ssa.Op, invariant ssa.ID) {
	if op = l.Value(id).Op; op != ssa.Add && op != ssa.Sub || l.TypeOf(id).IsFloating() {
		return ssa.None, op, ssa.None
	}
	if varying, invariant = l.Arg(id, 0), l.Arg(id, 1); op == ssa.Add && l.isInvariant(varying) {
		varying, invariant = invariant, varying
	}
	if l.isInvariant(varying) || !l.isInvariant(invariant) || l.IsConstant(invariant) {
		return ssa.None, op, ssa.None
	}
	return varying, op, invariant
}

func (l *loop) hasInvariantArgs(id ssa.ID) bool {
	return !slices.ContainsFunc(l.Args(id), func(arg ssa.ID) bool { return !l.isInvariant(arg) })
}

// isSteady reports whether a load from an invariant address gives the same throughout the loop.
func (h *hoister) isSteady(load ssa.ID) bool {
	v := h.Value(load)
	if v.Flags&(ssa.Volatile|ssa.Untyped|ssa.RawIfNull) != 0 {
		return false
	}
	if index := h.Arg(load, 1); index != ssa.None && (v.Flags&ssa.Element == 0 || h.TypeOf(index) != ssa.Int) {
		return false
	}
	return v.Flags&ssa.Immutable != 0 || h.TypeOf(h.Arg(load, 0)) == ssa.Ref && !h.memory.IsChangedIn(h.id, load)
}

func (h *hoister) inBounds(element ssa.ID) ssa.Test {
	v, index := *h.Value(element), h.Arg(element, 1)
	if index == ssa.None {
		index = h.Int(0)
	}
	index = h.With(ssa.Add, index, (v.Aux-heap.ElementsOffset)>>v.Shift)
	return ssa.If(index, ssa.Below, h.lengthOf(h.Arg(element, 0)))
}

func (l *loop) lengthOf(array ssa.ID) ssa.ID {
	v := ssa.Value{Op: ssa.Load, Type: ssa.Int, Kind: classfile.Int, Aux: heap.LengthOffset, Flags: ssa.Immutable}
	return l.Emit(v, array, ssa.None)
}
