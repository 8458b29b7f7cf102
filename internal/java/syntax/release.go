package syntax

import (
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/java/diag"
)

// feature is a part of the language, and the release that made it final.
type feature struct {
	name  string
	verb  string
	since int
}

// CheckRelease reports the first use of each feature that is newer than release.
func CheckRelease(file *File, release int, diags *diag.List) {
	reported := map[feature]bool{}
	Inspect(file, func(n Node) bool {
		if f := featureOf(n, file); f.since > release && !reported[f] {
			reported[f] = true
			diags.Errorf(n.Head().Pos, "%s %s not supported in -source %d\n  (use -source %d or higher to enable %[1]s)",
				f.name, f.verb, release, f.since)
		}
		return true
	})
}

// featureOf is the newest feature that n itself uses.
func featureOf(n Node, file *File) feature {
	switch n := n.(type) {
	case *ModuleDecl:
		return feature{"modules", "are", 9}
	case *Try:
		if slices.ContainsFunc(n.Resources, func(r Node) bool { _, named := r.(Expr); return named }) {
			return feature{"variables in try-with-resources", "are", 9}
		}
	case *New:
		if apply, ok := n.Type.(*TypeApply); ok && len(apply.Args) == 0 && n.Body != nil {
			return feature{"'<>' with anonymous inner classes", "is", 9}
		}
	case *Lambda:
		if slices.ContainsFunc(n.Params, func(p *VarDecl) bool { return p.Var }) {
			return feature{"var syntax in implicit lambdas", "are", 11}
		}
	case *Block:
		if slices.ContainsFunc(n.Stmts, func(s Stmt) bool { c, ok := s.(*ClassDecl); return ok && c.Kind != Class }) {
			return feature{"local records, enums and interfaces", "are", 16}
		}
	case *Import:
		if n.Module {
			return feature{"module imports", "are", 25}
		}
	case *ClassDecl:
		switch {
		case n.Implicit:
			return feature{"implicitly declared classes", "are", 25}
		case n.Mods.Flags&(Sealed|NonSealed) != 0:
			return feature{"sealed classes", "are", 17}
		case n.Kind == Record:
			return feature{"records", "are", 16}
		case n.Kind == Interface && slices.ContainsFunc(n.Members, isPrivateMethod):
			return feature{"private interface methods", "are", 9}
		}
	case *MethodDecl:
		if n.Body != nil && ConstructorCallIndex(n.Body) > 0 {
			return feature{"flexible constructors", "are", 25}
		}
	case *VarDecl:
		if n.Name == "_" {
			return feature{"unnamed variables", "are", 22}
		} else if n.Var {
			return feature{"local variables with var", "are", 10}
		}
	case *AnyPattern:
		return feature{"unnamed variables", "are", 22}
	case *RecordPattern:
		return feature{"deconstruction patterns", "are", 21}
	case *Case:
		return featureOfCase(n)
	case *TypePattern:
		return feature{"pattern matching in instanceof", "is", 16}
	case *Literal:
		if strings.HasPrefix(file.Source.Text[n.Pos:], `"""`) {
			return feature{"text blocks", "are", 15}
		}
	case *SwitchExpr:
		return feature{"switch expressions", "are", 14}
	}
	return feature{}
}

func featureOfCase(c *Case) feature {
	for _, label := range c.Labels {
		if _, ok := label.(Pattern); ok || IsNull(label) {
			return feature{"patterns in switch statements", "are", 21}
		}
	}
	switch {
	case c.Arrow:
		return feature{"switch rules", "are", 14}
	case len(c.Labels) > 1:
		return feature{"multiple case labels", "are", 14}
	}
	return feature{}
}

func isPrivateMethod(member Member) bool {
	m, ok := member.(*MethodDecl)
	return ok && m.Mods.Flags&Private != 0
}
