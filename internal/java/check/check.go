// Package check resolves the names of a Java program, gives its expressions their types and enforces the language's
// compile-time rules.
//
// Declare handles what other files can see: classes, their headers, members and constants. After it, Check can
// take the files in any order and in parallel, because a method body changes nothing outside its own file.
//
// Every expression is visited once. One whose type depends on its context (JLS 15.2) is taken as far as it can be
// without the context, and kept as an operand that overload resolution can try against any number of targets
// by adding bounds and undoing them. So nested lambdas and generic calls cost linear time.
package check

import (
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// Config says where the classes that are not being compiled come from.
type Config struct {
	Image     *classpath.Image
	ClassPath classpath.Path
	// Module is the JDK module that the sources patch, or "" for the unnamed module, which sees only exported packages.
	Module string
}

// Unit is one file of a compilation. It must have no syntax errors.
type Unit struct {
	File  *syntax.File
	Diags *diag.List
}

// Program is a set of files whose declarations are known.
type Program struct {
	Universe *types.Universe
}

// Declare enters the classes of the units and completes their headers and members.
//
// Sources are not searched for. A driver with a source path looks there for Universe.Missing once the files are
// checked, and starts again with those that it finds.
func Declare(config Config, units []Unit) *Program {
	return &Program{Universe: types.NewUniverse(config.Image, config.ClassPath)}
}

// Check checks the bodies of unit i, flow analysis included, and reports to its Diags. It is called once for each
// unit, from any goroutine. The program keeps no reference to the result.
func (p *Program) Check(i int) *types.Info { return nil }
