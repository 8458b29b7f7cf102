// Package java is the Java source compiler's driver: it takes javac's command line through the stages in its
// sub-packages. Files are parsed in parallel, declared together, and then checked and emitted in parallel.
// Diagnostics and class files do not depend on how the work was shared out, and nothing is written after an error.
package java

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java/check"
	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/emit"
	"github.com/bromo-vm/bromo/internal/java/syntax"
)

type compilation struct {
	*Options
	config  check.Config
	units   []check.Unit
	named   int             // how many units were not found by searching
	known   map[string]bool // the absolute paths of the units
	classes [][]emit.Class  // by unit
}

func newCompilation(options *Options) *compilation {
	return &compilation{Options: options, known: map[string]bool{}}
}

// Compile compiles the sources and files of options against the classes of a JDK's image, and writes nothing.
// An error means that it could not try.
func Compile(options *Options, image *classpath.Image) (*Result, error) {
	return newCompilation(options).run(image)
}

func (c *compilation) run(image *classpath.Image) (result *Result, err error) {
	sources := newSourcePath(c.Options)
	path, err := openClassPath(c.Options, sources)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, path.Close()) }()
	c.config = check.Config{Image: image, ClassPath: path, Module: c.PatchModule}
	files := c.Files
	if c.PatchModule != "" && files != nil { // as with javac, a patch's own declaration comes along
		files = slices.Concat(files, sourcePath(c.PatchPath).findAll([]string{"module-info"}))
	}
	if err := c.parse(c.Sources, c.unknown(files)); err != nil {
		return nil, err
	}
	c.named = len(c.units)
	for len(c.units) > 0 && !c.failed() {
		if files = c.unknown(sources.findAll(c.translate())); files == nil {
			break
		}
		for i, unit := range c.units {
			c.units[i].Diags = diag.NewList(unit.File.Source)
		}
		if err := c.parse(nil, files); err != nil {
			return nil, err
		}
	}
	return c.result(), nil
}

func (c *compilation) failed() bool {
	return slices.ContainsFunc(c.units, func(u check.Unit) bool { return u.Diags.Errors() > 0 })
}

// unknown keeps the files that are not yet part of the compilation.
func (c *compilation) unknown(files []string) (fresh []string) {
	here, _ := os.Getwd()
	for _, file := range files {
		key := filepath.Clean(file)
		if !filepath.IsAbs(key) {
			key = filepath.Join(here, key)
		}
		if !c.known[key] {
			c.known[key], fresh = true, append(fresh, file)
		}
	}
	return fresh
}

// parallel calls work for each index below n, on as many goroutines as there are processors.
// Each gets a state of its own.
func parallel[State any](n int, work func(state *State, i int)) {
	var next atomic.Int64
	worker := func() {
		var state State
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			work(&state, int(i))
		}
	}
	var group sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		group.Go(worker)
	}
	worker()
	group.Wait()
}

func (c *compilation) parse(texts []Source, files []string) error {
	n := len(texts) + len(files)
	units, errs := make([]check.Unit, n), make([]error, n)
	parallel(n, func(parser *syntax.Parser, i int) {
		unit := &units[i]
		if i < len(texts) {
			unit.Diags, unit.AnyName = diag.NewList(diag.NewSource(texts[i].Name, texts[i].Text)), texts[i].AnyName
		} else {
			unit.Diags, errs[i] = readSource(files[i-len(texts)], c.Encoding)
		}
		if errs[i] == nil {
			defer survive(unit.Diags)
			if unit.File = parser.Parse(unit.Diags); c.Emit.Release < classpath.Release {
				syntax.CheckRelease(unit.File, c.Emit.Release, unit.Diags)
			}
		}
	})
	c.units = append(c.units, units...)
	return cmp.Or(errs...)
}

// translate checks and emits the units, and returns the classes that were looked for in vain.
func (c *compilation) translate() (missing []string) {
	defer survive(c.units[0].Diags)
	program := check.Declare(c.config, c.units)
	c.classes = make([][]emit.Class, len(c.units))
	if c.OnlyNamed {
		c.classes = c.classes[:c.named]
	}
	declared := !c.failed()
	parallel(len(c.classes), func(_ *struct{}, i int) {
		diags := c.units[i].Diags
		defer survive(diags)
		if info := program.Check(i); declared && diags.Errors() == 0 {
			c.classes[i] = emit.File(program.Universe, info, diags, c.Emit)
		}
	})
	return program.Universe.Missing()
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
	r := &Result{}
	for _, unit := range c.units {
		found := unit.Diags.All()
		slices.SortStableFunc(found, func(a, b diag.Diagnostic) int { return cmp.Compare(a.Pos, b.Pos) })
		r.Diagnostics = append(r.Diagnostics, found...)
		r.Errors += unit.Diags.Errors()
	}
	for i := 0; i < len(c.classes) && r.Errors == 0; i++ {
		for _, class := range c.classes[i] {
			r.Classes = append(r.Classes, Class{class, c.units[i].File.Source.Name})
		}
	}
	return r
}
