//go:build !linux

package guest

import (
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/platform"
)

// FindJDK fails, so that nobody installs one in vain.
func FindJDK(string) (classpath.JDK, error) { return classpath.JDK{}, platform.CheckRunsJava() }

// Precompile fails.
func Precompile(Config) error { return platform.CheckRunsJava() }

// Start fails.
func Start(Config) (*Machine, error) { return nil, platform.CheckRunsJava() }
