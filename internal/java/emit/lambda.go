package emit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/bytecode"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// function is a lambda expression or a method reference, as LambdaMetafactory sees it.
type function struct {
	*types.Function
	iface  types.Type   // the erased functional interface
	params []types.Type // erased, each within what the interface's method accepts
	result types.Type

	bound    types.Type   // the type of a receiver that is evaluated first, or nil
	captures []*types.Var // `this` first, if the implementation is an instance method

	kind           cf.RefKind
	implementation bytecode.Member
	bootstrap      uint16
	factory        string // the descriptor of the call site
}

// function pushes an instance of a functional interface (JLS 15.27.4, 15.13.3).
func (g *generator) function(e syntax.Expr) types.Type {
	f := g.functions[e]
	if f == nil {
		f = g.newFunction(e)
		g.functions[e] = f
	}
	if ref, ok := e.(*syntax.MethodRef); ok {
		g.annotateReference(ref, f.Kind)
	}
	if f.bound != nil {
		g.exprAs(e.(*syntax.MethodRef).X, f.bound)
		g.requireNonNull()
	}
	for _, v := range f.captures {
		g.loadVar(v)
	}
	g.code.InvokeDynamic(f.bootstrap, cf.FromGoString(f.Method.Name), f.factory)
	return f.iface
}

func (g *generator) newFunction(e syntax.Expr) *function {
	f := &function{Function: g.info.FunctionOf(e)}
	for _, part := range types.Components(f.Target) {
		if f.iface == nil && types.ClassOf(part).IsSubclass(f.Method.Owner) {
			f.iface = types.Erasure(part)
		}
	}
	within := func(t, declared types.Type) types.Type {
		if t, declared = types.Erasure(t), types.Erasure(declared); g.isSubtype(t, declared) {
			return t
		}
		return declared
	}
	for i, param := range f.Params {
		f.params = append(f.params, within(param, f.Method.Params[i]))
	}
	f.result = within(f.Result, f.Method.Result)
	if f.Kind == types.RefBound {
		if f.bound = g.erasedType(e.(*syntax.MethodRef).X); !g.isSubtype(f.bound, f.Call.Method.Owner.Raw()) {
			f.bound = f.Call.Method.Owner.Raw()
		}
	}
	switch e := e.(type) {
	case *syntax.Lambda:
		g.implement(f, e, func(body *generator, params []*types.Var) { body.lambdaBody(e, params) })
	case *syntax.MethodRef:
		if !g.referDirectly(f) {
			g.implement(f, e, func(body *generator, params []*types.Var) { body.referenceBody(e, f, params) })
		}
	}
	g.link(f)
	return f
}

// referDirectly makes the referenced method itself the implementation, if a method handle can do all that is needed.
func (g *generator) referDirectly(f *function) bool {
	if f.Kind == types.RefSuper || f.Kind == types.RefNewArray || f.Call.Varargs || isArrayClone(f.Call) {
		return false
	}
	m := f.Call.Method
	if m.IsSignaturePolymorphic() || m.Flags.Has(types.Protected) && m.Owner.Package != g.class.Package ||
		m.Flags.Has(types.Private) && g.Release < 15 || !g.isAccessible(m.Owner) || !g.fitsHandle(f) {
		return false
	}
	f.implementation = g.member(m.Owner.Raw(), m.Name, g.descriptorOf(m))
	switch f.Kind {
	case types.RefNew:
		f.kind = cf.RefNewInvokeSpecial
		return !m.Owner.HasOuterInstance && g.plan.Captures(m.Owner) == nil
	case types.RefStatic:
		f.kind = cf.RefInvokeStatic
	default:
		f.kind = virtualKind(f.implementation)
	}
	return true
}

// fitsHandle reports whether erasure has left each parameter a type that the referenced method accepts.
func (g *generator) fitsHandle(f *function) bool {
	wanted := f.Call.Method.Params
	if f.Kind == types.RefUnbound {
		wanted = slices.Concat([]types.Type{f.Call.Method.Owner.Raw()}, wanted)
	}
	for i, param := range f.params {
		if !g.u.IsLoose(param, types.Erasure(wanted[i])) {
			return false
		}
	}
	return true
}

func virtualKind(m bytecode.Member) cf.RefKind {
	if m.InInterface {
		return cf.RefInvokeInterface
	}
	return cf.RefInvokeVirtual
}

// implement adds a private method that takes what f captures and then f's parameters.
func (g *generator) implement(f *function, e syntax.Expr, write func(body *generator, params []*types.Var)) {
	captures, instance := g.capturedBy(f, e)
	var params []*types.Var
	erased := f.params
	if f.bound != nil {
		erased = slices.Concat([]types.Type{f.bound}, erased)
	}
	for _, t := range erased {
		params = append(params, &types.Var{Name: "_", Kind: types.Parameter, Type: t})
	}
	if lambda, ok := e.(*syntax.Lambda); ok {
		for i, decl := range lambda.Params {
			if v := g.info.VarOf(decl); types.Identical(types.Erasure(v.Type), erased[i]) {
				params[i] = v
			}
		}
	}
	all := slices.Concat(captures, params)
	m := method{
		flags: cf.AccPrivate | cf.AccSynthetic, name: g.lambdaName(f, captures), pos: e.Head().Pos,
		descriptor: g.methodDescriptor(typesOf(all), f.result),
	}
	if lambda, ok := e.(*syntax.Lambda); ok {
		m.attributes = g.lambdaTypeAnnotations(lambda)
	}
	f.implementation, f.captures = g.own(m.name, m.descriptor), captures
	if instance {
		f.captures = slices.Insert(captures, 0, g.plan.This(g.class))
		if f.kind = virtualKind(f.implementation); g.Release < 15 {
			f.kind = cf.RefInvokeSpecial
		}
	} else {
		m.flags, f.kind = m.flags|cf.AccStatic, cf.RefInvokeStatic
	}
	g.add(m, func(body *generator) {
		body.origin, body.result = g.origin, f.result
		body.declareAll(all)
		body.code.Enter()
		write(body, params)
	})
}

// origin is the place in the source that lambdas are named after.
type origin struct {
	name     string
	method   *types.Method // nil in an initializer
	variable string        // whose initializer it is in, if any
}

// lambdaName is javac's. The name of a serializable function is part of its serial form, so it has a hash of its
// surroundings, and is counted apart from the others.
func (g *generator) lambdaName(f *function, captures []*types.Var) string {
	prefix, first := "lambda$"+g.name+"$", 0
	if g.isSerializable(f) {
		prefix, first = fmt.Sprintf("%s%x$", prefix, uint32(hashCode(cf.FromGoString(g.surroundings(f, captures))))), 1
	}
	for {
		name := prefix + strconv.Itoa(first+g.lambdaCounts[prefix])
		if g.lambdaCounts[prefix]++; g.class.MethodsNamed(name) == nil {
			return name
		}
	}
}

func (g *generator) surroundings(f *function, captures []*types.Var) string {
	text := "()V"
	if m := g.method; m != nil {
		text = cmp.Or(m.Signature(), m.Descriptor())
	}
	text += ":" + strings.ReplaceAll(f.Method.Owner.Name, "/", ".") + " "
	if g.variable != "" {
		text += g.variable + "="
	}
	for _, v := range captures {
		if text += cmp.Or(types.Signature(v.Type), types.Descriptor(v.Type)) + " "; v.Owner != g.class {
			text += "val$"
		}
		text += v.Name + ","
	}
	return text
}

func (w *classWriter) isSerializable(f *function) bool {
	return w.u.IsSubtype(f.Target, w.u.Serializable)
}

func typesOf(vars []*types.Var) []types.Type {
	list := make([]types.Type, len(vars))
	for i, v := range vars {
		list[i] = v.Type
	}
	return list
}

// capturedBy lists what a function takes by value. Enclosing instances are reached through `this`, if that can be used.
func (g *generator) capturedBy(f *function, e syntax.Expr) (captures []*types.Var, instance bool) {
	if f.bound != nil {
		return nil, false
	}
	for _, v := range g.plan.Free(e, g.class) {
		if !g.early && g.plan.IsThis(v) {
			instance = true
		} else {
			captures = append(captures, v)
		}
	}
	return captures, instance
}

func (g *generator) lambdaBody(e *syntax.Lambda, params []*types.Var) {
	for i, decl := range e.Params {
		if v := g.info.VarOf(decl); v != params[i] {
			g.variables(params).push(i, v.Type)
			g.code.Store(g.declare(v))
		}
	}
	if block, ok := e.Body.(*syntax.Block); ok {
		g.body(block)
		return
	}
	value := e.Body.(syntax.Expr)
	g.at(value.Head().Start)
	if g.result == types.Void {
		g.effect(value)
	} else {
		g.exprAs(value, g.result)
	}
	g.code.Return(g.descriptor(g.result))
}

// referenceBody writes the invocation that a method reference stands for.
func (g *generator) referenceBody(e *syntax.MethodRef, f *function, params []*types.Var) {
	var actual, static types.Type
	switch f.Kind {
	case types.RefNewArray:
		actual = g.erasedType(e.X)
		g.variables(params).push(0, types.Int)
		g.code.NewArray(g.descriptor(actual), 1)
	case types.RefNew:
		c := f.Call.Method.Owner
		actual = c.Raw()
		g.code.New(g.className(actual))
		g.implicitOuter(c)
		g.initialize(f.Call, g.variables(params), e.Pos)
	default:
		m := f.Call.Method
		host := g.host(m.Flags, m.Owner, f.Call.Site)
		if f.Kind == types.RefSuper {
			host = g.receiver(e.X, m.Flags, m.Owner)
		} else if f.Kind != types.RefStatic {
			receiver := g.qualifier(f.Call.Site, m.Owner)
			if isArrayClone(f.Call) {
				receiver = f.Call.Site
			}
			g.variables(params).push(0, receiver)
			params = params[1:]
		}
		g.arguments(f.Call, g.variables(params))
		actual, static = g.invoke(f.Call, host, f.Kind == types.RefSuper), f.Call.Result
	}
	if g.result != types.Void {
		g.convert(actual, static, g.result)
	}
	g.code.Return(g.descriptor(g.result))
}

// The flags of LambdaMetafactory.altMetafactory.
const (
	flagSerializable = 1 << iota
	flagMarkers
	flagBridges
)

// link makes the bootstrap entry and the descriptor of f's call site.
func (w *classWriter) link(f *function) {
	const factory = "java/lang/invoke/LambdaMetafactory"
	f.factory = w.methodDescriptor(f.captured(), f.iface)
	erased := w.pool.MethodType(w.descriptorOf(f.Method))
	args := []uint16{erased, w.handle(f.kind, f.implementation), w.pool.MethodType(w.methodDescriptor(f.params, f.result))}
	flags := int32(flagMarkers | flagBridges)
	var markers, bridges []uint16
	for _, part := range types.Components(f.Target) {
		c := types.ClassOf(part)
		if !c.Flags.Has(types.Interface) || c.Raw() == w.u.Serializable {
			continue
		}
		if c.Raw() != f.iface {
			markers = append(markers, w.classEntry(c))
		}
		for _, m := range w.u.AbstractMethods(c) {
			if t := w.pool.MethodType(w.descriptorOf(m)); t != erased && !slices.Contains(bridges, t) {
				bridges = append(bridges, t)
			}
		}
	}
	if w.isSerializable(f) {
		flags |= flagSerializable
		w.serializable = append(w.serializable, f)
	} else if markers == nil && bridges == nil {
		f.bootstrap = w.bootstrap(factory, "metafactory", methodType+methodType+handleType+methodType+")"+callSiteType, args...)
		return
	}
	args = append(append(args, w.pool.Int(flags), w.pool.Int(int32(len(markers)))), markers...)
	args = append(append(args, w.pool.Int(int32(len(bridges)))), bridges...)
	f.bootstrap = w.bootstrap(factory, "altMetafactory", methodType+"["+objectType+")"+callSiteType, args...)
}

const serializedLambda = "java/lang/invoke/SerializedLambda"
