package process

import (
	"cmp"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// command is a program to start. streams are the descriptors that become its 0, 1 and 2.
type command struct {
	arguments, environment []string
	dir                    string
	streams                [3]uintptr
}

// splitBlock returns the count texts in a byte array, each of which a zero byte ends.
func splitBlock(t *vm.Thread, block heap.Ref, count int32) []string {
	texts := strings.Split(posix.BytesOf(t, block), "\x00")
	return texts[:min(int(count), len(texts))]
}

// forkAndExec makes a pipe for each stream whose element of fds is -1, and leaves the
// parent's end there. The other elements become -1.
func forkAndExec(h *host.Host, t *vm.Thread, a vm.Args) (vm.Value, error) {
	const program, arguments, argumentCount, environment, environmentCount, dir, fds, mergeErrors = 3, 4, 5, 6, 7, 8, 9, 10
	c := command{
		arguments:   append(splitBlock(t, a.Ref(program), 1), splitBlock(t, a.Ref(arguments), a.Int(argumentCount))...),
		environment: h.Environ(),
		dir:         splitBlock(t, a.Ref(dir), 1)[0],
	}
	if a.Ref(environment) != 0 {
		c.environment = splitBlock(t, a.Ref(environment), a.Int(environmentCount))
	}
	parentEnds, childEnds, err := c.connect(h, heap.Elements[int32](t.Space, a.Ref(fds)))
	if a.Bool(mergeErrors) {
		c.streams[unix.Stderr] = c.streams[unix.Stdout]
	}
	pid := 0
	if err == nil {
		pid, err = posix.Call(t, func() (int, error) { return c.start(h) })
	}
	closeAll(h, t, childEnds)
	if err != nil {
		closeAll(h, t, parentEnds)
		return 0, vm.Errorf(posix.IOException, "Exec failed, error: %d (%s) ", int(posix.Errno(err)), posix.Strerror(err))
	}
	copy(heap.Elements[int32](t.Space, a.Ref(fds)), parentEnds[:])
	return vm.Int(pid), nil
}

// connect chooses the child's streams, and returns the ends of the pipes that it made, or -1.
func (c *command) connect(h *host.Host, given []int32) (parentEnds, childEnds [3]int32, err error) {
	for stream := range c.streams {
		parent, child := -1, -1
		if given[stream] == -1 && err == nil {
			if parent, child, err = posix.Pipe(h); stream == unix.Stdin {
				parent, child = child, parent
			}
		}
		parentEnds[stream], childEnds[stream] = int32(parent), int32(child)
		inherited := max(int(given[stream]), child)
		c.streams[stream], err = uintptr(inherited), cmp.Or(err, h.Detach(inherited))
	}
	return parentEnds, childEnds, err
}

func closeAll(h *host.Host, t *vm.Thread, pipeEnds [3]int32) {
	for _, fd := range pipeEnds {
		_ = posix.Close(h, t, int(fd)) // closing a pipe cannot fail
	}
}

// start looks for the program on the parent's PATH, whatever the child's environment says.
func (c *command) start(h *host.Host) (int, error) {
	program := c.arguments[0]
	if program == "" {
		return 0, unix.ENOENT
	}
	if strings.Contains(program, "/") {
		return c.run(h, program)
	}
	search, isSet := h.LookupEnv("PATH")
	if !isSet {
		search = ":/bin:/usr/bin"
	}
	failure := unix.ENOENT
	for folder := range strings.SplitSeq(search, ":") {
		path := cmp.Or(folder, ".") + "/" + program
		if path[0] == '/' && unix.Access(path, unix.F_OK) == unix.ENOENT {
			continue // without the cost of a process
		}
		switch pid, err := c.run(h, path); err {
		case unix.EACCES:
			failure = unix.EACCES
		case unix.ENOENT, unix.ENOTDIR, unix.ELOOP, unix.ESTALE, unix.ENODEV, unix.ETIMEDOUT:
		default:
			return pid, err
		}
	}
	return 0, failure
}

// run gives a file that is no executable to the shell, as a script.
func (c *command) run(h *host.Host, path string) (pid int, err error) {
	const shell = "/bin/sh"
	if h.StandIn != nil {
		if path, err = h.StandIn(path); err != nil {
			return 0, err
		}
	}
	attributes := &syscall.ProcAttr{Dir: c.dir, Env: c.environment, Files: c.streams[:]}
	pid, err = syscall.ForkExec(path, c.arguments, attributes)
	if err == unix.ENOEXEC {
		return syscall.ForkExec(shell, append([]string{shell, path}, c.arguments[1:]...), attributes)
	}
	return pid, err
}
