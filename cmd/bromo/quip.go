package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"testing/fstest"

	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/quip"
)

const quipUsage = `Usage: bromo quip [options] <file.qs, or - for standard input>

Runs a QuipScript program, line by line unless an option says otherwise.

  --compile                   compile it to a class, and run that at once
  --to class|js               compile it to a class file or to JavaScript, and run nothing
  -o <file>                   the file that --to writes, in place of name.class or name.js
  --optimise                  compile it so that only constant prints remain
  --offline                   never download a JDK

A program has one string, empty at first. +text appends, -N removes the last N characters,
a line that starts with p prints, and # lines and blank lines do nothing.
`

func (c cli) quip(args []string) (status int, err error) {
	flags := flag.NewFlagSet("quip", flag.ContinueOnError)
	compile, optimise, offline := flags.Bool("compile", false, ""), flags.Bool("optimise", false, ""), flags.Bool("offline", false, "")
	flags.BoolVar(optimise, "optimize", false, "")
	target, output := flags.String("to", "", ""), flags.String("o", "", "")
	path, err := c.parseFileCommand(flags, quipUsage, args)
	if path == "" {
		return 0, err
	}
	if (*target != "" || *output != "") && *target != "class" && *target != "js" {
		return 1, errors.New("to write a file, give --to class or --to js")
	}
	source, err := openInput(path)
	if err != nil {
		return 1, err
	}
	defer func() { _ = source.Close() }()

	var program quip.Program
	interpret := !*compile && !*optimise && *target == ""
	if interpret {
		err = quip.Interpret(source, c.stdout)
	} else if program, err = quip.Parse(source); err == nil && *optimise {
		program, err = program.Optimise()
	}
	switch {
	case err != nil:
		return 1, fmt.Errorf("%s: %w", path, err)
	case interpret:
		return 0, nil
	case *target == "js":
		return 0, c.writeOutput(cmp.Or(*output, quip.ClassName(path)+".js"), path, program.JavaScript())
	case *target == "class":
		return 0, c.writeQuipClasses(program, path, cmp.Or(*output, quip.ClassName(path)+".class"))
	}
	return c.runQuip(program, path, *offline)
}

func (c cli) writeQuipClasses(program quip.Program, path, output string) error {
	name := quip.ClassName(output)
	if filepath.Base(output) != name+".class" {
		return fmt.Errorf("a class file has the name of its class, such as %s.class, and not %s", name, filepath.Base(output))
	}
	classes, err := program.Classes(name, path)
	for _, class := range classes {
		if err == nil {
			err = c.writeOutput(filepath.Join(filepath.Dir(output), class.Name+".class"), path, class.Bytes)
		}
	}
	return err
}

func (c cli) runQuip(program quip.Program, path string, offline bool) (status int, err error) {
	opts, err := c.quipOptions(program, path, nil)
	if err != nil {
		return 1, err
	}
	jdk, err := c.findOrInstallJDK(offline)
	if err != nil {
		return 1, err
	}
	return c.launch(opts, jdk)
}

// quipOptions returns the options that run a program's classes from memory, in a folder that only the VM sees.
func (c cli) quipOptions(program quip.Program, path string, vmArgs []string) (*options.Options, error) {
	const folder = "/proc/bromo/quip"
	classes, err := program.Classes(quip.ClassName(path), path)
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{}
	for _, class := range classes {
		files[class.Name+".class"] = &fstest.MapFile{Data: class.Bytes, Mode: 0o444}
	}
	opts, err := options.Parse(slices.Concat([]string{"--cache=jdk"}, vmArgs, []string{"-cp", folder, classes[0].Name}), c.getenv)
	if err == nil {
		opts.Mounts = map[string]fs.FS{folder: files}
	}
	return opts, err
}
