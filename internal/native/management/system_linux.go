package management

import (
	"math"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

func systemNatives() vm.Natives {
	kilobytes := func(path, key string) vm.NativeFunc {
		return figure(func(*vm.Thread) int64 {
			if numbers := readNumbers(path, key); len(numbers) > 0 {
				return numbers[0] << 10
			}
			return -1
		})
	}
	return vm.Natives{
		"initialize0":                    glue.Nothing,
		"getTotalMemorySize0":            figure(func(*vm.Thread) uint64 { return platform.UsableMemory() }),
		"getFreeMemorySize0":             figure(func(*vm.Thread) uint64 { return platform.FreeMemory() }),
		"getTotalSwapSpaceSize0":         kilobytes("/proc/meminfo", "SwapTotal:"),
		"getFreeSwapSpaceSize0":          kilobytes("/proc/meminfo", "SwapFree:"),
		"getCommittedVirtualMemorySize0": kilobytes("/proc/self/status", "VmSize:"),
		"getMaxFileDescriptorCount0":     figure(descriptorLimit),
		"getOpenFileDescriptorCount0":    figure(openDescriptors),
		"getProcessCpuTime0":             figure(func(*vm.Thread) time.Duration { return platform.ProcessorTime() }),
		"getCpuLoad0":                    loadMeter(systemTicks),
		"getProcessCpuLoad0": loadMeter(func(t *vm.Thread) (busy, total int64) {
			return int64(platform.ProcessorTime()), int64(time.Since(t.VM.Started)) * int64(runtime.NumCPU())
		}),
	}
}

// readNumbers returns the numbers that follow key on the first line of a file that starts with it.
func readNumbers(path, key string) (numbers []int64) {
	text, _ := os.ReadFile(path) // a system without the file has no figures
	for line := range strings.Lines(string(text)) {
		if rest, ok := strings.CutPrefix(line, key); ok {
			for field := range strings.FieldsSeq(rest) {
				if n, err := strconv.ParseInt(field, 10, 64); err == nil {
					numbers = append(numbers, n)
				}
			}
			break
		}
	}
	return numbers
}

func descriptorLimit(*vm.Thread) int64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return -1
	}
	return int64(min(limit.Cur, math.MaxInt64))
}

// openDescriptors leaves out the one that reads the list. With no list that gives -1.
func openDescriptors(*vm.Thread) int {
	entries, _ := os.ReadDir("/dev/fd")
	return len(entries) - 1
}

func systemTicks(*vm.Thread) (busy, total int64) {
	const idle, waitingForIO, states = 3, 4, 8
	ticks := readNumbers("/proc/stat", "cpu ")
	for state, n := range ticks[:min(len(ticks), states)] {
		if total += n; state != idle && state != waitingForIO {
			busy += n
		}
	}
	return busy, total
}

// loadMeter makes a native method that returns how busy something has been since the last call, from 0 to 1.
func loadMeter(read func(*vm.Thread) (busy, total int64)) vm.NativeFunc {
	var lock sync.Mutex
	var lastBusy, lastTotal int64
	return func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
		lock.Lock()
		defer lock.Unlock()
		busy, total := read(t)
		if total == 0 {
			return vm.Double(-1), nil
		}
		load := float64(busy-lastBusy) / float64(max(total-lastTotal, 1))
		lastBusy, lastTotal = busy, total
		return vm.Double(min(max(load, 0), 1)), nil
	}
}
