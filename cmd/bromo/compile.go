package main

import (
	"runtime/debug"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java"
)

// compile runs the Java source compiler, and returns javac's exit status.
func (c cli) compile(args []string) int {
	if c.getenv("GOGC") == "" {
		// Trees and symbols live until the end, so frequent collections would find little.
		defer debug.SetGCPercent(debug.SetGCPercent(300))
	}
	return java.Command{
		Stdout: c.stdout, Stderr: c.stderr, Getenv: c.getenv,
		Colour:  isTerminal(c.stderr) && c.getenv("NO_COLOR") == "",
		FindJDK: func() (classpath.JDK, error) { return c.findJDK(c.getenv) },
	}.Run(args)
}
