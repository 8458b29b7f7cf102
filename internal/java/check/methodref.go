package check

import (
	"cmp"
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// methodRef is a method reference (JLS 15.13) whose qualifier has been checked.
type methodRef struct {
	node       *syntax.MethodRef
	env        env
	site       types.Type // Invalid after an error
	isType     bool
	typeArgs   []types.Type
	candidates []*types.Method
	exact      *types.Method // the only candidate, if the reference is exact (JLS 15.13.1)
}

func (c *checker) newMethodRef(e *syntax.MethodRef) *methodRef {
	want := asValue | asType
	if e.Name == syntax.ConstructorName {
		want = asType
	}
	prefix := c.resolve(e.X, want)
	r := &methodRef{node: e, env: c.env, site: prefix.typ, isType: prefix.isType, typeArgs: c.referenceTypes(e.TypeArgs)}
	switch _, basic := r.site.(types.Basic); {
	case basic && want == asType:
		c.errorUnexpected(e.X, "class or array", r.site)
		r.site = types.Invalid
	case r.site == types.Invalid:
	case basic:
		c.errorf(e, "%s\n  %s cannot be dereferenced", r.headline(), r.site)
		r.site = types.Invalid
	case want == asType:
		r.findConstructors(c)
	default:
		if r.candidates = c.methodsOf(c.searchable(r.site), e.Name); len(r.candidates) == 0 {
			c.errorf(e, "%s\n  cannot find symbol\n    symbol:   method %s\n    location: %s%s",
				r.headline(), e.Name, describeSite(r.site), c.hintMember(r.site, e.Name, true))
			r.site = types.Invalid
		}
	}
	accessible := slices.DeleteFunc(slices.Clone(r.candidates), func(m *types.Method) bool { return !c.canAccess(m.Flags, m.Owner, nil) })
	if t, ok := r.site.(*types.ClassType); len(accessible) == 1 && (!ok || !r.isType || !t.IsRaw()) {
		if m := accessible[0]; !m.Flags.Has(types.Varargs) && (len(m.TypeParams) == 0 || r.typeArgs != nil) {
			r.exact = m
		}
	}
	return r
}

func (r *methodRef) findConstructors(c *checker) {
	switch t := r.site.(type) {
	case *types.Array:
		c.checkReifiable(r.node.X, t)
		r.candidates = []*types.Method{{Name: syntax.ConstructorName, Flags: types.Public | types.Static, Owner: c.u.Object.Class(),
			MethodType: types.MethodType{Params: []types.Type{types.Int}, Result: t}}}
		return
	case *types.ClassType:
		if k := t.Class(); k.Flags.Has(types.Enum) {
			c.errorf(r.node, "enum classes may not be instantiated")
		} else if k.Flags.Has(types.Abstract) {
			c.errorf(r.node, "%s is abstract; cannot be instantiated", k)
		} else if t.IsRaw() && r.typeArgs != nil {
			c.errorf(r.node.X, "%s\n  cannot use raw constructor reference with explicit type parameters for constructor", r.headline())
		} else if c.checkNoWildcards(r.node.X, t) {
			r.candidates = constructors(t)
			return
		}
	default:
		c.errorUnexpected(r.node.X, "class or array", t)
	}
	r.site = types.Invalid
}

func (r *methodRef) needsParams() bool { return r.exact == nil }

// search is one of the two searches for the compile-time declaration.
func (r *methodRef) search(c *checker, site types.Type, params []types.Type) (*invocation, failure) {
	inv := &invocation{at: r.node, name: r.node.Name, typeArgs: r.typeArgs, args: make([]operand, len(params))}
	for i, t := range params {
		inv.args[i] = operand{node: r.node, typ: c.u.Capture(t)}
	}
	inv.site = c.searchable(site)
	if t, ok := site.(*types.ClassType); ok && inv.name == syntax.ConstructorName && t.IsRaw() && len(t.Class().TypeParams) > 0 {
		inv.site, inv.diamond = t.Class().This, true
	}
	inv.receiver = receiver(r.node.X, inv.site)
	return inv, c.choose(inv, r.candidates)
}

// declaration finds the compile-time declaration for a function type's parameters (JLS 15.13.1).
func (r *methodRef) declaration(c *checker, params []types.Type) (*invocation, types.RefKind, failure) {
	first, why := r.search(c, r.site, params)
	_, array := r.site.(*types.Array)
	switch constructor := r.node.Name == syntax.ConstructorName; {
	case constructor && array:
		return first, types.RefNewArray, why
	case constructor:
		return first, types.RefNew, why
	case isSuper(r.node.X):
		return first, types.RefSuper, why
	case !r.isType:
		return first, types.RefBound, why
	}
	static := why == resolved && first.method.Flags.Has(types.Static)
	if len(params) > 0 && types.IsReference(params[0]) {
		mark := c.solver.Mark()
		if site := r.site; c.u.IsStrict(params[0], types.Erasure(site)) {
			if t, ok := site.(*types.ClassType); ok && t.IsRaw() {
				site = cmp.Or(c.u.AsSuper(c.u.Capture(params[0]), t.Class()), t)
			} else {
				c.u.IsStrict(params[0], site)
			}
			second, whyNot := r.search(c, site, params[1:])
			if instance := whyNot == resolved && !second.method.Flags.Has(types.Static); static && (instance || whyNot == ambiguous) {
				return first, types.RefStatic, ambiguous
			} else if instance || whyNot == ambiguous && !static {
				return second, types.RefUnbound, whyNot
			}
		}
		c.solver.Undo(mark)
	}
	return first, types.RefStatic, why
}

// hasArity reports whether some candidate could take n arguments (JLS 15.12.2.1).
func (r *methodRef) hasArity(n int) bool {
	return slices.ContainsFunc(r.candidates, func(m *types.Method) bool {
		takes := func(n int) bool { return hasArity(m, n, m.Flags.Has(types.Varargs)) }
		switch static := m.Flags.Has(types.Static); {
		case m.IsConstructor():
			return takes(n)
		case r.isType && !static:
			return n > 0 && takes(n-1)
		default:
			return r.isType == static && takes(n)
		}
	})
}

func (r *methodRef) fits(c *checker, target types.Type, _ conversion) bool {
	target = c.u.Instantiate(target)
	if _, variable := target.(*types.InferenceVar); variable || target == types.Invalid || r.site == types.Invalid {
		return true
	}
	m, t := c.u.FunctionType(c.u.Ground(target))
	if m == nil || !r.hasArity(len(t.Params)) {
		return false
	}
	if r.exact == nil {
		return true
	}
	defer c.restore(c.env)
	c.env = r.env
	inv, kind, why := r.declaration(c, t.Params)
	if why != resolved || kind == types.RefStatic && !inv.method.Flags.Has(types.Static) {
		return false
	}
	inv.trial = true
	x := c.apply(inv)
	return t.Result == types.Void || c.fits(&x, t.Result, assignment)
}

func (r *methodRef) commit(c *checker, target types.Type, in context) {
	if c.record(r.node, types.Invalid, nil); r.site == types.Invalid || c.postponed(r, target, in) {
		return
	}
	ground := c.u.Ground(target)
	m, t := c.functionType(r.node, ground, in)
	if m == nil || slices.ContainsFunc(t.Params, types.IsErroneous) {
		return
	}
	defer c.restore(c.env)
	c.env = r.env
	inv, kind, why := r.declaration(c, t.Map(c.u.Instantiate).Params)
	if !r.checkDeclaration(c, inv, kind, why, in) {
		return
	}
	x := c.apply(inv)
	if t.Result == types.Void {
		c.settle(x)
	} else if !inv.method.IsSignaturePolymorphic() {
		x.node = r.node
		role := "bad return type in method reference"
		if x.poly != nil {
			role = badReturn
		}
		in.kind = assignment
		c.commit(&x, t.Result, in.within(role))
	}
	if slices.ContainsFunc(t.Throws, isFree) {
		c.inferThrown(t.Throws, inv.call.Throws)
	}
	if kind == types.RefUnbound && inv.site == r.site {
		c.lintRaw(r.node.X, inv.site)
	}
	f := &types.Function{Target: ground, Method: m, MethodType: t, Kind: kind}
	c.recordFunction(r.node, r.env, f, in)
	if kind != types.RefNewArray {
		f.Call = inv.call
		c.postpone(func() { r.checkThrown(c, f) })
	}
	if inv.method.IsSignaturePolymorphic() {
		c.whenSolved(in.inference, func() {
			erased := f.Erased()
			f.Call.Params, f.Call.Varargs = erased.Params[len(erased.Params)-len(inv.args):], false
			if f.Call.Result == c.u.Object {
				f.Call.Result = erased.Result
			}
		})
	}
}

// checkThrown follows JLS 15.13.2.
func (r *methodRef) checkThrown(c *checker, f *types.Function) {
	if t := c.uncovered(f.Call.Throws, f.Throws); t != nil {
		c.errorf(r.node, "incompatible thrown types %s in functional expression", t)
	}
}

// checkDeclaration reports why a method reference has no usable compile-time declaration.
func (r *methodRef) checkDeclaration(c *checker, inv *invocation, kind types.RefKind, why failure, in context) bool {
	switch m, headline := inv.method, r.headline(); {
	case why == inaccessible || why == resolved && !r.isType && !c.canAccessSite(r.site):
		c.mismatch(r.node, in, "%s\n    %s is not accessible in %s", headline, m, m.Owner)
	case why == ambiguous:
		c.mismatch(r.node, in, "%s\n    reference to %s is ambiguous", headline, r.node.Name)
	case why != resolved:
		c.mismatch(r.node, in, "%s\n    no candidate takes (%s)", headline, c.describeArgs(inv.args))
	case kind == types.RefStatic && !m.Flags.Has(types.Static), !r.isType && m.Flags.Has(types.Static):
		c.mismatch(r.node, in, "%s\n    "+r.wrongKind(m), headline, m)
	case kind == types.RefStatic && types.IsGeneric(r.site) && !syntax.IsName(r.node.X):
		c.errorf(r.node.X, "%s\n  parameterized qualifier on static method reference", headline)
	case kind == types.RefSuper:
		c.checkNotAbstract(r.node, m)
		return true
	case kind == types.RefNew:
		c.checkImplicitOuter(r.node, m.Owner)
		return true
	default:
		return true
	}
	return false
}

func (r *methodRef) settle(c *checker) types.Type {
	c.errorf(r.node, "method reference not expected here")
	return c.record(r.node, types.Invalid, nil)
}

func (r *methodRef) blameShape(c *checker, target types.Type, call syntax.Node, in context) {
	m, t := c.functionType(call, c.u.Ground(target), in)
	if m == nil {
		return
	}
	switch i := slices.IndexFunc(r.candidates, func(m *types.Method) bool { return hasArity(m, len(t.Params), m.Flags.Has(types.Varargs)) }); {
	case i < 0:
		c.mismatch(r.node, in, "incompatible parameter types in method reference")
	default:
		c.mismatch(r.node, in, r.wrongKind(r.candidates[i]), r.candidates[i])
	}
}

// wrongKind returns the format that says that a method is static or is not.
func (r *methodRef) wrongKind(m *types.Method) string {
	if m.Flags.Has(types.Static) && !r.isType {
		return "unexpected static method %s found in bound lookup"
	}
	return "unexpected instance method %s found in unbound lookup"
}

func (r *methodRef) headline() string {
	if r.node.Name == syntax.ConstructorName {
		return "invalid constructor reference"
	}
	return "invalid method reference"
}
