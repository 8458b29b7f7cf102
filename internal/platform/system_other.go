//go:build !linux

package platform

import (
	"cmp"
	"fmt"
	"runtime"
)

// CheckRunsJava says that no VM runs on this system.
func CheckRunsJava() error {
	system := cmp.Or(map[string]string{"darwin": "macOS", "windows": "Windows"}[runtime.GOOS], runtime.GOOS)
	return fmt.Errorf("bromo runs Java programs only on Linux; on %s it has compile, disasm and tombstone", system)
}

// UsableMemory returns zero, for unknown.
func UsableMemory() uint64 { return 0 }
