package emit

import (
	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/lower"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// operands are the arguments of a call or the elements of an array, whether written or passed on by generated code.
type operands struct {
	count int
	push  func(i int, target types.Type)
}

func (g *generator) expressions(list []syntax.Expr) operands {
	return operands{len(list), func(i int, target types.Type) { g.exprAs(list[i], target) }}
}

func (g *generator) variables(list []*types.Var) operands {
	return operands{len(list), func(i int, target types.Type) {
		g.loadVar(list[i])
		g.convert(types.Erasure(list[i].Type), list[i].Type, target)
	}}
}

// declaredType is the type that the descriptor of a call is made from.
func declaredType(call *types.Call) *types.MethodType {
	if call.Method.IsSignaturePolymorphic() {
		return &call.MethodType
	}
	return &call.Method.MethodType
}

// arguments pushes one value for each parameter (JLS 15.12.4.2).
func (g *generator) arguments(call *types.Call, args operands) {
	params := declaredType(call).Params
	for i, param := range params {
		if call.Varargs && i == len(params)-1 && !call.Method.IsSignaturePolymorphic() {
			array := types.Erasure(call.Params[i])
			if !g.isSubtype(array, types.Erasure(param)) {
				array = param
			}
			g.array(array, i, args)
		} else {
			args.push(i, g.checkedAs(param, call.Params[i]))
		}
	}
}

// checkedAs is the type that an argument is cast to. As with javac, a polluted heap shows at the call.
func (g *generator) checkedAs(declared, instantiated types.Type) types.Type {
	if declared != instantiated {
		if c := types.ClassOf(types.Erasure(instantiated)); c != nil && g.isAccessible(c) && g.isSubtype(c.Raw(), types.Erasure(declared)) {
			return c.Raw()
		}
	}
	return declared
}

// call writes a method invocation (JLS 15.12.4).
func (g *generator) call(e *syntax.Call) types.Type {
	call := g.info.CallOf(e)
	m := call.Method
	g.annotateEach(targetMethodArgument, e.TypeArgs)
	var host *types.Class
	super := false
	if selection, ok := e.Fun.(*syntax.Select); !ok {
		if host = g.host(m.Flags, m.Owner, call.Site); !m.Flags.Has(types.Static) {
			g.loadThis(types.ClassOf(call.Site))
		}
	} else if isArrayClone(call) {
		host = g.class
		g.exprAs(selection.X, call.Site)
	} else {
		_, super = selection.X.(*syntax.Super)
		host = g.receiver(selection.X, m.Flags, m.Owner)
	}
	g.arguments(call, g.expressions(e.Args))
	g.at(e.Pos)
	return g.invoke(call, host, super)
}

func isArrayClone(call *types.Call) bool {
	_, array := types.Erasure(call.Site).(*types.Array)
	return array && call.Method.Name == "clone"
}

// invoke calls a method whose receiver and arguments are on the stack, and returns its erased result type.
func (g *generator) invoke(call *types.Call, host *types.Class, super bool) types.Type {
	if isArrayClone(call) {
		g.code.Invoke(cf.Invokevirtual, g.member(types.Erasure(call.Site), "clone", "()"+objectType))
		return g.u.Object
	}
	t, site := declaredType(call), g.qualifier(g.siteIn(host, call.Site), call.Method.Owner)
	op, member := cf.Invokevirtual, g.member(site, call.Method.Name, g.methodDescriptor(t.Params, t.Result))
	if call.Method.Flags.Has(types.Static) {
		op = cf.Invokestatic
	} else if call.Method.Flags.Has(types.Private) && !g.hasNestmates() {
		op, member = cf.Invokespecial, g.member(call.Method.Owner.Raw(), call.Method.Name, member.Descriptor)
	} else if super && !call.Method.Flags.Has(types.Private) {
		op, member = cf.Invokespecial, g.member(types.Erasure(call.Site), call.Method.Name, member.Descriptor)
	}
	g.access(host, op, member)
	return types.Erasure(t.Result)
}

// newInstance writes a class instance creation (JLS 15.9.4).
func (g *generator) newInstance(e *syntax.New) types.Type {
	call := g.info.CallOf(e)
	c := call.Method.Owner
	g.annotateNew(e, c)
	g.code.New(g.className(c.Raw()))
	switch {
	case e.Outer == nil:
		g.implicitOuter(c)
	case e.Body == nil:
		g.outerInstance(e.Outer, c.Outer)
	default:
		g.implicitOuter(c)
		g.outerInstance(e.Outer, c.Super.Class().Outer)
	}
	g.initialize(call, g.expressions(e.Args), e.Pos)
	return c.Raw()
}

func (g *generator) implicitOuter(c *types.Class) {
	outer := lower.OuterOf(c, g.class)
	if outer == g.class && g.early { // an object under construction cannot serve, but one further out may
		outer = lower.OuterOf(c, g.class.Outer)
	}
	if c.HasOuterInstance {
		g.loadThis(outer)
	}
}

func (g *generator) outerInstance(e syntax.Expr, c *types.Class) {
	g.exprAs(e, c.Raw())
	g.requireNonNull()
}

// initialize calls a constructor. The object and the leading parameters are on the stack.
func (g *generator) initialize(call *types.Call, args operands, pos syntax.Pos) {
	c := call.Method.Owner
	g.arguments(call, args)
	for _, v := range g.plan.Captures(c) {
		g.loadVar(v)
	}
	if pos != syntax.NoPos {
		g.at(pos)
	}
	g.access(g.host(call.Method.Flags&types.Private, c, nil), cf.Invokespecial, g.member(c.Raw(), constructor, g.descriptorOf(call.Method)))
}
