package repl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/java"
	"github.com/bromo-vm/bromo/internal/java/check"
	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/emit"
	"github.com/bromo-vm/bromo/internal/java/modules"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// problem is a compile-time error about a part of a snippet's text.
type problem struct {
	message    string
	start, end syntax.Pos
}

// missing returns what a problem says cannot be found, such as "method f(int)", or "".
func (p problem) missing() string {
	headline, details, _ := strings.Cut(p.message, "\n")
	symbol, _, _ := strings.Cut(details, "\n")
	return when(headline == "cannot find symbol", strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(symbol), "symbol:")))
}

// onlyMissing reports whether later declarations could solve all the problems.
func onlyMissing(problems []problem) bool {
	return !slices.ContainsFunc(problems, func(p problem) bool { return p.missing() == "" })
}

// compiler compiles units against the JDK, the class and module paths, and the classes of earlier snippets.
type compiler struct {
	modules *modules.Graph
	classes modules.Memory
}

func newCompiler(config modules.Config) *compiler {
	classes := modules.Memory{packageName: {}} // the package exists before it has a class
	config.Unnamed = modules.Content{Classes: []modules.Location{classes}}.Before(config.Unnamed)
	return &compiler{modules.New(config), classes}
}

func (c *compiler) keep(classes []emit.Class) {
	for _, class := range classes {
		c.classes.Add(class.Name, class.Bytes)
	}
}

// compilation is a set of units whose declarations are known.
type compilation struct {
	*java.Analysis
	units []*unit
	infos []*types.Info
}

func (c *compiler) declare(units ...*unit) *compilation {
	sources := make([]java.Source, len(units))
	for i, u := range units {
		sources[i] = java.Source{Name: simpleName(u.class) + ".java", Text: u.String()}
	}
	return &compilation{java.Analyze(check.Config{Modules: c.modules}, sources...), units, make([]*types.Info, len(units))}
}

func (c *compilation) check(i int) []problem {
	c.infos[i] = c.Check(i)
	problems := c.problems(i)
	if problems == nil && c.infos[i] == nil {
		return []problem{{message: "internal compiler error: the snippet could not be checked"}}
	}
	if problems == nil && c.units[i].snippet.kind == method { // whose body is an instance method only by the way
		if this, ok := find(c, i, func(n *syntax.This) bool { return c.infos[i].SymbolOf(n) == c.wrapper(i) }); ok {
			const message = "non-static variable this cannot be referenced from a static context"
			return []problem{{message, c.units[i].original(this.Start), c.units[i].original(this.End)}}
		}
	}
	return problems
}

func (c *compilation) emit(i int) ([]emit.Class, []problem) {
	options := java.NewOptions().Emit
	options.Vars, options.Parameters = true, true
	return c.Emit(i, c.infos[i], options), c.problems(i)
}

// wrapper returns the symbol of a checked unit's class.
func (c *compilation) wrapper(i int) *types.Class { return c.infos[i].Classes[0] }

// find returns the first node of a checked unit that matches.
func find[N syntax.Node](c *compilation, i int, matches func(N) bool) (found N, ok bool) {
	syntax.Inspect(c.Units[i].File, func(n syntax.Node) bool {
		if candidate, is := n.(N); is && !ok && matches(candidate) {
			found, ok = candidate, true
		}
		return !ok
	})
	return found, ok
}

func (c *compilation) problems(i int) (problems []problem) {
	u := c.units[i]
	for _, d := range c.Units[i].Diags.All() {
		if d.Severity != diag.Error {
			continue
		}
		start, end := extent(c.Units[i].File, d.Pos)
		p := problem{userMessage(d.Message), u.original(start), u.original(end)}
		if !slices.Contains(problems, p) { // a method's holder has its header twice
			problems = append(problems, p)
		}
	}
	slices.SortStableFunc(problems, func(a, b problem) int { return cmp.Compare(a.start, b.start) })
	return problems
}

// extent returns the range of the innermost node that has its caret at pos.
func extent(file *syntax.File, pos syntax.Pos) (start, end syntax.Pos) {
	start, end = pos, pos
	if file != nil {
		syntax.Inspect(file, func(n syntax.Node) bool {
			if h := n.Head(); h.Pos == pos && h != file.Head() {
				start, end = h.Start, h.End
			}
			return true
		})
	}
	return start, end
}

// userMessage leaves out what a diagnostic says about the wrapper.
func userMessage(message string) string {
	lines := slices.DeleteFunc(strings.Split(message, "\n"), func(line string) bool {
		return strings.HasPrefix(line, "  location: class "+simpleName(classPrefix))
	})
	message = strings.Join(lines, "\n")
	for _, phrase := range [...]string{" in class ", " in "} {
		message = strings.ReplaceAll(message, phrase+simpleName(classPrefix), simpleName(classPrefix))
	}
	return unwrap(message)
}
