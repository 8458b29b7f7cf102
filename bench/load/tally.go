package main

import (
	"cmp"
	"math"
	"sync"
	"time"
)

// bucketsPerDoubling makes latencies exact to about 2%.
const bucketsPerDoubling = 32

// counts sums up the requests of some period, in constant space.
type counts struct {
	answered, failed int
	failure          error // the first
	latencies        [64 * bucketsPerDoubling]int
}

func (c *counts) add(other counts) {
	c.answered, c.failed, c.failure = c.answered+other.answered, c.failed+other.failed, cmp.Or(c.failure, other.failure)
	for i, n := range other.latencies {
		c.latencies[i] += n
	}
}

// percentile returns a latency that this many in a hundred answers were within.
func (c *counts) percentile(percent int) time.Duration {
	seen := 0
	for i, n := range c.latencies {
		if seen += n; 100*seen >= percent*c.answered {
			return time.Duration(math.Exp2(float64(i+1) / bucketsPerDoubling))
		}
	}
	return 0
}

// tally is where all clients record their requests.
type tally struct {
	lock sync.Mutex
	counts
}

func (t *tally) record(latency time.Duration, err error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if err != nil {
		t.failed, t.failure = t.failed+1, cmp.Or(t.failure, err)
		return
	}
	t.answered++
	t.latencies[int(bucketsPerDoubling*math.Log2(float64(max(latency, 1))))]++
}

// take returns what has been recorded since it was last called.
func (t *tally) take() (c counts) {
	t.lock.Lock()
	defer t.lock.Unlock()
	c, t.counts = t.counts, c
	return c
}
