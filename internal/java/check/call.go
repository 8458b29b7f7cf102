package check

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/java/flow"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// arguments checks the arguments of an invocation before a method is chosen.
func (c *checker) arguments(list []syntax.Expr) []operand {
	args := make([]operand, len(list))
	for i, e := range list {
		if args[i] = c.operand(e); args[i].poly == nil {
			args[i].typ = c.nonVoid(e, args[i].typ)
		} else if p, ok := args[i].poly.(*choice); ok && slices.ContainsFunc(p.results, func(x operand) bool { return x.typ == types.Void }) {
			args[i] = c.settle(args[i])
		}
	}
	return args
}

// call checks a method invocation (JLS 15.12). As in javac, the arguments come before the receiver, which decides
// the numbers of anonymous classes.
func (c *checker) call(e *syntax.Call) operand {
	inv := &invocation{at: e.Fun, node: e, args: c.arguments(e.Args), typeArgs: c.referenceTypes(e.TypeArgs)}
	ok := false
	switch fun := e.Fun.(type) {
	case *syntax.Ident:
		inv.name = fun.Name
		ok = c.chooseSimple(inv)
	case *syntax.Select:
		inv.name = fun.Name
		ok = c.chooseQualified(inv, fun)
	}
	if !ok {
		return operand{node: e, typ: c.record(e, types.Invalid, nil)}
	}
	c.attach(e.Fun, inv.method)
	x := c.apply(inv)
	c.attach(e, inv.call)
	if inv.method.IsSignaturePolymorphic() {
		c.polymorphicSignature(inv.call, e.Args)
	}
	return x
}

// chooseOrReport is choose for a caller that has nowhere else to look.
func (c *checker) chooseOrReport(inv *invocation, candidates []*types.Method) bool {
	why := c.choose(inv, candidates)
	if why != resolved {
		c.reportFailure(inv, why, candidates, "")
	}
	return why == resolved
}

// chooseSimple searches the innermost class that has a method of the name, and then the imports (JLS 15.12.1).
func (c *checker) chooseSimple(inv *invocation) bool {
	for s, static := range c.links {
		if s.member == nil || s.member.header {
			continue
		}
		if candidates := c.u.MemberMethods(s.member.class, inv.name); len(candidates) > 0 {
			inv.site = s.member.class.This
			if !c.chooseOrReport(inv, candidates) {
				return false
			}
			if !inv.method.Flags.Has(types.Static) && !slices.ContainsFunc(inv.args, isErroneous) {
				c.checkInstance(inv.at, s.member, static, "method", inv.method)
			}
			return true
		}
	}
	inv.site = c.u.Object
	candidates, sites := c.importedMethods(inv.name, false)
	if len(candidates) == 0 {
		candidates, sites = c.importedMethods(inv.name, true)
	}
	if !c.chooseOrReport(inv, candidates) {
		return false
	}
	inv.site = sites[slices.Index(candidates, inv.method)].Raw()
	return true
}

func (c *checker) chooseQualified(inv *invocation, fun *syntax.Select) bool {
	prefix := c.resolve(fun.X, asValue|asType)
	if !c.checkSelectable(prefix, fun) {
		c.discard(inv.args...)
		return false
	}
	inv.site = c.searchable(prefix.typ)
	if !c.checkComplete(fun, inv.site) {
		c.discard(inv.args...)
		return false
	}
	inv.receiver = receiver(fun.X, inv.site)
	candidates := c.methodsOf(inv.site, inv.name)
	why := c.choose(inv, candidates)
	if t, ok := inv.site.(*types.ClassType); ok && why == inapplicable && t.IsRaw() && t.Class().Super != nil {
		// Erasure can make a method stop overriding that of the superclass, which javac then lets a caller use.
		if c.choose(inv, c.u.MemberMethods(t.Class().Super.Class(), inv.name)) == resolved {
			why = resolved
		}
	}
	if why != resolved {
		c.reportFailure(inv, why, candidates, describePrefix(prefix))
		return false
	}
	switch m := inv.method; {
	case prefix.isType && !m.Flags.Has(types.Static):
		c.errorNonStatic(fun, "method", m)
	case !prefix.isType && m.Flags.Has(types.Static) && m.Owner.Flags.Has(types.Interface):
		c.errorf(inv.node, "illegal static interface method call\n"+
			"  the receiver expression should be replaced with the type qualifier '%s'", m.Owner)
	case isSuper(fun.X):
		c.checkNotAbstract(fun, m)
		c.checkDefaultSuper(fun, inv.site, m)
	case !prefix.isType:
		c.checkSiteAccess(fun, prefix.typ, m.Owner, m)
	}
	return true
}

// checkDefaultSuper rejects an `I.super.m()` that would skip an override in another supertype (JLS 15.12.3).
func (c *checker) checkDefaultSuper(at syntax.Node, site types.Type, m *types.Method) {
	if !types.IsInterface(site) {
		return
	}
	for _, other := range c.class().Supertypes() {
		if k := other.Class(); k != types.ClassOf(site) && k.IsSubclass(m.Owner) && c.u.IsOverridden(m, k) {
			c.errorf(at, "bad type qualifier %s in default super call\n  method %s is overridden in %s", site, m, k)
		}
	}
}

func (c *checker) checkNotAbstract(at syntax.Node, m *types.Method) {
	if m.Flags.Has(types.Abstract) {
		c.errorf(at, "abstract method %s in %s cannot be accessed directly", m, m.Owner)
	}
}

// methodsOf returns the member methods of a searchable type.
func (c *checker) methodsOf(site types.Type, name string) (methods []*types.Method) {
	switch site := site.(type) {
	case *types.ClassType:
		return c.u.MemberMethods(site.Class(), name)
	case *types.Intersection:
		for _, part := range site.Types {
			for _, m := range c.methodsOf(part, name) {
				methods = c.u.AddMemberMethod(methods, m, site)
			}
		}
		return methods
	}
	return c.u.MemberMethods(c.u.Object.Class(), name)
}

// polymorphicSignature gives a call the types of its arguments (JLS 15.12.3).
func (c *checker) polymorphicSignature(call *types.Call, args []syntax.Expr) {
	call.Params, call.Varargs = make([]types.Type, len(args)), false
	for i, arg := range args {
		arg = syntax.Unparen(arg)
		if call.Params[i] = types.Erasure(c.info.TypeOf(arg)); call.Params[i] == types.Null {
			call.Params[i] = c.u.Box(types.Void)
		}
	}
}

// castPolymorphic gives a signature polymorphic call the result that a cast or an expression statement wants.
func (c *checker) castPolymorphic(e *syntax.Call, t types.Type) {
	if call := c.info.CallOf(e); call != nil && call.Method.IsSignaturePolymorphic() && call.Method.Result == c.u.Object {
		call.Result = c.record(e, types.Erasure(t), nil)
	}
}

// constructorCall checks `this(…)` or `super(…)` (JLS 8.8.7.1). It ends the early construction context.
func (c *checker) constructorCall(e *syntax.ConstructorCall) types.Type {
	m, k := c.member, c.class()
	inv := &invocation{at: e, args: c.arguments(e.Args), typeArgs: c.referenceTypes(e.TypeArgs), name: syntax.ConstructorName, site: k.This}
	switch {
	case m.method == nil || !m.method.IsConstructor() || c.lambda != nil:
		c.errorf(e, "explicit constructor invocation may only appear within a constructor body")
	case flow.ConstructorCall(m.method.Decl.Body) != e && m.early:
		c.errorf(e, "explicit constructor invocation not allowed here")
	case flow.ConstructorCall(m.method.Decl.Body) != e && flow.ConstructorCall(m.method.Decl.Body) != nil:
		c.errorf(e, "redundant explicit constructor invocation")
	case !m.early:
		c.errorf(e, "explicit constructor invocation not allowed here")
	case e.Super && k.Flags.Has(types.Enum):
		c.errorf(e, "call to super not allowed in enum constructor")
	case e.Super && k.Super == nil:
		c.errorf(e, "%s has no superclass.", k)
	case e.Super && k.Decl.Extends != nil && k.Super == c.u.Object && c.baseType(k.Decl.Extends) != k.Super:
		m.early = false // the superclass is erroneous
	default:
		if e.Super {
			inv.site = k.Super
			c.superOuter(e, e.Outer, k.Super)
		}
		if c.construct(inv) {
			c.attach(e, inv.call)
		}
		m.early = false
		return types.Void
	}
	c.discard(inv.args...)
	return types.Void
}

func (c *checker) construct(inv *invocation) bool {
	ok := c.chooseOrReport(inv, constructors(inv.site))
	if ok {
		c.apply(inv)
	}
	return ok
}

func constructors(t types.Type) []*types.Method {
	list := types.ClassOf(t).MethodsNamed(syntax.ConstructorName)
	if duplicate := func(m *types.Method) bool { return m.Flags.Has(types.Synthetic) }; slices.ContainsFunc(list, duplicate) {
		return slices.DeleteFunc(slices.Clone(list), duplicate)
	}
	return list
}

// superOuter checks the enclosing instance of the superclass (JLS 8.8.7.1).
func (c *checker) superOuter(at syntax.Node, outer syntax.Expr, super *types.ClassType) {
	k := super.Class()
	switch {
	case outer != nil && k.HasOuterInstance:
		if c.assign(outer, k.Outer.Raw()).typ == types.Null {
			c.errorUnexpected(outer, "reference", types.Null)
		}
	case outer != nil:
		c.expr(outer)
		c.errorf(outer, "illegal qualifier; %s is not an inner class", k)
	case k.HasOuterInstance && k.Nesting == types.Member && c.canAccessClass(k):
		for s, static := range c.links {
			if s.member != nil && s.member != c.member && s.member.class.IsSubclass(k.Outer) {
				if static {
					c.errorf(at, "no enclosing instance of type %s is in scope", k.Outer)
				}
				return
			}
		}
		c.errorf(at, "an enclosing instance that contains %s is required", k)
	}
}

// implicitSuper resolves the `super()` that a constructor begins with if it has no explicit invocation (JLS 8.8.7).
func (c *checker) implicitSuper(at syntax.Node, m *types.Method) {
	super := m.Owner.Super
	if super == nil || !c.canAccessClass(super.Class()) {
		return
	}
	if super.Class().Name == "java/lang/Enum" {
		constructor := constructors(super)[0]
		m.SuperConstructor = &types.Call{Method: constructor, Site: super, MethodType: constructor.MethodType}
		return
	}
	c.superOuter(at, nil, super)
	if inv := (&invocation{at: at, name: syntax.ConstructorName, site: super}); c.construct(inv) {
		m.SuperConstructor = inv.call
	}
}
