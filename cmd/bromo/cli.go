// Command bromo runs Java programs, as the java command does. See bromo --help.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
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
		switch args[0] {
		case "compile":
			return c.compile(args[1:]), nil
		case "repl":
			return c.repl(args[1:])
		case "explain":
			return c.explain(args[1:])
		case "disasm":
			return c.disasm(args[1:]), nil
		case "build":
			return 0, c.build(args[1:])
		case "compare":
			return c.compare(args[1:])
		case "tombstone":
			return 0, c.tombstone(args[1:])
		case "quip":
			return c.quip(args[1:])
		case "jdk":
			return 0, c.jdk(args[1:])
		case "cache":
			return 0, c.cache(args[1:])
		case "help":
			return c.run([]string{"--help"})
		case "run":
			args = args[1:]
		}
	}
	return c.run(args)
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
