package opt

import (
	"math/bits"
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// Value numbering replaces a computation, a load or a test by an equal one that dominates it. It is one walk over the
// blocks in order, which also simplifies each value (algebra.go), tracks what memory holds (memory.go), and learns from
// branches and guards (conditions.go, ranges.go). All that it knows is in one table, each entry of which holds in the
// blocks that some block dominates.

// expression identifies a value by what it computes, or names something that is known.
type expression struct {
	aux     int64
	args    [4]ssa.ID
	version int32
	op      ssa.Op
	typ     ssa.Type
	cond    ssa.Cond
	kind    classfile.Kind
}

type known struct {
	expression
	value ssa.ID
	from  ssa.BlockID
	next  int32 // in the same bucket
}

// numbered is what is known of a value wherever it is used.
type numbered struct {
	bounds
	// born is the latest version of memory when the value, an allocation or a phi, arose.
	born int32
	// visited says that bounds is set, and refined that some block knows better ones.
	visited, refined bool
}

type numbering struct {
	known    []known
	buckets  []int32
	numbered []numbered // by value
	refined  []bounds
	null     ssa.ID
	cursor   ssa.Cursor
	// waiting is a stack of the values that are still to be numbered and listed in the current block.
	waiting []ssa.ID
	folded  bool // whether edges have changed
	memory
}

func (o *Optimizer) numberValues() {
	f := o.f
	o.fuseBlocks()
	o.known, o.refined, o.null, o.folded = append(o.known[:0], known{}), o.refined[:0], f.Constant(ssa.Ref, 0), false
	o.buckets = ssa.Refill(o.buckets, 1<<bits.Len(uint(len(f.Values))))
	o.numbered, o.cursor.Func = ssa.Refill(o.numbered, len(f.Values)), f
	o.surveyMemory()
	for _, b := range f.Order {
		if o.cursor.Current = b; o.isCutOff(b) {
			continue
		}
		o.inheritVersions(b)
		o.numberFrom(0)
	}
	o.mergeLoads()
	if o.folded {
		f.Analyze()
	}
	o.removeCopies()
}

// isCutOff reports whether a block has lost its last entrance. Its exits then go too, which simplifies later phis.
func (o *Optimizer) isCutOff(b ssa.BlockID) bool {
	f := o.f
	enters := func(pred ssa.BlockID) bool { return !f.IsLoopHeader(b) || !f.InLoop(pred, f.Block(b).Loop) }
	if b == ssa.Entry || slices.ContainsFunc(f.Block(b).Preds, enters) {
		return false
	}
	for _, succ := range f.Block(b).Succs {
		for i := len(f.Block(succ).Preds) - 1; i >= 0; i-- {
			if f.Block(succ).Preds[i] == b {
				f.RemovePred(succ, i)
			}
		}
	}
	return true
}

// numberFrom numbers the values of the current block from a position on.
func (o *Optimizer) numberFrom(position int) {
	f, b := o.f, o.cursor.Current
	start := len(o.waiting)
	o.waiting = append(o.waiting, f.Block(b).Values[position:]...)
	f.Block(b).Values = f.Block(b).Values[:position]
	for i := start; i < len(o.waiting); i++ {
		o.number(o.waiting[i])
	}
	o.waiting = o.waiting[:start]
}

func (o *Optimizer) info(id ssa.ID) *numbered {
	for int(id) >= len(o.numbered) {
		o.numbered = append(o.numbered, numbered{})
	}
	return &o.numbered[id]
}

// number lists a value in the current block, or makes it a copy of an earlier one.
func (o *Optimizer) number(id ssa.ID) {
	f, b := o.f, o.cursor.Current
	args := f.Args(id)
	for i, arg := range args {
		args[i] = f.Original(arg)
	}
	if op := f.Value(id).Op; op.IsTerminator() {
		f.Block(b).Values = append(f.Block(b).Values, id)
		o.foldTerminator(id)
		return
	}
	o.cursor.At = f.Value(id).At
	limits, emitted := o.deriveBounds(id), len(f.Block(b).Values)
	same := o.simplify(id, limits)
	if o.numberFrom(emitted); same == ssa.None {
		same = o.findEqual(id)
	}
	switch {
	case same != ssa.None:
		same = f.Original(same)
		f.Alias(id, same)
		o.confine(same, limits, b)
	case f.Value(id).Op != ssa.Invalid:
		info := o.info(id)
		info.bounds, info.visited, info.born = limits, true, o.latest
		f.Block(b).Values = append(f.Block(b).Values, id)
	}
}

// findEqual returns an earlier value that can stand for id. If there is none, it notes what id computes or does.
func (o *Optimizer) findEqual(id ssa.ID) ssa.ID {
	f, b := o.f, o.cursor.Current
	switch v := f.Value(id); {
	case v.Op == ssa.Phi:
		return o.numberPhi(id)
	case v.Op == ssa.Load && isPlain(v):
		return o.numberLoad(id)
	case v.Op == ssa.Store && isPlain(v):
		o.numberStore(id)
	case v.Op.IsPure():
		e := o.expressionOf(id)
		if earlier, ok := o.find(e, b); ok {
			return earlier
		}
		o.remember(e, id, b)
	default:
		o.renew(b, writes(v))
	}
	return ssa.None
}

// numberPhi returns the only value that a phi merges, if there is one.
func (o *Optimizer) numberPhi(phi ssa.ID) ssa.ID {
	// An input that comes later may be in a cycle that has been cut off, and depend on the phi.
	if only := o.soleInput(phi); only != ssa.None && (o.f.IsConstant(only) || o.info(only).visited) {
		return only
	}
	if o.f.TypeOf(phi) == ssa.Ref {
		o.learnOfPhi(phi)
	}
	return ssa.None
}

func (o *Optimizer) expressionOf(id ssa.ID) expression {
	v := o.f.Value(id)
	e := expression{aux: v.Aux, op: v.Op, typ: v.Type, cond: v.Cond, kind: v.Kind}
	copy(e.args[:], o.f.Args(id))
	if v.Op.IsCommutative() && e.args[0] > e.args[1] {
		e.args[0], e.args[1] = e.args[1], e.args[0]
	}
	return e
}

func (o *Optimizer) bucket(e expression) *int32 {
	h := uint64(e.aux) + uint64(e.op)<<8 + uint64(e.cond)<<16 + uint64(e.version)<<24
	h = (h*31+uint64(e.args[0]))*0x9E3779B97F4A7C15 + uint64(e.args[1])*0xC2B2AE3D27D4EB4F
	return &o.buckets[h>>32&uint64(len(o.buckets)-1)]
}

// find returns the latest entry that holds in a block.
func (o *Optimizer) find(e expression, in ssa.BlockID) (ssa.ID, bool) {
	for i := *o.bucket(e); i != 0; i = o.known[i].next {
		if k := &o.known[i]; k.expression == e && o.f.Dominates(k.from, in) {
			return k.value, true
		}
	}
	return ssa.None, false
}

func (o *Optimizer) remember(e expression, value ssa.ID, from ssa.BlockID) {
	bucket := o.bucket(e)
	o.known = append(o.known, known{e, value, from, *bucket})
	*bucket = int32(len(o.known) - 1)
}
