package diag

import (
	"math/bits"
	"slices"
	"strings"
)

// Lint is a set of the categories of warning that -Xlint and @SuppressWarnings name.
type Lint uint8

// The categories. Proprietary has no name, and can be neither turned off nor suppressed.
const (
	Deprecation Lint = 1 << iota
	Removal
	Unchecked
	Rawtypes
	DepAnn
	Strictfp
	Identity
	Proprietary

	// Summarized are those of which a note tells when they are turned off.
	Summarized = Deprecation | Removal | Unchecked
	// Mandatory are those that -nowarn does not hide.
	Mandatory = Summarized | Proprietary
)

var lintNames = [...]string{"deprecation", "removal", "unchecked", "rawtypes", "dep-ann", "strictfp", "identity", ""}

// String is the name of one category.
func (l Lint) String() string { return lintNames[bits.TrailingZeros8(uint8(l))] }

// LintNamed returns the category of that name, or none.
func LintNamed(name string) Lint {
	if name == "synchronization" {
		return Identity
	}
	if i := slices.Index(lintNames[:], name); i >= 0 && name != "" {
		return 1 << i
	}
	return 0
}

// IsLintKey reports whether javac knows a key of -Xlint, though its warnings may not be given here.
func IsLintKey(key string) bool {
	const others = "auxiliaryclass cast classfile dangling-doc-comments divzero empty exports fallthrough finally incubating " +
		"lossy-conversions missing-explicit-ctor module opens options output-file-clash overloads overrides path preview " +
		"processing requires-automatic requires-transitive-automatic restricted serial static text-blocks this-escape try varargs"
	name := strings.TrimPrefix(key, "-")
	return key == "all" || key == "none" || LintNamed(name) != 0 || slices.Contains(strings.Fields(others), name)
}

// Enabled returns the categories that are on after the keys of -Xlint. Their order does not matter.
func Enabled(keys []string) Lint {
	set := Removal | DepAnn | Strictfp | Identity
	if slices.Contains(keys, "all") {
		set = ^Lint(0)
	} else if slices.Contains(keys, "none") {
		set = 0
	}
	var on Lint
	for _, key := range keys {
		on |= LintNamed(key)
		set &^= LintNamed(strings.TrimPrefix(key, "-"))
	}
	return set | on | Proprietary
}

// Summary returns the notes for the warnings among some diagnostics that are turned off.
func Summary(list []Diagnostic) (notes []string) {
	for _, kind := range [...]struct {
		lint      Lint
		one, many string
	}{
		{Deprecation, "uses or overrides a deprecated API", "use or override a deprecated API"},
		{Removal, "uses or overrides a deprecated API that is marked for removal", "use or override a deprecated API that is marked for removal"},
		{Unchecked, "uses unchecked or unsafe operations", "use unchecked or unsafe operations"},
	} {
		var first *Source
		subject := ""
		for _, d := range list {
			switch {
			case d.Severity != Note || d.Lint != kind.lint:
			case first == nil:
				first, subject = d.Source, d.Source.Name+" "+kind.one
			case d.Source != first:
				subject = "Some input files " + kind.many
			}
		}
		if first != nil {
			notes = append(notes, "Note: "+subject+".", "Note: Recompile with -Xlint:"+kind.lint.String()+" for details.")
		}
	}
	return notes
}
