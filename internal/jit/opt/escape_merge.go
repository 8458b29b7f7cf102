package opt

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// This file has the part of escape analysis that joins paths. A loop's header assumes that the loop changes nothing but
// the fields that earlier walks saw it change, and each way back to the header checks that.

// loopField is a field of an object that a loop changes.
type loopField struct {
	loop   ssa.LoopID
	object ssa.ID
	field
}

// edgeObject is an object that a real phi takes from the end of a block.
type edgeObject struct {
	from   ssa.BlockID
	object ssa.ID
}

// header is what the current walk assumed at the top of a loop.
type header struct {
	versions []versionID
	phis     []ssa.ID // of the original graph
	firstNew ssa.ID   // the phis for fields are the values of the header from this one on
}

// enter works out the versions at the start of a block.
func (e *escapes) enter(b ssa.BlockID, phis []ssa.ID) {
	f := e.f
	preds, firstNew := f.Block(b).Preds, ssa.ID(len(f.Values))
	if len(preds) == 0 {
		return
	}
	first := e.exit(preds[e.firstEntry(b)])
	if copy(e.current, first); len(preds) == 1 && len(phis) == 0 {
		return
	}
	for n, object := range e.objects {
		if first[n] != 0 && e.isObject(object) {
			e.mergeObject(b, n, object)
		}
	}
	for _, phi := range phis {
		if e.isObject(phi) {
			e.mergePhi(b, phi, phis)
		}
	}
	for i, pred := range preds {
		if e.precedes(pred, b) {
			e.feedPhis(phis, i, pred)
		}
	}
	for _, phi := range phis {
		if !e.isObject(phi) {
			e.keep(phi)
		}
	}
	if f.IsLoopHeader(b) {
		h := &e.headers[f.Block(b).Loop]
		*h = header{append(h.versions[:0], e.current...), append(h.phis[:0], phis...), firstNew}
	}
}

// firstEntry returns the position of the first predecessor that the walk has passed.
func (e *escapes) firstEntry(b ssa.BlockID) int {
	return slices.IndexFunc(e.f.Block(b).Preds, func(pred ssa.BlockID) bool { return e.precedes(pred, b) })
}

// feedPhis gives the phis that stay their arguments for one edge.
func (e *escapes) feedPhis(phis []ssa.ID, edge int, from ssa.BlockID) {
	for _, phi := range phis {
		if e.isObject(phi) {
			continue
		}
		if name := e.nameOnEdge(from, e.resolve(e.f.Arg(phi, edge))); e.rewriting {
			e.f.Args(phi)[edge] = name
		}
	}
}

// nameOnEdge returns a value for a phi to take from a block. If it is virtual, the next walk materialises it there.
func (e *escapes) nameOnEdge(from ssa.BlockID, id ssa.ID) ssa.ID {
	v := e.versionIn(e.exit(from), id)
	switch v.status {
	case materialized:
		return v.value
	case lost:
		e.pin(v.value)
	default:
		e.merged, e.settled = append(e.merged, edgeObject{from, id}), false
	}
	return id
}

func (e *escapes) materializeForPhis(b ssa.BlockID) {
	for _, m := range e.merged {
		if m.from == b && e.versionIn(e.current, m.object).status == virtual {
			e.materialize(m.object)
		}
	}
}

func (e *escapes) mergeObject(b ssa.BlockID, n int, object ssa.ID) {
	first, same := e.versions[e.current[n]], true
	agree, culprit := first.status == virtual, object
	for _, pred := range e.f.Block(b).Preds {
		if !e.precedes(pred, b) {
			continue
		}
		id := e.exit(pred)[n]
		if id == 0 {
			e.current[n] = 0
			return
		}
		v := &e.versions[id]
		same, agree = same && id == e.current[n], agree && v.status == virtual && v.locks == first.locks
		if v.status == lost {
			culprit = v.value
		}
	}
	switch {
	case agree && (!same || e.f.IsLoopHeader(b)):
		e.mergeFields(b, object, first, func(int) ssa.ID { return object })
	case !same:
		e.update(object, version{status: lost, value: culprit})
	}
}

// mergePhi makes a phi virtual if it takes over alike objects, and otherwise pins it.
func (e *escapes) mergePhi(b ssa.BlockID, phi ssa.ID, phis []ssa.ID) {
	preds := e.f.Block(b).Preds
	input := func(edge int) ssa.ID { return e.resolve(e.f.Arg(phi, edge)) }
	entry := e.firstEntry(b)
	first := e.versionIn(e.exit(preds[entry]), input(entry))
	for i, pred := range preds {
		if e.precedes(pred, b) && !e.canConsume(phi, first, phis, i, e.exit(pred)) {
			e.pin(phi)
			return
		}
	}
	e.mergeFields(b, phi, first, input)
	for i, pred := range preds {
		if e.precedes(pred, b) && e.isObject(input(i)) && e.current[e.tracked[input(i)].number-1] != 0 {
			e.update(input(i), version{status: lost, value: phi})
		}
	}
}

// canConsume reports whether a phi's argument on one edge is virtual, resembles model, and goes to no other phi.
func (e *escapes) canConsume(phi ssa.ID, model version, phis []ssa.ID, edge int, versions []versionID) bool {
	f := e.f
	input := e.resolve(f.Arg(phi, edge))
	v := e.versionIn(versions, input)
	if v.status != virtual || model.status != virtual || v.locks != model.locks {
		return false
	}
	op := f.Value(v.value).Op
	return op == f.Value(model.value).Op && f.Arg(v.value, 0) == f.Arg(model.value, 0) &&
		(op != ssa.NewArray || f.Arg(v.value, 1) == f.Arg(model.value, 1)) &&
		!slices.ContainsFunc(phis, func(other ssa.ID) bool { return other != phi && e.resolve(f.Arg(other, edge)) == input })
}

// mergeFields gives an object a version that merges those of its input on each edge, which are all virtual.
func (e *escapes) mergeFields(b ssa.BlockID, object ssa.ID, merged version, input func(edge int) ssa.ID) {
	f := e.f
	preds := f.Block(b).Preds
	// The fields that need a phi are first set to None.
	differs := func(changed field) {
		if value, ok := e.valueOf(merged, changed); !ok {
			e.pin(object)
		} else if value != ssa.None {
			changed.value = ssa.None
			merged.fields = e.withField(merged.fields, changed)
		}
	}
	first := merged
	for i, pred := range preds {
		if e.precedes(pred, b) {
			e.compareFields(first, e.versionIn(e.exit(pred), input(i)), differs)
		}
	}
	for _, changed := range e.varying {
		if changed.object == object && f.Loops[changed.loop].Header == b {
			differs(changed.field)
		}
	}
	for j, merging := range merged.fields {
		if merging.value != ssa.None {
			continue
		}
		phi := f.NewValue(ssa.Value{Op: ssa.Phi, Type: ssa.TypeFor(merging.kind), Block: b})
		for i, pred := range preds {
			arg := phi
			if e.precedes(pred, b) {
				arg, _ = e.valueOf(e.versionIn(e.exit(pred), input(i)), merging)
				arg = e.nameOnEdge(pred, arg)
			}
			f.AddArg(phi, arg)
		}
		e.keep(phi)
		merged.fields[j].value = phi // withField made this copy
	}
	e.update(object, merged)
}

// compareFields calls differs for each field in which two versions disagree, perhaps twice.
func (e *escapes) compareFields(a, b version, differs func(field)) {
	for range 2 {
		for _, known := range a.fields {
			if value, ok := e.valueOf(b, known); !ok || value != known.value {
				differs(known)
			}
		}
		a, b = b, a
	}
}

// closeLoop checks what a loop's header assumed against the end of one of its latches, and completes its phis.
func (e *escapes) closeLoop(latch, top ssa.BlockID) {
	f := e.f
	loop, edge := f.Block(top).Loop, slices.Index(f.Block(top).Preds, latch)
	h := &e.headers[loop]
	for n, object := range e.objects {
		assumed := e.versions[h.versions[n]]
		if assumed.status != virtual || !e.isObject(object) {
			continue
		}
		arriving := e.versions[e.current[n]]
		if v := f.Value(object); v.Op == ssa.Phi && v.Block == top {
			input := e.resolve(f.Arg(object, edge))
			if !e.canConsume(object, assumed, h.phis, edge, e.current) || !f.InLoop(f.Value(input).Block, loop) {
				e.pin(object)
				continue
			}
			arriving = e.versionIn(e.current, input)
		}
		switch {
		case arriving.status == lost:
			e.pin(arriving.value)
		case arriving.status != virtual || arriving.locks != assumed.locks:
			e.pin(object)
		default:
			e.closeFields(loop, edge, object, assumed, arriving)
		}
	}
	e.feedPhis(h.phis, edge, latch)
}

func (e *escapes) closeFields(loop ssa.LoopID, edge int, object ssa.ID, assumed, arriving version) {
	f := e.f
	e.compareFields(assumed, arriving, func(changed field) {
		phi, fits := e.valueOf(assumed, changed)
		value, arrives := e.valueOf(arriving, changed)
		switch v := f.Value(phi); {
		case !fits || !arrives:
			e.pin(object)
		case phi >= e.headers[loop].firstNew && v.Op == ssa.Phi && v.Block == f.Loops[loop].Header:
			f.Args(phi)[edge] = e.nameOnEdge(e.cursor.Current, value)
		default:
			e.settled = false
			for outer := loop; outer != 0; outer = f.Loops[outer].Parent {
				e.varying = append(e.varying, loopField{outer, object, changed})
			}
		}
	})
}
