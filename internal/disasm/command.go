package disasm

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"

	"github.com/bromo-vm/bromo/internal/classpath"
)

// javap's exit statuses.
const (
	exitOK = iota
	exitError
	exitUsage
)

const usage = "Usage: bromo disasm [options] <class files, jars or class names>\n"

const help = usage + `
With none of the first two groups of options, it shows what -c -p -v does.

  -c                          instructions
  -l                          with -c, line numbers and local variables
  -s                          descriptors
  -constants                  the values of constant fields
  -sysinfo                    each file's place, date, size and checksum
  -v, -verbose                instructions, the constant pool and every attribute

  -public, -protected, -package, -p, -private
                              the least access that a member needs to be shown

  -cp, --class-path PATH      where to find classes by name, besides the JDK
  -m, --module MODULE         find them in this module of the JDK
`

// Command is what the disassembler's command line takes from its surroundings.
type Command struct {
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	FindJDK        func() (classpath.JDK, error) // called only for classes of the JDK
}

// request is a command line.
type request struct {
	Options
	classPath, module string
	words             []string
	help              bool
}

func parse(args []string, classPath string) (r request, err error) {
	r.classPath, r.Visibility = classPath, Package
	switches := map[string]*bool{
		"-c": &r.Code, "-l": &r.Tables, "-s": &r.Descriptors, "-constants": &r.Constants, "-sysinfo": &r.FileInfo,
		"-v": &r.Verbose, "-verbose": &r.Verbose, "-h": &r.help, "-?": &r.help, "-help": &r.help, "--help": &r.help,
	}
	levels := map[string]Visibility{"-p": Private, "-private": Private, "-package": Package, "-protected": Protected, "-public": Public}
	values := map[string]*string{
		"-cp": &r.classPath, "-classpath": &r.classPath, "--class-path": &r.classPath, "-m": &r.module, "--module": &r.module,
	}
	chosen := false
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, value, joined := strings.Cut(arg, "=")
		level, isLevel := levels[arg]
		switch {
		case switches[arg] != nil:
			*switches[arg], chosen = true, true
		case isLevel:
			r.Visibility, chosen = level, true
		case values[name] != nil && joined:
			*values[name] = value
		case values[name] != nil:
			if i++; i == len(args) {
				return r, fmt.Errorf("%s requires an argument", arg)
			}
			*values[name] = args[i]
		case strings.HasPrefix(arg, "-"):
			return r, fmt.Errorf("unknown option: %s", arg)
		default:
			r.words = append(r.words, arg)
		}
	}
	if !chosen {
		r.Options = Options{Visibility: Private, Code: true, Verbose: true}
	}
	if r.words == nil && !r.help {
		return r, errors.New("no classes specified")
	}
	return r, nil
}

// Run does what javap would with args, and returns its exit status.
func (c Command) Run(args []string) int {
	r, err := parse(args, c.Getenv("CLASSPATH"))
	switch {
	case err != nil:
		fmt.Fprintf(c.Stderr, "Error: %v\n%suse --help for a list of possible options\n", err, usage)
		return exitUsage
	case r.help:
		fmt.Fprint(c.Stdout, help)
		return exitOK
	}
	var image *classpath.Image
	f := &finder{module: r.module, image: sync.OnceValues(func() (*classpath.Image, error) {
		jdk, err := c.FindJDK()
		if err == nil {
			image, err = classpath.OpenImage(jdk.ImagePath())
		}
		return image, err
	})}
	status := exitError
	if f.path, err = classpath.OpenPath(classpath.Split(r.classPath)); err == nil {
		status, err = c.write(formatAll(f, r))
	}
	if err = errors.Join(err, f.path.Close(), f.opened.Close()); image != nil {
		err = errors.Join(err, image.Close())
	}
	if err != nil {
		fmt.Fprintln(c.Stderr, "Error:", err)
		return exitError
	}
	return status
}

type outcome struct {
	text []byte
	err  error
}

// formatAll formats a few classes at a time, and delivers them in order.
func formatAll(f *finder, r request) <-chan chan outcome {
	outcomes := make(chan chan outcome, 4*runtime.GOMAXPROCS(0))
	go func() {
		defer close(outcomes)
		for _, word := range r.words {
			for load := range f.find(word) {
				result := make(chan outcome, 1)
				outcomes <- result
				go func() { result <- format(load, r.Options) }()
			}
		}
	}()
	return outcomes
}

func format(load loader, options Options) (o outcome) {
	class, err := load()
	if err == nil {
		o.text, err = Format(class, options)
	}
	if o.err = err; err != nil && class.Place != "" {
		o.err = fmt.Errorf("%s: %w", class.Place, err)
	}
	return o
}

func (c Command) write(outcomes <-chan chan outcome) (status int, err error) {
	out := bufio.NewWriterSize(c.Stdout, 64<<10) // it keeps its first error for the last Flush
	for result := range outcomes {
		o := <-result
		_, _ = out.Write(o.text)
		if o.err != nil {
			_ = out.Flush()
			fmt.Fprintln(c.Stderr, "Error:", o.err)
			status = exitError
		}
	}
	return status, out.Flush()
}
