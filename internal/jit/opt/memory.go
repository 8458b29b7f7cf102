package opt

import (
	"math/bits"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// Memory is divided into regions that cannot overlap, and each has a version that changes whenever it may be written.
// A load is the same as an earlier load or store if the addresses and the versions are.

const (
	regions      = 64
	arrayRegions = int(classfile.Reference) + 1
)

// regionSet has a bit for each region of memory.
type regionSet uint64

type memory struct {
	versions   [][regions]int32 // at the end of each block, by Index
	latest     int32
	loopWrites []regionSet
	// merges has, for each version, the block at whose start it arose, if it did so where paths meet.
	merges []ssa.BlockID
	// afterMerges lists the loads that read such a version, or read from a phi what has not been written since.
	afterMerges []mergedLoad
}

type mergedLoad struct {
	load  ssa.ID
	merge ssa.BlockID
}

// regionOf keeps arrays of different kinds apart, and most fields that differ in offset or kind.
func regionOf(v *ssa.Value) int {
	if v.Flags&ssa.Element != 0 {
		return int(v.Kind)
	}
	field := uint(v.Aux) / 4 * 3
	switch v.Kind {
	case classfile.Reference:
		field += 2
	case classfile.Int:
		field++
	}
	return arrayRegions + int(field%uint(regions-arrayRegions))
}

// writes returns the regions that may read differently after a value than before it.
func writes(v *ssa.Value) regionSet {
	const all, primitiveArrays = ^regionSet(0), 1<<classfile.Reference - 1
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
		switch {
		case v.Flags&(ssa.Volatile|ssa.OutsideFields) == ssa.OutsideFields:
			return primitiveArrays
		case !isPlain(v):
			return all
		case v.Flags&ssa.Initializing == 0:
			return 1 << regionOf(v)
		}
	}
	return 0
}

func isPlain(access *ssa.Value) bool { return access.Flags&(ssa.Volatile|ssa.Untyped) == 0 }

// surveyMemory starts the versions afresh, and finds what each loop writes.
func (o *Optimizer) surveyMemory() {
	f := o.f
	o.latest, o.merges, o.afterMerges = 0, append(o.merges[:0], 0), o.afterMerges[:0]
	o.versions = ssa.Refill(o.versions, len(f.Order))
	o.findLoopWrites()
}

func (o *Optimizer) findLoopWrites() {
	f := o.f
	o.markInitializers()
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

// markInitializers finds the stores into an object of which no other use has been made since its allocation.
func (o *Optimizer) markInitializers() {
	f := o.f
	o.counts = ssa.Refill(o.counts, len(f.Values)) // the block in which an object is still unused
	for _, b := range f.Order {
		for _, id := range f.Block(b).Values {
			v, args := f.Value(id), f.Args(id)
			if v.Op == ssa.Store {
				v.Flags &^= ssa.Initializing
				if o.counts[args[0]] == int32(b) && args[1] == ssa.None && isPlain(v) {
					v.Flags, args = v.Flags|ssa.Initializing, args[1:]
				}
			}
			for _, arg := range args {
				o.counts[arg] = 0
			}
			if v.Op == ssa.New || v.Op == ssa.NewArray {
				o.counts[id] = int32(b)
			}
		}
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
	if o.renew(b, changed); changed != 0 {
		o.merges[o.latest] = b
	}
}

func (o *Optimizer) renew(b ssa.BlockID, changed regionSet) {
	if changed == 0 {
		return
	}
	o.latest, o.merges = o.latest+1, append(o.merges, 0)
	versions := &o.versions[o.f.Block(b).Index]
	for ; changed != 0; changed &= changed - 1 {
		versions[bits.TrailingZeros64(uint64(changed))] = o.latest
	}
}

// contents returns the expression for what an access's address holds at the latest point reached in a block.
func (o *Optimizer) contents(access ssa.ID, b ssa.BlockID) expression {
	f := o.f
	v := f.Value(access)
	e := expression{op: ssa.Load, aux: v.Aux, kind: v.Kind, args: [4]ssa.ID{f.Arg(access, 0), f.Arg(access, 1)}}
	if v.Flags&ssa.Immutable == 0 {
		e.version = o.versions[f.Block(b).Index][regionOf(v)]
	}
	return e
}

// recall returns what an access would find if it had the given base, or None.
func (o *Optimizer) recall(access, base ssa.ID, b ssa.BlockID) ssa.ID {
	f, e := o.f, o.contents(access, b)
	e.args[0] = base
	if value, ok := o.find(e, b); ok {
		return f.Original(value)
	}
	switch v, object := f.Value(access), f.Value(base); {
	case f.IsClass(access):
		return o.exactClass(base, b)
	case object.Op == ssa.NewArray && f.IsLength(access),
		object.Op == ssa.Box && v.Aux == heap.HeaderSize && v.Kind == object.Kind:
		return f.Original(f.Arg(base, 1))
	case e.args[1] != ssa.None || v.Flags&ssa.Immutable != 0 || v.Aux < heap.HeaderSize:
	case object.Op == ssa.Object && v.Op == ssa.Load && v.Flags&ssa.Element == 0:
		return o.Constants.FinalField(base, v.Aux, v.Kind)
	// Once a branch has been folded, an object can reach a block from which its initialisers cannot yet be seen.
	case (object.Op == ssa.New || object.Op == ssa.NewArray) && e.version <= o.info(base).born && f.Dominates(object.Block, b):
		return f.Constant(ssa.TypeFor(e.kind), 0)
	}
	return ssa.None
}

func (o *Optimizer) numberLoad(load ssa.ID) ssa.ID {
	f, b := o.f, o.cursor.Current
	if value := o.recall(load, f.Arg(load, 0), b); value != ssa.None {
		emitted := len(f.Block(b).Values)
		if kind := f.Value(load).Kind; isTruncating(kind) {
			value = o.cursor.Narrow(kind, value)
		}
		o.numberFrom(emitted)
		return value
	}
	e := o.contents(load, b)
	o.remember(e, load, b)
	if base := f.Value(e.args[0]); base.Op == ssa.Phi && e.version <= o.info(e.args[0]).born {
		o.afterMerges = append(o.afterMerges, mergedLoad{load, base.Block})
	} else if o.merges[e.version] != 0 {
		o.afterMerges = append(o.afterMerges, mergedLoad{load, o.merges[e.version]})
	}
	return ssa.None
}

// numberStore drops a store of what is there already, and otherwise notes the new contents.
func (o *Optimizer) numberStore(store ssa.ID) {
	f, b := o.f, o.cursor.Current
	if o.recall(store, f.Arg(store, 0), b) == f.Arg(store, 2) {
		f.Value(store).Op = ssa.Invalid
		return
	}
	o.renew(b, writes(f.Value(store)))
	o.remember(o.contents(store, b), f.Arg(store, 2), b)
}

// mergeLoads replaces by a phi each load whose value is known on all the paths that met before it. At the top of a loop,
// that keeps a field in a register.
func (o *Optimizer) mergeLoads() {
	f := o.f
	for _, m := range o.afterMerges {
		v, base, preds := *f.Value(m.load), f.Arg(m.load, 0), f.Block(m.merge).Preds
		isMerged := f.Value(base).Op == ssa.Phi && f.Value(base).Block == m.merge
		arisesLater := func(arg ssa.ID) bool {
			return !f.IsConstant(arg) && (f.Value(arg).Block == m.merge || !f.Dominates(f.Value(arg).Block, m.merge))
		}
		if isTruncating(v.Kind) || len(preds) == 0 || !isMerged && arisesLater(base) || arisesLater(f.Arg(m.load, 1)) {
			continue
		}
		o.work = o.work[:0]
		for i, pred := range preds {
			object := base
			if isMerged {
				object = f.Original(f.Arg(base, i))
			}
			value := o.recall(m.load, object, pred)
			if value == ssa.None {
				break
			}
			o.work = append(o.work, value)
		}
		if len(o.work) == len(preds) {
			f.Alias(m.load, f.InsertPhi(m.merge, v.Type, o.work...))
		}
	}
}
