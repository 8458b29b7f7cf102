package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/bromo-vm/bromo/internal/account"
	"github.com/bromo-vm/bromo/internal/bundle"
	"github.com/bromo-vm/bromo/internal/classpath"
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
  --target <target>           linux/amd64 or linux/arm64, in place of this machine's kind
  --target-runtime <path>     the target's release archive of this version of bromo, or a folder
                              of its source; otherwise Go builds it
  --target-jdk <folder>       carry this JDK 25's class library, in place of the one that bromo uses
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
	var target, targetJDK string
	flags := flag.NewFlagSet("build", flag.ContinueOnError)
	flags.StringVar(&target, "target", "", "")
	flags.StringVar(&targetJDK, "target-jdk", "", "")
	flags.StringVar(&request.Runtime, "target-runtime", "", "")
	args, err := parseBeforeProgram(flags, args)
	if err == nil && target != "" {
		request.Target, err = bundle.ParseTarget(target)
	}
	if err != nil {
		return err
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
	if request.JDK, err = c.carriedJDK(targetJDK, opts.Offline); err != nil {
		return err
	}
	request.Cached = c.cachedAccount(opts)
	size, err := bundle.Build(request)
	if err == nil {
		fmt.Fprintf(c.stderr, "Wrote %s, %.1f MB\n", request.Output, megabytes(size))
	}
	return err
}

// carriedJDK returns the JDK in a folder, or without one the JDK that bromo runs on.
func (c cli) carriedJDK(folder string, offline bool) (classpath.JDK, error) {
	if folder == "" {
		jdk, err := c.findOrInstallJDK(offline)
		if err != nil {
			err = fmt.Errorf("the class library to carry is missing: %w; --target-jdk also takes one", err)
		}
		return jdk, err
	}
	jdk, err := bundle.ReadTargetJDK(folder)
	if err != nil {
		err = fmt.Errorf("--target-jdk: %w", err)
	}
	return jdk, err
}

// cachedAccount returns what runs on this machine have learned of a program, or nil.
func (c cli) cachedAccount(opts *options.Options) *account.Account {
	jdk, noJDK := c.findJDK(c.getenv)
	caches, noCache := image.Locate(c.getenv)
	if noJDK != nil || noCache != nil {
		return nil
	}
	return caches.Account(launch.ProgramRecipe(opts, jdk))
}

// runBuilt is the whole command line of a stand-alone executable: every argument is the program's.
func (c cli) runBuilt(args []string) int {
	abort := func(err error) {
		fmt.Fprintln(c.stderr, "Error:", err)
		os.Exit(1)
	}
	status, err := bundle.Run(bundle.Process{Args: args, Getenv: c.getenv, Stdout: c.stdout, Stderr: c.stderr, Abort: abort})
	if err != nil {
		abort(err)
	}
	return status
}
