//go:build !linux

package guest

import (
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/platform"
)

// Pack has no values, since none can be opened.
type Pack struct{}

// OpenPack fails.
func OpenPack([]byte) (*Pack, error) { return nil, platform.CheckRunsJava() }

// IsCurrent is false.
func (*Pack) IsCurrent() bool { return false }

// Fit fails.
func (*Pack) Fit(*options.Options) (classpath.JDK, error) {
	return classpath.JDK{}, platform.CheckRunsJava()
}
