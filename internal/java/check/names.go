package check

import (
	"cmp"
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// meaning is the set of things that a name may denote where it stands (JLS 6.5.1).
type meaning uint8

const (
	asValue meaning = 1 << iota
	asType
	asPackage
	asTarget // with asValue: the left side of a simple assignment, which reads nothing
)

// entity is a value, a type or a package.
type entity struct {
	typ      types.Type // not captured; nil for a package
	value    types.Constant
	variable *types.Var
	pkg      *types.Package
	isType   bool
}

// resolve finds the meaning of a name (JLS 6.5), or checks any other expression or type.
func (c *checker) resolve(e syntax.Expr, want meaning) (result entity) {
	switch e := e.(type) {
	case *syntax.Ident:
		result = c.simpleName(e, want)
	case *syntax.Select:
		prefix := want & asValue
		if want&(asValue|asType) != 0 {
			prefix |= asType
		}
		if want&(asType|asPackage) != 0 {
			prefix |= asPackage
		}
		if this, ok := e.X.(*syntax.This); ok && want&asTarget != 0 && c.initializesEarly(c.member, e.Name) &&
			(this.Qualifier == nil || types.ClassOf(c.partOfType(this.Qualifier)) == c.class()) {
			c.attach(this, c.class())
			result = c.selectFrom(entity{typ: c.record(this, c.class().This, nil)}, e, want)
		} else {
			left := c.resolve(e.X, prefix)
			if name, ok := e.X.(*syntax.Select); ok && left.isType {
				c.checkQualifier(name, left.typ)
			}
			if result = c.selectFrom(left, e, want); want&asTarget != 0 && result.variable != nil && result.variable.Owner != nil {
				c.lintRawTarget(e, left.typ, result.variable)
			}
		}
	case *syntax.AnnotatedType:
		if want&asPackage == 0 || !syntax.IsName(e.Type) {
			return entity{typ: c.partOfType(e), isType: true}
		}
		c.postpone(func() { c.annotations(e.Annotations, "TYPE_USE") })
		result = c.resolve(e.Type, want)
	case *syntax.TypeApply, *syntax.ArrayType, *syntax.Primitive:
		return entity{typ: c.partOfType(e), isType: true}
	default:
		if name := syntax.Unparen(e); want&asType != 0 && syntax.IsName(name) && c.resolve(name, want).variable == nil {
			if c.info.TypeOf(name) != types.Invalid {
				c.errorf(e, "illegal parenthesized expression")
			}
			return entity{typ: types.Invalid}
		}
		if want&asValue == 0 {
			return entity{typ: c.typeExpr(e), isType: true}
		}
		x := c.expr(e)
		return entity{typ: x.typ, value: x.value}
	}
	if result.variable != nil && want&asTarget == 0 {
		result.typ = c.u.Capture(result.typ)
	}
	c.record(e, result.typ, result.value)
	return result
}

func (c *checker) simpleName(id *syntax.Ident, want meaning) entity {
	var hidden *types.Var
	if want&asValue != 0 {
		var found entity
		if found, hidden = c.simpleVariable(id, want); found.variable != nil {
			return found
		}
	}
	if want&asType != 0 {
		symbol, ok := c.findType(id, want)
		if !ok {
			return entity{typ: types.Invalid}
		}
		switch symbol := symbol.(type) {
		case *types.TypeVar:
			c.attach(id, symbol)
			return entity{typ: symbol, isType: true}
		case *types.Class:
			if symbol.Decl == nil || !symbol.Decl.Implicit {
				c.useClass(id, symbol)
				return entity{typ: namedType(symbol, func() *types.ClassType { return c.implicitOuter(symbol) }), isType: true}
			}
		}
	}
	switch {
	case want&asPackage != 0:
		return c.packageNamed(id, id.Name)
	case hidden != nil:
		c.errorAccess(id, hidden.Name, hidden.Flags, hidden.Owner)
	default:
		c.errorNotFound(id, kindName(want)+id.Name, "", c.hintName(id, want))
	}
	return entity{typ: types.Invalid}
}

func kindName(want meaning) string {
	if want&asValue != 0 {
		return "variable "
	}
	return "class "
}

func (c *checker) packageNamed(at syntax.Node, name string) entity {
	p := c.u.Package(name)
	c.attach(at, p)
	return entity{pkg: p}
}

// simpleVariable finds the variable that a simple name denotes (JLS 6.5.6.1), or else one that is not inherited.
func (c *checker) simpleVariable(id *syntax.Ident, want meaning) (found entity, hidden *types.Var) {
	for s, static := range c.links {
		if s.member == nil {
			if s.name != id.Name {
				continue
			}
			if v, ok := s.symbol.(*types.Var); ok {
				return c.useLocal(id, v, static), nil
			}
			continue
		}
		if s.member.header {
			continue
		}
		result := c.findField(s.member.class, id.Name)
		v := result.found
		if v == nil {
			hidden = cmp.Or(hidden, result.hidden)
			continue
		}
		if result.rival != nil {
			c.errorf(id, "reference to %s is ambiguous", id.Name)
		}
		if !v.Flags.Has(types.Static) && (want&asTarget == 0 || !c.initializesEarly(s.member, id.Name)) {
			c.checkInstance(id, s.member, static, "variable", id.Name)
		}
		if want&asTarget == 0 {
			c.checkForwardReference(id, v)
		}
		return c.useField(id, v, s.member.class.This), nil
	}
	if v := c.importedField(id); v != nil {
		return c.useField(id, v, nil), nil
	}
	return entity{}, hidden
}

func (c *checker) useLocal(id *syntax.Ident, v *types.Var, static bool) entity {
	c.attach(id, v)
	if static {
		c.errorNonStatic(id, "variable", id.Name)
	}
	if v.Type == nil {
		c.errorf(id, "cannot infer type for local variable %s\n  (cannot use 'var' on self-referencing variable)", v.Name)
		return entity{typ: types.Invalid, variable: v}
	}
	return entity{typ: v.Type, value: v.Const, variable: v}
}

func (c *checker) useField(at syntax.Node, v *types.Var, site types.Type) entity {
	if c.attach(at, v); v.Flags.Has(types.Deprecated | types.Preview) {
		c.useMarked(at, v.Name, v.Flags, v.Owner, v.Owner)
	}
	value := c.constantOf(v)
	// JLS 8.9.2
	if m := c.member; v.Flags.Has(types.Static) && v.Owner.Flags.Has(types.Enum) && value == nil && m != nil && !m.static &&
		(m.initializer || m.method != nil && m.method.IsConstructor()) && m.class.IsSubclass(v.Owner) {
		c.errorf(at, "illegal reference to static field from initializer")
	}
	return entity{typ: c.u.FieldType(site, v), value: value, variable: v}
}

// initializesEarly reports whether a field may be assigned although `this` is not yet at hand (JLS 6.5.6.1).
func (c *checker) initializesEarly(m *member, name string) bool {
	return m == c.member && m.early && c.lambda == nil && m.class.Field(name) != nil
}

// checkForwardReference applies JLS 8.3.3, which javac extends to the qualified names of an enum's static fields.
func (c *checker) checkForwardReference(name syntax.Node, v *types.Var) {
	switch m := c.member; {
	case m == nil || !m.initializer || v.Owner != m.class || v.Flags.Has(types.Static) != m.static:
	case v == m.field:
		c.errorf(name, "self-reference in initializer")
	case v.Decl.Head().Pos > name.Head().Pos:
		c.errorf(name, "illegal forward reference")
	}
}

// selectFrom resolves the last part of a qualified name or a field access (JLS 6.5, 15.11).
func (c *checker) selectFrom(prefix entity, e *syntax.Select, want meaning) entity {
	invalid := entity{typ: types.Invalid}
	if prefix.pkg != nil {
		return c.selectFromPackage(prefix.pkg, e, want)
	}
	if !c.checkSelectable(prefix, e) {
		return invalid
	}
	if _, ok := types.UpperBound(prefix.typ).(*types.Array); ok && e.Name == "length" && want&asValue != 0 && !prefix.isType {
		c.checkSiteAccess(e, prefix.typ, "Array", e.Name)
		c.attach(e, c.u.ArrayLength)
		return entity{typ: types.Int, variable: c.u.ArrayLength}
	}
	site := types.UpperBound(prefix.typ)
	if !prefix.isType { // Capture relates types, which must wait until all headers are resolved.
		site = c.searchable(site)
	}
	var field lookup[*types.Var]
	var member lookup[*types.Class]
	for _, part := range types.Components(site) {
		if k := types.ClassOf(part); k != nil && want&asValue != 0 {
			field = field.or(c.findField(k, e.Name))
		}
		if k := types.ClassOf(part); k != nil && want&asType != 0 && field.found == nil {
			member = member.or(c.findMemberClass(k, e.Name))
		}
	}
	switch {
	case field.found != nil || field.hidden != nil && member.found == nil:
		return c.selectField(prefix, site, e, field)
	case !c.checkComplete(e, site):
	case member.found == nil && member.hidden == nil:
		c.errorNotFound(e, kindName(want)+e.Name, describePrefix(prefix), c.hintMember(site, e.Name, false))
	case !prefix.isType:
		c.errorf(e.X, "unexpected type\n  required: class,package\n  found:    value")
	default:
		return c.selectClass(site, e, member)
	}
	return invalid
}

func describePrefix(prefix entity) string {
	if prefix.variable != nil {
		return "variable " + prefix.variable.Name + " of type " + prefix.variable.Type.String()
	}
	return describeSite(prefix.typ)
}

// checkSelectable reports whether the prefix has members. javac allows those of a type variable's bound, once it is known.
func (c *checker) checkSelectable(prefix entity, at syntax.Node) bool {
	switch t := prefix.typ.(type) {
	case types.Basic:
		if t != types.Invalid {
			c.errorf(at, "%s cannot be dereferenced", t)
		}
		return false
	case *types.TypeVar:
		for k := c.class(); k != nil && prefix.isType; k = k.Outer {
			if !slices.Contains(k.TypeParams, t) {
				continue
			}
			if c.resolveHeader(c.source(k)); c.member.header && k == c.class() && t.Bound == c.u.Object {
				c.errorf(at, "cannot select from a type variable")
				return false
			}
		}
	}
	return types.UpperBound(prefix.typ) != types.Invalid
}

// searchable returns the type whose members an expression of type t has (JLS 4.4).
func (c *checker) searchable(t types.Type) types.Type {
	t = types.UpperBound(t)
	both, ok := t.(*types.Intersection)
	if !ok {
		return c.u.Capture(t)
	}
	var parts []types.Type
	for _, part := range both.Types {
		parts = append(parts, types.Components(c.searchable(part))...)
	}
	return types.Intersect(parts)
}

// longestPackage is more than a file system allows a path. Every prefix of a name is kept, which is quadratic.
const longestPackage = 4096

func (c *checker) selectFromPackage(p *types.Package, e *syntax.Select, want meaning) entity {
	if k := c.u.TopLevel(p, e.Name); k != nil && want&asType != 0 {
		c.checkExported(e.X, p)
		if !c.checkClassAccess(e, k) {
			return entity{typ: types.Invalid}
		}
		c.useClass(e, k)
		return entity{typ: k.Raw(), isType: true}
	}
	switch {
	case want&asPackage != 0 && len(p.Name) < longestPackage:
		return c.packageNamed(e, p.Qualify(e.Name))
	case c.u.Exists(p) || p.Name == "java":
		c.errorNotFound(e, "class "+e.Name, "package "+p.String())
	default:
		hint := ""
		if id, ok := e.X.(*syntax.Ident); ok && c.member != nil { // more likely a class or a variable
			hint = c.hintName(id, asValue|asType)
		}
		c.errorf(e, "package %s does not exist%s", p, hint)
	}
	return entity{typ: types.Invalid}
}

func (c *checker) selectField(prefix entity, site types.Type, e *syntax.Select, result lookup[*types.Var]) entity {
	accessible := func(v *types.Var) bool { return v != nil && c.canAccess(v.Flags, v.Owner, receiver(e.X, site)) }
	v := cmp.Or(result.found, result.hidden)
	_, throughVariable := prefix.typ.(*types.TypeVar)
	if super, ok := e.X.(*syntax.Super); ok && super.Qualifier != nil && types.IsInterface(site) {
		c.errorf(super, "not an enclosing class: %s", types.ClassOf(site))
	}
	if !accessible(v) && accessible(result.rival) {
		v, result.rival = result.rival, nil
	}
	switch {
	case accessible(result.rival):
		c.errorf(e, "reference to %s is ambiguous", e.Name)
	case !prefix.isType && !isSuper(e.X) && !c.checkSiteAccess(e, prefix.typ, v.Owner, v.Name):
	case result.found == nil || !accessible(v) || throughVariable && v.Flags.Has(types.Private):
		c.errorAccess(e, v.Name, v.Flags, v.Owner)
		return entity{typ: types.Invalid}
	case prefix.isType && !v.Flags.Has(types.Static):
		c.errorNonStatic(e, "variable", v.Name)
	}
	field := c.useField(e, v, site)
	if v.Flags.Has(types.Static) && v.Owner.Flags.Has(types.Enum) && field.value == nil {
		c.checkForwardReference(e, v)
	}
	if !prefix.isType {
		field.value = nil // JLS 15.29: the qualifier must still be evaluated
	}
	return field
}

// receiver returns the type by which protected access through x is judged, or nil if x is super.
func receiver(x syntax.Expr, site types.Type) types.Type {
	if isSuper(x) {
		return nil
	}
	return site
}

func isSuper(x syntax.Expr) bool {
	_, ok := x.(*syntax.Super)
	return ok
}

func (c *checker) selectClass(prefix types.Type, e *syntax.Select, result lookup[*types.Class]) entity {
	k := cmp.Or(result.found, result.hidden)
	if result.rival != nil {
		c.errorf(e, "reference to %s is ambiguous", e.Name)
	}
	if !c.checkClassAccess(e, k) {
		return entity{typ: types.Invalid}
	}
	c.useClass(e, k)
	return entity{typ: namedType(k, func() *types.ClassType { return c.outerIn(prefix, k) }), isType: true}
}
