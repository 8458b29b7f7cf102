package flow

// set is an immutable set of variable numbers. The first 64 cost no allocation.
type set struct {
	low  uint64
	high []uint64
}

func only(i int) set {
	if i < 64 {
		return set{low: 1 << i}
	}
	high := make([]uint64, i/64)
	high[i/64-1] = 1 << (i % 64)
	return set{high: high}
}

func (s set) word(i int) uint64 {
	if i < len(s.high) {
		return s.high[i]
	}
	return 0
}

func (s set) has(i int) bool {
	if i < 64 {
		return s.low>>i&1 != 0
	}
	return s.word(i/64-1)>>(i%64)&1 != 0
}

func (s set) combine(t set, op func(a, b uint64) uint64) set {
	result := set{low: op(s.low, t.low)}
	for i := max(len(s.high), len(t.high)) - 1; i >= 0; i-- {
		if word := op(s.word(i), t.word(i)); word != 0 {
			if result.high == nil {
				result.high = make([]uint64, i+1)
			}
			result.high[i] = word
		}
	}
	return result
}

func (s set) union(t set) set     { return s.combine(t, func(a, b uint64) uint64 { return a | b }) }
func (s set) intersect(t set) set { return s.combine(t, func(a, b uint64) uint64 { return a & b }) }
func (s set) minus(t set) set     { return s.combine(t, func(a, b uint64) uint64 { return a &^ b }) }
