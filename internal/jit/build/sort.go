package build

import (
	"strings"

	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// The lengths for which a radix sort wins. Beyond them the quicksort partitions first, which bounds the spare memory.
const shortestRadixSort, longestRadixSort = 40, 1 << 22

// divertSort opens the class library's sequential quicksort of numbers with a way out for the ranges that a radix sort does faster.
func (b *Builder) divertSort(args []ssa.ID) {
	m := b.method
	if m.Class.Name != "java/util/DualPivotQuicksort" || m.Name != "sort" || !strings.Contains(m.Descriptor, "$Sorter;[") {
		return
	}
	b.block, b.in = &b.flow.Blocks[0], new(instruction)
	sorter, array, from, to := args[0], args[1], args[3], args[4]
	count := b.Binary(ssa.Sub, to, from)
	s := shortcut{Builder: b}
	s.needs(ssa.If(sorter, ssa.Eq, b.Null()))
	s.needs(ssa.If(b.With(ssa.Sub, count, shortestRadixSort), ssa.Below, b.Int(longestRadixSort)))
	b.guardRange(elements{array: array, length: b.length(array)}, from, count)
	b.serve(abi.SortNumbers, array, from, to)
	b.end(ssa.Value{Op: ssa.Return})
	for _, e := range s.failures {
		b.Block(e.from).Cold = false
	}
	b.join(s.failures)
}
