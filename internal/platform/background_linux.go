package platform

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

const lowestPriority = 19

// HandedDescriptor is where a process from StartDetached has the file that it was handed.
const HandedDescriptor = 3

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
// It finds the second file in HandedDescriptor.
func StartDetached(input, handed *os.File, args ...string) (child *os.Process, err error) {
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, null.Close()) }()
	return os.StartProcess("/proc/self/exe", append([]string{"bromo"}, args...), &os.ProcAttr{
		Dir: "/", Files: []*os.File{input, null, null, handed}, Sys: &syscall.SysProcAttr{Setsid: true},
	})
}

// Withdraw has a process from StartDetached close the descriptors that it was not meant to inherit, yield the processors to all
// others, and be the first to go when memory runs out. Any other process shares its session, and is left alone.
func Withdraw() {
	if session, _ := unix.Getsid(0); session != os.Getpid() {
		return
	}
	entries, _ := os.ReadDir("/proc/self/fd")
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil && fd > HandedDescriptor && flags&unix.FD_CLOEXEC == 0 {
			_ = unix.Close(fd) // Go opens its own with that flag
		}
	}
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)
	// A priority is a thread's, and Linux may share the processors among sessions first.
	_ = unix.Setpriority(unix.PRIO_PGRP, 0, lowestPriority)
	_ = os.WriteFile("/proc/self/autogroup", []byte(strconv.Itoa(lowestPriority)), 0)
}

// ResidentMemory returns how many bytes of this process are in memory, or zero if that is unknown.
func ResidentMemory() uint64 {
	var mapped, resident uint64
	pages, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(pages), &mapped, &resident)
	return resident * uint64(os.Getpagesize())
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
