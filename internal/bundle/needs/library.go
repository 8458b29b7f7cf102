// Package needs works out which modules of the JDK a program can need, from its class files alone.
//
// Invariant: it errs towards more. A name in a constant pool counts whether or not the code is reached,
// and a program that loads classes by computed names is taken to need all of Java SE.
package needs

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
)

// Library is an index of a JDK's class library.
type Library struct {
	// Files lists every file, by module and then by name.
	Files []classpath.ResourceName
	// Packages gives the module of each package, which is in internal form.
	Packages map[string]string

	modules   map[string]classfile.ModuleGraph
	providers map[string][]string // modules, by service
}

// Index reads the names in an image, and the declarations of its modules.
func Index(image *classpath.Image) (*Library, error) {
	l := &Library{Packages: map[string]string{}, modules: map[string]classfile.ModuleGraph{}, providers: map[string][]string{}}
	for name, err := range image.Names() {
		if err == nil && name.Name == "module-info.class" {
			err = l.declare(image, name)
		} else if strings.HasSuffix(name.Name, ".class") {
			l.Packages[path.Dir(name.Name)] = name.Module
		}
		if err != nil {
			return nil, err
		}
		l.Files = append(l.Files, name)
	}
	slices.SortFunc(l.Files, func(a, b classpath.ResourceName) int {
		if a.Module != b.Module {
			return strings.Compare(a.Module, b.Module)
		}
		return strings.Compare(a.Name, b.Name)
	})
	return l, nil
}

func (l *Library) declare(image *classpath.Image, name classpath.ResourceName) error {
	data, err := image.Resource(name.Module, name.Name)
	if err != nil {
		return err
	}
	file, err := classfile.Parse(data)
	if err != nil {
		return fmt.Errorf("the declaration of %s in %s: %w", name.Module, image.Path(), err)
	}
	l.modules[name.Module] = file.ModuleGraph()
	for _, service := range l.modules[name.Module].Provides {
		l.providers[service] = append(l.providers[service], name.Module)
	}
	return nil
}

// HasModule reports whether the JDK has a module of that name.
func (l *Library) HasModule(name string) bool {
	_, ok := l.modules[name]
	return ok
}

// AllModules returns the names of the JDK's modules, in order.
func (l *Library) AllModules() []string { return slices.Sorted(maps.Keys(l.modules)) }
