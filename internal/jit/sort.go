package jit

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/radix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// longestRunningSort is the most elements that are sorted while other threads may be waiting to collect.
const longestRunningSort = 1 << 16

// sortNumbers orders part of an array of ints, longs, floats or doubles. Objects may move.
func sortNumbers(t *vm.Thread, array heap.Ref, from, to int32) {
	if element := ssa.TypeFor(t.ClassOf(array).Element.Primitive); element.IsWide() {
		sortWords[uint64](t, array, from, to, element.IsFloating())
	} else {
		sortWords[uint32](t, array, from, to, element.IsFloating())
	}
}

// sortWords works on a copy, since a thread that wrote to the array meanwhile would upset the sort's counts.
func sortWords[W radix.Word](t *vm.Thread, array heap.Ref, from, to int32, floating bool) {
	held, words := t.Hold(array), slices.Clone(heap.Elements[W](t.Space, array)[from:to])
	defer held.Release()
	if len(words) <= longestRunningSort {
		radix.Sort(words, floating)
	} else {
		t.Blocking(func() { radix.Sort(words, floating) })
	}
	copy(heap.Elements[W](t.Space, held.Ref())[from:], words)
}
