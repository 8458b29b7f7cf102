package main

import (
	"errors"
	"flag"
	"fmt"

	"github.com/bromo-vm/bromo/internal/bundle"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

const packUsage = `Usage: bromo pack -o <file> [options]

Writes the class library as one file for a Go program to embed, so that it needs no JDK.
By default that has all of Java SE.

  -o <file>                   the file to write
  -cp, --class-path <path>    carry the modules that these folders and jars need too
  --add-modules <modules>     carry these modules too; ALL-DEFAULT is all of them
  --minimal                   carry only those, and what every program needs
  --target <target>           linux/amd64 or linux/arm64, in place of this machine's kind
  --target-jdk <folder>       carry this JDK 25's class library, in place of the one that bromo uses
  --cache=off                 leave out the booted VM, for a smaller file and a slower start
  --add-opens and the like    prepare a quick start for VMs that have these options
`

func (c cli) pack(args []string) error {
	request := bundle.Request{Log: c.stderr}
	flags := flag.NewFlagSet("pack", flag.ContinueOnError)
	flags.StringVar(&request.Output, "o", "", "")
	minimal, target, targetJDK := flags.Bool("minimal", false, ""), flags.String("target", "", ""), flags.String("target-jdk", "", "")
	args, err := parseBeforeProgram(flags, args)
	if err == nil && *target != "" {
		request.Target, err = bundle.ParseTarget(*target)
	}
	if err == nil {
		request.Options, err = options.Parse(args, func(string) string { return "" })
	}
	switch {
	case err != nil:
		return err
	case request.Options.Help != options.Nowhere:
		fmt.Fprint(c.stdout, packUsage)
		return nil
	case request.Options.Action != options.MissingMain:
		return errors.New("bromo pack takes only options; bromo build is for a program")
	case request.Output == "":
		return errors.New("bromo pack needs -o and the name of the file to write")
	}
	if request.JDK, err = c.carriedJDK(*targetJDK, request.Options.Offline); err != nil {
		return err
	}
	size, err := bundle.WritePack(request, *minimal)
	if err == nil {
		fmt.Fprintf(c.stderr, "Wrote %s, %.1f MB\n", request.Output, megabytes(size))
	}
	return err
}
