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
	"github.com/bromo-vm/bromo/internal/java/parallel"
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
  --release N                 the language, class library and class files of Java 8 to 25
  -source N, -target N        only the language; only the class files
  -g, -g:none, -g:lines,vars,source
                              which debug tables to write
  -parameters                 keep the names of parameters for reflection
  -encoding NAME              the encoding of the sources; by default, UTF-8
  -implicit:none              write no classes for sources that were not named
  -nowarn, -Werror            hide warnings; fail on them
  -Xlint:<key>,-<key>         turn on or off: deprecation, unchecked, rawtypes, removal, dep-ann, strictfp, identity
  -Xmaxerrs N, -Xmaxwarns N   how many errors and warnings to show
  -XDstringConcat=inline      join strings without invokedynamic
  @FILE                       read more arguments from a file

Modules:
  -p, --module-path PATH      where to find other modules
  --module-source-path PATH   where to find the sources of several modules
  -m, --module NAMES          compile what has changed in those modules
  --add-modules, --limit-modules, --add-exports, --add-reads, --patch-module,
  --module-version, --upgrade-module-path, --system
                              as for javac

javac's other options are taken too. For annotation processors, plug-ins, preview features
and the like, the JDK's compiler does the work, running on bromo.
`

// Command is what the compiler's command line takes from its surroundings.
type Command struct {
	Stdout, Stderr io.Writer
	Colour         bool // Stderr is a terminal
	Getenv         func(string) string
	FindJDK        func() (classpath.JDK, error)
	// Prepare is told how many files are about to be compiled.
	Prepare func(files int)
	// RunJava runs a command line of the java launcher on bromo, and returns its exit status.
	RunJava func(args []string) int
}

// Run does what javac would with args, and returns its exit status.
func (c Command) Run(args []string) int {
	options, err := ParseOptions(args, c.Getenv)
	switch {
	case err != nil:
		return c.misused(err)
	case options.ForJDK != "":
		return c.handOver(options, args)
	case options.Help:
		fmt.Fprint(c.Stdout, help)
		return exitOK
	case options.Files == nil && options.Modules.Compile == nil && !options.Version:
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
	options.command = true
	c.Prepare(len(options.Files))
	result, err := Compile(options, image)
	switch {
	case errors.Is(err, errForJDK):
		return c.handOver(options, args)
	case errors.As(err, new(usageError)):
		return c.misused(err)
	case err != nil:
		return c.failed(exitErrors, err)
	}
	if !result.Report(c.Stderr, options, c.Colour) {
		return exitErrors
	}
	if err := write(result.Classes, options); err != nil {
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

// write saves classes in their packages' folders in the output folder, or without one, beside their sources.
func write(classes []Class, options *Options) error {
	errs := make([]error, len(classes))
	parallel.Each(len(classes), func(_ *struct{}, i int) {
		class := classes[i]
		file := filepath.Join(options.Output, class.Name+".class")
		if options.Modules.SourcePath != nil {
			file = filepath.Join(options.Output, class.Module, class.Name+".class")
		} else if options.Output == "" {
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
