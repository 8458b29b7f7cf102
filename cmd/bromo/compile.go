package main

import (
	"runtime"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java"
	"github.com/bromo-vm/bromo/internal/java/diag"
)

// compile runs the Java source compiler, and returns javac's exit status.
func (c cli) compile(args []string) int {
	if c.getenv("GOGC") == "" {
		// Trees and symbols live until the end, so early collections would find little. The ballast puts them off,
		// and costs no memory because it is never touched.
		ballast := make([]byte, 96<<20)
		defer runtime.KeepAlive(ballast)
	}
	return java.Command{
		Stdout: c.stdout, Stderr: c.stderr, Getenv: c.getenv,
		Colour:  diag.WantsColour(c.stderr, c.getenv),
		RunJava: func(args []string) int { return c.main(append([]string{"run"}, args...)) },
		FindJDK: func() (classpath.JDK, error) { return c.findJDK(c.getenv) },
	}.Run(args)
}
