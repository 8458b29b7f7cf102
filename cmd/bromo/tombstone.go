package main

import (
	"flag"
	"fmt"

	"github.com/bromo-vm/bromo/internal/tombstone"
)

const tombstoneUsage = `Usage: bromo tombstone [-o <file.svg>] [--check] <file, or - for standard input>

Checks that programs, translators, interpreters and machines fit together, and draws them.

  -o <file>                   write the SVG there, and not to standard output
  --check                     in place of the SVG, print each step and what it produces

The notation has one statement a line. Put quotes around a name with spaces; # starts a comment.
  machine x86
  program sort.c in C
  translator cc from C to x86 in x86
  interpreter emulator for ARM in x86
  subset C89 of C
  caption "What the next step shows"
  translate sort.c with cc on x86 giving sort
  run sort on x86             or on interpreters: run game on emulator on x86
`

func (c cli) tombstone(args []string) error {
	flags := flag.NewFlagSet("tombstone", flag.ContinueOnError)
	output, check := flags.String("o", "-", ""), flags.Bool("check", false, "")
	path, err := c.parseFileCommand(flags, tombstoneUsage, args)
	if path == "" {
		return err
	}
	input, err := openInput(path)
	if err != nil {
		return err
	}
	defer func() { _ = input.Close() }()
	diagram, err := tombstone.Parse(input)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if *check {
		for _, step := range diagram.Steps() {
			if _, err := fmt.Fprintln(c.stdout, step); err != nil {
				return err
			}
		}
		if *output == "-" {
			return nil
		}
	}
	return c.writeOutput(*output, path, []byte(diagram.SVG()))
}
