package main

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/bromo-vm/bromo/internal/explain"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/quip"
	"github.com/bromo-vm/bromo/internal/textfile"
)

const explainUsage = `Usage: bromo explain [-o <page>] [--method <name>] [--stage <stage>] [options] <program> [arguments]

Runs a program, and writes a page that shows what happened to its code.

  -o <page>               the page to write, in place of explain.html
  --method <name>         show only these methods: sum, Main, Main.sum or java.lang.String::hashCode
  --stage <stage>         print one stage in place of the page: tokens, tree, types, bytecode, ir or asm
  --source-path <path>    folders with the sources of a program that is run from class files

The other options and the program are as for bromo itself. It can also be a QuipScript file.
`

// explanation is the part of the command line that is for bromo explain.
type explanation struct {
	explain.Request
	output string
	stage  explain.Stage
}

// parse takes its own options from those before the program, and returns the other arguments.
func (e *explanation) parse(args []string) (rest []string, err error) {
	var stage, sourcePath string
	flags := flag.NewFlagSet("explain", flag.ContinueOnError)
	flags.StringVar(&e.output, "o", "", "")
	flags.StringVar((*string)(&e.Method), "method", "", "")
	flags.StringVar(&stage, "stage", "", "")
	flags.StringVar(&sourcePath, "source-path", "", "")
	if rest, err = parseBeforeProgram(flags, args); err != nil {
		return nil, err
	}
	if sourcePath != "" {
		e.SourcePath = filepath.SplitList(sourcePath)
	}
	switch {
	case stage != "" && e.output != "":
		return nil, errors.New("--stage prints in the terminal, so it does not go with -o")
	case stage != "":
		e.stage, err = explain.ParseStage(stage)
	default:
		e.output = cmp.Or(e.output, "explain.html")
	}
	return rest, err
}

// explain runs a program and shows what happened to it. It returns the program's exit status.
func (c cli) explain(args []string) (status int, err error) {
	var e explanation
	if args, err = e.parse(args); err != nil {
		return 1, err
	}
	if e.Options, err = options.Parse(args, c.getenv); err != nil {
		return 1, err
	}
	if e.Options.Help != options.Nowhere {
		fmt.Fprint(c.stdout, explainUsage)
		return 0, nil
	} else if e.Options.Action != options.RunMain {
		fmt.Fprint(c.stderr, explainUsage)
		return 1, nil
	}
	for _, note := range e.Options.Notes {
		fmt.Fprintln(c.stderr, note)
	}
	if e.JDK, err = c.findOrInstallJDK(e.Options.Offline); err != nil {
		return 1, err
	}
	if path := e.Options.Main; quip.IsSource(path) {
		if err := c.compileQuip(&e.Request, path, args[:max(slices.Index(args, path), 0)]); err != nil {
			return 1, err
		}
	}
	e.Options.StandIn = standInFor(e.JDK)
	if e.stage != "" {
		return c.explainStage(e)
	}
	if err := explain.CheckDestination(e.output); err != nil {
		return 1, err
	}
	report, err := explain.Run(e.Request)
	if err != nil {
		return 1, err
	}
	page, err := report.Page()
	if err == nil {
		err = os.WriteFile(e.output, page, 0o666)
	}
	if err == nil {
		fmt.Fprintln(c.stderr, "Wrote", e.output)
	}
	return report.Status, err
}

// compileQuip makes a request that names a QuipScript file one that runs its classes.
func (c cli) compileQuip(request *explain.Request, path string, vmArgs []string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	origin := &explain.Origin{Name: path, Language: "QuipScript"}
	err = textfile.EachLine(bytes.NewReader(text), func(_ int, line string) error {
		origin.Lines = append(origin.Lines, line)
		return nil
	})
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	request.Origin = origin
	program, err := quip.Parse(bytes.NewReader(text))
	if errors.As(err, &origin.Fault) {
		fmt.Fprintf(c.stderr, "%s: %v\n", path, err)
		return nil
	} else if err != nil {
		return err
	}
	request.Options, err = c.quipOptions(program, path, vmArgs)
	return err
}

func (c cli) explainStage(e explanation) (status int, err error) {
	obtain := explain.Read
	if e.stage.NeedsRun() {
		obtain = explain.Run
	}
	report, err := obtain(e.Request)
	if err != nil {
		return 1, err
	}
	err = report.WriteStage(c.stdout, e.stage)
	if !e.stage.NeedsRun() { // a run has printed them
		report.WriteErrors(c.stderr)
	}
	return report.Status, err
}
