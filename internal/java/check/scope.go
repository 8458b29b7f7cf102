package check

import (
	"cmp"
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// env is where the checker stands. It is a value, and all that it points to is shared and stays valid, so a lambda
// can be checked long after the statements around it.
type env struct {
	scope  *scope
	member *member // nil outside any class
	jumps  *jump
	lambda *lambda // the innermost one within the member
}

// scope is a list of what is in scope (JLS 6.3), innermost first. A link is either one declaration, or a member
// through which the type parameters and members of its class are seen.
type scope struct {
	outer  *scope
	name   string
	symbol types.Symbol
	member *member
}

// member is the part of a class that is being checked.
type member struct {
	class       *types.Class
	method      *types.Method
	field       *types.Var // whose initializer this is
	static      bool       // a static context (JLS 8.1.3)
	early       bool       // an early construction context (JLS 8.8.7)
	initializer bool       // an initializer block, or a field's initializer
	header      bool       // the class's members are not in scope
}

// enter moves to a member of a class, and returns the environment to restore.
func (c *checker) enter(k *class, m member) env {
	saved := c.env
	m.class = k.Class
	c.env = env{scope: &scope{outer: k.scope, member: &m}, member: &m}
	return saved
}

func (c *checker) restore(saved env) { c.env = saved }

// class returns the innermost enclosing class, or nil.
func (c *checker) class() *types.Class {
	if c.member == nil {
		return nil
	}
	return c.member.class
}

func (c *checker) bind(name string, symbol types.Symbol) {
	c.scope = &scope{outer: c.scope, name: name, symbol: symbol}
}

// localNamed returns the symbol of one sort with that name in the present member, if there is one.
func localNamed[S types.Symbol](s *scope, name string) (found S, ok bool) {
	for ; s != nil && s.member == nil && !ok; s = s.outer {
		if s.name == name {
			found, ok = s.symbol.(S)
		}
	}
	return found, ok
}

// checkFresh reports a local variable that would shadow another (JLS 6.4).
func (c *checker) checkFresh(v *types.Var) {
	other, taken := localNamed[*types.Var](c.scope, v.Name)
	if taken && other.Type != types.Invalid {
		c.errorf(v.Decl, "variable %s is already defined in %s", v.Name, c.describeMember())
	}
}

func (c *checker) bindVars(vars ...*types.Var) {
	for _, v := range vars {
		if v.Name != "_" {
			c.bind(v.Name, v)
		}
	}
}

func (c *checker) describeMember() string {
	switch m := c.member; {
	case m.method != nil:
		return methodKind(m.method) + " " + m.method.String()
	case m.field != nil && !m.static && m.class.MethodsNamed(syntax.ConstructorName) != nil:
		return "constructor " + m.class.MethodsNamed(syntax.ConstructorName)[0].String()
	case m.static:
		return "static initializer of " + describe(m.class)
	}
	return "instance initializer of " + describe(c.class())
}

func methodKind(m *types.Method) string {
	if m.IsConstructor() {
		return "constructor"
	}
	return "method"
}

func classKind(k *types.Class) string {
	switch {
	case k.Flags.Has(types.IsAnnotation):
		return "@interface"
	case k.Flags.Has(types.Interface):
		return "interface"
	case k.Flags.Has(types.Enum):
		return "enum"
	case k.Flags.Has(types.Record):
		return "record"
	}
	return "class"
}

func describe(k *types.Class) string { return classKind(k) + " " + k.String() }

// links yields each link of the scope, and whether a static context lies between it and the present place.
func (c *checker) links(yield func(s *scope, static bool) bool) {
	static := false
	for s := c.scope; s != nil; s = s.outer {
		static = static || s.member != nil && s.member.static
		if !yield(s, static) {
			return
		}
		static = static || s.member != nil && s.member.class.Flags.Has(types.Static)
	}
}

// lookup is the outcome of searching a class for a field or a member class.
type lookup[S comparable] struct {
	found  S
	rival  S // another that makes the name ambiguous
	hidden S // one that is not accessible
}

// or joins the outcomes for two supertypes.
func (l lookup[S]) or(other lookup[S]) lookup[S] {
	var none S
	switch {
	case l.found == none && (other.found != none || l.hidden == none):
		return other
	case other.found != none && other.found != l.found:
		l.rival = other.found
	}
	return l
}

// inherit searches a class and then its supertypes (JLS 8.3, 8.5). declared also says whether what it finds is
// accessible. Each supertype is searched once, however many paths lead to it, and even if class files form a cycle.
func inherit[S comparable](c *checker, k *types.Class, declared func(*types.Class) (S, bool)) lookup[S] {
	var store [16]*types.Class
	result, _ := inheritFrom(c, k, declared, store[:0])
	return result
}

func inheritFrom[S comparable](c *checker, k *types.Class, declared func(*types.Class) (S, bool), seen []*types.Class) (lookup[S], []*types.Class) {
	var none S
	var result, other lookup[S]
	if slices.Contains(seen, k) {
		return result, seen
	}
	if symbol, accessible := declared(k); accessible {
		return lookup[S]{found: symbol}, seen
	} else if symbol != none {
		return lookup[S]{hidden: symbol}, seen
	}
	if seen = append(seen, k); c.info == nil && k.Decl != nil {
		c.resolveHierarchy(c.source(k))
	}
	if k.Super != nil && k.Super != c.u.Object {
		result, seen = inheritFrom(c, k.Super.Class(), declared, seen)
	}
	for _, super := range k.Interfaces {
		other, seen = inheritFrom(c, super.Class(), declared, seen)
		result = result.or(other)
	}
	return result, seen
}

func (c *checker) findField(k *types.Class, name string) lookup[*types.Var] {
	return inherit(c, k, func(owner *types.Class) (*types.Var, bool) {
		v := owner.Field(name)
		return v, v != nil && types.IsInherited(v.Flags, owner, k)
	})
}

type memberKey struct {
	class *types.Class
	name  string
}

func (c *checker) findMemberClass(k *types.Class, name string) lookup[*types.Class] {
	result, ok := c.typeCache[memberKey{k, name}]
	if ok {
		return result
	}
	result = inherit(c, k, func(owner *types.Class) (*types.Class, bool) {
		nested := owner.MemberClass(name)
		return nested, nested != nil && types.IsInherited(nested.Flags, owner, k)
	})
	if k.Decl == nil || c.info != nil && c.locals[k] == nil || c.source(k).stage >= hasHierarchy {
		c.typeCache[memberKey{k, name}] = result
	}
	return result
}

// findType returns the class or type variable that a simple name denotes (JLS 6.5.5.1), or nil. It returns false
// after an error.
func (c *checker) findType(id *syntax.Ident, want meaning) (types.Symbol, bool) {
	var hidden *types.Class
	for s, static := range c.links {
		var symbol types.Symbol
		if s.member == nil {
			if _, isVar := s.symbol.(*types.Var); isVar || s.name != id.Name {
				continue
			}
			symbol = s.symbol
		} else if v := types.FindTypeVar(s.member.class.TypeParams, id.Name); v != nil &&
			(s.member.header || s.member.class.MemberClass(id.Name) == nil) {
			symbol = v
		} else if s.member.header {
			continue
		} else if result := c.findMemberClass(s.member.class, id.Name); result.found != nil {
			if result.rival != nil {
				c.errorf(id, "reference to %s is ambiguous", id.Name)
				return nil, false
			} else if k := result.found; static && k.This.Outer != nil && s.member.class.This.IsParameterized() {
				c.errorNonStatic(id, "class", k)
				return nil, false
			}
			return result.found, true
		} else {
			hidden = cmp.Or(hidden, result.hidden)
			continue
		}
		if _, isVar := symbol.(*types.TypeVar); isVar && static {
			c.errorf(id, "non-static type variable %s cannot be referenced from a static context", id.Name)
		}
		return symbol, true
	}
	if k, ambiguous := c.importedClass(id); k != nil {
		return k, !ambiguous
	}
	if hidden != nil && want&asPackage == 0 {
		c.errorAccess(id, hidden, hidden.Flags, hidden.Outer)
		return nil, false
	}
	return nil, true
}

// enclosingInstance finds the innermost enclosing class that matches, and checks that its instance is at hand.
func (c *checker) enclosingInstance(at syntax.Node, name string, matches func(*types.Class) bool) *types.Class {
	for s, static := range c.links {
		if s.member != nil && matches(s.member.class) {
			c.checkInstance(at, s.member, static, "variable", name)
			return s.member.class
		}
	}
	return nil
}

// checkInstance checks an implicit or explicit use of the `this` of an enclosing member's class.
func (c *checker) checkInstance(at syntax.Node, m *member, static bool, kind string, name any) {
	if static {
		c.errorNonStatic(at, kind, name)
	} else if m.early {
		c.errorf(at, "cannot reference %s before supertype constructor has been called", name)
	}
}

func (c *checker) errorNonStatic(at syntax.Node, kind string, name any) {
	c.errorf(at, "non-static %s %s cannot be referenced from a static context", kind, name)
}

// errorNotFound reports an unknown name. The location is the type or package that was searched, if one was named.
func (c *checker) errorNotFound(at syntax.Node, symbol, location string, hint ...string) {
	if location == "" && c.member != nil && !c.member.header {
		location = describe(c.class())
	}
	if location == "" {
		c.errorf(at, "cannot find symbol\n  symbol: %s%s", symbol, cmp.Or(hint...))
	} else {
		c.errorf(at, "cannot find symbol\n  symbol:   %s\n  location: %s%s", symbol, location, cmp.Or(hint...))
	}
}

func describeSite(t types.Type) string {
	if types.IsInterface(t) {
		return "interface " + t.String()
	}
	return "class " + t.String()
}
