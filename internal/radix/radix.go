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
	maxDigit = 11
	// fewKeys is how many keys are left to insertion.
	fewKeys = 12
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
	if !slices.IsSorted(words) {
		distribute(words, make([]W, len(words)))
		insert(words)
	}
	for i, key := range words {
		words[i] = key ^ sign ^ -(^key/sign)&magnitude
	}
}

// distribute moves keys to within fewKeys of their places, by the highest digit in which they differ.
func distribute[W Word](keys, spare []W) {
	least, most := keys[0], keys[0]
	for _, key := range keys {
		least, most = min(least, key), max(most, key)
	}
	if least == most {
		return
	}
	shift := uint(max(0, bits.Len64(uint64(most-least))-min(maxDigit, bits.Len(uint(len(keys)))))) & 63
	var few [64]uint32
	ends := few[:]
	if buckets := int((most-least)>>shift) + 1; buckets <= len(few) {
		ends = ends[:buckets]
	} else {
		ends = make([]uint32, buckets)
	}
	for _, key := range keys {
		ends[(key-least)>>shift]++
	}
	var start uint32
	for i, count := range ends {
		ends[i], start = start, start+count
	}
	for _, key := range keys {
		end := &ends[(key-least)>>shift]
		spare[*end] = key
		*end++
	}
	copy(keys, spare)
	start = 0
	for _, end := range ends {
		if end-start > fewKeys && shift > 0 {
			distribute(keys[start:end], spare)
		}
		start = end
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
