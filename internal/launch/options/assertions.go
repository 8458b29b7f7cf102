package options

import (
	"strings"

	"github.com/bromo-vm/bromo/internal/assertion"
)

type (
	// Assertions holds the -ea, -da, -esa and -dsa options.
	Assertions = assertion.Switches
	// AssertionRule is one of those that names a class or a package.
	AssertionRule = assertion.Rule
)

// applyAssertion takes in an option, and reports whether it was about assertions.
func applyAssertion(a *Assertions, option string) bool {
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
		a.Packages = append(a.Packages, AssertionRule{Name: pkg, Enabled: enabled})
	default:
		a.Classes = append(a.Classes, AssertionRule{Name: target, Enabled: enabled})
	}
	return true
}
