package bind

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
)

// choose adds the classes of a pattern, which is a jar, package.*, package.** or class[=GoName][#member,...].
func (g *generator) choose(pattern string) error {
	if strings.EqualFold(path.Ext(pattern), ".jar") {
		jar, err := g.finder.add(pattern)
		if err != nil {
			return err
		}
		return g.choosePublic(pattern, classesIn(jar, "."))
	}
	if pkg, wildcard := path.Split(strings.ReplaceAll(pattern, ".", "/")); wildcard == "*" || wildcard == "**" {
		names, err := g.finder.inPackage(pkg, wildcard == "**")
		if err != nil {
			return err
		}
		return g.choosePublic(pattern, names)
	}
	name, members, isPartial := strings.Cut(pattern, "#")
	name, goName, isRenamed := strings.Cut(name, "=")
	if isRenamed && (goName == "" || exported(goName) != goName) {
		return fmt.Errorf("%q cannot be the name of an exported Go type", goName)
	}
	file, err := g.finder.named(name)
	if err != nil {
		return err
	}
	var only []string
	if isPartial {
		only = strings.Split(members, ",")
	}
	if c := g.add(file, only); isRenamed {
		c.name = goName
	}
	return nil
}

func (g *generator) choosePublic(pattern string, names []string) error {
	found := false
	for _, name := range names {
		file, err := g.finder.find(name)
		if errors.Is(err, errMisplaced) { // as are those of a multi-release jar's versions, whose API is the same
			continue
		} else if err != nil {
			return err
		}
		if file != nil && g.isPublic(file) {
			g.add(file, nil)
			found = true
		}
	}
	if !found {
		return fmt.Errorf("%s has no public class", pattern)
	}
	return nil
}

// isPublic reports whether any package can name a class.
func (g *generator) isPublic(file *classfile.File) bool {
	if !file.Access.Has(classfile.AccPublic) || file.Access.Has(classfile.AccSynthetic) {
		return false
	}
	for _, nested := range file.InnerClasses() {
		if file.Pool.ClassName(nested.Inner) == file.Name() {
			name := file.Pool.ClassName(nested.Outer)
			outer, _ := g.finder.find(name) // one that is damaged is reported when it is chosen
			return nested.Access.Has(classfile.AccPublic) && outer != nil && len(name) < len(file.Name()) && g.isPublic(outer)
		}
	}
	return true
}

// add merges the members of a class that is chosen twice.
func (g *generator) add(file *classfile.File, only []string) *class {
	c := g.byName[file.Name()]
	switch {
	case c == nil:
		c = &class{file: file, only: only}
		g.classes, g.byName[file.Name()] = append(g.classes, c), c
	case c.only != nil && only != nil:
		c.only = append(c.only, only...)
	default:
		c.only = nil
	}
	return c
}

// classesIn lists the class files at or below a folder of a class path's entry.
func classesIn(entry *classpath.Entry, folder string) (names []string) {
	for _, file := range entry.NamesIn(folder) {
		if name, ok := strings.CutSuffix(file, ".class"); ok && path.Base(name) != "module-info" && !strings.HasPrefix(name, "META-INF/") {
			names = append(names, classfile.FromGoString(name))
		}
	}
	return names
}
