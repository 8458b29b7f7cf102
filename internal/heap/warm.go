package heap

import "runtime"

// The system clears each page when it is first touched, which takes longer than filling it with objects. So while a
// region grows, another processor touches the pages that come next.

const (
	// warmLead is how far ahead that is done.
	warmLead = 4 * hugePage
	// warmCollections is how many minor collections ahead the old generation is kept, within that.
	warmCollections = 6
	// warmThreshold is the use of a region below which the program may need no more.
	warmThreshold = 3 * hugePage
)

// warm asks for the pages of a region from its top to an end, unless they are below mark, which it raises.
func (h *Heap) warm(r region, end uintptr, mark *uintptr) {
	start := max(*mark, AlignUp(r.top, hugePage))
	if end = AlignUp(min(end, r.top+min(warmLead, r.used()/2)), hugePage); start >= end || r.used() < warmThreshold {
		return
	}
	if *mark = end; runtime.GOMAXPROCS(0) == 1 {
		return
	}
	h.warming.Go(func() {
		for page := start; page < end; page += hugePage { // one at a time, as each blocks changes to the mapping
			h.memory.Populate(baseOffset+page, hugePage)
		}
	})
}
