package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
)

// parseFileCommand reads the command line of a tool that takes one file, with options before it or after it. It returns
// no file if it printed the usage, as asked.
func (c cli) parseFileCommand(flags *flag.FlagSet, usage string, args []string) (file string, err error) {
	flags.SetOutput(io.Discard)
	var files []string
	for err = flags.Parse(args); err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) {
		files = append(files, flags.Arg(0))
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(c.stdout, usage)
		return "", nil
	case err != nil:
		return "", fmt.Errorf("%w; see bromo %s --help", err, flags.Name())
	case len(files) != 1 || files[0] == "":
		return "", fmt.Errorf("bromo %s takes one file; see bromo %[1]s --help", flags.Name())
	}
	return files[0], nil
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
