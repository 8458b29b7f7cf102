package vm

import (
	"fmt"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// This file words classes as HotSpot's linkage errors do.

// Noun returns "class", "abstract class" or "interface".
func (c *Class) Noun() string {
	switch {
	case c.IsInterface():
		return "interface"
	case c.File != nil && c.Access.Has(classfile.AccAbstract):
		return "abstract class"
	}
	return "class"
}

func (c *Class) home() string {
	vm, module := c.VM, "unnamed module"
	if m := c.Module(); m != nil {
		module = "module " + vm.ModuleName(m)
		if version := vm.ModuleVersion(m); version != "" && !strings.HasPrefix(vm.text(m.location), "jrt:") {
			module += "@" + version
		}
	}
	return module + " of loader " + vm.LoaderName(c.Loader)
}

// Whereabouts names the module and the loader of a class, as error messages do.
func (c *Class) Whereabouts() string { return fmt.Sprintf("%s is in %s", c, c.home()) }

// whereaboutsOfBoth is Whereabouts for two classes, which may share theirs.
func whereaboutsOfBoth(a, b *Class) string {
	if a.Loader == b.Loader && a.Module() == b.Module() {
		return fmt.Sprintf("%s and %s are in %s", a, b, a.home())
	}
	return a.Whereabouts() + "; " + b.Whereabouts()
}
