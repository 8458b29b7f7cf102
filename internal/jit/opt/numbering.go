package opt

import (
	"math/bits"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// Value numbering replaces a computation, a load or a test by an equal one that dominates it.
//
// Memory is divided into a few regions that cannot overlap, and each has a version that changes whenever it may be
// written. A load is the same as an earlier load or store if the addresses and the versions are.

// expression identifies a value by what it computes, or a test that is known to hold.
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

const regions, arrayRegions = 32, int(classfile.Reference) + 1

// regionSet has a bit for each region of memory.
type regionSet uint32

type numbering struct {
	known      []known
	buckets    []int32
	versions   [][regions]int32 // at the end of each block, by Index
	latest     int32
	null       ssa.ID
	loopWrites []regionSet
}

func (o *Optimizer) numberValues() {
	f := o.f
	o.known, o.latest, o.null = append(o.known[:0], known{}), 0, f.Constant(ssa.Ref, 0)
	o.buckets = ssa.Refill(o.buckets, 1<<bits.Len(uint(len(f.Values))))
	o.versions = ssa.Refill(o.versions, len(f.Order))
	o.findLoopWrites()
	folded := false
	for _, b := range f.Order {
		o.inheritVersions(b)
		for _, id := range f.Block(b).Values {
			folded = o.number(id) || folded
		}
	}
	if folded {
		f.Analyze()
	}
	o.removeCopies()
}

// number simplifies one value, and reports whether that changed the edges.
func (o *Optimizer) number(id ssa.ID) bool {
	f := o.f
	v, args := f.Value(id), f.Args(id)
	for i, arg := range args {
		args[i] = f.Original(arg)
	}
	b := v.Block
	if v.Op.IsConditional() {
		test := o.sharpen(f.Simplify(f.TestOf(id)), b)
		f.SetTest(id, test)
		holds, decided := o.decide(test, b)
		side := 1
		if holds {
			side = 0
		}
		switch {
		case v.Op == ssa.Guard && decided && holds:
			v.Op = ssa.Invalid
		case v.Op == ssa.Guard:
			o.learn(test, b)
		case v.Op == ssa.Branch && decided:
			f.KeepOnlySucc(b, side)
			return true
		case v.Op == ssa.Branch:
			o.learn(test, f.Block(b).Succs[0])
			o.learn(f.Not(test), f.Block(b).Succs[1])
		case decided:
			f.Alias(id, args[2+side])
		}
	}
	o.renew(b, writes(v))
	switch {
	case v.Op.IsPure(), v.Op == ssa.Load && v.Flags&(ssa.Volatile|ssa.Untyped) == 0:
		e := o.expressionOf(id)
		if earlier, ok := o.find(e, b); ok {
			f.Alias(id, earlier)
		} else {
			o.remember(e, id, b)
		}
	case v.Op == ssa.Store && v.Flags&(ssa.Volatile|ssa.Untyped) == 0 && v.Kind >= classfile.Int:
		e := o.expressionOf(id)
		e.op, e.typ, e.args[2] = ssa.Load, ssa.TypeFor(v.Kind), ssa.None
		o.remember(e, args[2], b)
	}
	return false
}

func (o *Optimizer) expressionOf(id ssa.ID) expression {
	v := o.f.Value(id)
	e := expression{aux: v.Aux, op: v.Op, typ: v.Type, cond: v.Cond, kind: v.Kind}
	copy(e.args[:], o.f.Args(id))
	if v.Op.IsAccess() && v.Flags&ssa.Immutable == 0 {
		e.version = o.versions[o.f.Block(v.Block).Index][regionOf(v)]
	}
	return e
}

func (o *Optimizer) bucket(e expression) *int32 {
	h := uint64(e.aux) + uint64(e.op)<<8 + uint64(e.cond)<<16 + uint64(e.version)<<24
	h = (h*31+uint64(e.args[0]))*0x9E3779B97F4A7C15 + uint64(e.args[1])*0xC2B2AE3D27D4EB4F
	return &o.buckets[h>>32&uint64(len(o.buckets)-1)]
}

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

func fact(t ssa.Test) expression {
	return expression{op: ssa.Guard, cond: t.Cond, args: [4]ssa.ID{t.X, t.Y}}
}

// learn records that a test holds in what a block dominates, with what follows from it.
func (o *Optimizer) learn(t ssa.Test, from ssa.BlockID) {
	o.remember(fact(t), ssa.None, from)
	switch t.Cond {
	case ssa.Is:
		o.learn(ssa.If(t.X, ssa.Fits, t.Y), from)
		o.learn(o.nonNull(t.X), from)
	case ssa.Gt:
		o.learn(ssa.If(t.Y, ssa.Lt, t.X), from)
	}
}

func (o *Optimizer) nonNull(x ssa.ID) ssa.Test { return ssa.If(x, ssa.Ne, o.null) }

func (o *Optimizer) holds(t ssa.Test, in ssa.BlockID) bool {
	_, ok := o.find(fact(t), in)
	return ok
}

// sharpen spares a type test its check for null, if that has been made.
func (o *Optimizer) sharpen(t ssa.Test, in ssa.BlockID) ssa.Test {
	if t.Cond.IsTypeTest() && o.holds(o.nonNull(t.X), in) {
		t.Flags |= ssa.NonNull
	}
	return t
}

func (o *Optimizer) decide(t ssa.Test, in ssa.BlockID) (outcome, decided bool) {
	if outcome, decided = o.f.Decide(t); decided {
		return outcome, true
	}
	if o.holds(t, in) {
		return true, true
	}
	if t.Cond == ssa.Below && o.f.TypeOf(t.X) == ssa.Int && o.holds(ssa.If(t.X, ssa.Lt, t.Y), in) && o.isNatural(t.X) {
		return true, true
	}
	return false, o.holds(o.f.Not(t), in)
}

// isNatural reports whether an int is evidently not negative.
func (o *Optimizer) isNatural(x ssa.ID) bool {
	f := o.f
	switch v := f.Value(x); v.Op {
	case ssa.Const:
		return v.Aux >= 0
	case ssa.Load:
		return v.Kind == classfile.Char || v.Flags&ssa.Immutable != 0 && v.Aux == heap.LengthOffset && f.TypeOf(f.Arg(x, 0)) == ssa.Ref
	case ssa.And:
		return o.isNatural(f.Arg(x, 1))
	case ssa.Phi:
		for _, arg := range f.Args(x) {
			arg = f.Original(arg)
			if !o.countsUp(x, arg) && (f.Value(arg).Op == ssa.Phi || f.Value(arg).Op == ssa.And || !o.isNatural(arg)) {
				return false
			}
		}
		return true
	}
	return false
}

// countsUp reports whether next is phi+1, computed where the test at the top of the loop rules out overflow.
func (o *Optimizer) countsUp(phi, next ssa.ID) bool {
	f := o.f
	header := f.Value(phi).Block
	if f.Value(next).Op != ssa.Add || f.Arg(next, 0) != phi || f.Value(f.Terminator(header)).Op != ssa.Branch {
		return false
	}
	step, _ := f.ConstantBits(f.Arg(next, 1))
	test := f.TestOf(f.Terminator(header))
	return step == 1 && f.IsConstant(f.Arg(next, 1)) && test.Cond == ssa.Lt && test.X == phi &&
		f.Dominates(f.Block(header).Succs[0], f.Value(next).Block)
}

// regionOf keeps arrays of different kinds apart, and most fields at different offsets.
func regionOf(v *ssa.Value) int {
	if v.Flags&ssa.Element != 0 {
		return int(v.Kind)
	}
	return arrayRegions + int(v.Aux/4)%(regions-arrayRegions)
}

// writes returns the regions that may read differently after a value than before it.
func writes(v *ssa.Value) regionSet {
	const all = ^regionSet(0)
	switch v.Op {
	case ssa.Call, ssa.Lock, ssa.Fence, ssa.CompareAndSwap, ssa.FetchAdd, ssa.Swap:
		return all
	case ssa.Leaf:
		if v.Flags&ssa.Untyped != 0 {
			return all
		} else if v.Flags&ssa.Element != 0 {
			return 1<<arrayRegions - 1
		}
	case ssa.Load:
		if v.Flags&ssa.Volatile != 0 {
			return all
		}
	case ssa.Store:
		if v.Flags&(ssa.Volatile|ssa.Untyped) != 0 {
			return all
		}
		return 1 << regionOf(v)
	}
	return 0
}

func (o *Optimizer) findLoopWrites() {
	f := o.f
	o.loopWrites = ssa.Refill(o.loopWrites, len(f.Loops))
	for _, b := range f.Order {
		if loop := f.Block(b).Loop; loop != 0 {
			for _, id := range f.Block(b).Values {
				o.loopWrites[loop] |= writes(f.Value(id))
			}
		}
	}
	for loop := 1; loop < len(f.Loops); loop++ { // inner loops come first
		o.loopWrites[f.Loops[loop].Parent] |= o.loopWrites[loop]
	}
}

func (o *Optimizer) inheritVersions(b ssa.BlockID) {
	f := o.f
	block := f.Block(b)
	versions, first := &o.versions[block.Index], true
	var changed regionSet
	for _, pred := range block.Preds {
		switch incoming := &o.versions[f.Block(pred).Index]; {
		case f.Block(pred).Index < block.Index && first:
			*versions, first = *incoming, false
		case f.Block(pred).Index < block.Index:
			for region, version := range incoming {
				if version != versions[region] {
					changed |= 1 << region
				}
			}
		case f.IsLoopHeader(b) && f.InLoop(pred, block.Loop):
			changed |= o.loopWrites[block.Loop]
		default:
			changed = ^regionSet(0)
		}
	}
	o.renew(b, changed)
}

func (o *Optimizer) renew(b ssa.BlockID, changed regionSet) {
	if changed == 0 {
		return
	}
	o.latest++
	versions := &o.versions[o.f.Block(b).Index]
	for ; changed != 0; changed &= changed - 1 {
		versions[bits.TrailingZeros32(uint32(changed))] = o.latest
	}
}
