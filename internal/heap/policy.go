package heap

import (
	"cmp"
	"fmt"
	"time"

	"github.com/bromo-vm/bromo/internal/platform"
)

const (
	fallbackMaxSize = 256 << 20
	smallMaxSize    = 126 << 20

	// Eden starts well within the last-level cache. It leaves the cache, which
	// slows every allocation, only if collections cost far more than that.
	initialEden     = smallStart + hugePage
	cachedEden      = 16 << 20
	largestEden     = 512 << 20
	smallestEden    = 64 << 10
	edenPerSurvivor = 4
	// Eden grows only once it has been filled so often. Before that, what survives is the program starting, whatever its size.
	settlingFills = 12
	// The shares of time spent in minor collections at which eden changes size.
	growCachedShare   = 0.02
	growUncachedShare = 0.06
	shrinkShare       = 0.004
	// Growth out of the cache is a trial. It is undone, and not tried again for
	// a while, unless collecting a byte of eden then costs much less.
	trialLength     = 3
	worthwhileCost  = 0.75
	pauseAfterTrial = 100
	// No more can survive a minor collection than is live. So if promoted objects turn out to die, an eden that is large
	// beside the live data saves copying. It is sized to copy this many times less, if it can at least halve the copying.
	plannedSaving = 4
	// fixedWork is the cost of any minor collection, as bytes copied in the same time.
	fixedWork = 64 << 10

	// largestYoungObject is the most that is worth copying.
	largestYoungObject = 32 << 20
	// eagerPromotions is how many collections skip the survivor space once it has proved useless.
	eagerPromotions = 14

	// The old generation may grow by its live size or smallestHeadroom, times a
	// factor that rises while full collections take more than costlyFullShare.
	smallestHeadroom = 24 << 20
	largestFactor    = 3
	costlyFullShare  = 0.05
	// A big heap gets a full collection now and then, to give back memory after a spike.
	idleInterval  = time.Minute
	idlePauseRate = 1000

	// A program has run out of memory after futileLimit full collections in a
	// row that leave under a fiftieth of the heap free and take most of the time.
	futileLimit = 5
	futileShare = 0.8

	stressEden         = 256 << 10
	stressFullInterval = 100
)

// policy decides the sizes of the generations and when to collect the old one.
type policy struct {
	maxSize, initialSize uintptr
	// edenSize moves between its bounds, unless it is fixed.
	edenSize, usualEden, largestEden uintptr
	fixedEden                        bool
	// oldLimit is the size of the old generation that calls for a full collection.
	oldLimit       uintptr
	headroomFactor uintptr

	created, lastEnd, lastFullEnd time.Time
	lastFullPause                 time.Duration
	minorShare                    float64 // a moving average
	lastShare                     float64
	trial                         edenTrial
	// The bytes that minor collections have taken from eden, and promoted, since the last full one left lastLive.
	collected, promoted, lastLive uintptr
	minorPauses                   time.Duration // since then
	everCollected                 uintptr
	eagerLeft                     int
	agesInVain                    bool // as last measured
	futile                        int
	refuse                        bool
}

// edenTrial compares the cost of collecting at two sizes of eden.
type edenTrial struct {
	cost, costBefore float64 // the lowest of the latest samples, at this size and at half of it
	samples          int
	wait             int // collections before the next trial
}

// survival is what a minor collection found, in bytes.
type survival struct {
	eden, copied, promoted uintptr
	aged, survivedAgain    uintptr // what the survivor space held, and how much of that lived
}

// defaultMaxSize is HotSpot's: a quarter of the memory, or up to half of a small one.
func defaultMaxSize(memory uint64) uint64 {
	return cmp.Or(max(memory/4, min(memory/2, smallMaxSize)), fallbackMaxSize)
}

func newPolicy(config Config, now time.Time) (policy, error) {
	maxSize := config.MaxSize
	if maxSize == 0 {
		maxSize = min(max(defaultMaxSize(platform.UsableMemory()), config.InitialSize, SmallestHeap), LargestHeap)
	}
	switch {
	case max(maxSize, config.InitialSize) > LargestHeap:
		return policy{}, fmt.Errorf("a heap of %d MB is too large: the limit is %d MB", max(maxSize, config.InitialSize)>>20, LargestHeap>>20)
	case maxSize < SmallestHeap:
		return policy{}, fmt.Errorf("a heap of %d bytes is too small: it needs at least %d MB", maxSize, SmallestHeap>>20)
	case config.InitialSize > maxSize:
		return policy{}, fmt.Errorf("the initial heap size (%d KB) is larger than the maximum (%d KB)", config.InitialSize>>10, maxSize>>10)
	}
	p := policy{
		maxSize: uintptr(maxSize) &^ (ObjectAlign - 1), initialSize: uintptr(config.InitialSize),
		headroomFactor: 1, lastShare: growCachedShare, created: now, lastEnd: now, lastFullEnd: now,
	}
	// Half of the addresses that the old generation leaves is enough for eden and both survivor spaces.
	addressable := (SpaceSize - OldStart - p.maxSize) / 2
	p.largestEden = min(p.maxSize/3, largestEden, addressable) &^ (cardSize - 1)
	p.edenSize = min(initialEden, p.largestEden)
	switch {
	case config.Stress:
		p.largestEden, p.edenSize, p.fixedEden = p.edenSize, stressEden, true
	case config.YoungSize != 0:
		p.edenSize = min(max(uintptr(config.YoungSize), smallestEden), p.maxSize, addressable) &^ (cardSize - 1)
		p.largestEden, p.fixedEden = p.edenSize, true
	}
	p.usualEden = p.edenSize
	p.setOldLimit(0, 0)
	return p, nil
}

// isLarge reports whether an object goes straight to the old generation.
func (p *policy) isLarge(size uintptr) bool { return size > min(p.edenSize/2, largestYoungObject) }

// isCramped reports whether so little room is left that minor collections would come constantly.
func (p *policy) isCramped(room uintptr) bool { return room < p.maxSize/200 }

// tenureAge returns the age at which the next minor collection promotes an object.
func (p *policy) tenureAge() uint64 {
	if p.eagerLeft > 0 {
		return 0
	}
	return oldestAge
}

func (p *policy) wantsFull(old, need uintptr, now time.Time) bool {
	if p.isLarge(need) {
		old += need
	}
	idle := now.Sub(p.lastFullEnd) > max(idleInterval, idlePauseRate*p.lastFullPause)
	return old > p.oldLimit || idle && old > max(p.initialSize, 4*smallestHeadroom)
}

// share returns the part of the time since a moment that a pause took.
func share(since, start, end time.Time) float64 {
	return float64(end.Sub(start)) / float64(max(end.Sub(since), 1))
}

func (p *policy) afterMinor(s survival, start, end time.Time) {
	p.collected, p.promoted, p.minorPauses = p.collected+s.eden, p.promoted+s.promoted, p.minorPauses+end.Sub(start)

	p.everCollected += s.eden

	// Ageing is wasted copying while many objects survive and few die later.
	if p.eagerLeft > 0 {
		p.eagerLeft--
	} else if s.aged != 0 {
		if p.agesInVain = s.aged > p.edenSize/64 && s.survivedAgain > s.aged/5*4; p.agesInVain {
			p.eagerLeft = eagerPromotions
		}
	}

	// One long pause says little: the thread may have been descheduled, or have touched new pages.
	latest := share(p.lastEnd, start, end)
	p.minorShare += (min(latest, 2*p.lastShare) - p.minorShare) / 4
	p.lastEnd, p.lastShare = end, latest
	switch {
	case p.minorShare < shrinkShare:
		p.resizeEden(p.edenSize / 2)
	case s.eden <= p.edenSize/2:
		// A collection that came early says nothing about the size of eden.
	case p.edenSize >= cachedEden:
		p.tryLargerEden(s, end.Sub(start))
	case p.minorShare > growCachedShare && p.everCollected >= settlingFills*p.edenSize:
		p.resizeEden(min(2*p.edenSize+smallStart, cachedEden))
	}
}

func (p *policy) tryLargerEden(s survival, pause time.Duration) {
	// Copying the survivor space again is the cost of ageing, not of eden's size.
	cost := float64(pause) / float64(s.eden) * float64(s.copied-s.survivedAgain+fixedWork) / float64(s.copied+fixedWork)
	trial := &p.trial
	if trial.samples == 0 || cost < trial.cost {
		trial.cost = cost
	}
	trial.wait = max(trial.wait-1, 0)
	if trial.samples++; trial.samples < trialLength {
		return
	}
	judged := *trial
	*trial = edenTrial{wait: judged.wait}
	switch {
	case judged.costBefore != 0 && judged.cost > judged.costBefore*worthwhileCost:
		p.resizeEden(max(p.edenSize/2, cachedEden))
		trial.wait = pauseAfterTrial
	case p.agesInVain:
		// What survives one collection survives the next, so it would survive an eden of twice the size.
	case judged.wait == 0 && p.minorShare > growUncachedShare && p.resizeEden(p.edenSize*2):
		trial.costBefore = judged.cost
	}
}

// resizeEden moves eden's size within its bounds, and reports whether it changed.
func (p *policy) resizeEden(size uintptr) bool {
	size = min(max(size, p.usualEden), p.largestEden) &^ (cardSize - 1)
	if p.fixedEden || size == p.edenSize {
		return false
	}
	// The next change needs evidence from the new size.
	p.edenSize, p.minorShare, p.trial = size, growCachedShare/2, edenTrial{}
	return true
}

func (p *policy) afterFull(live, need uintptr, lastResort bool, start, end time.Time) {
	cost, minorCost := share(p.lastFullEnd, start, end), share(p.lastFullEnd, start.Add(-p.minorPauses), start)
	p.lastEnd, p.lastFullEnd, p.lastFullPause = end, end, end.Sub(start)
	switch {
	case need != 0 && cost > costlyFullShare:
		p.headroomFactor = min(p.headroomFactor+1, largestFactor)
		if p.isLarge(need) && need <= min(largestYoungObject, p.largestEden/4) {
			p.resizeEden(4 * need) // big temporary arrays are cheaper to collect young
		}
	case need == 0 || cost < costlyFullShare/4:
		p.headroomFactor = max(p.headroomFactor-1, 1)
	}
	if need != 0 && minorCost >= growUncachedShare {
		p.outlastPromoted(live)
	}
	p.collected, p.promoted, p.minorPauses, p.lastLive = 0, 0, 0, live
	p.setOldLimit(live, need)

	if need != 0 && p.maxSize-live < p.maxSize/50 && cost > futileShare {
		p.futile++
	} else {
		p.futile = 0
	}
	p.refuse = p.futile >= futileLimit
	if p.refuse && lastResort {
		p.futile = 0 // the program gets its error, and may then use what is left
	}
}

// outlastPromoted enlarges eden if most of what minor collections promoted has died since.
func (p *policy) outlastPromoted(live uintptr) {
	if p.promoted == 0 || live >= p.lastLive+p.promoted/2 {
		return
	}
	// This is how much is allocated, on average, in the life of an object that is promoted.
	lifetime := uintptr(float64(live) / float64(p.promoted) * float64(p.collected))
	if size := min(plannedSaving*lifetime, p.largestEden); size >= 2*lifetime && size > p.edenSize*3/2 {
		p.resizeEden(size)
	}
}

// setOldLimit leaves a quarter of the free memory to eden, so that the full
// collections of a program that fills the heap come at geometric intervals.
func (p *policy) setOldLimit(live, need uintptr) {
	if need <= p.maxSize-live {
		live += need
	}
	free := p.maxSize - live
	planned := max(live+max(live, smallestHeadroom)*p.headroomFactor, p.initialSize)
	p.oldLimit = min(planned, p.maxSize-min(free/4, p.largestEden))
}

// takeRefusal reports whether the next allocation must fail, to end futile collections.
func (p *policy) takeRefusal() bool {
	refuse := p.refuse
	p.refuse = false
	return refuse
}
