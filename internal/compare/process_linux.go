package compare

import (
	"os"
	"os/exec"
	"syscall"
)

// cancelWithChildren makes the end of a command's context end the processes that it started too.
func cancelWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// peakMemory is the largest resident size, which getrusage(2) gives in KB.
func peakMemory(state *os.ProcessState) int64 { return state.SysUsage().(*syscall.Rusage).Maxrss << 10 }
