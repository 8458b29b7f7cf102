package main

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/bromo-vm/bromo/internal/bind"
	"github.com/bromo-vm/bromo/internal/classpath"
)

const bindUsage = `Usage: bromo bind [options] <classes>...

Generates typed Go wrappers for Java classes, from the JDK or a class path. Each of the classes is:
  java.util.Map.Entry         a class
  java.sql.Date=Day           a class, and the name of its Go type
  java.lang.Math#max,PI       some members of a class; its constructors are "new"
  java.util.*, java.util.**   the public classes of a package; and those of the packages below it
  lib/library.jar             the public classes of a jar

  -o <file.go>                the file to write, in place of standard output
  --package <name>            its package; by default that of go generate, or else the file's folder
  -cp, --class-path <path>    folders and jars, separated by ':'; 'lib/*' is every jar in lib
  --nullable <class#member>   make a member's strings *string, so that they can be null; * matches anything
`

func (c cli) bind(args []string) (err error) {
	request := bind.Request{Warn: func(format string, args ...any) { fmt.Fprintf(c.stderr, "Warning: "+format+"\n", args...) }}
	flags := flag.NewFlagSet("bind", flag.ContinueOnError)
	output := flags.String("o", "-", "")
	flags.StringVar(&request.Package, "package", "", "")
	for _, name := range []string{"cp", "classpath", "class-path"} {
		flags.Func(name, "", func(path string) error {
			request.ClassPath = append(request.ClassPath, classpath.Split(path)...)
			return nil
		})
	}
	flags.Func("nullable", "", func(pattern string) error {
		request.Nullable = append(request.Nullable, pattern)
		return nil
	})
	if request.Patterns, err = parseMixed(flags, args); errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(c.stdout, bindUsage)
		return nil
	} else if err != nil {
		return err
	} else if request.Patterns == nil {
		return errors.New("bromo bind needs the classes to wrap; see bromo bind --help")
	}
	request.Package = cmp.Or(request.Package, c.packageOf(*output))
	jdk, err := c.findJDK(c.getenv)
	if err == nil {
		request.JDK, err = classpath.OpenImage(jdk.ImagePath())
	}
	if err != nil {
		return err
	}
	source, err := bind.Generate(request)
	if err = errors.Join(err, request.JDK.Close()); err != nil {
		return err
	}
	return c.writeWrappers(*output, source)
}

// packageOf guesses the package of a Go file. go generate runs in the folder of the package that it names.
func (c cli) packageOf(file string) string {
	if name := c.getenv("GOPACKAGE"); name != "" && filepath.Dir(file) == "." {
		return name
	} else if file == "-" {
		return "main"
	}
	folder, _ := filepath.Abs(filepath.Dir(file)) // without which the user is asked for a name
	return filepath.Base(folder)
}

// writeWrappers replaces only a file that bromo bind has written.
func (c cli) writeWrappers(file string, source []byte) error {
	if old, _ := os.ReadFile(file); file != "-" && len(old) > 0 && !bytes.Contains(old, bytes.TrimSpace([]byte(bind.Header))) {
		return fmt.Errorf("%s was not written by bromo bind, so it is not replaced", file)
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return c.writeOutput(file, "", source)
}
