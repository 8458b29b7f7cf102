package main

import (
	"os"

	"github.com/bromo-vm/bromo/internal/bundle"
	"github.com/bromo-vm/bromo/internal/launch"
)

func main() {
	c := newCLI(launch.Run)
	if bundle.IsRunning() {
		os.Exit(c.runBuilt(os.Args[1:]))
	}
	os.Exit(c.start(os.Args))
}

// machineCommand returns one of the subcommands that import the VM, and so are built only for Linux.
func (c cli) machineCommand(name string) func(args []string) (status int, err error) {
	switch name {
	case "repl":
		return c.repl
	case "explain":
		return c.explain
	case "build":
		return withoutStatus(c.build)
	case "pack":
		return withoutStatus(c.pack)
	case "compare":
		return c.compare
	}
	return withoutStatus(c.cache)
}
