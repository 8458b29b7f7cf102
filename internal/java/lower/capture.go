// Package lower decides how the parts of Java that the VM lacks are represented: what local classes and lambdas
// capture, which parameters a constructor really takes, and which bridge methods a class needs.
//
// It builds no second tree. Its answers are tables that package emit consults while it walks the checked one.
// An enclosing instance is treated as one more captured variable, which Plan.This names.
package lower

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// Plan holds the decisions for one checked file.
type Plan struct {
	info    *types.Info
	classes map[*types.Class]*layout
}

type layout struct {
	this       *types.Var
	free       []*types.Var // what the class uses from outside itself
	captures   []*types.Var
	keepsOuter bool
	qualified  bool // an anonymous class, made by `outer.new`
}

// NewPlan analyses a file that has no errors.
func NewPlan(info *types.Info) *Plan {
	p := &Plan{info, make(map[*types.Class]*layout, len(info.Classes))}
	var inner []*types.Class
	for _, c := range info.Classes {
		p.classes[c] = &layout{this: &types.Var{Name: "this", Kind: types.Parameter, Type: c.Raw(), Owner: c, Decl: c.Decl}}
		if c.Outer != nil && !c.Flags.Has(types.Static) {
			inner = append(inner, c)
		}
	}
	if slices.ContainsFunc(inner, func(c *types.Class) bool { return c.Nesting == types.Anonymous && c.Super.Class().HasOuterInstance }) {
		p.findQualified()
	}
	// Creating a local class uses what that class captures, so repeat until nothing is added.
	for grown := true; grown; {
		grown = false
		for _, c := range inner {
			grown = p.analyse(c) || grown
		}
	}
	return p
}

func (p *Plan) findQualified() {
	syntax.Inspect(p.info.File, func(n syntax.Node) bool {
		if n, ok := n.(*syntax.New); ok && n.Outer != nil && n.Body != nil {
			p.classes[p.info.SymbolOf(n.Body).(*types.Class)].qualified = true
		}
		return true
	})
}

// analyse reports whether c turns out to capture more than was known.
func (p *Plan) analyse(c *types.Class) (grown bool) {
	l := p.classes[c]
	use := func(v *types.Var) {
		if encloses(c, v.Owner) || slices.Contains(l.free, v) {
			return
		}
		l.free = append(l.free, v)
		if p.IsThis(v) && c.HasOuterInstance {
			l.keepsOuter = true
		} else {
			l.captures, grown = append(l.captures, v), true
		}
	}
	// The enclosing instance of the superclass is needed only during construction, where a parameter leads to it.
	if outer := p.SuperOuter(c); outer != nil && !c.HasOuterInstance {
		use(p.This(outer))
	}
	for _, v := range p.Captures(c.Super.Class()) {
		use(v)
	}
	p.uses(c.Decl, c, use)
	return grown
}

func encloses(outer, c *types.Class) bool {
	for c != nil && c != outer {
		c = c.Outer
	}
	return c != nil
}

// This is the variable that stands for the instance of a class of this file.
func (p *Plan) This(c *types.Class) *types.Var { return p.classes[c].this }

// IsThis reports whether This returned v.
func (p *Plan) IsThis(v *types.Var) bool { return v.Name == "this" }

// Captures lists the variables that c keeps in fields, and that its constructors take after their own parameters.
// They include enclosing instances only if c is declared before its outer class's constructor has called super.
func (p *Plan) Captures(c *types.Class) []*types.Var {
	if l := p.classes[c]; l != nil {
		return l.captures
	}
	return nil
}

// UsesOuter reports whether c needs its enclosing instance after construction.
func (p *Plan) UsesOuter(c *types.Class) bool { return p.classes[c].keepsOuter }

// Free lists, in order of first use, the variables that a lambda or method reference in class c uses but does not declare.
func (p *Plan) Free(function syntax.Node, c *types.Class) (free []*types.Var) {
	span := function.Head()
	p.uses(function, c, func(v *types.Var) {
		inside := v.Decl != nil && span.Start <= v.Decl.Head().Pos && v.Decl.Head().Pos < span.End
		if !inside && !slices.Contains(free, v) {
			free = append(free, v)
		}
	})
	return free
}

// uses calls use for each local variable and each instance that the code under root, in class c, needs.
func (p *Plan) uses(root syntax.Node, c *types.Class, use func(*types.Var)) {
	instance := func(c *types.Class) {
		if c != nil {
			use(p.This(c))
		}
	}
	construct := func(class, outer *types.Class) {
		instance(outer)
		for _, v := range p.Captures(class) {
			use(v)
		}
	}
	syntax.Inspect(root, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Annotation:
			return false
		case *syntax.ClassDecl:
			class := p.info.SymbolOf(n).(*types.Class)
			if class == c {
				return true
			}
			if !class.Flags.Has(types.Static) {
				construct(class.Super.Class(), p.SuperOuter(class))
				p.uses(n, class, use)
			}
			return false
		case *syntax.Ident:
			if v := p.info.VarOf(n); v == nil || v.Const != nil || v.Flags.Has(types.Static) {
				break
			} else if v.Kind == types.Field {
				instance(FieldHolder(c, v))
			} else {
				use(v)
			}
		case *syntax.This, *syntax.Super:
			instance(p.info.SymbolOf(n).(*types.Class))
		case *syntax.Call:
			if _, simple := n.Fun.(*syntax.Ident); simple {
				if call := p.info.CallOf(n); !call.Method.Flags.Has(types.Static) {
					instance(types.ClassOf(call.Site))
				}
			}
		case *syntax.New:
			if class := p.info.CallOf(n).Method.Owner; n.Outer == nil || n.Body != nil {
				construct(class, OuterOf(class, c))
			} else {
				construct(class, nil)
			}
		case *syntax.MethodRef:
			if f := p.info.FunctionOf(n); f.Kind == types.RefNew {
				construct(f.Call.Method.Owner, OuterOf(f.Call.Method.Owner, c))
			}
		}
		return true
	})
}

// FieldHolder is the innermost class, from c outwards, of which a field is a member (JLS 6.5.6.1).
// It is nil for a field that is imported.
func FieldHolder(c *types.Class, field *types.Var) *types.Class {
	for c != nil && !hasMember(c, field) {
		c = c.Outer
	}
	return c
}

// hasMember reports whether c declares or inherits a field (JLS 8.3).
func hasMember(c *types.Class, field *types.Var) bool {
	if c == field.Owner {
		return true
	}
	accessible := field.Flags.Has(types.Public|types.Protected) || !field.Flags.Has(types.Private) && c.Package == field.Owner.Package
	return accessible && c.IsSubclass(field.Owner) && c.Field(field.Name) == nil &&
		slices.ContainsFunc(c.Supertypes(), func(super *types.ClassType) bool { return hasMember(super.Class(), field) })
}

// OuterOf is the class whose instance encloses a new instance of class, made by code in c without a qualifier
// (JLS 15.9.2). It is nil if there is none.
func OuterOf(class, c *types.Class) *types.Class {
	switch {
	case !class.HasOuterInstance:
		return nil
	case class.Nesting != types.Member:
		return class.Outer
	}
	for c != nil && !c.IsSubclass(class.Outer) {
		c = c.Outer
	}
	return c
}

// SuperOuter is OuterOf for an unqualified call to the constructor of c's superclass (JLS 8.8.7.1).
func (p *Plan) SuperOuter(c *types.Class) *types.Class {
	if p.IsQualified(c) {
		return nil
	}
	return OuterOf(c.Super.Class(), c.Outer)
}

// IsQualified reports whether c is anonymous, and is handed the enclosing instance of its superclass.
func (p *Plan) IsQualified(c *types.Class) bool {
	l := p.classes[c]
	return l != nil && l.qualified
}

// IsEnum reports whether c is an enum class or the body of one of its constants.
func IsEnum(c *types.Class) bool {
	return c.Flags.Has(types.Enum) || c.Nesting == types.Anonymous && c.Super.Class().Flags.Has(types.Enum)
}

// Leading lists the types of the parameters that c's constructors take before their own: an enum's name and
// ordinal, the enclosing instance, and that of the superclass.
func (p *Plan) Leading(u *types.Universe, c *types.Class) (params []types.Type) {
	if IsEnum(c) {
		return []types.Type{u.String, types.Int}
	}
	if c.HasOuterInstance {
		params = append(params, c.Outer.Raw())
	}
	if p.IsQualified(c) {
		params = append(params, c.Super.Class().Outer.Raw())
	}
	return params
}
