//go:build !linux

package platform

import "unsafe"

// Reservation is never made here. It lets a Go program that names the VM's types build.
type Reservation interface {
	Pointer(offset uintptr) unsafe.Pointer
	Commit(offset, size uintptr) error
	Release(offset, size uintptr)
	PreferHugePages(offset, size uintptr)
	Populate(offset, size uintptr)
	Close() error
}

// Reserve fails.
func Reserve(uintptr) (Reservation, error) { return nil, CheckRunsJava() }

// IsMapped reports false.
func IsMapped(uintptr) bool { return false }

// UsableMemory returns zero, for unknown.
func UsableMemory() uint64 { return 0 }
