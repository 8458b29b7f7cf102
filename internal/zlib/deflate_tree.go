package zlib

import "slices"

// code is a prefix code, by symbol. Its bits are in the order they are sent.
type code struct {
	lengths [fixedLiteralSize]uint8
	bits    [fixedLiteralSize]uint16
}

// assignBits makes the canonical code for the first n lengths (RFC 1951, 3.2.2).
func (c *code) assignBits(n int) {
	var counts, next [maxCodeBits + 1]int
	for _, length := range c.lengths[:n] {
		counts[length]++
	}
	for length := 2; length <= maxCodeBits; length++ {
		next[length] = 2 * (next[length-1] + counts[length-1])
	}
	for symbol, length := range c.lengths[:n] {
		c.bits[symbol] = uint16(reversed(next[length], int(length)))
		next[length]++
	}
}

// treeBuilder is the scratch space for building Huffman codes. Many codes are
// equally short; which one comes out depends on how the heap breaks ties and on
// how long codes are shortened, so both follow zlib exactly.
type treeBuilder struct {
	heap    []node
	merged  []uint16 // ids in the order they left the heap: rarest first
	parents [2 * literalCodes]uint16
	depths  [2 * literalCodes]uint8
}

// A node's id is its symbol, or for a branch a number beyond the symbols.
type node struct {
	rank uint32 // count<<8 | height: of equal counts, the flatter is merged first
	id   uint16
}

// build makes c the code for the given counts. It returns how many symbols
// there are up to the last one that has a code.
func (t *treeBuilder) build(c *code, counts []int32, maxBits int) (symbols int) {
	t.heap, t.merged = t.heap[:0], t.merged[:0]
	for symbol, count := range counts {
		if count > 0 {
			t.heap = append(t.heap, node{uint32(count) << 8, uint16(symbol)})
			symbols = symbol + 1
		}
	}
	// A complete code has two symbols at least, so borrow unused ones.
	for len(t.heap) < 2 {
		spare := 0
		if symbols <= 2 {
			spare, symbols = symbols, symbols+1
		}
		t.heap = append(t.heap, node{1 << 8, uint16(spare)})
	}
	root := t.merge(uint16(symbols))
	clear(c.lengths[:len(counts)])
	t.assignLengths(c.lengths[:symbols], root, maxBits)
	c.assignBits(symbols)
	return symbols
}

// merge joins the two rarest nodes until one is left. Branches are numbered from id.
func (t *treeBuilder) merge(id uint16) (root uint16) {
	for i := len(t.heap)/2 - 1; i >= 0; i-- {
		t.sink(i, t.heap[i])
	}
	for ; len(t.heap) > 1; id++ {
		a, last := t.heap[0], t.heap[len(t.heap)-1]
		t.heap = t.heap[:len(t.heap)-1]
		t.sink(0, last)
		b := t.heap[0]
		t.merged = append(t.merged, a.id, b.id)
		t.parents[a.id], t.parents[b.id] = id, id
		t.sink(0, node{a.rank&^0xff + b.rank&^0xff + max(a.rank&0xff, b.rank&0xff) + 1, id})
	}
	return t.heap[0].id
}

// sink puts n at place i of the heap, or as far below as it belongs.
func (t *treeBuilder) sink(i int, n node) {
	heap := t.heap
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1].rank <= heap[child].rank {
			child++
		}
		if n.rank <= heap[child].rank {
			break
		}
		heap[i] = heap[child]
	}
	heap[i] = n
}

func (t *treeBuilder) assignLengths(lengths []uint8, root uint16, maxBits int) {
	var leaves [maxCodeBits + 1]int // by depth
	tooDeep := 0
	t.depths[root] = 0
	for _, id := range slices.Backward(t.merged) {
		depth := int(t.depths[t.parents[id]]) + 1
		if depth > maxBits {
			depth, tooDeep = maxBits, tooDeep+1
		}
		t.depths[id] = uint8(depth)
		if int(id) < len(lengths) {
			lengths[id] = uint8(depth)
			leaves[depth]++
		}
	}
	if tooDeep == 0 {
		return
	}
	// Make room by pushing the deepest leaf that can move down one level, to sit
	// beside one of those that were too deep.
	for ; tooDeep > 0; tooDeep -= 2 {
		depth := maxBits - 1
		for leaves[depth] == 0 {
			depth--
		}
		leaves[depth]--
		leaves[depth+1] += 2
		leaves[maxBits]--
	}
	depth := maxBits
	for _, id := range t.merged {
		if int(id) < len(lengths) {
			for leaves[depth] == 0 {
				depth--
			}
			lengths[id] = uint8(depth)
			leaves[depth]--
		}
	}
}
