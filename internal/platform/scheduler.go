package platform

import _ "unsafe" // for go:linkname

// RouseIdleProcessor has an idle processor, if there is one, look for work. Finding none, it waits on Go's poller,
// which is otherwise looked at only every 10 ms while the goroutine that it last woke keeps running. The runtime
// promises to keep this function (go.dev/issue/67401).
//
//go:linkname RouseIdleProcessor runtime.wakep
func RouseIdleProcessor()
