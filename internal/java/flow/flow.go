// Package flow applies the rules of Java that follow the flow of control: reachability (JLS 14.22), exhaustiveness
// (JLS 14.11.1.1), definite assignment (JLS 16), effectively final variables (JLS 4.12.4) and checked exceptions
// (JLS 11.2).
//
// File.Analyze takes a class that has been checked without errors. The other functions answer the checker's questions
// about a part of a file, and put up with nodes that are erroneous or not yet checked.
package flow

import (
	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// File analyses the classes of one file.
type File struct {
	u       *types.Universe
	info    *types.Info
	diags   *diag.List
	numbers []int32 // of the variables that definite assignment tracks, by the ID of the declaration
}

// NewFile takes a file whose classes are checked, or will be before each is analysed.
func NewFile(u *types.Universe, info *types.Info, diags *diag.List) *File {
	return &File{u, info, diags, make([]int32, info.File.NodeCount)}
}

// Analyze reports the errors of flow in a top-level class. It records which statements cannot complete normally,
// which variables are Reassigned, and what the constructors of anonymous classes throw.
func (f *File) Analyze(k *types.Class) {
	defer f.diags.Enter(f.diags.Enter(diag.FlowAnalysis))
	checkReachability(f.u, f.info, k.Decl, f.diags)
	f.checkAssignments(k.Decl)
	newExceptions(f.u, f.info, f.diags).class(k)
}

// ConstructorCall returns the explicit constructor invocation of a constructor's body, or nil (JLS 8.8.7).
func ConstructorCall(body *syntax.Block) *syntax.ConstructorCall {
	if body == nil {
		return nil
	}
	for _, s := range body.Stmts {
		if s, ok := s.(*syntax.ExprStmt); ok {
			if call, ok := s.X.(*syntax.ConstructorCall); ok {
				return call
			}
		}
	}
	return nil
}

// IsSimpleName reports whether e is a simple name or one qualified by `this`, the two forms in which a field
// counts for definite assignment.
func IsSimpleName(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Ident:
		return true
	case *syntax.Select:
		this, ok := syntax.Unparen(e.X).(*syntax.This)
		return ok && this.Qualifier == nil
	}
	return false
}

func classOf(info *types.Info, decl *syntax.ClassDecl) *types.Class {
	k, _ := info.SymbolOf(decl).(*types.Class)
	return k
}

// initializers yields the field declarations and initializer blocks of a class that are static, or that are not.
func initializers(info *types.Info, decl *syntax.ClassDecl, static bool) func(func(syntax.Node) bool) {
	return func(yield func(syntax.Node) bool) {
		for _, constant := range decl.Constants {
			if static && !yield(constant.New) {
				return
			}
		}
		for _, m := range decl.Members {
			var code syntax.Node
			switch m := m.(type) {
			case *syntax.VarDecl:
				if v := info.VarOf(m); m.Init != nil && v != nil && v.Flags.Has(types.Static) == static {
					code = m.Init
				}
			case *syntax.Initializer:
				if m.Static == static {
					code = m.Body
				}
			}
			if code != nil && !yield(code) {
				return
			}
		}
	}
}
