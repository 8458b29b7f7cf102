package ssa

import "slices"

const (
	// coldShare is how much less likely a cold successor is than it otherwise would be.
	coldShare = 0.001
	// stayShare is how much likelier than leaving a loop staying in it is, where there is no profile.
	stayShare = 8
	// maxTrips bounds the estimate of how often a loop repeats.
	maxTrips = 10000
)

// Probability returns the chance that control goes from a block to its successor i.
func (f *Func) Probability(b BlockID, i int) float32 {
	block := &f.Blocks[b]
	if len(block.Succs) == 1 {
		return 1
	}
	profiled := slices.ContainsFunc(block.Succs, func(succ BlockID) bool { return f.Blocks[succ].Weight != 0 })
	var mine, all float32
	for j, succ := range block.Succs {
		weight := f.Blocks[succ].Weight
		if !profiled {
			if weight = 1; block.Loop != 0 && f.InLoop(succ, block.Loop) {
				weight = stayShare
			}
		}
		if f.Blocks[succ].Cold && !block.Cold {
			weight *= coldShare
		}
		if all += weight; j == i {
			mine = weight
		}
	}
	return mine / all
}

// EstimateFrequencies sets the Frequency of each block of an analysed function.
func (f *Func) EstimateFrequencies() {
	trips := make([]float32, len(f.Loops))
	trips[0] = 1
	// Inner loops are numbered first, and the function as a whole comes last.
	for n := 1; n <= len(f.Loops); n++ {
		id := LoopID(n % len(f.Loops))
		blocks := f.Order[f.Loops[id].First : f.Loops[id].Last+1]
		for _, b := range blocks {
			f.Blocks[b].Frequency = 0
		}
		f.Blocks[blocks[0]].Frequency = 1
		var repeats float32
		for _, b := range blocks {
			block := &f.Blocks[b]
			if b != blocks[0] && f.IsLoopHeader(b) {
				block.Frequency *= trips[block.Loop]
			}
			for i, succ := range block.Succs {
				switch flow := block.Frequency * f.Probability(b, i); {
				case succ == blocks[0]:
					repeats += flow
				case f.Blocks[succ].Index > block.Index && f.InLoop(succ, id):
					f.Blocks[succ].Frequency += flow
				}
			}
		}
		trips[id] = 1 / max(1-repeats, 1.0/maxTrips)
	}
}
