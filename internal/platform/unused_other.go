//go:build !linux

package platform

import (
	"time"
	"unsafe"
)

// Packages heap and vm name these, and the Go API names their types. No VM is made here, so they only have to build.

type Reservation interface {
	Pointer(offset uintptr) unsafe.Pointer
	Commit(offset, size uintptr) error
	Release(offset, size uintptr)
	PreferHugePages(offset, size uintptr)
	Populate(offset, size uintptr)
	Close() error
}

type Metronome interface {
	Start(timeout time.Duration)
	Stop()
}

func Reserve(uintptr) (Reservation, error) { return nil, CheckRunsJava() }
func IsMapped(uintptr) bool                { return false }
func CurrentThreadTime() ThreadTime        { return ThreadTime{} }
func Yield()                               {}
