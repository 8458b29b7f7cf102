// Command bromo runs Java programs, as the java command does. See bromo --help.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/pprof"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

// cli is all that the command line takes from its surroundings.
type cli struct {
	stdout, stderr io.Writer
	getenv         func(string) string
	findJDK        func(getenv func(string) string) (classpath.JDK, error)
	launch         func(*options.Options, classpath.JDK) (exitStatus int, err error)
	// asJava is set when bromo was started under the name of one of the JDK's commands.
	asJava bool
}

func newCLI(launch func(*options.Options, classpath.JDK) (int, error)) cli {
	return cli{stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, findJDK: classpath.FindJDK, launch: launch}
}

// start is main for a whole command line, whose first word may be one of the JDK's commands.
func (c cli) start(words []string) int {
	if isJDKCommand(filepath.Base(words[0])) {
		return c.jdkCommand(words[0], words[1:])
	}
	return c.main(words[1:])
}

// main runs a command and returns the exit status.
func (c cli) main(args []string) int { return c.exitStatus(c.dispatch(args)) }

// exitStatus reports err, if there is one.
func (c cli) exitStatus(status int, err error) int {
	if err != nil {
		fmt.Fprintln(c.stderr, "Error:", err)
		return max(status, 1)
	}
	return status
}

func (c cli) dispatch(args []string) (status int, err error) {
	if len(args) > 0 {
		if command := c.subcommand(args[0]); command != nil {
			return command(args[1:])
		}
	}
	return c.run(args)
}

// subcommand returns nil for a word that names none.
func (c cli) subcommand(name string) func(args []string) (status int, err error) {
	switch name {
	case "run":
		return c.run
	case "compile":
		return func(args []string) (int, error) { return c.compile(args), nil }
	case "disasm":
		return func(args []string) (int, error) { return c.disasm(args), nil }
	case "tombstone":
		return withoutStatus(c.tombstone)
	case "quip":
		return c.quip
	case "jdk":
		return withoutStatus(c.jdk)
	case "bind":
		return withoutStatus(c.bind)
	case "repl", "explain", "build", "pack", "compare", "cache":
		return c.machineCommand(name)
	case "completion":
		return withoutStatus(c.completion)
	case "help":
		return c.help
	}
	return nil
}

func withoutStatus(command func([]string) error) func([]string) (int, error) {
	return func(args []string) (int, error) { return 0, command(args) }
}

// help shows that of the subcommand which args name, or else bromo's own.
func (c cli) help(args []string) (status int, err error) {
	command := c.run
	if len(args) > 0 && c.subcommand(args[0]) != nil {
		command = c.subcommand(args[0])
	}
	return command([]string{"--help"})
}

func (c cli) run(args []string) (status int, err error) {
	opts, err := options.Parse(args, c.getenv)
	if err != nil {
		return 1, err
	}
	for _, note := range opts.Notes {
		fmt.Fprintln(c.stderr, note)
	}
	switch {
	case opts.Help != options.Nowhere:
		fmt.Fprint(c.stream(opts.Help), help)
		return 0, nil
	case opts.Action == options.PrintOnly:
		jdk, err := c.findJDK(c.getenv)
		if err == nil && opts.ShowSettings != "" { // which is how scripts ask for java.home
			opts.Action = options.ValidateModules // which boots, and runs nothing
			if status, err = c.launch(opts, jdk); err != nil {
				return status, err
			}
		}
		c.printVersion(opts, jdk, err)
		return status, nil
	case opts.Action == options.MissingMain:
		fmt.Fprint(c.stderr, usage+"\nbromo --help lists the options.\n")
		return 1, nil
	}
	jdk, err := c.findOrInstallJDK(opts.Offline)
	if err != nil {
		return 1, err
	}
	opts.StandIn = standInFor(jdk)
	if opts.Version != options.Nowhere {
		c.printVersion(opts, jdk, nil)
	}
	if path := c.getenv("BROMO_CPUPROFILE"); path != "" {
		return c.launchProfiled(opts, jdk, path)
	}
	return c.launch(opts, jdk)
}

// launchProfiled writes a CPU profile of bromo itself, for go tool pprof.
func (c cli) launchProfiled(opts *options.Options, jdk classpath.JDK, path string) (status int, err error) {
	file, err := os.Create(path)
	if err != nil {
		return 1, fmt.Errorf("BROMO_CPUPROFILE: %w", err)
	}
	if err = pprof.StartCPUProfile(file); err == nil {
		status, err = c.launch(opts, jdk)
		pprof.StopCPUProfile()
	}
	return status, errors.Join(err, file.Close())
}

func (c cli) stream(s options.Stream) io.Writer {
	if s == options.Stdout {
		return c.stdout
	}
	return c.stderr
}
