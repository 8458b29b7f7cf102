package jit

import (
	"math/rand/v2"

	"github.com/bromo-vm/bromo/internal/heap"
)

// fuse makes guards fail at seeded random, for no reason. Every guard counts it down, and fails while it is negative.
type fuse struct {
	addr   heap.Addr
	random *rand.Rand // guarded by Compiler.lock
}

// meanFuse is how many guards pass between two that fail, on average.
const meanFuse = 5000

func (c *Compiler) lightFuse() error {
	arena, err := c.vm.Heap.NewArena()
	if err == nil {
		c.fuse.addr, err = c.vm.NewMetadata(arena, 4, 4)
		c.fuse.random = rand.New(rand.NewPCG(1, 1))
	}
	return err
}

// fuseHasBlown reports whether a guard may have failed for no reason, and if so sets the fuse again.
func (c *Compiler) fuseHasBlown() bool {
	if c.fuse.addr == 0 {
		return false
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	left := heap.At[int32](c.vm.Space, c.fuse.addr)
	blown := *left < 0
	if blown {
		*left = c.fuse.random.Int32N(2 * meanFuse)
	}
	return blown
}
