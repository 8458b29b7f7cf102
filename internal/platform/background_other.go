//go:build !linux

package platform

import (
	"errors"
	"os"
	"time"
)

// MemoryFile fails: work is left in the background only on Linux.
func MemoryFile([]byte) (*os.File, error) { return nil, errors.ErrUnsupported }

// StartDetached fails.
func StartDetached(*os.File, ...string) (*os.Process, error) { return nil, errors.ErrUnsupported }

// Withdraw does nothing.
func Withdraw() {}

// YieldToAll does nothing.
func YieldToAll() {}

// ProcessorTime returns zero.
func ProcessorTime() time.Duration { return 0 }

// BootID returns "".
func BootID() string { return "" }
