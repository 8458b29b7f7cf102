package engine

import (
	"context"
	"encoding/json"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/launch"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/vm"
)

// patience is how long a stopped snippet, or the shutdown hooks, may take to end.
const patience = 2 * time.Second

// server is the engine's end.
type server struct {
	machine *vm.VM
	lines   chan input

	mu     sync.Mutex // guards the rest
	events *json.Encoder
	worker *worker
}

// job is a request on its way to a worker. One with no request ends the VM.
type job struct {
	*Request
	ctx   context.Context
	reply chan Reply
}

// Serve is the whole life of an engine's process, and returns its exit status.
func Serve(opts *options.Options, jdk classpath.JDK) (int, error) {
	if opts.ThreadStack == 0 {
		opts.ThreadStack = 2 * vm.DefaultStackSize // a call of a snippet's method takes two frames
	}
	syscall.CloseOnExec(requestDescriptor) // or a snippet's subprocess would keep the pipes open
	syscall.CloseOnExec(replyDescriptor)
	s := &server{lines: make(chan input, 1), events: json.NewEncoder(os.NewFile(replyDescriptor, "replies"))}
	s.worker = &worker{jobs: make(chan job, 1)}
	return launch.RunDriver(opts, jdk, s)
}

// Attach implements launch.Driver.
func (s *server) Attach(machine *vm.VM) {
	s.machine = machine
	machine.Library = &library{Library: machine.Library, readLine: s.readLine}
}

// Main implements launch.Driver.
func (s *server) Main(t *vm.Thread) error {
	// The terminal sends Ctrl-C to both processes, and the REPL decides what it means.
	const interrupt, ignore = 2, 1
	if _, err := t.CallStatic("jdk/internal/misc/Signal", "handle0", "(IJ)J", vm.Int(interrupt), vm.Long(ignore)); err != nil {
		return err
	}
	first := s.worker
	first.thread = t
	go s.listen(json.NewDecoder(os.NewFile(requestDescriptor, "requests")))
	return first.work()
}

func (s *server) send(e event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = s.events.Encode(e) // if the REPL is gone, listen finds out
}

func (s *server) readLine() input {
	s.send(event{WantsInput: true})
	return <-s.lines
}

func (s *server) currentWorker() *worker {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.worker
}

func (s *server) listen(commands *json.Decoder) {
	stop := func() {}
	for {
		var c command
		if commands.Decode(&c) != nil {
			break
		}
		if c.Stop {
			stop()
		}
		if c.Input != nil {
			s.lines <- *c.Input
		}
		if c.Request != nil {
			ctx, cancel := context.WithCancel(context.Background())
			stop = cancel
			go s.supervise(job{c.Request, ctx, make(chan Reply, 1)})
		}
	}
	stop()
	close(s.lines)
	time.AfterFunc(patience, func() { os.Exit(0) })
	s.currentWorker().jobs <- job{}
}

// supervise sees to it that a job gets a reply, even if its thread cannot be stopped.
func (s *server) supervise(j job) {
	w := s.currentWorker()
	w.jobs <- j
	var reply Reply
	select {
	case reply = <-j.reply:
	case <-j.ctx.Done():
		select {
		case reply = <-j.reply:
		case <-time.After(patience):
			reply = Reply{Stopped: true, Abandoned: true}
			s.replace(w)
		}
	}
	s.send(event{Reply: &reply})
}

// replace starts a worker like one that is stuck.
func (s *server) replace(stuck *worker) {
	t, err := s.machine.NewThread(0)
	if err != nil {
		return
	}
	w := &worker{thread: t, jobs: make(chan job, 1)}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.worker = w
	go t.Guard(func() {
		t.BecomeRunning()
		err := w.imitate(stuck.thread)
		if err == nil {
			err = w.work()
		}
		t.Fail(err)
	})
}
