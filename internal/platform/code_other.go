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

// Write copies code to an offset.
func (m CodeMemory) Write(offset int, text []byte) { copy(m.Writable[offset:], text) }

// Change lets change write code.
func (m CodeMemory) Change(offset, size int, change func([]byte)) { change(m.Writable[offset:][:size]) }

// Expire does nothing.
func (CodeMemory) Expire(int, int) {}

// MakeExecutable fails.
func MakeExecutable([]byte) error { return errors.ErrUnsupported }

// ChangeCode fails.
func ChangeCode([]byte, func([]byte)) error { return errors.ErrUnsupported }

// Close does nothing.
func (CodeMemory) Close() error { return nil }
