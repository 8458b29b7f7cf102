// Package syntax holds the tree of a Java 25 compilation unit and the parser that builds it.
//
// The tree says what was written and nothing else: later stages keep their results in slices indexed by NodeID
// and never change a node. Types are expressions, because a name's meaning is unknown until it is resolved (JLS 6.5).
// A node has one parent, except that the declarators of `int a, b[];` share their modifiers and base type.
// An optional child that is absent is nil. A tree with no syntax errors has no Bad node.
package syntax

import (
	"slices"
	"strings"
)

// Pos is a byte offset into the text of a source file.
type Pos = int32

// NoPos stands for a place that is not in the source.
const NoPos Pos = -1

// NodeID numbers the nodes of one file densely, from 1 to below File.NodeCount.
type NodeID int32

// Header opens every node.
type Header struct {
	ID    NodeID
	Start Pos // the first character
	Pos   Pos // where javac puts its caret: an operator, a selector's dot, a call's parenthesis, a declared name
	End   Pos // just past the last character
}

// Head gives access to the header through an interface.
func (h *Header) Head() *Header { return h }

// Node is any part of the tree.
type Node interface{ Head() *Header }

// Expr is an expression or a type.
type Expr interface {
	Node
	expr()
}

// Stmt is a block statement (JLS 14.2), so *VarDecl and *ClassDecl are statements too.
type Stmt interface {
	Node
	stmt()
}

// Member is a part of a class body: *VarDecl, *MethodDecl, *Initializer or *ClassDecl.
type Member interface {
	Node
	member()
}

// Pattern is *TypePattern, *RecordPattern or *AnyPattern (JLS 14.30).
type Pattern interface {
	Node
	pattern()
}

// Unparen strips the parentheses around e.
func Unparen(e Expr) Expr {
	for {
		p, ok := e.(*Paren)
		if !ok {
			return e
		}
		e = p.X
	}
}

// ConstructorCallIndex finds the statement of a constructor's body that is `this(…)` or `super(…)`, or returns -1.
func ConstructorCallIndex(body *Block) int {
	for i, s := range body.Stmts {
		if s, ok := s.(*ExprStmt); ok {
			if _, ok := s.X.(*ConstructorCall); ok {
				return i
			}
		}
	}
	return -1
}

// QualifiedName spells a chain of *Ident and *Select with dots, and returns "" for anything else.
func QualifiedName(e Expr) string {
	if id, ok := e.(*Ident); ok {
		return id.Name
	} else if !IsName(e) {
		return ""
	}
	var names []string
	for name, ok := e.(*Select); ok; name, ok = e.(*Select) {
		names, e = append(names, name.Name), name.X
	}
	names = append(names, e.(*Ident).Name)
	slices.Reverse(names)
	return strings.Join(names, ".")
}

// IsName reports whether e is a simple or qualified name.
func IsName(e Expr) bool {
	for name, ok := e.(*Select); ok; name, ok = e.(*Select) {
		e = name.X
	}
	_, ok := e.(*Ident)
	return ok
}
