package java

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/java/check"
	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/emit"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// Analysis is a compilation that its caller takes through the stages, in order to look at trees and types on the way.
type Analysis struct {
	Units []check.Unit
	// Program is nil if the sources could not be declared. Some unit then has an error.
	Program *check.Program
}

// Analyze parses and declares sources.
func Analyze(config check.Config, sources ...Source) *Analysis {
	a := &Analysis{}
	for _, source := range sources {
		a.Units = append(a.Units, check.Unit{Diags: diag.NewList(diag.NewSource(source.Name, source.Text)), AnyName: source.AnyName})
	}
	a.declare(config)
	return a
}

func (a *Analysis) declare(config check.Config) {
	defer survive(a.Units[0].Diags)
	for i, unit := range a.Units {
		a.Units[i].File = syntax.Parse(unit.Diags)
	}
	if !slices.ContainsFunc(a.Units, func(u check.Unit) bool { return u.Diags.Errors() > 0 }) {
		a.Program = check.Declare(config, a.Units)
	}
}

// Check checks unit i, once. The result is partial if the unit has errors, and may then be nil.
func (a *Analysis) Check(i int) *types.Info {
	if a.Program == nil {
		return nil
	}
	defer survive(a.Units[i].Diags)
	return a.Program.Check(i)
}

// Emit writes the classes of unit i, which has no errors so far.
func (a *Analysis) Emit(i int, info *types.Info, options emit.Options) []emit.Class {
	defer survive(a.Units[i].Diags)
	return emit.File(a.Program.Universe, info, a.Units[i].Diags, options)
}
