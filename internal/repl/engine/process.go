package engine

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
)

// ErrEnded means that the engine's process is gone.
var ErrEnded = errors.New("the engine has ended")

// Process is the REPL's end of an engine.
type Process struct {
	command          *exec.Cmd
	requests, events *os.File
	decoder          *json.Decoder
	sending          sync.Mutex
}

// Start runs a command that calls [Serve]. It does not wait for the VM to come up.
func Start(command *exec.Cmd) (*Process, error) {
	theirRequests, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	events, theirEvents, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, theirRequests.Close(), requests.Close())
	}
	command.ExtraFiles = []*os.File{theirRequests, theirEvents}
	if err = errors.Join(command.Start(), theirRequests.Close(), theirEvents.Close()); err != nil {
		return nil, errors.Join(err, requests.Close(), events.Close())
	}
	return &Process{command: command, requests: requests, events: events, decoder: json.NewDecoder(events)}, nil
}

// send ignores failure, which the next read finds out about.
func (p *Process) send(c command) {
	p.sending.Lock()
	defer p.sending.Unlock()
	_ = json.NewEncoder(p.requests).Encode(c)
}

// Do carries out a request. If the program reads System.in, readLine gives it a line, with its terminator;
// an error other than io.EOF stops the request.
func (p *Process) Do(request Request, readLine func() (string, error)) (Reply, error) {
	p.send(command{Request: &request})
	for {
		var e event
		if p.decoder.Decode(&e) != nil {
			return Reply{}, ErrEnded
		}
		if e.Reply != nil {
			return *e.Reply, nil
		}
		line, err := readLine()
		cancelled := err != nil && err != io.EOF
		p.send(command{Stop: cancelled, Input: &input{Line: []byte(line), Cancelled: cancelled}})
	}
}

// Stop ends the current request early, if there is one. Any goroutine may call it.
func (p *Process) Stop() { p.send(command{Stop: true}) }

// Close ends the engine and waits for it. However that ends, nothing is left to do.
func (p *Process) Close() {
	_ = p.requests.Close()
	_ = p.command.Wait()
	_ = p.events.Close()
}
