package main

import (
	"os"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/launch"
)

func main() {
	c := cli{stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, findJDK: classpath.FindJDK, launch: launch.Run}
	os.Exit(c.main(os.Args[1:]))
}
