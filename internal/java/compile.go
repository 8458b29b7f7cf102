// Package java is the Java source compiler's driver: it takes javac's command line through the stages in its
// sub-packages. Files are parsed in parallel, declared together, and then checked and emitted in parallel.
// Diagnostics and class files do not depend on how the work was shared out, and nothing is written after an error.
package java

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java/check"
	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/emit"
	"github.com/bromo-vm/bromo/internal/java/modules"
	"github.com/bromo-vm/bromo/internal/java/parallel"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

type compilation struct {
	*Options
	opener *modules.Opener
	trees  map[string][]modules.Folder // the module source path
	here   string
	// inspect may be nil.
	inspect Inspector

	units   []check.Unit
	named   int               // how many units were not found by searching
	known   map[string]int    // the units, by absolute path
	general []diag.Diagnostic // about no file
	classes [][]emit.Class    // by unit
}

// usageError is a mistake in the command line.
type usageError struct{ error }

// errForJDK says that a build needs something that only the JDK's compiler does.
var errForJDK = errors.New("this build needs the JDK's compiler")

func newCompilation(options *Options) *compilation {
	c := &compilation{Options: options, known: map[string]int{}, trees: modules.SourceTrees(options.Modules.SourcePath)}
	c.opener = cmp.Or(options.archives, &modules.Opener{Release: options.Emit.Release})
	c.here, _ = os.Getwd()
	for _, text := range options.warnings {
		c.general = append(c.general, diag.Diagnostic{Pos: syntax.NoPos, Severity: diag.Warning, Message: text})
	}
	return c
}

// Compile compiles the sources and files of options against the classes of a JDK's image, and writes nothing.
// An error means that it could not try.
func Compile(options *Options, image *classpath.Image) (*Result, error) {
	return newCompilation(options).run(image)
}

func (c *compilation) run(image *classpath.Image) (result *Result, err error) {
	if c.archives == nil {
		defer func() { err = errors.Join(err, c.opener.Close()) }()
	}
	files, err := c.outdated()
	if err == nil {
		err = c.parse(c.Sources, slices.Concat(c.Files, files))
	}
	if c.named = len(c.units); err == nil && c.named > 0 && !c.failed() {
		err = c.compile(image)
	}
	if err == nil && c.command && c.needsJDK() {
		err = errForJDK
	}
	if err != nil {
		return nil, err
	}
	return c.result(), nil
}

func (c *compilation) compile(image *classpath.Image) error {
	graph, err := c.openGraph(image)
	if err != nil || c.failed() {
		return err
	}
	c.checkGraph(graph)
	return c.translateAll(graph)
}

func (c *compilation) failed() bool {
	return slices.ContainsFunc(c.units, func(u check.Unit) bool { return u.Diags.Errors() > 0 }) ||
		slices.ContainsFunc(c.general, func(d diag.Diagnostic) bool { return d.Severity == diag.Error })
}

func (c *compilation) key(file string) string {
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(c.here, file)
}

// unknown keeps the files that are not yet part of the compilation.
func (c *compilation) unknown(files []string) (fresh []string) {
	for _, file := range files {
		if _, known := c.known[c.key(file)]; !known && file != "" {
			c.known[c.key(file)], fresh = -1, append(fresh, file)
		}
	}
	return fresh
}

// parse adds units for the texts, and for those of the files that have none.
func (c *compilation) parse(texts []Source, files []string) error {
	files = c.unknown(files)
	n := len(texts) + len(files)
	units, errs := make([]check.Unit, n), make([]error, n)
	parallel.Each(n, func(parser *syntax.Parser, i int) {
		unit := &units[i]
		if i < len(texts) {
			unit.Diags, unit.AnyName = diag.NewList(diag.NewSource(texts[i].Name, texts[i].Text)), texts[i].AnyName
		} else {
			unit.Diags, errs[i] = readSource(files[i-len(texts)], c.Encoding)
		}
		if errs[i] == nil {
			defer survive(unit.Diags)
			if unit.File = parser.Parse(unit.Diags); c.Level < classpath.Release {
				syntax.CheckRelease(unit.File, c.Level, unit.Diags)
			}
			if c.inspect != nil {
				c.inspect(*unit, nil, nil)
			}
		}
	})
	for i, file := range files {
		c.known[c.key(file)] = len(c.units) + len(texts) + i
	}
	c.units = append(c.units, units...)
	return cmp.Or(errs...)
}

// translate checks and emits the units, and returns the classes that were looked for in vain.
func (c *compilation) translate(graph *modules.Graph) (missing []string) {
	defer survive(c.units[0].Diags)
	program := check.Declare(check.Config{Modules: graph, Lint: c.lint()}, c.units)
	c.classes = make([][]emit.Class, len(c.units))
	if c.OnlyNamed {
		c.classes = c.classes[:c.named]
	}
	declared := !c.failed()
	parallel.Each(len(c.classes), func(info *types.Info, i int) {
		diags := c.units[i].Diags
		defer survive(diags)
		if program.CheckInto(info, i); declared && diags.Errors() == 0 {
			check.Level(program.Universe, info, c.Level, diags)
			c.classes[i] = emit.File(program.Universe, info, diags, c.Emit)
		}
		if c.inspect != nil {
			c.inspect(c.units[i], info, c.classes[i])
		}
	})
	return program.Universe.Missing()
}

func (c *compilation) lint() diag.Lint {
	const strictSince = 17 // from then on, strictfp means nothing
	if c.Level < strictSince {
		return diag.Enabled(c.Lint) &^ diag.Strictfp
	}
	return diag.Enabled(c.Lint)
}

// survive turns a defect of the compiler into an error about the file that showed it.
func survive(diags *diag.List) {
	if problem := recover(); problem != nil {
		diags.Errorf(syntax.NoPos, "internal compiler error: %v\n%s", problem, origin(debug.Stack()))
	}
}

// origin keeps the few places of a stack trace that a bug report needs.
func origin(stack []byte) string {
	_, trace, _ := strings.Cut(string(stack), "\npanic(")
	var places []string
	for line := range strings.Lines(trace) {
		if _, place, ok := strings.Cut(line, "/internal/java/"); ok && line[0] == '\t' && len(places) < 6 {
			places = append(places, "  in "+strings.Fields(place)[0])
		}
	}
	return strings.Join(places, "\n")
}

func (c *compilation) result() *Result {
	r := &Result{Diagnostics: c.general}
	for _, unit := range c.units {
		found := unit.Diags.All()
		slices.SortStableFunc(found, func(a, b diag.Diagnostic) int { return cmp.Compare(a.Pos, b.Pos) })
		r.Diagnostics = append(r.Diagnostics, found...)
	}
	for _, d := range r.Diagnostics {
		if d.Severity == diag.Error {
			r.Errors++
		}
	}
	for i := 0; i < len(c.classes) && r.Errors == 0; i++ {
		for _, class := range c.classes[i] {
			r.Classes = append(r.Classes, Class{class, c.units[i].File.Source.Name, c.units[i].Module})
		}
	}
	return r
}
