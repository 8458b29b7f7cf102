package java

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/modules"
	"github.com/bromo-vm/bromo/internal/java/parallel"
	"github.com/bromo-vm/bromo/internal/java/syntax"
)

// search translates the units, and again with more of them for as long as they need classes that have sources.
//
// A long chain of sources would take a round for each link. So with guess, once two rounds have found some, it also
// takes in the files that their names suggest. It returns how many units it had before that, or else zero.
func (c *compilation) search(graph *modules.Graph, guess bool) (certain int, err error) {
	for round := 1; err == nil && !c.failed(); round++ {
		known := len(c.units)
		if err = c.parseSourcesOf(graph, c.translate(graph)); len(c.units) == known {
			break
		}
		c.forgetDiagnostics(known)
		for from := known; guess && round >= 2 && from < len(c.units) && err == nil && !c.failed(); {
			certain = cmp.Or(certain, len(c.units))
			var names []string
			for _, unit := range c.units[from:] {
				names = append(names, mentioned(unit.File)...)
			}
			from = len(c.units)
			err = c.parseSourcesOf(graph, names)
		}
	}
	return certain, err
}

// translateAll is search, but lets no guess cause an error.
func (c *compilation) translateAll(graph *modules.Graph) error {
	certain, err := c.search(graph, true)
	if certain == 0 || err == nil && !c.failed() {
		return err
	}
	c.units, c.classes = c.units[:certain], nil
	maps.DeleteFunc(c.known, func(_ string, unit int) bool { return unit >= certain })
	c.forgetDiagnostics(certain)
	_, err = c.search(graph, false)
	return err
}

// forgetDiagnostics readies the first units to be checked again.
func (c *compilation) forgetDiagnostics(units int) {
	for i, unit := range c.units[:units] {
		c.units[i].Diags = diag.NewList(unit.File.Source)
	}
}

// parseSourcesOf adds the files that the graph has for some classes.
func (c *compilation) parseSourcesOf(graph *modules.Graph, classes []string) error {
	slices.Sort(classes)
	classes = slices.Compact(classes)
	home := func(i int) *modules.Home { return graph.Locate(modules.PackageOf(classes[i])) }
	files := make([]string, len(classes))
	parallel.Each(len(classes), func(_ *struct{}, i int) {
		if file := modules.FindSource(home(i).Sources, classes[i]); file != "" && home(i).Class(classes[i]) == nil {
			files[i] = file
		}
	})
	if err := c.parse(nil, files); err != nil {
		return err
	}
	for i, file := range files {
		if file != "" {
			c.units[c.known[c.key(file)]].Module = home(i).Module
		}
	}
	return nil
}

// mentioned returns the top-level classes that a file seems to name, by the convention that only they are capitalised.
func mentioned(file *syntax.File) (classes []string) {
	packages, used, taken := []string{""}, map[string]bool{}, map[string]bool{}
	if file.Package != nil {
		packages[0] = modules.Internal(syntax.QualifiedName(file.Package.Name))
	}
	syntax.Inspect(file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Import:
			if single, ok := n.Name.(*syntax.Select); n.OnDemand {
				packages = append(packages, modules.Internal(syntax.QualifiedName(n.Name)))
			} else if ok {
				taken[single.Name] = true
			}
		case *syntax.ClassDecl:
			taken[n.Name] = true
		case *syntax.TypeParam:
			taken[n.Name] = true
		case *syntax.VarDecl:
			taken[n.Name] = true
		case *syntax.Ident:
			used[n.Name] = true
		case *syntax.Select:
			if name := syntax.QualifiedName(n); isCapitalised(n.Name) && name != "" && !isCapitalised(name) {
				classes = append(classes, modules.Internal(name))
			}
		}
		return true
	})
	for name := range used {
		for i := 0; i < len(packages) && isCapitalised(name) && !taken[name]; i++ {
			classes = append(classes, path.Join(packages[i], name))
		}
	}
	return classes
}

func isCapitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}
