package modules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// The names that options use for several modules.
const (
	AllSystem     = "ALL-SYSTEM"
	AllModulePath = "ALL-MODULE-PATH"
	AllUnnamed    = "ALL-UNNAMED"
)

// Config is what a Graph is made from. All but System is optional.
type Config struct {
	System System
	// Release is the language level. Before 9 there are no modules, and every class is visible.
	Release int
	// Own modules are compiled, or are on the upgrade path. They hide the JDK's, which hide those on the Path.
	Own, Path []*Module
	Patches   map[string]Content
	Unnamed   Content // the class path
	// Roots are the modules whose sources were named. If there are none, it is the unnamed one.
	Roots      []string
	Add, Limit []string
	AddExports map[string][]Export
	AddReads   map[string][]string
	// PreferSource lets a source hide a class file that is newer.
	PreferSource bool
}

// Graph is the modules of one compilation. It is safe for concurrent use.
type Graph struct {
	config   Config
	modules  memo[*Module]
	reads    memo[map[string]bool]
	homes    memo[*Home]
	resolved func() map[string]bool
	limited  func() map[string]bool
}

// memo remembers a function of names, which may run twice for one.
type memo[T any] struct{ known sync.Map }

func (m *memo[T]) get(name string, compute func(string) T) T {
	value, ok := m.known.Load(name)
	if !ok {
		value, _ = m.known.LoadOrStore(name, compute(name))
	}
	return value.(T)
}

// New reads nothing yet.
func New(config Config) *Graph {
	g := &Graph{config: config}
	if config.Roots == nil {
		g.config.Roots = []string{Unnamed}
	}
	if !g.isModular() {
		g.config.Unnamed = Content{Classes: []Location{config.System}}.Before(config.Unnamed)
		g.config.System = NoSystem()
	}
	g.limited = sync.OnceValue(func() map[string]bool {
		return closure(slices.Concat(config.Limit, config.Roots, g.added(nil)), g.declared, nil)
	})
	g.resolved = sync.OnceValue(g.resolve)
	return g
}

func (g *Graph) isModular() bool { return g.config.Release == 0 || g.config.Release >= firstModular }

// Find returns an observable module, or nil.
func (g *Graph) Find(name string) *Module {
	if g.config.Limit != nil && name != Unnamed && !g.limited()[name] {
		return nil
	}
	return g.declared(name)
}

func (g *Graph) declared(name string) *Module {
	return g.modules.get(name, func(name string) *Module {
		if name == Unnamed {
			return &Module{Content: g.config.Unnamed}
		}
		found := named(g.config.Own, name)
		if found == nil {
			found = cmp.Or(g.System(name), named(g.config.Path, name))
		}
		if found == nil {
			return nil
		}
		m := *found
		m.Content = g.config.Patches[name].Before(m.Content)
		m.Exports = slices.Concat(m.Exports, g.config.AddExports[name])
		return &m
	})
}

// System returns one of the JDK's modules as it is without options, or nil.
func (g *Graph) System(name string) *Module {
	m, err := Decode(g.config.System.declaration(name))
	if err != nil {
		return nil
	}
	m.system, m.Classes = true, []Location{share{g.config.System, name}}
	return m
}

// closure returns java.base, the roots, and what they require in the ways that follow allows (all, if it is nil).
func closure(roots []string, find func(string) *Module, follow func(Requirement) bool) map[string]bool {
	reached := map[string]bool{}
	for work := append(slices.Clone(roots), Base); len(work) > 0; work = work[1:] {
		if reached[work[0]] {
			continue
		}
		reached[work[0]] = true
		if m := find(work[0]); m != nil {
			for _, r := range m.Requires {
				if follow == nil || follow(r) {
					work = append(work, r.Module)
				}
			}
		}
	}
	return reached
}

// added spells out --add-modules. The names of the JDK's modules come from system, if it is given.
func (g *Graph) added(system func() []string) (names []string) {
	for _, name := range g.config.Add {
		switch {
		case name == AllModulePath:
			for _, m := range g.config.Path {
				names = append(names, m.Name)
			}
		case name != AllSystem:
			names = append(names, name)
		case system != nil:
			names = append(names, system()...)
		}
	}
	return names
}

// resolve computes the set of modules in the graph (JEP 261).
func (g *Graph) resolve() map[string]bool {
	roots := slices.Concat(g.config.Roots, g.added(g.config.System.names))
	if slices.Contains(roots, Unnamed) {
		roots = append(roots, slices.DeleteFunc(g.config.System.names(), func(name string) bool { return !g.isDefaultRoot(name) })...)
	}
	return g.withAutomatic(closure(roots, g.Find, nil))
}

// withAutomatic adds every automatic module to a set that has one.
func (g *Graph) withAutomatic(set map[string]bool) map[string]bool {
	if slices.ContainsFunc(g.config.Path, func(m *Module) bool { return m.automatic && set[m.Name] }) {
		for _, m := range g.config.Path {
			set[m.Name] = set[m.Name] || m.automatic
		}
	}
	return set
}

func (g *Graph) isDefaultRoot(name string) bool {
	m := g.Find(name)
	if m == nil || !m.system && g.config.System.declaration(name) == nil || m.optional || !slices.Contains(g.config.Roots, Unnamed) {
		return false
	}
	if release := g.config.Release; (release == 9 || release == 10) && strings.HasPrefix(name, "java.") {
		return name == "java.se" // which leaves out Java EE
	}
	return slices.ContainsFunc(m.Exports, func(e Export) bool { return e.To == nil })
}

// Contains reports whether a module is in the graph.
func (g *Graph) Contains(name string) bool {
	return name == Base || g.isDefaultRoot(name) || g.resolved()[name] && g.Find(name) != nil
}

// Reads reports whether one module reads another (JLS 7.3).
func (g *Graph) Reads(reader, other string) bool {
	if reader == other {
		return true
	}
	if m := g.Find(reader); reader == Unnamed || m != nil && m.automatic {
		return other == Unnamed || g.Contains(other)
	}
	return g.reads.get(reader, func(reader string) map[string]bool {
		direct := slices.Clone(g.config.AddReads[reader])
		for _, r := range cmp.Or(g.Find(reader), &Module{}).Requires {
			direct = append(direct, r.Module)
		}
		if slices.Contains(direct, Unnamed) { // as in javac, that implies all that the unnamed module reads
			direct = slices.AppendSeq(direct, maps.Keys(g.resolved()))
		}
		return g.withAutomatic(closure(direct, g.Find, isTransitive))
	})[other]
}

func isTransitive(r Requirement) bool { return r.Transitive }

// Conceals says why a module cannot use a package of another (JLS 7.4.3), in javac's words, or returns "".
func (g *Graph) Conceals(owner, pkg, reader string) string {
	if owner == reader || !g.isModular() {
		return ""
	}
	m, reads := g.declared(owner), g.Reads(reader, owner)
	if reads && (owner == Unnamed || m.exports(pkg, reader)) {
		return ""
	}
	declared := fmt.Sprintf("package %s is declared in %s, ", dotted(pkg), describe(owner))
	switch {
	case !reads && reader == Unnamed:
		return declared + "which is not in the module graph"
	case !reads:
		return declared + "but module " + reader + " does not read it"
	case slices.ContainsFunc(m.Exports, func(e Export) bool { return e.Package == pkg }):
		return declared + "which does not export it to " + describe(reader)
	}
	return declared + "which does not export it"
}

func describe(module string) string {
	if module == Unnamed {
		return "the unnamed module"
	}
	return "module " + module
}

// Imported returns the packages that reader gets by importing a module (JLS 7.5.5).
func (g *Graph) Imported(name, reader string) (packages []string) {
	reached := []string{name}
	for i := 0; i < len(reached); i++ {
		m := cmp.Or(g.Find(reached[i]), &Module{})
		for _, e := range m.Exports {
			if e.reaches(reader) {
				packages = append(packages, e.Package)
			}
		}
		for _, r := range m.Requires {
			if r.Transitive && !slices.Contains(reached, r.Module) {
				reached = append(reached, r.Module)
			}
		}
	}
	return packages
}

// Missing returns the modules that the options name, or that the roots are promised by others, and that do not exist.
func (g *Graph) Missing() (names []string) {
	wanted := g.added(nil)
	for _, root := range g.config.Roots {
		wanted = append(wanted, root)
		for _, r := range cmp.Or(g.Find(root), &Module{}).Requires {
			wanted = append(wanted, r.Module)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(closure(wanted, g.Find, isTransitive))) {
		if g.isModular() && (name != Base || len(wanted) > 1) && g.Find(name) == nil {
			names = append(names, name)
		}
	}
	return names
}

// Incubating returns the incubator modules that the roots or the options bring in.
func (g *Graph) Incubating() (names []string) {
	if g.config.Add == nil && g.config.Own == nil {
		return nil
	}
	for name := range closure(slices.Concat(g.config.Roots, g.added(nil)), g.Find, nil) {
		if m := g.Find(name); m != nil && m.incubating {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Clashes describes the packages that a module reads from two others.
func (g *Graph) Clashes(reader string) (messages []string) {
	for _, m := range slices.Concat(g.config.Own, g.config.Path) {
		if m.Name == reader || !g.Reads(reader, m.Name) {
			continue
		}
		for _, e := range m.Exports {
			if first := g.Exporter(e.Package, reader); e.reaches(reader) && first != "" && first != m.Name {
				messages = append(messages, fmt.Sprintf("%s reads package %s from both %s and %s", describe(reader), dotted(e.Package), first, m.Name))
			}
		}
	}
	return messages
}

// Exporter returns another module that exports a package to reader, or "".
func (g *Graph) Exporter(pkg, reader string) string {
	for _, m := range g.candidates(pkg) {
		if m.Name != reader && m.exports(pkg, reader) && g.Reads(reader, m.Name) {
			return m.Name
		}
	}
	return ""
}

// Requires reports whether a module depends on another, however indirectly.
func (g *Graph) Requires(module, other string) bool {
	return closure([]string{module}, g.Find, nil)[other]
}
