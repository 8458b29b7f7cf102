package check

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// newInstance checks a class instance creation (JLS 15.9), or the creation of an enum constant.
func (c *checker) newInstance(e *syntax.New, constant bool) operand {
	inv := &invocation{at: e, node: e, name: syntax.ConstructorName, typeArgs: c.referenceTypes(e.TypeArgs)}
	t := c.instantiated(inv, e, constant)
	inv.args = c.arguments(e.Args)
	if t == nil {
		c.discard(inv.args...)
		return c.failedCreation(e, c.u.Object)
	}
	inv.site = t
	candidates := constructors(t)
	switch k := t.Class(); {
	case e.Body == nil:
		inv.receiver = t
	case !k.Flags.Has(types.Interface):
	case len(e.Args) > 0:
		c.errorf(e.Args[0], "anonymous class implements interface; cannot have arguments")
		c.discard(inv.args...)
		inv.args = nil
		fallthrough
	default:
		candidates = []*types.Method{{Name: syntax.ConstructorName, Flags: types.Public, Owner: k,
			MethodType: types.MethodType{Result: types.Void}}}
	}
	if !c.chooseOrReport(inv, candidates) {
		if inv.diamond {
			t = t.Class().Raw()
		}
		return c.failedCreation(e, t)
	}
	if e.Body != nil || inv.diamond {
		place := c.env
		inv.then = func(t types.Type) types.Type {
			c.record(e.Type, t, nil)
			if super, ok := t.(*types.ClassType); ok && e.Body != nil {
				defer c.restore(c.env)
				c.env = place
				return c.anonymousClass(e, super, inv.call)
			}
			return t
		}
	}
	x := c.apply(inv)
	if c.info.CallOf(e) == nil {
		c.attach(e, inv.call)
	}
	return x
}

// failedCreation still checks the body of an anonymous class, for errors of its own.
func (c *checker) failedCreation(e *syntax.New, super *types.ClassType) operand {
	if e.Body != nil {
		c.anonymousClass(e, super, &types.Call{})
	}
	return operand{node: e, typ: c.record(e, types.Invalid, nil)}
}

// instantiated finds the class that is instantiated or extended (JLS 15.9.1), and returns nil after an error.
func (c *checker) instantiated(inv *invocation, e *syntax.New, constant bool) *types.ClassType {
	name := e.Type
	apply, _ := name.(*syntax.TypeApply)
	if apply != nil && (len(apply.Args) == 0 || e.Outer != nil) {
		name, inv.diamond = apply.Type, len(apply.Args) == 0
	}
	var found types.Type
	var outer *types.ClassType
	switch {
	case constant:
		found = c.class().This
	case e.Outer != nil:
		found, outer = c.qualifiedInner(e, name, apply)
	default:
		if inv.diamond {
			found = c.partOfType(name)
		} else {
			found = c.typeExpr(name)
		}
	}
	t, ok := c.record(e.Type, found, nil).(*types.ClassType)
	if !ok {
		c.errorUnexpected(e.Type, "class", found)
		return nil
	}
	k := t.Class()
	switch {
	case k.Flags.Has(types.Enum) && !constant && !inv.diamond:
		c.errorf(e, "enum classes may not be instantiated")
		return nil
	case k.Flags.Has(types.Abstract) && e.Body == nil:
		c.errorf(e, "%s is abstract; cannot be instantiated", k)
		return nil
	case inv.diamond && len(k.TypeParams) == 0:
		c.errorf(e.Type, "cannot infer type arguments for %s\n  reason: cannot use '<>' with non-generic class %[1]s", t)
		return nil
	case inv.diamond && inv.typeArgs != nil:
		c.errorf(e.Type, "cannot infer type arguments for %s\n"+
			"  reason: cannot use '<>' with explicit type parameters for constructor", k.This)
		return nil
	case e.Body != nil && inv.typeArgs != nil && k.Flags.Has(types.Interface):
		c.errorf(e.TypeArgs[0], "anonymous class implements interface; cannot have type arguments")
	case e.Body != nil && !constant && k.Flags.Has(types.Final):
		c.errorf(e.Type, "cannot inherit from final %s", k)
	case e.Body != nil && !constant && k.Flags.Has(types.Sealed):
		c.errorf(e.Type, "anonymous classes must not extend sealed classes")
	}
	c.checkNoWildcards(e.Type, t)
	if e.Outer == nil {
		c.checkImplicitOuter(e, k)
	}
	if inv.diamond {
		if e.Outer == nil {
			outer = c.outerOfName(k, name)
		}
		if outer != nil && outer.IsRaw() {
			c.errorf(e.Type, "improperly formed type, type arguments given on a raw type")
		}
		return k.Parameterize(cmp.Or(outer, k.This.Outer), k.This.Args...)
	}
	return t
}

// checkImplicitOuter checks that an inner class has an enclosing instance at hand (JLS 15.9.2).
func (c *checker) checkImplicitOuter(at syntax.Node, k *types.Class) {
	for s := c.scope; k.Nesting == types.Local && !k.Flags.Has(types.Static) && s != nil && s.symbol != types.Symbol(k); s = s.outer {
		if s.member != nil && s.member.static {
			c.errorf(at, "local class %s cannot be instantiated from a static context", k)
		}
	}
	if !k.HasOuterInstance {
		return
	}
	for s, static := range c.links {
		if m := s.member; m != nil && (m.class == k.Outer || k.Nesting == types.Member && m.class.IsSubclass(k.Outer)) {
			c.checkInstance(at, m, static, "variable", "this")
			return
		}
	}
	c.errorf(at, "an enclosing instance that contains %s is required", k)
}

// qualifiedInner resolves the Inner of `outer.new Inner<Args>()`, and returns the type of its enclosing instance too.
func (c *checker) qualifiedInner(e *syntax.New, name syntax.Expr, apply *syntax.TypeApply) (types.Type, *types.ClassType) {
	site := c.searchable(c.checkReference(e.Outer, c.expr(e.Outer).typ))
	if annotated, ok := name.(*syntax.AnnotatedType); ok {
		name = annotated.Type
	}
	owner := types.ClassOf(types.Erasure(site))
	if owner == nil {
		if site == types.Null {
			c.errorUnexpected(e.Outer, "reference", site)
		} else if site != types.Invalid {
			c.errorNotFound(name, "class "+syntax.QualifiedName(name), describeSite(site))
		}
		return types.Invalid, nil
	}
	result := c.findMemberClass(owner, syntax.QualifiedName(name))
	k := cmp.Or(result.found, result.hidden)
	if k == nil {
		c.errorNotFound(name, "class "+syntax.QualifiedName(name), describeSite(site))
		return types.Invalid, nil
	}
	if e.Body != nil && k.Flags.Has(types.Interface) {
		c.errorf(e.Outer, "anonymous class implements interface; cannot have qualifier for new")
	}
	if !k.HasOuterInstance {
		c.errorf(e.Outer, "qualified new of static class")
		return types.Invalid, nil
	}
	c.checkClassAccess(name, k)
	c.useClass(name, k)
	outer := c.u.AsSuper(site, k.Outer)
	if apply == nil || len(apply.Args) == 0 {
		return namedType(k, func() *types.ClassType { return outer }), outer
	}
	if len(apply.Args) != len(k.TypeParams) {
		return c.parameterize(k.Raw(), apply), nil
	}
	t := k.Parameterize(outer, c.referenceTypes(apply.Args)...)
	c.checkBoundsLater(t, apply)
	return t, outer
}

// anonymousClass declares and checks the body of an instance creation (JLS 15.9.5). The call is to the constructor
// of the superclass.
func (c *checker) anonymousClass(e *syntax.New, super *types.ClassType, call *types.Call) types.Type {
	undenotable := func(t types.Type) bool {
		_, intersection := t.(*types.Intersection)
		return intersection || types.IsCaptured(t)
	}
	if slices.ContainsFunc(super.Args, func(t types.Type) bool { return types.Mentions(t, undenotable) }) {
		c.errorf(e.Type, "cannot infer type arguments for %s<>\n"+
			"  reason: an inferred type argument is not allowed in an anonymous class", super.Class())
	}
	k := c.enterLocal(e.Body)
	if apply, ok := e.Type.(*syntax.TypeApply); ok && call.Method != nil {
		k.diamond = len(apply.Args) == 0
	}
	if k.stage = hasHeader; types.IsInterface(super) {
		k.Interfaces = []*types.ClassType{super}
		object := constructors(c.u.Object)[0]
		call = &types.Call{Method: object, Site: c.u.Object, MethodType: object.MethodType}
	} else {
		k.Super = super
	}
	access := types.Flags(0)
	if super.Class().Flags.Has(types.Enum) {
		k.Flags, access = k.Flags|types.Enum|types.Final, types.Private
	}
	params := make([]*types.Var, len(call.Params))
	for i, t := range call.Params {
		params[i] = &types.Var{Name: "x" + strconv.Itoa(i), Type: c.u.Upward(t)}
		if declared := call.Method.ParamVars; declared != nil {
			params[i].Name, params[i].Flags = declared[i].Name, declared[i].Flags&types.Final
		}
	}
	constructor := addImplicit(k, types.AnonymousConstructor, syntax.ConstructorName, access, types.Void, params...)
	passed := *call
	passed.Varargs = false
	constructor.Throws, constructor.SuperConstructor = call.Throws, &passed
	c.declareLocal(k)
	c.checkClass(k)
	// What its initializers throw is added by flow analysis.
	c.attach(e, &types.Call{Method: constructor, Site: k.This, MethodType: constructor.MethodType, Varargs: call.Varargs})
	return k.This
}
