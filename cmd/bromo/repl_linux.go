package main

import (
	"os"
	"os/exec"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/repl"
	"github.com/bromo-vm/bromo/internal/repl/engine"
)

// asEngine is the first argument of the process that runs a REPL's snippets.
const asEngine = "--engine"

func (c cli) repl(args []string) (status int, err error) {
	if len(args) > 0 && args[0] == asEngine {
		return c.replEngine(args[1:])
	}
	self, err := os.Executable()
	if err != nil {
		return 1, err
	}
	return repl.Command{
		Stdin: os.Stdin, Stdout: c.stdout, Stderr: c.stderr, Getenv: c.getenv,
		FindJDK: func(offline bool) (classpath.JDK, error) { return c.findOrInstallJDK(offline) },
		Engine: func(vmArgs []string) *exec.Cmd {
			command := exec.Command(self, append([]string{"repl", asEngine}, vmArgs...)...)
			command.Args[0] = "bromo" // the file may have the name of another command
			return command
		},
	}.Run(args)
}

func (c cli) replEngine(vmArgs []string) (status int, err error) {
	opts, err := repl.EngineOptions(vmArgs, c.getenv)
	if err != nil {
		return 1, err
	}
	jdk, err := c.findJDK(c.getenv)
	if err != nil {
		return 1, err
	}
	return engine.Serve(opts, jdk)
}
