package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/bromo-vm/bromo/internal/launch/options"
)

// parseFileCommand reads the command line of a tool that takes one file, with options before it or after it. It returns
// no file if it printed the usage, as asked.
func (c cli) parseFileCommand(flags *flag.FlagSet, usage string, args []string) (file string, err error) {
	files, err := parseMixed(flags, args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(c.stdout, usage)
		return "", nil
	case err != nil:
		return "", err
	case len(files) != 1 || files[0] == "":
		return "", fmt.Errorf("bromo %s takes one file; see bromo %[1]s --help", flags.Name())
	}
	return files[0], nil
}

// parseMixed returns the words that are no options, among which those may come anywhere.
func parseMixed(flags *flag.FlagSet, args []string) (words []string, err error) {
	flags.SetOutput(io.Discard)
	for err = flags.Parse(args); err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) {
		words = append(words, flags.Arg(0))
	}
	if err != nil {
		return nil, fmt.Errorf("%w; see bromo %s --help", err, flags.Name())
	}
	return words, nil
}

// parseBeforeProgram reads a tool's own options from among the VM's, up to the program. It returns the other arguments.
func parseBeforeProgram(flags *flag.FlagSet, args []string) (rest []string, err error) {
	for len(args) > 0 {
		name, value, joined := strings.Cut(args[0], "=")
		own := flags.Lookup(strings.TrimLeft(name, "-"))
		if own == nil || name[0] != '-' || !awaitsProgram(rest) {
			rest, args = append(rest, args[0]), args[1:]
			continue
		}
		switch args = args[1:]; {
		case joined:
		case own.DefValue == "false":
			value = "true"
		case len(args) > 0:
			value, args = args[0], args[1:]
		}
		if value == "" {
			return nil, fmt.Errorf("%s needs a value", name)
		}
		if own.Value.Set(value) != nil {
			return nil, fmt.Errorf("%s cannot be %q; see bromo %s --help", name, value, flags.Name())
		}
	}
	return rest, nil
}

// awaitsProgram reports whether args are whole options of the VM, and name no program yet.
func awaitsProgram(args []string) bool {
	opts, err := options.Parse(args, func(string) string { return "" })
	return err == nil && opts.Action == options.MissingMain
}

// openInput opens a file, or standard input for "-".
func openInput(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(path)
}

// writeOutput writes what was made from the file at input, but never over it. "-" is standard output.
func (c cli) writeOutput(path, input string, content []byte) error {
	if path == "-" {
		_, err := c.stdout.Write(content)
		return err
	}
	source, _ := os.Stat(input)
	if target, err := os.Stat(path); err == nil && os.SameFile(source, target) {
		return fmt.Errorf("writing %s would replace the source", path)
	}
	return os.WriteFile(path, content, 0o666)
}
