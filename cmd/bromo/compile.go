package main

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java"
	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/platform"
)

// compile runs the Java source compiler, and returns javac's exit status.
func (c cli) compile(args []string) int {
	return java.Command{
		Stdout: c.stdout, Stderr: c.stderr, Getenv: c.getenv,
		Colour:  diag.WantsColour(c.stderr, c.getenv),
		Prepare: c.prepareHeap,
		RunJava: c.runJDKsCompiler,
		FindJDK: func() (classpath.JDK, error) { return c.findJDK(c.getenv) },
	}.Run(args)
}

func (c cli) runJDKsCompiler(args []string) int {
	if err := platform.CheckRunsJava(); err != nil {
		return c.exitStatus(1, fmt.Errorf("this build needs the JDK's own compiler, which is a Java program: %w", err))
	}
	return c.exitStatus(c.run(args))
}

// prepareHeap puts off Go's first collection. Trees and symbols live until the end, so early ones would find little.
func (c cli) prepareHeap(files int) {
	const fewFiles, least, perFile, most = 32, 96 << 20, 200 << 10, 720 << 20
	const laterPercent = 150
	if c.getenv("GOGC") != "" || c.getenv("GOMEMLIMIT") != "" {
		return
	}
	size := least
	if files > fewFiles {
		size = max(least, min(files*perFile, most, int(platform.UsableMemory()/4)))
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(int64(size))
	runtime.AddCleanup(new(*int), func(percent int) {
		debug.SetMemoryLimit(math.MaxInt64)
		debug.SetGCPercent(percent)
	}, laterPercent)
}
