package compare

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"time"
)

type command struct {
	path              string
	args, environment []string
	// isProgram says that the user's code may run, and so needs its input and its folder.
	isProgram bool
}

// run is a process that has exited.
type run struct {
	status         int
	stdout, stderr *output
	written        changes
	total          Milliseconds // from spawn to exit
	peakMemory     int64
}

// lingering is how long a process that the program left behind may hold its output open.
const lingering = time.Second

// spawn runs a command to its end. It is an error if that was no exit of its own.
func (s *session) spawn(ctx context.Context, c command) (r *run, err error) {
	s.started++
	r = new(run)
	if r.stdout, err = newOutput(s.inScratch(fmt.Sprint(s.started, ".out"))); err != nil {
		return nil, err
	}
	defer func(o *output) { err = errors.Join(err, o.file.Close()) }(r.stdout)
	if r.stderr, err = newOutput(s.inScratch(fmt.Sprint(s.started, ".err"))); err != nil {
		return nil, err
	}
	defer func(o *output) { err = errors.Join(err, o.file.Close()) }(r.stderr)
	if c.isProgram {
		if err := s.folder.restore(); err != nil {
			return nil, err
		}
	}

	ctx, cancel := context.WithTimeoutCause(ctx, s.Timeout, fmt.Errorf("stopped after %v; --timeout allows more", s.Timeout))
	defer cancel()
	cmd := exec.CommandContext(ctx, c.path, c.args...)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = append(s.Environment, c.environment...), r.stdout, r.stderr, lingering
	if c.path == s.Bromo {
		cmd.Args[0] = "bromo" // the file may have the name of another command
	}
	cancelWithChildren(cmd)
	if c.isProgram {
		if cmd.Dir = s.folder.path; cmd.Dir != "" {
			cmd.Env = append(cmd.Env, "PWD="+cmd.Dir)
		}
		stop, failure := s.input.feed(cmd)
		if failure != nil {
			return nil, failure
		}
		defer func() { err = errors.Join(err, stop()) }()
	}

	r.stdout.start = time.Now()
	r.stderr.start = r.stdout.start
	err = cmd.Run()
	r.total = milliseconds(time.Since(r.stdout.start))
	switch state := cmd.ProcessState; {
	case err != nil && ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case state == nil:
		return nil, err
	case !state.Exited():
		return nil, fmt.Errorf("ended by %v", state)
	}
	r.status, r.peakMemory, err = cmd.ProcessState.ExitCode(), peakMemory(cmd.ProcessState), nil
	if c.isProgram {
		r.written, err = s.folder.changes()
	}
	return r, err
}
