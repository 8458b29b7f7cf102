package syntax

import "github.com/bromo-vm/bromo/internal/java/diag"

// File is a compilation unit (JLS 7.3).
type File struct {
	Header
	Source    *diag.Source
	Package   *PackageDecl
	Imports   []*Import
	Classes   []*ClassDecl // a compact unit has exactly one, marked Implicit
	Module    *ModuleDecl
	NodeCount int
}

// PackageDecl is `package a.b;`.
type PackageDecl struct {
	Header
	Annotations []*Annotation
	Name        Expr
}

// Import is an import declaration (JLS 7.5). Name leaves out the `.*` of an import on demand.
type Import struct {
	Header
	Name     Expr
	Static   bool
	OnDemand bool
	Module   bool
	StarPos  Pos // the dot before the star
}

// ModuleDecl is a module declaration (JLS 7.7).
type ModuleDecl struct {
	Header
	Mods       Modifiers
	Open       bool
	Name       Expr
	Directives []*Directive
}

// DirectiveKind is the word that opens a module directive.
type DirectiveKind uint8

// The module directives.
const (
	Requires DirectiveKind = iota
	Exports
	Opens
	Uses
	Provides
)

// Directive is one line of a module declaration.
type Directive struct {
	Header
	Kind       DirectiveKind
	Transitive bool
	Static     bool
	Name       Expr
	Targets    []Expr // what follows `to` or `with`
}

// Flags is a set of modifiers. Those that a class file stores have the bits of its access flags.
type Flags uint32

// The modifiers. Deprecated stands for a @deprecated tag in the documentation comment.
const (
	Public       Flags = 0x0001
	Private      Flags = 0x0002
	Protected    Flags = 0x0004
	Static       Flags = 0x0008
	Final        Flags = 0x0010
	Synchronized Flags = 0x0020
	Volatile     Flags = 0x0040
	Transient    Flags = 0x0080
	Native       Flags = 0x0100
	Abstract     Flags = 0x0400
	Strictfp     Flags = 0x0800
	Default      Flags = 1 << 16
	Sealed       Flags = 1 << 17
	NonSealed    Flags = 1 << 18
	Deprecated   Flags = 1 << 19
)

// Modifiers are the written modifiers and annotations of a declaration; implicit ones are the checker's business.
type Modifiers struct {
	Flags       Flags
	Annotations []*Annotation
}

// ClassKind tells the class and interface declarations apart.
type ClassKind uint8

// The kinds of class declaration.
const (
	Class ClassKind = iota
	Interface
	Enum
	Record
	AnnotationInterface
)

// ClassDecl declares a class or interface, or is the body of an anonymous class, whose Name is "".
// Its caret is on the keyword.
type ClassDecl struct {
	Header
	Mods       Modifiers
	Kind       ClassKind
	Implicit   bool // the class of a compact compilation unit (JLS 8.1.8), named after its file
	Name       string
	NamePos    Pos
	TypeParams []*TypeParam
	Components []*VarDecl // of a record
	Extends    Expr       // of a class
	Implements []Expr     // also what an interface extends
	Permits    []Expr
	Constants  []*EnumConstant
	Members    []Member
}

// EnumConstant is `A(args) { body }` (JLS 8.9.1). New is never nil: its Type is an *Ident naming the enum.
type EnumConstant struct {
	Header
	Mods Modifiers
	Name string
	New  *New
}

// TypeParam is `T extends A & B`.
type TypeParam struct {
	Header
	Annotations []*Annotation
	Name        string
	Bounds      []Expr
}

// VarDecl declares one field, local variable, parameter, record component, resource or pattern variable.
type VarDecl struct {
	Header
	Mods    Modifiers
	Type    Expr   // with any brackets after the name, and for `T... x` the type T[]; nil if inferred
	Name    string // "_" if unnamed
	Init    Expr
	Var     bool // written with `var`; Type is also nil for an implicit lambda parameter
	Varargs bool
}

// ConstructorName is the Name of a constructor's MethodDecl.
const ConstructorName = "<init>"

// MethodDecl declares a method, a constructor or an annotation element.
type MethodDecl struct {
	Header
	Mods       Modifiers
	TypeParams []*TypeParam
	Result     Expr // nil for a constructor
	Name       string
	Receiver   *VarDecl // an explicit parameter named "this" or "Outer.this"
	Params     []*VarDecl
	Throws     []Expr
	Body       *Block
	Default    Expr // of an annotation element
	Compact    bool // a compact canonical constructor; Params is empty
}

// Initializer is an instance or static initializer (JLS 8.6, 8.7).
type Initializer struct {
	Header
	Static bool
	Body   *Block
}

// Annotation is `@Type(name = value)` (JLS 9.7). It is an expression only as an element value.
type Annotation struct {
	Header
	Type Expr
	Args []*ElementValue
}

// ElementValue is `name = value`, where the name is "value" if left out. Value may be an *Annotation or an *ArrayInit.
type ElementValue struct {
	Header
	Name  string
	Named bool // the name is written
	Value Expr
}

func (*VarDecl) member()     {}
func (*MethodDecl) member()  {}
func (*Initializer) member() {}
func (*ClassDecl) member()   {}
