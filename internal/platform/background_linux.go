package platform

import (
	"errors"
	"os"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const lowestPriority = 19

// MemoryFile returns a file with some content that is on no disk, ready to be read.
func MemoryFile(content []byte) (*os.File, error) {
	fd, err := unix.MemfdCreate("bromo", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "memory")
	if _, err := file.WriteAt(content, 0); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// StartDetached runs this executable again in a session of its own, with no output and no hold on the working folder.
func StartDetached(input *os.File, args ...string) (child *os.Process, err error) {
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, null.Close()) }()
	return os.StartProcess("/proc/self/exe", append([]string{"bromo"}, args...), &os.ProcAttr{
		Dir: "/", Files: []*os.File{input, null, null}, Sys: &syscall.SysProcAttr{Setsid: true},
	})
}

// Withdraw has what the calling goroutine starts from now on run at the lowest priority, and inherit no stray descriptor.
func Withdraw() {
	runtime.LockOSThread() // a priority is a thread's
	_ = unix.Setpriority(unix.PRIO_PROCESS, 0, lowestPriority)
	entries, _ := os.ReadDir("/proc/self/fd")
	for _, entry := range entries {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > unix.Stderr {
			unix.CloseOnExec(fd)
		}
	}
}

// YieldToAll lowers the priority of this process's session, since Linux may share the processors among sessions first.
func YieldToAll() { _ = os.WriteFile("/proc/self/autogroup", []byte(strconv.Itoa(lowestPriority)), 0) }

// ProcessorTime returns how long this process's threads have run in all.
func ProcessorTime() time.Duration {
	var used unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &used) // which every Linux has
	return time.Duration(used.Nano())
}

// BootID returns what tells this start of the system from every other, or "".
func BootID() string {
	fd, err := unix.Open("/proc/sys/kernel/random/boot_id", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	var id [36]byte
	n, _ := unix.Read(fd, id[:])
	_ = unix.Close(fd) // it was only read
	return string(id[:max(n, 0)])
}
