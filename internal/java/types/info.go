package types

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
)

// Info is what checking found out about the nodes of one file. It is complete only if the file has no errors.
//
// Types are those of the language, before erasure and before the conversion that the context applies: the back end
// derives boxing, widening and the casts that erasure needs from a node's type and the type that its context wants.
// Type nodes in the headers of classes and members are not recorded; their symbols have the types.
type Info struct {
	File *syntax.File
	// Classes lists every class declared in the file, local and anonymous ones too, each after its Outer.
	Classes []*Class
	// PackageAnnotations are those of a package-info file, and ModuleAnnotations those of a module-info file.
	PackageAnnotations, ModuleAnnotations []*Annotation

	nodes []nodeInfo
}

type nodeInfo struct {
	typ    Type
	value  Constant
	detail any // a Symbol, *Call, *Function, *Switch, or the syntax.Node that a jump leaves
}

// Reset makes the tables empty, and fit for a file.
func (i *Info) Reset(file *syntax.File) {
	clear(i.nodes)
	*i = Info{File: file, nodes: slices.Grow(i.nodes[:0], file.NodeCount)[:file.NodeCount]}
}

func (i *Info) at(n syntax.Node) *nodeInfo { return &i.nodes[n.Head().ID] }

// TypeOf returns the type of an expression, a type, an array initializer or a pattern, and nil for a package name.
// A conditional or switch expression has the type to which each of its results converts; a lambda or method
// reference has its target type; a compound assignment or an increment has the type of its variable.
func (i *Info) TypeOf(n syntax.Node) Type { return i.at(n).typ }

// ConstOf returns the value of a constant expression, or nil. The value is of the expression's own type.
// In a constant chain of string concatenations only the outermost has one.
func (i *Info) ConstOf(n syntax.Node) Constant { return i.at(n).value }

// SymbolOf returns what a node declares or denotes:
//   - *ClassDecl, *MethodDecl, *VarDecl, *EnumConstant: what it declares (for a record component, the field);
//   - *Ident, *Select: the variable, class, type variable, package or (as the Fun of a call) method;
//     an enum constant in a case label too;
//   - *This, *Super: the class whose instance is meant. For `I.super` with a superinterface I, that is the current
//     class, and TypeOf gives I.
func (i *Info) SymbolOf(n syntax.Node) Symbol {
	symbol, _ := i.at(n).detail.(Symbol)
	return symbol
}

// VarOf is SymbolOf for variables: it returns nil for any other node.
func (i *Info) VarOf(n syntax.Node) *Var {
	v, _ := i.at(n).detail.(*Var)
	return v
}

// CallOf returns what a *syntax.Call, *syntax.ConstructorCall or *syntax.New invokes.
func (i *Info) CallOf(n syntax.Node) *Call {
	call, _ := i.at(n).detail.(*Call)
	return call
}

// FunctionOf describes a *syntax.Lambda or *syntax.MethodRef.
func (i *Info) FunctionOf(n syntax.Node) *Function {
	function, _ := i.at(n).detail.(*Function)
	return function
}

// SwitchOf describes a *syntax.Switch or *syntax.SwitchExpr.
func (i *Info) SwitchOf(n syntax.Node) *Switch {
	s, _ := i.at(n).detail.(*Switch)
	return s
}

// TargetOf returns where a jump goes. For a *syntax.Break it is a loop, a *syntax.Switch or, if the break has a
// label, the *syntax.Labeled; for a *syntax.Continue a loop; for a *syntax.Yield a *syntax.SwitchExpr.
func (i *Info) TargetOf(n syntax.Stmt) syntax.Node {
	target, _ := i.at(n).detail.(syntax.Node)
	return target
}

// TypeAnnotations returns those of the annotations written in one place that apply to a type or a type parameter.
func (i *Info) TypeAnnotations(written []*syntax.Annotation) []*Annotation {
	for _, e := range written {
		if list, ok := i.at(e).detail.([]*Annotation); ok {
			return list
		}
	}
	return nil
}

// CompletesNormally reports whether a statement can complete normally (JLS 14.22).
func (i *Info) CompletesNormally(s syntax.Stmt) bool { return i.at(s).value == nil }

// SetAbrupt records that a statement cannot complete normally.
func (i *Info) SetAbrupt(s syntax.Stmt) { i.at(s).value = true }

// SetType records the type and the constant value of a node.
func (i *Info) SetType(n syntax.Node, t Type, value Constant) {
	node := i.at(n)
	node.typ, node.value = t, value
}

// SetDetail records what SymbolOf, CallOf, FunctionOf, SwitchOf or TargetOf will return.
func (i *Info) SetDetail(n syntax.Node, detail any) { i.at(n).detail = detail }

// Call is a resolved invocation of a method or constructor.
//
// The `new` of an anonymous class invokes that class's AnonymousConstructor with the written arguments. An Outer
// expression there is the enclosing instance of the superclass, and is not among the Params.
type Call struct {
	Method *Method
	// Site is the type that was searched (JLS 15.12.1), from which the qualifying type of JLS 13.1 follows. For a
	// simple name it is the type of the enclosing class that has the member, or the class of a static import.
	Site Type
	// MethodType is the invocation type (JLS 15.12.2.6), after inference. For a signature polymorphic method it
	// holds the erased types of the arguments and of the result that the call site wants.
	MethodType
	// Varargs says that the trailing arguments go in a new array, whose type is the last of Params.
	Varargs bool
}

// Function describes a lambda expression or a method reference.
type Function struct {
	Target Type    // the functional interface type; an *Intersection after a cast to one
	Method *Method // the abstract method that is implemented
	// MethodType is the function type of Target (JLS 9.9). A lambda's results convert to its Result.
	MethodType

	// The rest is for method references.
	Kind RefKind
	Call *Call // the compile-time declaration; nil for RefNewArray. With RefUnbound, Params leaves out the receiver.
}

// RefKind tells the forms of method reference apart (JLS 15.13.3).
type RefKind uint8

// The forms of method reference.
const (
	NoRef       RefKind = iota
	RefStatic           // Type::staticMethod
	RefBound            // expression::method
	RefUnbound          // Type::instanceMethod
	RefSuper            // super::method
	RefNew              // Class::new
	RefNewArray         // Type[]::new
)

// Switch describes a switch statement or expression.
type Switch struct {
	// Patterns says that a label is a pattern, or that the selector is not a primitive, a box, a String or an enum.
	Patterns bool
	// Exhaustive says that the switch must be exhaustive: it is an expression or an enhanced statement
	// (JLS 14.11.2). If it has no default and no Unconditional pattern, the back end adds one that throws.
	Exhaustive bool
	// Unconditional is the unguarded pattern that matches every value of the selector, or nil.
	Unconditional syntax.Pattern
}
