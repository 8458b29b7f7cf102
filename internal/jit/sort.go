package jit

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/radix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// longestRunningSort is the most elements that are sorted in place, while other threads may be waiting to collect.
const longestRunningSort = 1 << 16

// sortNumbers orders part of an array of ints, longs, floats or doubles. Objects may move.
func sortNumbers(t *vm.Thread, array heap.Ref, from, to int32) {
	if element := ssa.TypeFor(t.ClassOf(array).Element.Primitive); element.IsWide() {
		sortWords[uint64](t, array, from, to, element.IsFloating())
	} else {
		sortWords[uint32](t, array, from, to, element.IsFloating())
	}
}

func sortWords[W radix.Word](t *vm.Thread, array heap.Ref, from, to int32, floating bool) {
	words := heap.Elements[W](t.Space, array)[from:to]
	if len(words) <= longestRunningSort {
		radix.Sort(words, floating)
		return
	}
	held, words := t.Hold(array), slices.Clone(words)
	defer held.Release()
	t.Blocking(func() { radix.Sort(words, floating) })
	copy(heap.Elements[W](t.Space, held.Ref())[from:], words)
}
