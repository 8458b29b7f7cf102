// Package host is what one VM holds of the operating system: its environment, working
// folder, descriptors, signals and native memory. It knows nothing of Java.
//
// Invariants:
//   - All that a VM acquires is recorded here, so that Close can give it back.
//   - Any goroutine may call any method. None waits for long unless it says so.
package host

import (
	"errors"
	"os"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// Host is one VM's view of the operating system.
type Host struct {
	// StandIn, if set before the VM runs, returns the file to execute when Java starts a program.
	StandIn func(program string) (string, error)
	// IsGuest, if set before the VM runs, says that the standard descriptors are another's, and not to be changed.
	IsGuest bool

	environment []string
	memory      allocator
	mappings    mappings
	mounts      Mounts
	copies      sync.Map // of large mounted files: path to descriptor
	descriptors descriptors
	objects     objects
	signals     signals
	waiters     waiters
}

// New returns a Host with the environment and the working folder of the process.
func New() *Host { return &Host{environment: os.Environ()} }

// Environ returns the environment as NAME=value entries. The caller must not change it.
func (h *Host) Environ() []string { return h.environment }

// SetEnviron replaces the environment. It must be called before the VM runs.
func (h *Host) SetEnviron(environment []string) { h.environment = environment }

// LookupEnv returns an environment variable, and whether it is set.
func (h *Host) LookupEnv(name string) (string, bool) {
	for _, entry := range h.environment {
		if key, value, ok := strings.Cut(entry, "="); ok && key == name {
			return value, true
		}
	}
	return "", false
}

// Getenv returns an environment variable, or "" if it is not set.
func (h *Host) Getenv(name string) string {
	value, _ := h.LookupEnv(name)
	return value
}

// Getwd returns the working folder, free of symbolic links.
func (h *Host) Getwd() (string, error) { return unix.Getwd() }

// Close gives back the descriptors, signals and memory of a VM that runs no more Java.
func (h *Host) Close() error {
	h.signals.close()
	h.objects.clear()
	return errors.Join(h.CloseDescriptors(), h.mappings.unmapAll())
}
