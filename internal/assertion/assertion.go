// Package assertion decides in which classes assert statements run. The command line
// sets the switches, and the class library's native methods read them.
package assertion

import (
	"slices"
	"strings"
)

// Switches holds the -ea, -da, -esa and -dsa options.
type Switches struct {
	// User and System are the defaults; System is for the boot loader's classes.
	User, System bool
	// Classes and Packages are in command-line order, as
	// ClassLoader.retrieveDirectives returns them.
	Classes, Packages []Rule
}

// Rule switches assertions in a class, or in a package and those below it.
type Rule struct {
	Name    string // dotted; empty for the unnamed package
	Enabled bool
}

// Enabled reports whether assertions are on in a class, named with dots or
// slashes. The most specific rule wins, and of equals the last.
func (a *Switches) Enabled(class string, bootLoader bool) bool {
	class = strings.ReplaceAll(class, "/", ".")
	if enabled, ok := lastRule(a.Classes, class); ok {
		return enabled
	}
	for pkg := parentName(class); ; {
		if enabled, ok := lastRule(a.Packages, pkg); ok {
			return enabled
		}
		// The unnamed package is no parent of the named ones.
		if pkg = parentName(pkg); pkg == "" {
			break
		}
	}
	if bootLoader {
		return a.System
	}
	return a.User
}

func parentName(name string) string { return name[:max(strings.LastIndexByte(name, '.'), 0)] }

func lastRule(rules []Rule, name string) (enabled, ok bool) {
	for _, rule := range slices.Backward(rules) {
		if rule.Name == name {
			return rule.Enabled, true
		}
	}
	return false, false
}
