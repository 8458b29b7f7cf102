package process

import (
	"bytes"
	"cmp"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// ticksPerSecond is the unit of the times in /proc, on every processor that bromo runs on.
const ticksPerSecond = 100

// status is what /proc/PID/stat says of a process.
type status struct {
	parent  int64
	started int64 // in milliseconds since 1970; with the pid, it identifies the process
	cpu     time.Duration
}

// table reads /proc.
type table struct{ bootTime func() int64 }

func newTable() table { return table{sync.OnceValue(readBootTime)} }

func readBootTime() (milliseconds int64) {
	text, _ := os.ReadFile("/proc/stat") // without it, start times are still distinct
	_, line, _ := strings.Cut(string(text), "\nbtime ")
	line, _, _ = strings.Cut(line, "\n")
	seconds, _ := strconv.ParseInt(line, 10, 64)
	return seconds * 1000
}

func procPath(pid int64, name string) string {
	return "/proc/" + strconv.FormatInt(pid, 10) + "/" + name
}

func (p table) status(pid int64) (status, error) {
	// The fields as proc(5) numbers them. The second is a name, which may hold anything.
	const afterName, parent, userTime, systemTime, startTime = 3, 4, 14, 15, 22
	text, err := os.ReadFile(procPath(pid, "./stat")) // qemu-user makes up a plain "stat", with a start for each thread
	fields := strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:]))
	if err != nil || len(fields) <= startTime-afterName {
		return status{}, unix.ESRCH
	}
	field := func(number int) int64 {
		value, _ := strconv.ParseInt(fields[number-afterName], 10, 64)
		return value
	}
	return status{
		parent:  field(parent),
		started: p.bootTime() + field(startTime)*1000/ticksPerSecond,
		cpu:     time.Duration(field(userTime)+field(systemTime)) * (time.Second / ticksPerSecond),
	}, nil
}

// find returns the status of the process with this pid, if it has this start time or that is zero.
func (p table) find(t *vm.Thread, pid, started int64) (status, bool) {
	s, err := posix.Call(t, func() (status, error) { return p.status(pid) })
	return s, err == nil && (started == 0 || started == s.started)
}

func (p table) handleNatives() vm.Natives {
	return vm.Natives{
		"initNative":          glue.Nothing,
		"getCurrentPid0":      glue.Constant(vm.Long(os.Getpid())),
		"waitForProcessExit0": awaitExit,
		"getProcessPids0":     p.children,
		"isAlive0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			if s, ok := p.find(t, a.Long(0), 0); ok {
				return vm.Long(s.started), nil
			}
			return vm.Long(-1), nil
		},
		"parent0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			if s, ok := p.find(t, a.Long(0), a.Long(1)); ok {
				return vm.Long(s.parent), nil
			}
			return vm.Long(-1), nil
		},
		"destroy0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			signal := unix.SIGTERM
			if forcibly := a.Bool(2); forcibly {
				signal = unix.SIGKILL
			}
			_, ok := p.find(t, a.Long(0), a.Long(1))
			return vm.Bool(ok && unix.Kill(int(a.Long(0)), signal) == nil), nil
		},
	}
}

// childInfo is the form that siginfo_t takes for a child.
type childInfo struct {
	_, _, code, _ int32
	_, _, status  int32
}

// awaitExit returns the exit status as a shell would show it.
func awaitExit(t *vm.Thread, a vm.Args) (vm.Value, error) {
	const notAChild, exited, signalBase = -2, 1, 0x80
	pid, options := int(a.Long(0)), unix.WEXITED
	if reap := a.Bool(1); !reap {
		options |= unix.WNOWAIT
	}
	var info unix.Siginfo
	var err error
	ended := make(chan struct{})
	go func() { // which outlasts a VM that is closed, and so leaves no zombie
		defer close(ended)
		for err = unix.EINTR; err == unix.EINTR; {
			err = unix.Waitid(unix.P_PID, pid, &info, options, nil)
		}
	}()
	if stopped := t.AwaitOrStop(ended); stopped != nil {
		return 0, stopped
	}
	switch child := (*childInfo)(unsafe.Pointer(&info)); {
	case err == unix.ECHILD:
		return vm.Int(notAChild), nil
	case err != nil:
		return vm.Int(-1), nil
	case child.code == exited:
		return vm.Int(child.status), nil
	default:
		return vm.Int(signalBase + child.status), nil
	}
}

// children lists the children of a process, or all processes for pid zero, in as many of
// three arrays as are given. It returns how many there are, even if they do not fit.
func (p table) children(t *vm.Thread, a vm.Args) (vm.Value, error) {
	var pids, parents, starts []int64
	wanted := a.Long(0)
	err := posix.Do(t, func() error {
		entries, err := os.ReadDir("/proc")
		for _, entry := range entries {
			pid, err := strconv.ParseInt(entry.Name(), 10, 64)
			if err != nil {
				continue
			}
			if s, err := p.status(pid); err == nil && (wanted == 0 || s.parent == wanted) {
				pids, parents, starts = append(pids, pid), append(parents, s.parent), append(starts, s.started)
			}
		}
		return err
	})
	if err != nil {
		return 0, vm.Errorf("java/lang/RuntimeException", "Unable to open /proc")
	}
	for i, values := range [][]int64{pids, parents, starts} {
		if array := a.Ref(1 + i); array != 0 {
			copy(heap.Elements[int64](t.Space, array), values)
		}
	}
	return vm.Int(len(pids)), nil
}

// describe fills in what can be learned of a ProcessHandleImpl.Info.
func (p table) describe(t *vm.Thread, a vm.Args) (vm.Value, error) {
	info, pid := t.Hold(a.Ref(0)), a.Long(1)
	if s, ok := p.find(t, pid, 0); ok {
		*vm.FieldOf[int64](t.VM, info.Ref(), "startTime") = s.started
		*vm.FieldOf[int64](t.VM, info.Ref(), "totalTime") = int64(s.cpu)
	}
	var owner, executable string
	var words []string
	t.Blocking(func() {
		owner, words = ownerOf(pid), commandLineOf(pid)
		executable, _ = os.Readlink(procPath(pid, "exe")) // only its owner may know
	})
	for field, text := range map[string]string{"user": owner, "command": cmp.Or(executable, words[0]), "commandLine": strings.Join(words, " ")} {
		if text == "" {
			continue
		}
		if err := posix.SetField(t, info, field)(posix.Decode(t, text)); err != nil {
			return 0, err
		}
	}
	if words[0] == "" {
		return 0, nil
	}
	return 0, posix.SetField(t, info, "arguments")(posix.DecodeAll(t, words[1:]))
}

func commandLineOf(pid int64) []string {
	text, _ := os.ReadFile(procPath(pid, "cmdline")) // empty if the process has ended
	return strings.Split(strings.TrimSuffix(string(text), "\x00"), "\x00")
}

func ownerOf(pid int64) string {
	var folder unix.Stat_t
	if unix.Stat(procPath(pid, ""), &folder) != nil {
		return ""
	}
	return posix.UserName(folder.Uid)
}
