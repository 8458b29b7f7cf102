package check

import (
	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// Level reports what a checked file does that an older language level forbade, where only its types show that.
// The rest is syntax.CheckRelease's.
func Level(u *types.Universe, info *types.Info, level int, diags *diag.List) {
	const newest = 21 // the last release to lift one of these rules
	if level >= newest {
		return
	}
	refuse := func(at syntax.Node, feature string, since int) {
		if level < since {
			diags.Errorf(at.Head().Pos, "%s are not supported in -source %d\n  (use -source %d or higher to enable %[1]s)", feature, level, since)
		}
	}
	syntax.Inspect(info.File, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.ClassDecl:
			if level < 16 {
				refuseStaticMembers(info, n, diags)
			}
		case *syntax.InstanceOf:
			if p, ok := n.Pattern.(*syntax.TypePattern); ok && u.IsSubtype(info.TypeOf(n.X), info.VarOf(p.Var).Type) && info.TypeOf(n.X) != types.Null {
				refuse(n, "unconditional patterns in instanceof", 21)
			} else if n.Pattern == nil && !types.IsReifiable(info.TypeOf(n.Type)) {
				refuse(n.X, "reifiable types in instanceof", 16)
			}
		case *syntax.Switch, *syntax.SwitchExpr:
			if info.SwitchOf(n).Patterns {
				refuse(n, "patterns in switch statements", 21)
			}
		}
		return true
	})
}

// refuseStaticMembers follows JLS 8.1.3 as it was before records.
func refuseStaticMembers(info *types.Info, decl *syntax.ClassDecl, diags *diag.List) {
	k, _ := info.SymbolOf(decl).(*types.Class)
	if k == nil || k.Nesting == types.TopLevel || k.Flags.Has(types.Static) {
		return
	}
	for _, member := range decl.Members {
		static := false
		switch symbol := info.SymbolOf(member).(type) {
		case *types.Var:
			static = symbol.Flags.Has(types.Static) && symbol.Const == nil
		case *types.Method:
			static = symbol.Flags.Has(types.Static)
		case *types.Class:
			static = symbol.Flags.Has(types.Static)
		}
		if block, ok := member.(*syntax.Initializer); static || ok && block.Static {
			diags.Errorf(member.Head().Pos, "Illegal static declaration in inner class %s\n"+
				"  modifier 'static' is only allowed in constant variable declarations", k)
		}
	}
}
