package check

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// declareMembers declares the fields and methods of a class, implicit ones too. It reads only headers, so files
// can go through it in parallel.
func (c *checker) declareMembers(k *class) {
	defer c.restore(c.enter(k, member{}))
	defer func(quiet bool) { c.quiet = quiet }(c.quiet)
	c.quiet = c.quiet || k.isCyclic()
	decl := k.Decl
	k.fields = map[syntax.Node]*types.Var{}
	for _, component := range decl.Components {
		c.declareField(k, component, component.Name, types.Private|types.Final|types.Record, c.valueType(component.Type))
	}
	for _, constant := range decl.Constants {
		flags := types.Public | types.Static | types.Final | types.Enum | types.Flags(constant.Mods.Flags)&types.Deprecated
		c.declareField(k, constant, constant.Name, flags|c.marks(constant.Mods), k.This)
	}
	if decl.Kind == syntax.Enum {
		addImplicit(k, types.EnumValues, "values", types.Public|types.Static, &types.Array{Elem: k.This})
		addImplicit(k, types.EnumValueOf, "valueOf", types.Public|types.Static, k.This, &types.Var{Name: "name", Type: c.u.String})
	}
	if decl.Kind != syntax.Record && !k.Flags.Has(types.Interface) && k.Nesting != types.Anonymous && !hasConstructor(decl) {
		access := k.Flags & types.AccessMask
		if decl.Kind == syntax.Enum {
			access = types.Private
		}
		addImplicit(k, types.DefaultConstructor, syntax.ConstructorName, access, types.Void)
	}
	for _, m := range decl.Members {
		switch m := m.(type) {
		case *syntax.VarDecl:
			flags := c.fieldFlags(k.Class, m) | c.marks(m.Mods)
			c.enter(k, member{static: flags.Has(types.Static)})
			c.declareField(k, m, m.Name, flags, c.valueType(m.Type))
		case *syntax.MethodDecl:
			c.declareMethod(k, m)
		}
	}
	if decl.Kind == syntax.Record {
		c.declareRecordMembers(k)
	}
}

func hasConstructor(decl *syntax.ClassDecl) bool {
	return slices.ContainsFunc(decl.Members, func(m syntax.Member) bool {
		method, ok := m.(*syntax.MethodDecl)
		return ok && method.Result == nil
	})
}

func (c *checker) declareField(k *class, decl syntax.Node, name string, flags types.Flags, t types.Type) {
	v := &types.Var{Name: name, Flags: flags, Type: t, Owner: k.Class, Decl: decl}
	k.fields[decl] = v
	switch {
	case k.Field(name) == nil:
		k.AddField(v)
	case t == types.Invalid || k.Field(name).Type == types.Invalid:
	case flags.Has(types.Record):
		c.errorf(decl, "record component %s is already defined in %s", name, describe(k.Class))
		c.errorf(k.Decl, "method %s() is already defined in %s", name, describe(k.Class))
	default:
		c.errorf(decl, "variable %s is already defined in %s", name, describe(k.Class))
	}
}

func addImplicit(k *class, kind types.Implicit, name string, flags types.Flags, result types.Type, params ...*types.Var) *types.Method {
	m := &types.Method{Name: name, Flags: flags, Owner: k.Class, Implicit: kind, MethodType: types.MethodType{Result: result}}
	setParams(m, params)
	k.AddMethod(m)
	return m
}

// setParams gives a method parameters like the given variables.
func setParams(m *types.Method, like []*types.Var) {
	for _, v := range like {
		m.Params = append(m.Params, v.Type)
		m.ParamVars = append(m.ParamVars, &types.Var{Name: v.Name, Kind: types.Parameter, Type: v.Type, Owner: m.Owner, Decl: v.Decl})
		if m.Implicit == types.AnonymousConstructor {
			m.ParamVars[len(m.ParamVars)-1].Flags = v.Flags
		}
		if decl, ok := v.Decl.(*syntax.VarDecl); ok && decl.Varargs {
			m.Flags |= types.Varargs
		}
	}
}

func (c *checker) declareMethod(k *class, decl *syntax.MethodDecl) {
	m := &types.Method{Name: decl.Name, Owner: k.Class, Decl: decl, HasDefault: decl.Default != nil}
	m.Flags = c.methodFlags(k.Class, decl) | c.marks(decl.Mods)
	m.TypeParams, m.Result = c.newTypeParams(decl.TypeParams, methodKind(m), decl.Name), types.Void
	c.enterMethod(k, m)
	c.resolveBounds(decl.TypeParams, m.TypeParams)
	if decl.Compact {
		setParams(m, k.Components())
	}
	for _, param := range decl.Params {
		v := c.newVar(param, types.Parameter, c.valueType(param.Type))
		m.Params, m.ParamVars = append(m.Params, v.Type), append(m.ParamVars, v)
		if param.Varargs && v.Type != types.Invalid {
			m.Flags |= types.Varargs
		}
	}
	if decl.Result != nil {
		m.Result = c.typeExpr(decl.Result)
	}
	for _, e := range decl.Throws {
		m.Throws = append(m.Throws, c.typeExpr(e))
	}
	c.checkUnique(m)
	k.AddMethod(m)
}

func (c *checker) enterMethod(k *class, m *types.Method) {
	c.enter(k, member{method: m, static: m.Flags.Has(types.Static)})
	for _, param := range m.TypeParams {
		c.bind(param.Name, param)
	}
}

// checkUnique reports a method whose erasure another of its class has (JLS 8.4.2). It then takes away the name,
// so that calls are not ambiguous.
func (c *checker) checkUnique(m *types.Method) {
	for _, other := range m.Owner.MethodsNamed(m.Name) {
		switch {
		case !types.SameErasure(m.Params, other.Params) && !types.SameSignature(m.MethodType, other.MethodType) || slices.ContainsFunc(m.Params, types.IsErroneous):
			continue
		case m.Flags&types.Varargs != other.Flags&types.Varargs:
			c.errorf(m.Decl, "cannot declare both %s and %s in %s", m, other, m.Owner)
		case types.SameSignature(m.MethodType, other.MethodType):
			c.errorf(m.Decl, "%s %s is already defined in %s", methodKind(m), other, describe(m.Owner))
		default:
			c.errorf(m.Decl, "name clash: %s and %s have the same erasure", m, other)
		}
		m.Flags |= types.Synthetic
	}
}

// declareRecordMembers adds the members of JLS 8.10.3 and 8.10.4 that the source leaves out.
func (c *checker) declareRecordMembers(k *class) {
	const final = types.Public | types.Final
	components := k.Components()
	canonical := types.Method{}
	setParams(&canonical, components)
	declared := func(name string, params ...types.Type) *types.Method {
		for _, m := range k.MethodsNamed(name) {
			if types.SameErasure(m.Params, params) {
				return m
			}
		}
		return nil
	}
	constructor := declared(syntax.ConstructorName, canonical.Params...)
	if constructor == nil {
		constructor = addImplicit(k, types.RecordConstructor, syntax.ConstructorName, k.Flags&types.AccessMask, types.Void, components...)
	}
	constructor.Flags |= types.Canonical
	if declared("toString") == nil {
		addImplicit(k, types.RecordObjectMethod, "toString", final, c.u.String)
	}
	if declared("hashCode") == nil {
		addImplicit(k, types.RecordObjectMethod, "hashCode", final, types.Int)
	}
	if declared("equals", c.u.Object) == nil {
		addImplicit(k, types.RecordObjectMethod, "equals", final, types.Boolean, &types.Var{Name: "o", Type: c.u.Object})
	}
	for _, v := range components {
		if declared(v.Name) == nil {
			addImplicit(k, types.RecordAccessor, v.Name, types.Public, v.Type)
		}
	}
}

// findConstants notes the fields that may be constant variables (JLS 4.12.4).
func (c *checker) findConstants(k *class) {
	for _, v := range k.Fields() {
		if decl, ok := v.Decl.(*syntax.VarDecl); ok && c.mayBeConstant(v) && looksConstant(decl.Init) {
			c.constants[v] = k
		}
	}
}

func (c *checker) mayBeConstant(v *types.Var) bool {
	return v.Flags.Has(types.Final) && (types.IsPrimitive(v.Type) || v.Type == c.u.String)
}

// looksConstant reports whether e has the form of a constant expression, so that checking it declares nothing.
func looksConstant(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Literal, *syntax.Ident:
		return true
	case *syntax.Select:
		return syntax.IsName(e)
	case *syntax.Paren:
		return looksConstant(e.X)
	case *syntax.Cast:
		return looksConstant(e.X)
	case *syntax.Unary:
		return e.Op < syntax.PreInc && looksConstant(e.X)
	case *syntax.Binary:
		return looksConstant(e.Y) && looksConstant(e.X)
	case *syntax.Conditional:
		return looksConstant(e.Cond) && looksConstant(e.Then) && looksConstant(e.Else)
	}
	return false
}

// constantOf returns a variable's value, evaluating a field's initializer on first use. A cycle has no value.
func (c *checker) constantOf(v *types.Var) types.Constant {
	k := c.constants[v]
	if k == nil {
		return v.Const
	}
	delete(c.constants, v)
	c = k.checker
	defer c.restore(c.enter(k, member{static: v.Flags.Has(types.Static)}))
	quiet := c.quiet
	c.quiet = true
	v.Const = c.initialValue(v, c.expr(v.Decl.(*syntax.VarDecl).Init))
	c.quiet = quiet
	return v.Const
}

func (c *checker) initialValue(v *types.Var, init operand) types.Constant {
	if init.value == nil || !c.mayBeConstant(v) || !c.u.IsAssignable(init.typ, init.value, v.Type) {
		return nil
	}
	return convertConstant(init.value, v.Type)
}

// finishDeclaration settles what other files can see of a class and what depends on the members of others.
func (c *checker) finishDeclaration(k *class) {
	for _, v := range k.Fields() {
		c.constantOf(v)
	}
	if k.Flags&(types.Enum|types.Sealed) == types.Enum|types.Sealed && c.unimplemented(k.Class) != nil {
		k.Flags |= types.Abstract
	}
	if k.Flags.Has(types.IsAnnotation) {
		c.readMeta(k)
	}
}
