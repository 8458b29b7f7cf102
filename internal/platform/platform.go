// Package platform holds what depends on the operating system, the processor or Go's internals.
//
// All that a VM needs of the system is written for Linux alone. Elsewhere no VM is ever made, and CheckRunsJava says
// so.
package platform

// HugePageSize is the alignment at which memory can be backed by huge pages.
// It is a multiple of every supported page size.
const HugePageSize = 2 << 20
