// Package emit writes the class files of a checked compilation unit.
//
// It walks the tree once, erasing and desugaring as it goes, with package lower's plan at hand. A class is finished
// only after the code of the whole file, which may ask it for access methods. Files are independent, and the
// output depends only on the input.
package emit

import (
	"path/filepath"
	"slices"

	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/lower"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// Options say what the class files hold.
type Options struct {
	Release             int
	Lines, Vars, Source bool // the debug attributes
	Parameters          bool // MethodParameters for every method
	InlineConcat        bool // StringBuilder in place of invokedynamic
	EveryPackageInfo    bool // a class for package-info.java even without annotations
	ModuleVersion       string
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
	helpers   map[*types.Class]*helper        // by top-level class
	nests     map[*types.Class][]*types.Class // likewise: the classes within it, last first
	// annotatedSupers has what follows `new` for the anonymous classes where that has annotations.
	annotatedSupers map[*types.Class]syntax.Expr
	classes         []Class
}

// File writes the classes of a file that has no errors. Exceeding a limit of the format is reported to diags.
func File(u *types.Universe, info *types.Info, diags *diag.List, options Options) []Class {
	defer diags.Enter(diags.Enter(diag.Emitting))
	f := &unit{
		Options: options, u: u, info: info, plan: lower.NewPlan(info), diags: diags,
		accessors: map[*types.Class][]accessor{}, helpers: map[*types.Class]*helper{},
		nests: map[*types.Class][]*types.Class{}, annotatedSupers: map[*types.Class]syntax.Expr{},
	}
	var writers []*classWriter
	for _, c := range slices.Backward(info.Classes) {
		writers = append(writers, f.writeClass(c))
		if host := c.Outermost(); host != c {
			f.nests[host] = append(f.nests[host], c)
		}
	}
	for _, w := range writers {
		w.writeAccessors()
		w.addAttributes(w.classTypeAnnotations())
		w.finish()
	}
	if p := info.File.Package; p != nil && (len(info.PackageAnnotations) > 0 || f.EveryPackageInfo && filepath.Base(info.File.Source.Name) == "package-info.java") {
		f.writePackageInfo(p)
	}
	if m := info.File.Module; m != nil {
		f.writeModuleInfo(m)
	}
	return f.classes
}
