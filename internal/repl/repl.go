// Package repl evaluates Java a snippet at a time, as jshell does. It uses the one source compiler, and runs the
// classes in an engine, which is a process of its own.
//
// Invariants:
//   - A snippet with errors changes nothing.
//   - A variable keeps its value unless it is declared again, or a class in its type has to be replaced.
//   - The work for a snippet depends on what it mentions and on what mentions it, not on the length of the session.
package repl

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java/modules"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/repl/engine"
)

// Command is what the REPL takes from its surroundings.
type Command struct {
	Stdin          *os.File
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	FindJDK        func(offline bool) (classpath.JDK, error)
	// Engine returns the command for a process that calls engine.Serve with these options of a VM.
	Engine func(vmArgs []string) *exec.Cmd
}

// repl is one run of the command.
type repl struct {
	Command
	settings
	*state
	image *classpath.Image
	// classPath lists the folders and jars, and archives has those that are open.
	classPath []string
	archives  modules.Opener
	engine    atomic.Pointer[engine.Process]

	// console is standard input, from which snippets and the programs in them both read.
	console     lineReader
	interactive bool
	history     []string // the lines of this run
	previous    []string // what /reload -restore enters again
	completer   completer
	// pending holds the lines of a snippet that is not yet complete.
	pending  *pendingInput
	opening  []string // the files being read, outermost first
	hushed   int      // while it is not zero, there is no feedback
	scripted bool     // the input is a script from the command line
	starting bool     // the input is the start-up script

	interrupted atomic.Bool
	exitStatus  *int // set once the run is to end
	failure     error
}

// Run does what jshell would with args, and returns its exit status.
func (c Command) Run(args []string) (status int, err error) {
	r := &repl{Command: c}
	if r.settings, err = parseSettings(args); err != nil || r.wantsHelp {
		fmt.Fprint(c.Stdout, when(err == nil, usage))
		return 0, err
	}
	jdk, err := c.FindJDK(slices.Contains(r.vmArgs, offline))
	if err != nil {
		return 1, err
	}
	if r.image, err = classpath.OpenImage(jdk.ImagePath()); err != nil {
		return 1, err
	}
	defer func() { err = errors.Join(err, r.release(), r.image.Close()) }()
	r.console = newPlainReader(c.Stdin)
	if out, ok := c.Stdout.(*os.File); ok && term.IsTerminal(int(c.Stdin.Fd())) && term.IsTerminal(int(out.Fd())) {
		r.console, r.interactive = newTerminal(c.Stdin, out, openHistory(c.Getenv), r.complete), true
		defer r.catchInterrupts()()
	}
	r.start()
	r.runScripts()
	if r.interactive && r.running() {
		r.remark("Welcome to bromo, with Java " + jdk.Version + "\nFor an introduction type: /help")
	}
	r.read(r.console)
	return *cmp.Or(r.exitStatus, new(0)), r.failure
}

func (r *repl) running() bool { return r.exitStatus == nil && r.failure == nil }

// catchInterrupts makes Ctrl-C stop the snippet that is running, until its result is called.
func (r *repl) catchInterrupts() (undo func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	go func() {
		for range signals {
			r.interrupted.Store(true)
			if e := r.engine.Load(); e != nil {
				e.Stop()
			}
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}

func (r *repl) release() error {
	if e := r.engine.Swap(nil); e != nil {
		e.Close()
	}
	err := errors.Join(r.archives.Close(), r.completer.path.Close())
	r.archives, r.completer = modules.Opener{}, completer{}
	return err
}

// start begins with a new engine, and no snippets but those of the start-up script.
func (r *repl) start() {
	if r.state != nil {
		r.previous = r.replay
	}
	r.failure = cmp.Or(r.release(), r.startEngine())
	r.starting = true
	if r.interrupted.Swap(false) { // that was meant for a snippet of the engine before
		defer r.interrupted.Store(true)
	}
	for _, script := range r.startup {
		if r.failure == nil {
			r.failure = cmp.Or(r.open(script), r.failure)
		}
	}
	r.starting = false
}

func (r *repl) startEngine() error {
	compiler, classPath, err := r.openClasses(&r.archives, r.image, r.Getenv)
	if err != nil {
		return err
	}
	r.state, r.classPath = newState(compiler), classPath
	command := r.Engine(r.vmArgs)
	if command.Stdout, command.Stderr = r.Stdout, r.Stderr; r.interactive {
		command.Stdin = r.Stdin // for System.console
	}
	process, err := engine.Start(command)
	if err != nil {
		return err
	}
	r.engine.Store(process)
	return nil
}

func (r *repl) runScripts() {
	r.scripted = true
	defer func() { r.scripted = false }()
	for _, script := range r.scripts {
		if script == "-" && r.running() {
			r.readHushed(r.console)
			r.exitStatus = cmp.Or(r.exitStatus, new(0))
		} else if r.running() {
			r.failure = cmp.Or(r.open(script), r.failure)
		}
	}
}

// request has the engine do something, and reports it if that goes wrong.
func (r *repl) request(request engine.Request) (value string, ok bool) {
	if request.Define == nil && request.Links == nil && request.Run+request.Store+request.Load == "" {
		return "", true
	}
	reply, err := r.engine.Load().Do(request, r.programInput)
	switch {
	case err != nil && r.starting:
		r.failure = errors.New("the VM ended during the start-up script")
	case err != nil:
		r.complain("State engine terminated.\nRestore definitions with: /reload -restore")
		r.start()
	case reply.Stopped:
		r.interrupted.Store(true)
		fmt.Fprintln(r.Stdout)
		r.complain("Stopped." + when(reply.Abandoned, " Its thread is still blocked, and has been left behind."))
	case reply.Thrown != nil:
		r.reportThrown(reply.Thrown)
	default:
		return unwrap(reply.Value), true
	}
	return "", false
}

// programInput reads a line for System.in, unless the snippet is being stopped.
func (r *repl) programInput() (string, error) {
	if r.interrupted.Load() {
		return "", errCancelled
	}
	line, err := r.console.programInput()
	if errors.Is(err, errCancelled) {
		r.interrupted.Store(true)
	}
	return line, err
}

// read takes snippets and commands from in until it ends. Ctrl-C ends all but the console.
func (r *repl) read(in lineReader) {
	outer := r.pending
	defer func() { r.pending = outer }()
	r.pending = &pendingInput{}
	for number := 1; r.running() && (in == r.console || !r.interrupted.Load()); number++ {
		line, err := in.readLine(r.prompt())
		if in == r.console {
			r.interrupted.Store(false)
		}
		switch {
		case errors.Is(err, errCancelled):
			r.pending = &pendingInput{}
		case errors.Is(err, io.EOF):
			r.finish(r.pending.String())
			return
		case err != nil:
			r.failure = err
		case !utf8.ValidString(line):
			r.complain(fmt.Sprintf("Line %d is not UTF-8 text. Save it in that encoding.", number))
			if r.pending = (&pendingInput{}); in != r.console {
				return
			}
		default:
			if in == r.console && strings.TrimSpace(line) != "" {
				r.history = append(r.history, line)
			}
			r.enterLine(line)
		}
	}
}

func (r *repl) readHushed(in lineReader) {
	r.hushed++
	defer func() { r.hushed-- }()
	r.read(in)
}

// finish evaluates what was pending at the end of the input, whose last part can only be an error.
func (r *repl) finish(text string) {
	snippets, rest := syntax.SplitSnippets(text)
	r.evaluateAll(snippets)
	if rest = strings.TrimSpace(rest); rest != "" {
		end := syntax.Pos(len(rest))
		r.reject(newSnippet(rest, nil), []problem{{"reached end of file while parsing", end, end}})
	}
}

func (r *repl) enterLine(line string) {
	if text := strings.TrimSpace(line); r.pending.Len() == 0 && isCommand(text) {
		r.command(text)
	} else {
		r.evaluateAll(r.pending.add(line))
	}
}

func (r *repl) evaluateAll(snippets []string) {
	for _, text := range snippets {
		if r.running() && !r.interrupted.Load() {
			r.evaluate(text)
		}
	}
}

func (r *repl) prompt() string {
	if r.pending.Len() > 0 {
		return "  ...> "
	}
	return when(r.feedback() >= normal, "\n") + "bromo> "
}
