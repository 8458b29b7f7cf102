package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/bromo-vm/bromo/internal/bundle"
	"github.com/bromo-vm/bromo/internal/image"
	"github.com/bromo-vm/bromo/internal/launch"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

const buildUsage = `Usage: bromo build -o <file> [options] <program> [--train [arguments]]

Writes one executable that runs the program where there is no JDK. The program and the
options are as for bromo itself, and the options are kept in the executable.

  -o <file>                   the executable to write
  --add-modules <modules>     carry these modules of the JDK too; ALL-DEFAULT is all of them
  --train                     first run the program once, with the arguments that follow it,
                              and compile what it uses; Ctrl-C ends that run
`

func (c cli) build(args []string) error {
	request := bundle.Request{Log: c.stderr}
	args = slices.Clone(args)
	// These two may come before the program or after it. A second of either is the program's own.
	if i := slices.Index(args, "-o"); i >= 0 && i+1 < len(args) {
		request.Output = args[i+1]
		args = slices.Delete(args, i, i+2)
	} else if i >= 0 {
		return errors.New("-o requires the name of the executable to write")
	}
	if i := slices.Index(args, "--train"); i >= 0 {
		request.Train, args = true, slices.Delete(args, i, i+1)
	}
	// Options in the environment are for this machine, and are not to be kept.
	opts, err := options.Parse(args, func(name string) string {
		if name == "CLASSPATH" {
			return c.getenv(name)
		}
		return ""
	})
	switch {
	case err != nil:
		return err
	case opts.Help != options.Nowhere:
		fmt.Fprint(c.stdout, buildUsage)
		return nil
	case opts.Action != options.RunMain:
		return errors.New("bromo build needs a program: -jar app.jar, -cp classes Main, Main.java or -m module")
	case request.Output == "":
		return errors.New("bromo build needs -o and the name of the executable to write")
	case len(opts.Args) > 0 && !request.Train:
		return fmt.Errorf("%q follows the program: options go before it, and arguments are given to the executable, or to --train", opts.Args[0])
	}
	for _, note := range opts.Notes {
		fmt.Fprintln(c.stderr, note)
	}
	request.Options = opts
	if request.JDK, err = c.findOrInstallJDK(opts.Offline); err != nil {
		return err
	}
	if caches, err := image.Locate(c.getenv); err == nil { // or else there is no cache to learn from
		request.Cached = caches.Account(launch.ProgramRecipe(opts, request.JDK))
	}
	size, err := bundle.Build(request)
	if err == nil {
		fmt.Fprintf(c.stderr, "Wrote %s, %.1f MB\n", request.Output, megabytes(size))
	}
	return err
}

// runBuilt is the whole command line of a stand-alone executable: every argument is the program's.
func (c cli) runBuilt(args []string) int {
	abort := func(err error) {
		fmt.Fprintln(c.stderr, "Error:", err)
		os.Exit(1)
	}
	status, err := bundle.Run(bundle.Process{Args: args, Getenv: c.getenv, Stderr: c.stderr, Abort: abort})
	if err != nil {
		abort(err)
	}
	return status
}
