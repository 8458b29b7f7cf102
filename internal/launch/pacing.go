package launch

import (
	"runtime"
	"runtime/debug"
)

// Go's heap may grow between its collections by goHeadroom, within these shares of what is live. Most of what a VM puts
// there stays for good, so frequent collections would find little. But the stacks of a crowd of threads are there too,
// and must not earn garbage four times their size.
const (
	goHeadroom                    = 128 << 20
	leastGoPercent, mostGoPercent = 10, 400
)

// paceGoCollector sets how far Go's heap grows before its next collection, and does so again after that.
func paceGoCollector(live uint64) {
	debug.SetGCPercent(int(min(max(100*goHeadroom/max(live, 1), leastGoPercent), mostGoPercent)))
	runtime.AddCleanup(new([4]uintptr), func(struct{}) {
		var sizes runtime.MemStats // not runtime/metrics, whose tables every start would pay for
		runtime.ReadMemStats(&sizes)
		paceGoCollector(sizes.HeapAlloc + sizes.StackInuse)
	}, struct{}{})
}
