package main

import (
	"os"
	"path/filepath"

	"github.com/bromo-vm/bromo/internal/bundle"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/launch"
)

func main() {
	c := cli{stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, findJDK: classpath.FindJDK, launch: launch.Run}
	if bundle.IsRunning() {
		os.Exit(c.runBuilt(os.Args[1:]))
	}
	if isJDKCommand(filepath.Base(os.Args[0])) {
		os.Exit(c.jdkCommand(os.Args[0], os.Args[1:]))
	}
	os.Exit(c.main(os.Args[1:]))
}
