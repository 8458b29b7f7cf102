package java

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/bromo-vm/bromo/internal/classpath"
)

// javac's exit statuses.
const (
	exitOK = iota
	exitErrors
	exitUsage
	exitSystem
)

const usage = "Usage: bromo compile <options> <source files>\n"

const help = usage + `
  -d DIR                      where the class files go; by default, beside their sources
  -cp, --class-path PATH      where to find other classes, and their sources
  -sourcepath PATH            where to find the sources of other classes
  --patch-module MODULE=PATH  compile the sources as part of a module of the JDK
  --release N                 the class file version, from 11 to 25
  -g, -g:none, -g:lines,vars,source
                              which debug tables to write
  -parameters                 keep the names of parameters for reflection
  -encoding NAME              UTF-8, US-ASCII, ISO-8859-1 or windows-1252
  -nowarn, -Werror            hide warnings; fail on them
  -Xmaxerrs N                 how many errors to show
  -XDstringConcat=inline      join strings without invokedynamic
  @FILE                       read more arguments from a file
`

// Command is what the compiler's command line takes from its surroundings.
type Command struct {
	Stdout, Stderr io.Writer
	Colour         bool // Stderr is a terminal
	Getenv         func(string) string
	FindJDK        func() (classpath.JDK, error)
}

// Run does what javac would with args, and returns its exit status.
func (c Command) Run(args []string) int {
	options, err := ParseOptions(args, c.Getenv)
	switch {
	case err != nil:
		return c.misused(err)
	case options.Help:
		fmt.Fprint(c.Stdout, help)
		return exitOK
	case options.Files == nil && !options.Version:
		return c.misused(errors.New("no source files"))
	}
	jdk, err := c.FindJDK()
	if err != nil {
		return c.failed(exitSystem, err)
	}
	if options.Version {
		fmt.Fprintln(c.Stdout, "javac", jdk.Version)
	}
	image, err := classpath.OpenImage(jdk.ImagePath())
	if err != nil {
		return c.failed(exitSystem, err)
	}
	defer image.Close() //nolint:errcheck // it was only read
	result, err := Compile(options, image)
	if err != nil {
		return c.misused(err)
	}
	if !result.Report(c.Stderr, options, c.Colour) {
		return exitErrors
	}
	if err := write(result.Classes, options.Output); err != nil {
		return c.failed(exitErrors, err)
	}
	return exitOK
}

func (c Command) failed(status int, err error) int {
	fmt.Fprintln(c.Stderr, "error:", err)
	return status
}

func (c Command) misused(err error) int {
	defer fmt.Fprint(c.Stderr, usage+"use --help for a list of possible options\n")
	return c.failed(exitUsage, err)
}

// write saves classes in their packages' folders under output, or if that is empty, beside their sources.
func write(classes []Class, output string) error {
	errs := make([]error, len(classes))
	parallel(len(classes), func(_ *struct{}, i int) {
		class := classes[i]
		file := filepath.Join(output, class.Name+".class")
		if output == "" {
			file = filepath.Join(filepath.Dir(class.Source), path.Base(class.Name)+".class")
		}
		err := os.WriteFile(file, class.Bytes, 0o666)
		if os.IsNotExist(err) {
			if err = os.MkdirAll(filepath.Dir(file), 0o777); err == nil {
				err = os.WriteFile(file, class.Bytes, 0o666)
			}
		}
		if err != nil {
			errs[i] = fmt.Errorf("error while writing %s: %w", class.Name, err)
		}
	})
	return cmp.Or(errs...)
}
