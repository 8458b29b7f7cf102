// Package emit writes the class files of a checked compilation unit.
//
// It walks the tree once, erasing and desugaring as it goes, with package lower's plan at hand. A class is written
// after the classes nested in it, because those may ask it for access methods. Files are independent, and the
// output depends only on the input.
package emit

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/lower"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// Options say what the class files hold.
type Options struct {
	Release             int
	Lines, Vars, Source bool // the debug attributes
	Parameters          bool // MethodParameters for every method
	InlineConcat        bool // StringBuilder in place of invokedynamic
}

// Class is one class file.
type Class struct {
	Name  string // the binary name in internal form
	Bytes []byte
}

// unit is what the classes of one file share.
type unit struct {
	Options
	u         *types.Universe
	info      *types.Info
	plan      *lower.Plan
	diags     *diag.List
	accessors map[*types.Class][]accessor
	helpers   map[*types.Class]*helper // by top-level class
	classes   []Class
}

// File writes the classes of a file that has no errors. Exceeding a limit of the format is reported to diags.
func File(u *types.Universe, info *types.Info, diags *diag.List, options Options) []Class {
	f := &unit{
		Options: options, u: u, info: info, plan: lower.NewPlan(info), diags: diags,
		accessors: map[*types.Class][]accessor{}, helpers: map[*types.Class]*helper{},
	}
	for _, c := range slices.Backward(info.Classes) {
		f.writeClass(c)
	}
	if p := info.File.Package; p != nil && len(info.PackageAnnotations) > 0 {
		f.writePackageInfo(p)
	}
	if m := info.File.Module; m != nil {
		f.writeModuleInfo(m)
	}
	return f.classes
}
