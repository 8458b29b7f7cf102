package heap

import "fmt"

// verifier checks every old and pinned object, and every young one that they
// or the roots reach. It borrows the mark bitmap to note where objects start.
type verifier struct {
	*Heap
	marks markBitmap
	young []Ref
	err   error
}

func (h *Heap) mustBeSound(when string, roots Roots) {
	if err := h.check(roots); err != nil {
		panic(fmt.Sprintf("heap damaged %s collection %d: %v", when, h.collections.Load()+1, err))
	}
}

// check returns the first damage that it finds.
func (h *Heap) check(roots Roots) error {
	v := &verifier{Heap: h, marks: h.markBitmap()}
	defer h.clearMarks()
	if v.parseOld(); v.err != nil {
		return v.err
	}
	checkRoot := func(root *Ref) {
		if !v.isObject(*root) {
			v.fail("a root holds %#x, which is no object", *root)
		}
	}
	roots(false, checkRoot)
	h.references.eachRoot(checkRoot)
	h.eachPinnedSlot(h.pinnedRegion(), strong, v.checkSlot)
	h.eachPinnedSlot(h.pinnedRegion(), weak, v.checkSlot)
	for obj := firstMovable; h.old.holds(obj) && v.err == nil; obj += refAt(h.SizeOf(obj)) {
		v.checkObject(obj)
	}
	for i := 0; i < len(v.young) && v.err == nil; i++ {
		v.checkObject(v.young[i])
	}
	return v.err
}

func (v *verifier) fail(format string, args ...any) {
	if v.err == nil {
		v.err = fmt.Errorf(format, args...)
	}
}

func (v *verifier) parseOld() {
	for obj := firstMovable; v.old.holds(obj); obj += refAt(v.SizeOf(obj)) {
		if !v.hasSoundHeader(obj, v.old) {
			v.fail("old object %#x has the bad header %#x", obj, *Field[uint64](v.Space, obj, 0))
			return
		}
		v.marks.add(obj)
		for card := AlignUp(offsetOf(obj), cardSize); card < offsetOf(obj)+v.SizeOf(obj); card += cardSize {
			if *v.startTable().covering(card) != obj {
				v.fail("the start table misses old object %#x", obj)
			}
		}
	}
}

func (v *verifier) hasClass(obj Ref) bool {
	class := Addr(v.ClassOf(obj))
	return class > MetadataStart && class < v.directory().metadata.top &&
		v.ShapeOf(ClassID(class)).Kind <= PhantomReference && !v.HasDied(class)
}

func (v *verifier) hasSoundHeader(obj Ref, r region) bool {
	if !v.hasClass(obj) || LockWord(v.LockWordOf(obj).Load()).State() == Forwarded {
		return false
	}
	size := v.SizeOf(obj)
	return size >= HeaderSize && size%ObjectAlign == 0 && size <= r.top-offsetOf(obj)
}

// isObject reports whether obj is null or an object, and queues a young one for checking.
func (v *verifier) isObject(obj Ref) bool {
	switch {
	case obj == 0:
		return true
	case v.pinnedRegion().holds(obj):
		return v.hasClass(obj) && !v.HasDied(Addr(offsetOf(obj)))
	case v.old.holds(obj):
		return v.marks.has(obj)
	}
	for _, r := range []region{v.eden, v.survivors} {
		if r.holds(obj) && v.hasSoundHeader(obj, r) {
			if v.marks.add(obj) {
				v.young = append(v.young, obj)
			}
			return true
		}
	}
	return false
}

func (v *verifier) checkObject(obj Ref) {
	if v.eachSlot(obj, v.checkSlot); v.err != nil {
		v.err = fmt.Errorf("in object %#x (at %#x) of class %#x: %w", obj, offsetOf(obj), v.ClassOf(obj), v.err)
	}
}

func (v *verifier) checkSlot(slot uintptr) {
	obj := *v.slot(slot)
	if !v.isObject(obj) {
		v.fail("the slot at %#x holds %#x, which is no object", slot, obj)
	} else if slot < v.youngStart && v.IsYoung(obj) && v.cards(slot, slot+RefSize)[0] != DirtyCard {
		v.fail("the slot at %#x holds young object %#x, but its card is clean", slot, obj)
	}
}
