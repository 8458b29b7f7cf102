//go:build !linux

package platform

import (
	"errors"
	"os"
)

// MemoryFile fails: work is left in the background only on Linux.
func MemoryFile([]byte) (*os.File, error) { return nil, errors.ErrUnsupported }

// StartDetached fails.
func StartDetached(_, _ *os.File, _ ...string) (*os.Process, error) {
	return nil, errors.ErrUnsupported
}

// Withdraw does nothing.
func Withdraw() {}

// ResidentMemory returns zero.
func ResidentMemory() uint64 { return 0 }

// BootID returns "".
func BootID() string { return "" }
