package main

import (
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/disasm"
)

// disasm shows class files, and returns javap's exit status.
func (c cli) disasm(args []string) int {
	return disasm.Command{
		Stdout: c.stdout, Stderr: c.stderr, Getenv: c.getenv,
		FindJDK: func() (classpath.JDK, error) { return c.findJDK(c.getenv) },
	}.Run(args)
}
