//go:build !linux

package platform

import (
	"errors"
)

// CodeMemory is executable memory, with a view through which it is written.
type CodeMemory struct{ Writable []byte }

// MapCode fails: generated code runs only on Linux.
func MapCode([]byte, int, bool) (CodeMemory, error) {
	return CodeMemory{}, errors.ErrUnsupported
}

// MakeExecutable fails.
func MakeExecutable([]byte) error { return errors.ErrUnsupported }

// ChangeCode fails.
func ChangeCode([]byte, func([]byte)) error { return errors.ErrUnsupported }

// Close does nothing.
func (CodeMemory) Close() error { return nil }
