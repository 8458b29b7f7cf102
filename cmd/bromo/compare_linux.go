package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/compare"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

const compareUsage = `Usage: bromo compare [options] <what would follow bromo, or a .qs file>

Runs a program several times by each route, checks that the results agree, and shows what each cost.
These options come before the program:

  --routes <list>             any of interpreter,baseline,tiered,cached,built,java
  --json                      print the figures and curves as JSON
  --runs <n>                  time each route n times; otherwise three, or fewer if it is slow
  --timeout <time>            stop a run after this long, such as 30s; otherwise 5m
  --java <command>            the java to run, in place of that of the JDK that bromo uses
  --in-place                  run in this folder, and not in a fresh copy of it each time
`

// asTranslator is the first argument of the process that compiles a compared program's source.
const asTranslator = "--translate-into"

func (c cli) compare(args []string) (status int, err error) {
	if len(args) > 2 && args[0] == asTranslator {
		return 0, c.translateForCompare(args[1], args[2:])
	}
	request := compare.Request{Stdin: os.Stdin, Environment: os.Environ(), Progress: c.stderr}
	flags := flag.NewFlagSet("compare", flag.ContinueOnError)
	routes, asJSON := flags.String("routes", "", ""), flags.Bool("json", false, "")
	flags.IntVar(&request.Runs, "runs", 0, "")
	flags.DurationVar(&request.Timeout, "timeout", 5*time.Minute, "")
	flags.StringVar(&request.Java, "java", "", "")
	flags.BoolVar(&request.InPlace, "in-place", false, "")
	if args, err = parseBeforeProgram(flags, args); err != nil {
		return 1, err
	}
	if request.Routes, err = compare.ParseRoutes(*routes); err != nil {
		return 1, err
	}
	switch request.Options, err = options.Parse(args, c.getenv); {
	case err != nil:
		return 1, err
	case request.Options.Help != options.Nowhere:
		fmt.Fprint(c.stdout, compareUsage)
		return 0, nil
	case request.Options.Action != options.RunMain:
		return 1, errors.New("bromo compare needs a program: Main.java, prog.qs, -jar app.jar, -cp classes Main or -m module")
	case request.Runs < 0 || request.Timeout <= 0:
		return 1, errors.New("--runs and --timeout must be positive")
	}
	request.Translator = func(folder string) []string { return slices.Concat([]string{"compare", asTranslator, folder}, args) }
	if term.IsTerminal(int(os.Stdin.Fd())) {
		request.Stdin = strings.NewReader("")
	}
	if err := c.findComparedCommands(&request); err != nil {
		return 1, err
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	report, err := compare.Run(ctx, request)
	if report == nil {
		return 1, err
	}
	if !report.Agree {
		status = 1
	}
	return status, errors.Join(err, printReport(c.stdout, report, *asJSON))
}

// findComparedCommands prefers the java with the same class library to that in PATH, which may be older, or bromo.
func (c cli) findComparedCommands(request *compare.Request) (err error) {
	if request.JDK, err = c.findOrInstallJDK(request.Options.Offline); err != nil {
		return err
	}
	if request.Java == "" {
		request.Java = filepath.Join(request.JDK.Home, "bin", "java")
	} else if request.Java, err = exec.LookPath(request.Java); err != nil {
		return fmt.Errorf("--java: %w", err)
	}
	if request.Java, err = filepath.Abs(request.Java); err == nil {
		request.Bromo, err = os.Executable()
	}
	return err
}

func printReport(out io.Writer, report *compare.Report, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(out).Encode(report)
	}
	_, err := io.WriteString(out, report.String())
	return err
}

func (c cli) translateForCompare(folder string, args []string) error {
	return c.withSettings(args, func(opts *options.Options, jdk classpath.JDK) error {
		main, err := compare.Translate(opts, jdk, folder)
		fmt.Fprintln(c.stdout, main)
		return err
	})
}
