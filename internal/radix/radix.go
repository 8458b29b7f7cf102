// Package radix sorts numbers by their bits. It makes almost no comparisons, and so mispredicts far fewer branches
// than the class library's quicksort does.
package radix

import (
	"math/bits"
	"slices"
)

// Word holds the bits of a number.
type Word interface{ uint32 | uint64 }

const (
	// maxDigit keeps the counts of one pass, and the ends of its buckets, in the first-level cache.
	maxDigit = 9
	// fewKeys is how many keys are left to insertion.
	fewKeys = 24
	// fewRuns is how many sorted stretches are merged instead.
	fewRuns = 32
)

// Sort orders two's complement integers, or IEEE 754 numbers as Double.compare does.
func Sort[W Word](words []W, floating bool) {
	if len(words) == 0 {
		return
	}
	// Keys compare as unsigned. A negative float has its magnitude reversed, which undoes itself.
	sign, magnitude := ^(^W(0) >> 1), W(0)
	if floating {
		magnitude = ^sign
	}
	for i, w := range words {
		words[i] = w ^ sign ^ -(w/sign)&magnitude
	}
	if runs := findRuns(words); runs == nil {
		sortKeys(words, make([]W, len(words)))
	} else if len(runs) > 2 {
		mergeRuns(words, make([]W, len(words)), runs)
	}
	for i, key := range words {
		words[i] = key ^ sign ^ -(^key/sign)&magnitude
	}
}

// findRuns returns the starts of the ascending stretches of keys and then their end, or nil if they are many.
func findRuns[W Word](keys []W) []int {
	bounds := make([]int, 1, fewRuns+2)
	for i := 1; i < len(keys); i++ {
		if keys[i-1] > keys[i] {
			if bounds = append(bounds, i); len(bounds) > min(fewRuns, len(keys)/fewKeys+1) {
				return nil
			}
		}
	}
	return append(bounds, len(keys))
}

// mergeRuns moves only the keys at which two runs overlap.
func mergeRuns[W Word](keys, spare []W, bounds []int) {
	if len(bounds) <= 2 {
		return
	}
	half := len(bounds) / 2
	mergeRuns(keys, spare, bounds[:half+1])
	mergeRuns(keys, spare, bounds[half:])
	right, end := bounds[half], bounds[len(bounds)-1]
	out, _ := slices.BinarySearch(keys[bounds[0]:right], keys[right])
	out += bounds[0]
	left := spare[:copy(spare, keys[out:right])]
	for ; len(left) > 0 && right < end; out++ {
		if keys[right] < left[0] {
			keys[out], right = keys[right], right+1
		} else {
			keys[out], left = left[0], left[1:]
		}
	}
	copy(keys[out:], left)
}

// sortKeys sorts by as many of the leading bits that vary as should tell most keys apart, and then sorts the keys
// that still tie.
func sortKeys[W Word](keys, spare []W) {
	if len(keys) <= fewKeys {
		insert(keys)
		return
	}
	least, most := keys[0], keys[0]
	for _, key := range keys {
		least, most = min(least, key), max(most, key)
	}
	const surplusBits = 4
	varying, sizeBits := bits.Len64(uint64(most-least)), bits.Len(uint(len(keys)))
	digitBits := min(maxDigit, sizeBits)
	passes := (min(varying, sizeBits+surplusBits) + digitBits - 1) / digitBits
	ignored := max(0, varying-passes*digitBits)
	from, to := keys, spare[:len(keys)]
	for pass := range passes {
		scatter(to, from, least, uint(ignored+pass*digitBits), 1<<digitBits-1)
		from, to = to, from
	}
	if passes%2 != 0 {
		copy(keys, from)
	}
	if ignored == 0 {
		return
	}
	// Only keys that tie can be out of order.
	ties := func(i, j int) bool { return (keys[i]-least)>>(ignored&63) == (keys[j]-least)>>(ignored&63) }
	for end := 1; end < len(keys); end++ {
		if keys[end-1] <= keys[end] {
			continue
		}
		start := end - 1
		for start > 0 && ties(start-1, end) {
			start--
		}
		for end < len(keys) && ties(start, end) {
			end++
		}
		sortKeys(keys[start:end], spare)
	}
}

// scatter copies keys in the order of one digit, keeping the order of those that share it.
func scatter[W Word](to, from []W, least W, shift, mask uint) {
	var places [1 << maxDigit]uint32
	mask &= 1<<maxDigit - 1
	for _, key := range from {
		places[uint(key-least)>>(shift&63)&mask]++
	}
	var total uint32
	for digit, count := range places[:mask+1] {
		places[digit], total = total, total+count
	}
	for _, key := range from {
		place := &places[uint(key-least)>>(shift&63)&mask]
		to[*place] = key
		*place++
	}
}

func insert[W Word](keys []W) {
	for i, key := range keys {
		for ; i > 0 && keys[i-1] > key; i-- {
			keys[i] = keys[i-1]
		}
		keys[i] = key
	}
}
