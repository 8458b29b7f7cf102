package code

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// The objects that code has not allocated are described after the innermost frame's own slots, by slots that no frame
// has. Each description starts with an ObjectSlot.
const (
	// FirstObjectSlot is above every slot of a frame that can be compiled. The slots of fields start here.
	FirstObjectSlot Slot = 1 << 15

	ObjectSlot Slot = NestedMonitorSlot - iota // holds the object itself
	ClassSlot
	LengthSlot
	LocksSlot // how many times the thread has locked it
	CacheSlot // for a box, the array of those that valueOf shares
)

// MaxObjectSize is the size of the largest object that can be described.
const MaxObjectSize = 512

const kindBits = 4

// FieldSlot returns the slot for a field or element of the object that is being described.
func FieldSlot(offset int64, kind classfile.Kind) Slot {
	return FirstObjectSlot + Slot(offset)<<kindBits + Slot(kind)
}

// LowestCached returns the value of the first box in a cache.
func LowestCached(kind classfile.Kind) int64 {
	if kind == classfile.Char {
		return 0
	}
	return -128
}

// Object tells how to rebuild an object whose allocation was eliminated.
type Object struct {
	// Name is the Index of the locations that refer to it.
	Name                 int64
	Class, Length, Locks int64
	// Cache is nil unless the object is the result of valueOf, and then it has one field.
	Cache *Location
	// Fields leaves out those that are zero.
	Fields []Field
}

// Field is a field or element of an Object.
type Field struct {
	Offset uintptr
	Kind   classfile.Kind
	In     Location
}

// splitObjects separates a frame's own slots from the descriptions that follow them.
func splitObjects(all []Held) (own []Held, objects []Object) {
	first := slices.IndexFunc(all, func(held Held) bool { return held.Slot == ObjectSlot })
	if first < 0 {
		return all, nil
	}
	for _, held := range all[first:] {
		if held.Slot == ObjectSlot {
			objects = append(objects, Object{})
		}
		switch object := &objects[len(objects)-1]; held.Slot {
		case ObjectSlot:
			object.Name = held.In.Index
		case ClassSlot:
			object.Class = held.In.Index
		case LengthSlot:
			object.Length = held.In.Index
		case LocksSlot:
			object.Locks = held.In.Index
		case CacheSlot:
			object.Cache = &held.In
		default:
			n := held.Slot - FirstObjectSlot
			object.Fields = append(object.Fields, Field{uintptr(n >> kindBits), classfile.Kind(n % (1 << kindBits)), held.In})
		}
	}
	return all[:first], objects
}
