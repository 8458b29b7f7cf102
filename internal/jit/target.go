package jit

import (
	"cmp"
	"runtime"

	"golang.org/x/sys/cpu"

	"github.com/bromo-vm/bromo/internal/jit/amd64"
	"github.com/bromo-vm/bromo/internal/jit/arm64"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/platform"
)

// Target is a kind of processor, as GOARCH names it.
type Target string

// The targets.
const (
	AMD64 Target = "amd64"
	ARM64 Target = "arm64"
	// Host is the one that this process runs on.
	Host = Target(runtime.GOARCH)
)

// backEnd returns nil if there is none for the target, or if the code is to run here and cannot.
func (o Options) backEnd() emit.Target {
	target := cmp.Or(o.Target, Host)
	portable := o.saving || target != Host
	switch {
	case !portable && !platform.CanRunGeneratedCode():
	case target == AMD64:
		return amd64.Target{Portable: portable, AVX512: o.AVX512 && !portable && platform.HasFastAVX512()}
	case target == ARM64:
		return arm64.Target{Portable: portable, Atomics: !portable && cpu.ARM64.HasATOMICS}
	}
	return nil
}
