//go:build !linux

package compare

import (
	"os"
	"os/exec"
)

// bromo runs programs only on Linux, so elsewhere there is nothing to measure.

func cancelWithChildren(*exec.Cmd)      {}
func peakMemory(*os.ProcessState) int64 { return 0 }
