package heap

import (
	"testing"
	"time"
)

// simulation drives a policy with a made-up clock.
type simulation struct {
	policy
	now time.Time
}

func simulate(maxSize uint64) *simulation {
	return &simulation{policy: must(newPolicy(Config{MaxSize: maxSize}, time.Time{}))}
}

func (s *simulation) pause(run, pause time.Duration) (start, end time.Time) {
	start = s.now.Add(run)
	s.now = start.Add(pause)
	return start, s.now
}

func (s *simulation) minors(count int, pause time.Duration, result survival) {
	for range count {
		result.eden = s.edenSize
		start, end := s.pause(time.Second, pause)
		s.afterMinor(result, start, end)
	}
}

func TestEdenFollowsTheCostOfCollections(t *testing.T) {
	s := simulate(4 << 30)
	for _, phase := range []struct {
		millis int
		eden   uintptr
	}{{10, initialEden}, {40, cachedEden}, {300, largestEden}, {1, initialEden}} {
		s.minors(100, time.Duration(phase.millis)*time.Millisecond, survival{})
		expect(t, "eden", s.edenSize, phase.eden)
	}
}

func TestEdenReturnsToTheCacheWhenGrowthDoesNotHelp(t *testing.T) {
	s := simulate(4 << 30)
	var largest uintptr
	for range 60 {
		s.minors(1, time.Duration(s.edenSize>>20)*20*time.Millisecond, survival{})
		largest = max(largest, s.edenSize)
	}
	expect(t, "largest eden", largest, 2*cachedEden)
	expect(t, "eden", s.edenSize, cachedEden)
}

func TestEdenOutlastsWhatIsPromotedOnlyToDie(t *testing.T) {
	for name, test := range map[string]struct {
		promoted, live uintptr
		grows          bool
	}{
		"a cache that turns over":      {cachedEden, 20 << 20, true},
		"data that is being loaded":    {cachedEden, 8 * cachedEden, false},
		"data that is replaced rarely": {cachedEden / 128, 4 << 20, false},
	} {
		s := simulate(4 << 30)
		s.edenSize, s.agesInVain, s.lastLive = cachedEden, true, 4<<20
		s.minors(8, time.Second, survival{copied: test.promoted, promoted: test.promoted})
		start, end := s.pause(time.Second, time.Millisecond)
		s.afterFull(test.live, 24, false, start, end)
		expect(t, name, s.edenSize > cachedEden, test.grows)
	}
}

func TestAgeingStopsWhileItIsUseless(t *testing.T) {
	s := simulate(1 << 30)
	s.minors(1, 0, survival{aged: 1 << 20, survivedAgain: 1 << 19})
	expect(t, "tenure age", s.tenureAge(), oldestAge)
	s.minors(1, 0, survival{aged: 1 << 20, survivedAgain: 1 << 20})
	expect(t, "tenure age", s.tenureAge(), 0)
	s.minors(eagerPromotions, 0, survival{})
	expect(t, "tenure age", s.tenureAge(), oldestAge)
}

func TestFutileCollectionsEndInOneFailure(t *testing.T) {
	s := simulate(100 << 20)
	for i := 1; i <= futileLimit+2; i++ {
		start, end := s.pause(time.Millisecond, time.Second)
		s.afterFull(99<<20, 24, i == futileLimit+1, start, end)
		expect(t, "refusal", s.takeRefusal(), i == futileLimit || i == futileLimit+1)
		expect(t, "second refusal", s.takeRefusal(), false)
	}
}
