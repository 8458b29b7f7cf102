package syntax

// Bad stands in for an expression or a type that did not parse.
type Bad struct{ Header }

// LiteralKind is the type of a literal.
type LiteralKind uint8

// The kinds of literal (JLS 3.10).
const (
	IntLit LiteralKind = iota
	LongLit
	FloatLit
	DoubleLit
	CharLit
	StringLit
	BoolLit
	NullLit
)

// Literal is a literal's value. A minus sign directly before a decimal integer is part of it.
type Literal struct {
	Header
	Kind  LiteralKind
	Int   int64   // of an int, a long, a char, or a boolean as 0 or 1
	Float float64 // of a float or a double
	Text  string  // of a string, in the class file's modified UTF-8, so that any UTF-16 fits and joining is plain
}

// Ident is a simple name, in UTF-8.
type Ident struct {
	Header
	Name string
}

// Select is `X.Name`: a field access, or a qualified name of a package, a type, a variable or a method.
type Select struct {
	Header
	X    Expr
	Name string
}

// This is `this` or `Qualifier.this`.
type This struct {
	Header
	Qualifier Expr
}

// Super is `super` or `Qualifier.super`, as the X of a *Select or a *MethodRef.
type Super struct {
	Header
	Qualifier Expr
}

// ClassLit is `Type.class`.
type ClassLit struct {
	Header
	Type Expr
}

// Paren is `(X)`.
type Paren struct {
	Header
	X Expr
}

// Index is `X[Index]`.
type Index struct {
	Header
	X, Index Expr
}

// Call is a method invocation (JLS 15.12). Fun is an *Ident or a *Select.
type Call struct {
	Header
	Fun      Expr
	TypeArgs []Expr
	Args     []Expr
}

// ConstructorCall is `this(…)`, `super(…)` or `Outer.super(…)` (JLS 8.8.7.1), found in an *ExprStmt if legal.
type ConstructorCall struct {
	Header
	Super      bool
	KeywordPos Pos
	Outer      Expr
	TypeArgs   []Expr
	Args       []Expr
}

// New is `Outer.new <TypeArgs> Type(Args) Body` (JLS 15.9). A diamond is a *TypeApply with no arguments.
type New struct {
	Header
	Outer    Expr
	TypeArgs []Expr
	Type     Expr
	Args     []Expr
	Body     *ClassDecl
}

// NewArray is `new Elem[d1][d2]` or `new Elem[] Init` (JLS 15.10.1). Elem takes the remaining empty brackets:
// the array's type is Elem with len(Dims) more dimensions, or with one more if there is an Init.
type NewArray struct {
	Header
	Elem Expr
	Dims []Expr
	// Annotations has those before each of Dims, or before the first brackets if there is an Init.
	Annotations [][]*Annotation
	Init        *ArrayInit
}

// ArrayInit is `{a, b}` (JLS 10.6).
type ArrayInit struct {
	Header
	Elems []Expr
}

// Op is a unary or binary operator.
type Op uint8

// The operators.
const (
	NoOp Op = iota
	Add
	Sub
	Mul
	Div
	Rem
	Shl
	Shr
	Ushr
	And
	Or
	Xor
	AndAnd
	OrOr
	Eq
	Ne
	Lt
	Ge
	Gt
	Le
	Plus
	Neg
	Not
	Compl
	PreInc
	PreDec
	PostInc
	PostDec
)

// String is the operator as written.
func (op Op) String() string {
	return [...]string{"", "+", "-", "*", "/", "%", "<<", ">>", ">>>", "&", "|", "^", "&&", "||",
		"==", "!=", "<", ">=", ">", "<=", "+", "-", "!", "~", "++", "--", "++", "--"}[op]
}

// Unary is a prefix or postfix operation.
type Unary struct {
	Header
	Op Op
	X  Expr
}

// Binary is `X Op Y`.
type Binary struct {
	Header
	Op   Op
	X, Y Expr
}

// Assign is `Target = Value` when Op is NoOp, and otherwise `Target Op= Value`.
type Assign struct {
	Header
	Op            Op
	Target, Value Expr
}

// Conditional is `Cond ? Then : Else`.
type Conditional struct {
	Header
	Cond, Then, Else Expr
}

// Cast is `(Type) X`.
type Cast struct {
	Header
	Type, X Expr
}

// InstanceOf has either a Type or a Pattern.
type InstanceOf struct {
	Header
	X       Expr
	Type    Expr
	Pattern Pattern
}

// Lambda is a lambda expression (JLS 15.27). Body is an Expr or a *Block.
type Lambda struct {
	Header
	Params []*VarDecl
	Body   Node
}

// MethodRef is `X::Name` (JLS 15.13); the Name of `X::new` is ConstructorName.
type MethodRef struct {
	Header
	X        Expr
	TypeArgs []Expr
	Name     string
}

// SwitchExpr is a switch expression (JLS 15.28).
type SwitchExpr struct {
	Header
	Selector Expr
	Cases    []*Case
}

// Primitive names a primitive type or void by its descriptor: one of ZBCSIJFDV.
type Primitive struct {
	Header
	Kind byte
}

// ArrayType is `Elem[]`.
type ArrayType struct {
	Header
	Elem Expr
}

// TypeApply is `Type<Args>`.
type TypeApply struct {
	Header
	Type Expr
	Args []Expr
}

// Wildcard is `?`, `? extends Bound` or `? super Bound`.
type Wildcard struct {
	Header
	Super bool
	Bound Expr
}

// AnnotatedType is a type with annotations of its own (JLS 9.7.4): `@A T`, `a.@A B` or `T @A []`.
type AnnotatedType struct {
	Header
	Annotations []*Annotation
	Type        Expr
}

// IntersectionType is `A & B`, in a cast.
type IntersectionType struct {
	Header
	Types []Expr
}

// UnionType is `A | B`, in a catch clause.
type UnionType struct {
	Header
	Types []Expr
}

// TypePattern is `Type name`.
type TypePattern struct {
	Header
	Var *VarDecl
}

// RecordPattern is `Type(Components)`.
type RecordPattern struct {
	Header
	Type       Expr
	Components []Pattern
}

// AnyPattern is `_`.
type AnyPattern struct{ Header }

func (*TypePattern) pattern()   {}
func (*RecordPattern) pattern() {}
func (*AnyPattern) pattern()    {}

func (*Bad) expr()              {}
func (*Literal) expr()          {}
func (*Ident) expr()            {}
func (*Select) expr()           {}
func (*This) expr()             {}
func (*Super) expr()            {}
func (*ClassLit) expr()         {}
func (*Paren) expr()            {}
func (*Index) expr()            {}
func (*Call) expr()             {}
func (*ConstructorCall) expr()  {}
func (*New) expr()              {}
func (*NewArray) expr()         {}
func (*ArrayInit) expr()        {}
func (*Unary) expr()            {}
func (*Binary) expr()           {}
func (*Assign) expr()           {}
func (*Conditional) expr()      {}
func (*Cast) expr()             {}
func (*InstanceOf) expr()       {}
func (*Lambda) expr()           {}
func (*MethodRef) expr()        {}
func (*SwitchExpr) expr()       {}
func (*Primitive) expr()        {}
func (*ArrayType) expr()        {}
func (*TypeApply) expr()        {}
func (*Wildcard) expr()         {}
func (*AnnotatedType) expr()    {}
func (*IntersectionType) expr() {}
func (*UnionType) expr()        {}
func (*Annotation) expr()       {}
