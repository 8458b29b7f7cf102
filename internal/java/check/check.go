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
	"strings"

	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/flow"
	"github.com/bromo-vm/bromo/internal/java/modules"
	"github.com/bromo-vm/bromo/internal/java/parallel"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// Config says where the classes that are not being compiled come from.
type Config struct {
	Modules *modules.Graph
	Lint    diag.Lint // the warnings that are turned on
}

// Unit is one file of a compilation. It must have no syntax errors.
type Unit struct {
	File  *syntax.File
	Diags *diag.List
	// Module is the module that the file is part of, or "" for the unnamed one.
	Module string
	// AnyName lets a public class be in a file of another name, as in a source launch.
	AnyName bool
}

// Program is a set of files whose declarations are known.
type Program struct {
	Universe *types.Universe

	config  Config
	files   []*checker
	classes map[*types.Class]*class // the top-level and member classes
}

// checker checks one file.
type checker struct {
	Unit
	env
	program *Program
	u       *types.Universe
	solver  *types.Solver
	pkg     *types.Package
	info    *types.Info // nil during Declare
	quiet   bool        // errors are dropped, because the same code will be checked again

	classes      []*class                // the top-level and member classes, each after its outer class
	locals       map[*types.Class]*class // the classes declared in code
	names        map[string]bool         // the binary names that those have taken
	numbers      map[memberKey]int       // the last in such a name, by outer class and simple name
	imports      imports
	typeCache    map[memberKey]lookup[*types.Class]
	constants    map[*types.Var]*class // the fields whose values are still to be found
	later        []func()              // checks that need every header and member complete
	parens       []*syntax.Paren       // around poly expressions, whose types come late
	previewed    bool                  // a preview feature has been refused, which is said once
	joined       strings.Builder       // the last constant concatenation
	warnings     []warning
	suppressions []suppression
	missing      []*types.Class  // reported as not on the class path
	clashing     []*types.Method // reported as clashing with an inherited method
	statement    syntax.Pos      // where the last statement began
	patterns     bool            // a pattern variable has been declared
}

// Declare enters the classes of the units and completes their headers and members.
//
// Sources are not searched for. A driver with a source path looks there for Universe.Missing once the files are
// checked, and starts again with those that it finds.
func Declare(config Config, units []Unit) *Program {
	u := types.NewUniverse(config.Modules)
	p := &Program{Universe: u, config: config, classes: map[*types.Class]*class{}}
	for _, unit := range units {
		c := &checker{Unit: unit, program: p, u: u, solver: types.NewSolver(u), typeCache: map[memberKey]lookup[*types.Class]{}}
		p.files = append(p.files, c)
		c.enterFile()
	}
	p.eachClass((*checker).resolveHeader)
	p.eachClass((*checker).permitImplicitly)
	parallel.Each(len(p.files), func(_ *struct{}, i int) {
		for _, k := range p.files[i].classes {
			p.files[i].declareMembers(k)
		}
	})
	constants := map[*types.Var]*class{}
	p.eachClass(func(c *checker, k *class) {
		c.constants = constants
		c.findConstants(k)
	})
	p.eachClass((*checker).finishDeclaration)
	return p
}

func (p *Program) eachClass(step func(*checker, *class)) {
	for _, c := range p.files {
		for _, k := range c.classes {
			step(c, k)
		}
	}
}

// Check checks the bodies of unit i, flow analysis included, and reports to its Diags. It is called once for each
// unit, from any goroutine. The program keeps no reference to the result.
func (p *Program) Check(i int) *types.Info {
	info := new(types.Info)
	p.CheckInto(info, i)
	return info
}

// CheckInto is Check with the memory of an Info that is no longer needed.
func (p *Program) CheckInto(info *types.Info, i int) {
	c := p.files[i]
	info.Reset(c.File)
	c.info, c.env = info, env{}
	c.constants, c.locals = map[*types.Var]*class{}, map[*types.Class]*class{}
	c.names, c.numbers = map[string]bool{}, map[memberKey]int{}
	c.checkImports()
	if c.File.Module != nil {
		c.checkModule(c.File.Module)
	}
	c.checkPackage()
	c.packageAnnotations()
	flows := flow.NewFile(c.u, info, c.Diags)
	for _, k := range c.classes {
		if k.Outer != nil {
			continue
		}
		c.checkTopLevel(k)
		c.checkClass(k)
		// As in javac, any error so far hides those that flow analysis would find in this class.
		if c.catchUp(); c.Diags.Errors() == 0 {
			flows.Analyze(k.Class)
		}
	}
	c.catchUp()
	c.reportWarnings()
	*c = checker{}
}

// catchUp does the work that has been postponed.
func (c *checker) catchUp() {
	defer c.restore(c.env)
	for i := 0; i < len(c.later); i++ {
		c.later[i]()
	}
	for _, paren := range c.parens {
		c.record(paren, c.info.TypeOf(syntax.Unparen(paren)), nil)
	}
	c.later, c.parens = nil, nil
}

func (c *checker) errorf(at syntax.Node, format string, args ...any) {
	c.errorAt(at.Head().Pos, format, args...)
}

func (c *checker) errorAt(pos syntax.Pos, format string, args ...any) {
	if !c.quiet {
		c.Diags.Errorf(pos, "%s", types.Sprintf(format, args...))
	}
}

// record notes a node's type and value, and returns the type.
func (c *checker) record(n syntax.Node, t types.Type, value types.Constant) types.Type {
	if c.info != nil {
		c.info.SetType(n, t, value)
	}
	return t
}

// attach notes what a node declares, denotes or invokes.
func (c *checker) attach(n syntax.Node, detail any) {
	if c.info != nil {
		c.info.SetDetail(n, detail)
	}
}

// postpone runs a check at the end of a top-level class, in the present environment.
func (c *checker) postpone(check func()) {
	saved := c.env
	c.later = append(c.later, func() {
		c.env = saved
		check()
	})
}
