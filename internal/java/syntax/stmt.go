package syntax

// Block is `{ Stmts }`. Its closing brace is at End-1.
type Block struct {
	Header
	Stmts []Stmt
}

// Empty is `;`.
type Empty struct{ Header }

// ExprStmt is `X;`.
type ExprStmt struct {
	Header
	X Expr
}

// Labeled is `Label: Body`.
type Labeled struct {
	Header
	Label string
	Body  Stmt
}

// If is an if statement. As in javac, a *Paren keeps the parentheses of its condition, and likewise those of
// while, do, switch and synchronized, since diagnostics point at them.
type If struct {
	Header
	Cond       Expr
	Then, Else Stmt
}

// While is `while Cond Body`.
type While struct {
	Header
	Cond Expr
	Body Stmt
}

// Do is `do Body while Cond;`.
type Do struct {
	Header
	Body Stmt
	Cond Expr
}

// For is the basic for statement (JLS 14.14.1).
type For struct {
	Header
	Init   []Stmt // *VarDecl or *ExprStmt
	Cond   Expr
	Update []Stmt // *ExprStmt
	Body   Stmt
}

// ForEach is `for (Var : X) Body` (JLS 14.14.2).
type ForEach struct {
	Header
	Var  *VarDecl
	X    Expr
	Body Stmt
}

// Switch is a switch statement (JLS 14.11).
type Switch struct {
	Header
	Selector Expr
	Cases    []*Case
}

// Case is one `case …:` or `default:` with the statements after it, or one rule. The Body of a rule is a single
// statement: a *Block, a *Throw, or for `-> e;` an *ExprStmt in a switch statement and a *Yield in an expression.
type Case struct {
	Header
	Labels     []Node // each an Expr or a Pattern
	Default    bool   // `default`, or `case null, default`
	DefaultPos Pos
	Guard      Expr
	Arrow      bool
	Body       []Stmt
}

// Break is `break Label;`.
type Break struct {
	Header
	Label string
}

// Continue is `continue Label;`.
type Continue struct {
	Header
	Label string
}

// Yield is `yield Value;`.
type Yield struct {
	Header
	Value Expr
}

// Return is `return Value;`.
type Return struct {
	Header
	Value Expr
}

// Throw is `throw X;`.
type Throw struct {
	Header
	X Expr
}

// Assert is `assert Cond : Detail;`.
type Assert struct {
	Header
	Cond, Detail Expr
}

// Sync is `synchronized Lock Body`.
type Sync struct {
	Header
	Lock Expr
	Body *Block
}

// Try is a try statement (JLS 14.20).
type Try struct {
	Header
	Resources []Node // each a *VarDecl or an Expr
	Body      *Block
	Catches   []*Catch
	Finally   *Block
}

// Catch is `catch (Param) Body`.
type Catch struct {
	Header
	Param *VarDecl
	Body  *Block
}

func (*Block) stmt()     {}
func (*Empty) stmt()     {}
func (*ExprStmt) stmt()  {}
func (*Labeled) stmt()   {}
func (*If) stmt()        {}
func (*While) stmt()     {}
func (*Do) stmt()        {}
func (*For) stmt()       {}
func (*ForEach) stmt()   {}
func (*Switch) stmt()    {}
func (*Break) stmt()     {}
func (*Continue) stmt()  {}
func (*Yield) stmt()     {}
func (*Return) stmt()    {}
func (*Throw) stmt()     {}
func (*Assert) stmt()    {}
func (*Sync) stmt()      {}
func (*Try) stmt()       {}
func (*VarDecl) stmt()   {}
func (*ClassDecl) stmt() {}
