//go:build !linux

package main

import (
	"os"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/platform"
)

func main() {
	os.Exit(newCLI(func(*options.Options, classpath.JDK) (int, error) { return 1, platform.CheckRunsJava() }).start(os.Args))
}

func (cli) machineCommand(string) func(args []string) (status int, err error) {
	return func([]string) (int, error) { return 1, platform.CheckRunsJava() }
}
