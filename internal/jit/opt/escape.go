package opt

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// Partial escape analysis walks the blocks in order, and keeps each new object virtual for as long as it can: its
// fields and lock count are then values that the walk tracks, and frame states describe it in place of holding it.
// Where it escapes, it is allocated on that path alone. That needs a Checkpoint to deoptimise to.
//
// A phi of virtual objects is itself one, and consumes them. Where paths disagree about an object it is lost.
//
// The walk is optimistic, and needs no liveness. On meeting what it cannot do, such as the use of a lost object, it
// pins the allocation or phi that is to blame, which then stays as it is. It starts again until it has met nothing new,
// and only then does a last walk change the graph.

const (
	maxVirtualLength = 16
	maxVirtualLocks  = int32(heap.DepthMask / heap.DepthUnit)
	maxEscapeWalks   = 24
)

// status is what has become of an object on some path.
type status uint8

const (
	virtual status = iota
	materializing
	materialized
	lost
)

// version is an object at some point. Versions are never changed, so that blocks can share them.
type version struct {
	status status
	locks  int32
	// value is the allocation that a virtual object is modelled on, the name of a materialised one, or whatever is to
	// blame for a lost one.
	value  ssa.ID
	fields []field // in order of offset; those left out are zero
}

type field struct {
	offset int32
	kind   classfile.Kind
	flags  ssa.Flags
	value  ssa.ID
}

// versionID indexes escapes.versions. Zero says that the object does not exist here.
type versionID int32

// tracked is what the analysis knows of a value of the original graph.
type tracked struct {
	// number is one more than the position in escapes.objects, or zero if the value is not, or no longer, there.
	number int32
	// alias is what a load that the current walk has removed yields.
	alias ssa.ID
}

type escapes struct {
	f       *ssa.Func
	classes Classes
	tracked []tracked
	objects []ssa.ID // the allocations, and the phis that they may reach
	pinned  bool
	varying []loopField
	merged  []edgeObject
	zeros   [ssa.Ref + 1]ssa.ID

	// The rest lasts for one walk.
	rewriting, settled bool
	versions           []version
	fields             []field
	exits              []versionID // for each block by Index, a version of each object
	current            []versionID
	headers            []header // by loop
	cursor             ssa.Cursor
	checkpoint         ssa.StateID
	pending            []ssa.ID // the current block's values as they were
	renderer
}

// replaceScalars eliminates the allocations that it can, with their accesses and locks.
func (o *Optimizer) replaceScalars() {
	e, f := &o.escapes, o.f
	e.f, e.classes, e.cursor.Func, e.varying, e.rewriting = f, o.Classes, f, e.varying[:0], false
	e.merged, e.pinned = e.merged[:0], false
	if !e.findObjects() {
		return
	}
	o.removeDeadCode() // a phi that nothing uses would make objects escape
	e.findObjects()
	for t := ssa.Int; t <= ssa.Ref; t++ {
		e.zeros[t] = f.Constant(t, 0)
	}
	values, operands := len(f.Values), len(f.Operands)
	for range maxEscapeWalks {
		e.walk(false)
		f.Values, f.Operands, f.Slots = f.Values[:values], f.Operands[:operands], f.Slots[:operands]
		if !slices.ContainsFunc(e.objects, e.isObject) {
			return
		}
		if e.settled {
			e.walk(true)
			o.removeCopies()
			o.numberValues()
			o.removeDeadCode()
			return
		}
	}
}

// replaceScalarsAgain repeats replaceScalars if that changed something, but not all that it tried.
func (o *Optimizer) replaceScalarsAgain() {
	if o.escapes.rewriting && o.escapes.pinned {
		o.replaceScalars()
	}
}

// findObjects lists the candidates, and reports whether there are any. Cycles other than loops rule all of them out.
func (e *escapes) findObjects() bool {
	f := e.f
	e.tracked, e.objects = ssa.Refill(e.tracked, len(f.Values)), e.objects[:0]
	mayBeVirtual := func(id ssa.ID) bool { return e.isObject(id) || f.Value(id).Op == ssa.Load }
	for _, b := range f.Order {
		block := f.Block(b)
		for _, pred := range block.Preds {
			if !e.precedes(pred, b) && (!f.IsLoopHeader(b) || !f.InLoop(pred, block.Loop)) {
				return false
			}
		}
		for _, id := range block.Values {
			v := f.Value(id)
			if v.Type == ssa.Ref && (e.canBeVirtual(id) || v.Op == ssa.Phi && len(e.objects) > 0 && mayBeVirtual(f.Arg(id, 0))) {
				e.objects = append(e.objects, id)
				e.tracked[id].number = int32(len(e.objects))
			}
		}
	}
	return len(e.objects) > 0
}

func (e *escapes) canBeVirtual(id ssa.ID) bool {
	f := e.f
	v := f.Value(id)
	if v.Flags&ssa.Anchored != 0 {
		return false
	}
	switch v.Op {
	case ssa.Box:
		return true
	case ssa.New:
		class, ok := f.ConstantBits(f.Arg(id, 0))
		return ok && v.Aux <= code.MaxObjectSize && !e.classes.IsReference(class)
	case ssa.NewArray:
		length, ok := f.ConstantBits(f.Arg(id, 1))
		return ok && uint64(length) <= maxVirtualLength && f.IsConstant(f.Arg(id, 0))
	}
	return false
}

func (e *escapes) precedes(a, b ssa.BlockID) bool { return e.f.Block(a).Index < e.f.Block(b).Index }

func (e *escapes) isObject(id ssa.ID) bool {
	return int(id) < len(e.tracked) && e.tracked[id].number != 0
}

// pin leaves an allocation or phi as it is.
func (e *escapes) pin(id ssa.ID) {
	if e.isObject(id) {
		e.tracked[id].number, e.settled, e.pinned = 0, false, true
	}
}

func (e *escapes) resolve(id ssa.ID) ssa.ID {
	if int(id) < len(e.tracked) && e.tracked[id].alias != ssa.None {
		return e.tracked[id].alias
	}
	return id
}

// versionIn returns an object's version among those of some point. Any other value counts as materialised.
func (e *escapes) versionIn(versions []versionID, id ssa.ID) version {
	if !e.isObject(id) {
		return version{status: materialized, value: id}
	}
	return e.versions[versions[e.tracked[id].number-1]]
}

// use returns the current version of a value that is needed.
func (e *escapes) use(id ssa.ID) version {
	v := e.versionIn(e.current, id)
	if v.status == lost {
		e.pin(v.value)
	}
	return v
}

func (e *escapes) update(id ssa.ID, v version) {
	if e.isObject(id) {
		e.current[e.tracked[id].number-1] = versionID(len(e.versions))
		e.versions = append(e.versions, v)
	}
}

func (e *escapes) exit(b ssa.BlockID) []versionID {
	start := int(e.f.Block(b).Index) * len(e.objects)
	return e.exits[start : start+len(e.objects)]
}

func (e *escapes) walk(rewriting bool) {
	f := e.f
	e.rewriting, e.settled = rewriting, true
	e.versions, e.fields = append(e.versions[:0], version{status: lost}), e.fields[:0]
	e.exits = ssa.Refill(e.exits, len(f.Order)*len(e.objects))
	e.headers = slices.Grow(e.headers[:0], len(f.Loops))[:len(f.Loops)]
	e.rendered = ssa.Refill(e.rendered, len(f.States))
	for i := range e.tracked {
		e.tracked[i].alias = ssa.None
	}
	for _, b := range f.Order {
		e.pending = append(e.pending[:0], f.Block(b).Values...)
		phis := len(f.Phis(b))
		if rewriting {
			f.Block(b).Values = f.Block(b).Values[:0]
		}
		e.cursor.Current, e.current, e.checkpoint = b, e.exit(b), 0
		e.enter(b, e.pending[:phis])
		e.anyLost = slices.ContainsFunc(e.current, func(v versionID) bool { return v != 0 && e.versions[v].status == lost })
		for _, id := range e.pending[phis:] {
			if f.Value(id).Op == ssa.Jump {
				e.materializeForPhis(b)
			}
			e.visit(id)
		}
		if succs := f.Block(b).Succs; len(succs) == 1 && !e.precedes(b, succs[0]) {
			e.closeLoop(b, succs[0])
		}
	}
}

// keep lists a value in the current block.
func (e *escapes) keep(id ssa.ID) {
	if block := e.f.Block(e.cursor.Current); e.rewriting {
		block.Values = append(block.Values, id)
	}
}

func (e *escapes) visit(id ssa.ID) {
	f := e.f
	v := *f.Value(id)
	if !e.absorb(id) {
		for i := range int(v.Args.Len) {
			if name := e.materialize(e.resolve(f.Arg(id, i))); e.rewriting {
				f.Args(id)[i] = name
			}
		}
		if state := e.render(v.State); e.rewriting {
			f.Value(id).State = state
		}
		e.keep(id)
	}
	switch {
	case v.Op == ssa.Checkpoint || v.Op == ssa.Poll:
		e.checkpoint = v.State
	case !v.IsRemovable() && v.Op != ssa.Guard && v.Op != ssa.NewArray && !v.Op.IsPure():
		e.checkpoint = 0 // going back there would repeat an effect
	}
}

// absorb does the work of a value on virtual objects, and reports whether it could.
func (e *escapes) absorb(id ssa.ID) bool {
	f := e.f
	v := f.Value(id)
	switch {
	case e.isObject(id):
		fresh := version{value: id}
		if v.Op == ssa.Box {
			fresh.fields = e.withField(nil, field{offset: heap.HeaderSize, kind: v.Kind, value: e.resolve(f.Arg(id, 1))})
		}
		e.update(id, fresh)
		return true
	case v.Op.IsConditional():
		return e.absorbTest(id)
	case v.Op != ssa.Load && v.Op != ssa.Store && v.Op != ssa.Lock && v.Op != ssa.Unlock:
		return false
	}
	base := e.resolve(f.Arg(id, 0))
	object := e.use(base)
	switch {
	case object.status != virtual:
		return false
	case v.Op == ssa.Load:
		return e.absorbLoad(id, object)
	case f.Value(object.value).Op == ssa.Box: // it may be shared
		return false
	case v.Op == ssa.Store:
		stored, ok := e.fieldAt(id, object)
		if !ok {
			return false
		}
		stored.value = e.resolve(f.Arg(id, 2))
		object.fields = e.withField(object.fields, stored)
	case v.Op == ssa.Lock && object.locks < maxVirtualLocks:
		object.locks++
	case v.Op == ssa.Unlock && object.locks > 0:
		object.locks--
	default:
		return false
	}
	e.update(base, object)
	return true
}

func (e *escapes) absorbLoad(id ssa.ID, object version) bool {
	f := e.f
	v, model := f.Value(id), object.value
	isHeader := f.Arg(id, 1) == ssa.None && v.Kind == classfile.Int
	switch loaded, ok := e.fieldAt(id, object); {
	case isHeader && v.Aux == heap.ClassOffset:
		e.tracked[id].alias = f.Arg(model, 0)
	case isHeader && v.Aux == heap.LengthOffset && f.Value(model).Op == ssa.NewArray:
		e.tracked[id].alias = f.Arg(model, 1)
	case !ok:
		return false
	case !isTruncating(v.Kind):
		e.tracked[id].alias = loaded.value
	case e.rewriting:
		narrowToLoad(f, id, loaded.value)
		e.keep(id)
	}
	return true
}

// isTruncating reports whether storing an int as a kind may lose some of its bits.
func isTruncating(kind classfile.Kind) bool { return kind != classfile.Boolean && kind < classfile.Int }

// narrowToLoad turns a load into what it would read after an int had been stored.
func narrowToLoad(f *ssa.Func, load, stored ssa.ID) {
	v := f.Value(load)
	v.Op, v.Aux, v.Flags, v.Shift, v.Args.Len = ssa.Narrow, 0, 0, 0, 1
	f.Args(load)[0] = stored
}

// fieldAt returns the field that an access touches, unless that is not constant or overlaps another.
func (e *escapes) fieldAt(access ssa.ID, object version) (found field, ok bool) {
	f := e.f
	v, model := f.Value(access), f.Value(object.value)
	offset, size := v.Aux, int64(v.Kind.Size())
	if index := e.resolve(f.Arg(access, 1)); index != ssa.None {
		n, ok := f.ConstantBits(index)
		if !ok || uint64(n) > code.MaxObjectSize {
			return field{}, false
		}
		offset += n << v.Shift
	}
	start, end := int64(heap.HeaderSize), model.Aux
	if model.Op == ssa.NewArray {
		start, end = heap.ElementsOffset, heap.ElementsOffset+f.Value(f.Arg(object.value, 1)).Aux<<model.Shift
	}
	if offset < start || offset+size > end || v.Kind == classfile.Void || v.Op == ssa.Load && v.Type != ssa.TypeFor(v.Kind) {
		return field{}, false
	}
	found = field{offset: int32(offset), kind: v.Kind, flags: v.Flags & (ssa.Element | ssa.Untyped)}
	found.value, ok = e.valueOf(object, found)
	return found, ok
}

// valueOf returns what an object has in a field, unless it has the same bytes under another kind.
func (e *escapes) valueOf(object version, wanted field) (value ssa.ID, ok bool) {
	for _, known := range object.fields {
		if known.offset < wanted.offset+int32(wanted.kind.Size()) && wanted.offset < known.offset+int32(known.kind.Size()) {
			return known.value, known.offset == wanted.offset && known.kind == wanted.kind
		}
	}
	return e.zeros[ssa.TypeFor(wanted.kind)], true
}

// withField returns a copy of fields in which one is set.
func (e *escapes) withField(fields []field, set field) []field {
	i, found := slices.BinarySearchFunc(fields, set, func(a, b field) int { return int(a.offset - b.offset) })
	start := len(e.fields)
	e.fields = append(append(e.fields, fields[:i]...), set)
	if found {
		i++
	}
	e.fields = append(e.fields, fields[i:]...)
	return slices.Clip(e.fields[start:])
}

// absorbTest makes a test of a virtual object constant. It reports whether nothing is left of the value.
func (e *escapes) absorbTest(id ssa.ID) bool {
	f := e.f
	test := f.TestOf(id)
	if f.TypeOf(test.X) != ssa.Ref {
		return false
	}
	holds, known := e.decideVirtual(test.Cond, e.resolve(test.X), e.resolve(test.Y))
	if !known {
		return false
	}
	switch v := f.Value(id); {
	case v.Op == ssa.Select && holds:
		e.tracked[id].alias = e.resolve(f.Arg(id, 2))
	case v.Op == ssa.Select:
		e.tracked[id].alias = e.resolve(f.Arg(id, 3))
	case v.Op != ssa.Guard || !holds:
		if state := e.render(v.State); e.rewriting {
			f.SetTest(id, e.constantTest(holds))
			f.Value(id).State = state
			e.keep(id)
		}
	}
	return true
}

func (e *escapes) constantTest(holds bool) ssa.Test {
	zero := e.zeros[ssa.Int]
	if holds {
		return ssa.If(zero, ssa.Eq, zero)
	}
	return ssa.If(zero, ssa.Ne, zero)
}

func (e *escapes) decideVirtual(cond ssa.Cond, x, y ssa.ID) (holds, known bool) {
	f := e.f
	left, right := e.use(x), e.use(y)
	if cond.IsTypeTest() {
		wanted, ok := f.ConstantBits(y)
		if !ok || left.status != virtual {
			return false, false
		}
		return e.classes.IsSubtype(f.Value(f.Arg(left.value, 0)).Aux, wanted) == (cond == ssa.Is || cond == ssa.Fits), true
	}
	isUnique := func(v version, other ssa.ID) bool {
		return v.status == virtual && (f.Value(v.value).Op != ssa.Box || x == y || other == e.zeros[ssa.Ref])
	}
	return x == y == (cond == ssa.Eq), cond <= ssa.Ne && (isUnique(left, y) || isUnique(right, x))
}
