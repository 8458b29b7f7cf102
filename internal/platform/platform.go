// Package platform holds what depends on the operating system, the processor or Go's internals.
//
// All that a VM needs of the system is written for Linux alone. Elsewhere no VM is ever made, and CheckRunsJava says
// so.
package platform

import "time"

// HugePageSize is the alignment at which memory can be backed by huge pages.
// It is a multiple of every supported page size.
const HugePageSize = 2 << 20

// CoarseTimer is how late Go's timers can fire in an idle process, whose poller sleeps for whole milliseconds.
const CoarseTimer = time.Millisecond

// ThreadTime is how long a thread of the system has run, and how much of that outside the system.
type ThreadTime struct{ Total, User time.Duration }
