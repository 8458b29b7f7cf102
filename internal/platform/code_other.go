//go:build !linux

package platform

import (
	"errors"
	"unsafe"
)

// CodeMemory is executable memory, with a view through which it is written.
type CodeMemory struct{ Writable []byte }

// MapCode fails: generated code runs only on Linux.
func MapCode(unsafe.Pointer, int, bool) (CodeMemory, error) {
	return CodeMemory{}, errors.ErrUnsupported
}

// Close does nothing.
func (CodeMemory) Close() error { return nil }
