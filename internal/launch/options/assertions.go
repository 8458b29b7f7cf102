package options

import (
	"slices"
	"strings"
)

// Assertions holds the -ea, -da, -esa and -dsa options.
type Assertions struct {
	// User and System are the defaults; System is for the boot loader's classes.
	User, System bool
	// Classes and Packages are in command-line order, as
	// ClassLoader.retrieveDirectives returns them.
	Classes, Packages []AssertionRule
}

// AssertionRule switches assertions in a class, or in a package and those below it.
type AssertionRule struct {
	Name    string // dotted; empty for the unnamed package
	Enabled bool
}

// Enabled reports whether assertions are on in a class, named with dots or
// slashes. The most specific rule wins, and of equals the last.
func (a *Assertions) Enabled(class string, bootLoader bool) bool {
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

func lastRule(rules []AssertionRule, name string) (enabled, ok bool) {
	for _, rule := range slices.Backward(rules) {
		if rule.Name == name {
			return rule.Enabled, true
		}
	}
	return false, false
}

// apply takes in an option, and reports whether it was about assertions.
func (a *Assertions) apply(option string) bool {
	switch option {
	case "-esa", "-enablesystemassertions", "-dsa", "-disablesystemassertions":
		a.System = option[1] == 'e'
		return true
	}
	name, target, hasTarget := strings.Cut(option, ":")
	if name != "-ea" && name != "-enableassertions" && name != "-da" && name != "-disableassertions" {
		return false
	}
	enabled := name[1] == 'e'
	switch pkg, isPackage := strings.CutSuffix(target, "..."); {
	case !hasTarget:
		a.User = enabled
	case isPackage:
		a.Packages = append(a.Packages, AssertionRule{pkg, enabled})
	default:
		a.Classes = append(a.Classes, AssertionRule{target, enabled})
	}
	return true
}
