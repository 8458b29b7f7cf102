package emit

import (
	"slices"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/bytecode"
	"github.com/bromo-vm/bromo/internal/java/lower"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// loadVar pushes a local variable, which may belong to an enclosing method and so be in a field.
func (g *generator) loadVar(v *types.Var) {
	if l, ok := g.locals[v]; ok {
		g.code.Load(l)
		return
	}
	// Start from the outermost instance at hand that may lead to v, and go outwards.
	var from *types.Class
	for c := g.class; c != nil && c != v.Owner; c = c.Outer {
		if _, ok := g.locals[g.plan.This(c)]; ok && (from == nil || g.plan.IsThis(v)) {
			from = c
		}
	}
	if from == nil {
		panic("no way to reach " + v.Name + " of " + v.Owner.Name)
	}
	g.loadThis(from)
	for c := from; g.plan.This(c) != v; c = c.Outer {
		if i := slices.Index(g.plan.Captures(c), v); i >= 0 {
			g.code.Field(cf.Getfield, g.captureField(c, i))
			return
		}
		if !g.plan.UsesOuter(c) {
			panic(c.Name + " does not capture " + v.Name)
		}
		g.code.Field(cf.Getfield, g.outerField(c))
	}
}

// loadThis pushes the instance of the current class or of one that encloses it (JLS 15.8.4).
func (g *generator) loadThis(c *types.Class) { g.loadVar(g.plan.This(c)) }

// place is a variable whose object, or array and index, are on the stack.
type place struct {
	operands int
	actual   types.Type // the erasure of its declared type
	local    *types.Var
	field    bytecode.Member
	host     *types.Class
	pos      syntax.Pos
}

func (g *generator) place(e syntax.Expr) place {
	e = syntax.Unparen(e)
	if e, ok := e.(*syntax.Index); ok {
		array := g.erasedType(e.X)
		g.exprAs(e.X, array)
		g.exprAs(e.Index, types.Int)
		return place{operands: 2, actual: array.(*types.Array).Elem, pos: e.Pos}
	}
	v := g.info.VarOf(e)
	p := place{actual: types.Erasure(v.Type)}
	if v.Kind != types.Field {
		p.local = v
		return p
	}
	if !v.Flags.Has(types.Static) {
		p.operands = 1
	}
	site := types.Type(v.Owner.Raw())
	if selection, ok := e.(*syntax.Select); ok {
		site = g.info.TypeOf(selection.X)
		p.host = g.receiver(selection.X, v.Flags, v.Owner)
	} else {
		holder := lower.FieldHolder(g.class, v)
		if holder != nil {
			site = holder.Raw()
		}
		if p.host = g.host(v.Flags, v.Owner, site); p.operands == 1 {
			g.loadThis(holder)
		}
	}
	p.field = g.member(g.qualifier(g.siteIn(p.host, site), v.Owner), v.Name, g.descriptor(v.Type))
	return p
}

// receiver evaluates the x of `x.member`, and leaves it on the stack unless the member is static.
// It returns the class that may use the member.
func (g *generator) receiver(x syntax.Expr, flags types.Flags, owner *types.Class) *types.Class {
	site := g.info.TypeOf(x)
	if _, ok := x.(*syntax.Super); ok {
		host := g.info.SymbolOf(x).(*types.Class)
		if !flags.Has(types.Static) {
			g.loadThis(host)
		}
		if flags.Has(types.Private) {
			return g.host(flags, owner, site)
		}
		return host
	}
	host := g.host(flags, owner, site)
	if !flags.Has(types.Static) {
		target := g.qualifier(site, owner)
		if flags.Has(types.Protected) && owner.Raw() == g.u.Object {
			target = site // the verifier checks the receiver of clone and finalize
		}
		g.exprAs(x, target)
	} else if !g.isTypeName(x) {
		g.effect(x)
	}
	return host
}

func (g *generator) isTypeName(x syntax.Expr) bool {
	switch x.(type) {
	case *syntax.Ident, *syntax.Select:
		return g.info.VarOf(x) == nil
	}
	return false
}

// load replaces a place's operands with its value.
func (g *generator) load(p place) {
	switch {
	case p.local != nil:
		g.loadVar(p.local)
	case p.operands == 2:
		g.at(p.pos)
		g.code.LoadElement(g.descriptor(p.actual))
	case p.operands == 1:
		g.access(p.host, cf.Getfield, p.field)
	default:
		g.access(p.host, cf.Getstatic, p.field)
	}
}

// store pops a value into a place. If it is wanted, a copy stays.
func (g *generator) store(p place, wanted bool) {
	if wanted {
		g.code.Dup(1, p.operands)
	}
	switch {
	case p.local != nil:
		g.code.Store(g.locals[p.local])
	case p.operands == 2:
		g.code.StoreElement(g.descriptor(p.actual))
	case p.operands == 1:
		g.access(p.host, cf.Putfield, p.field)
	default:
		g.access(p.host, cf.Putstatic, p.field)
	}
}

// read pushes the value of a variable.
func (g *generator) read(e syntax.Expr) types.Type {
	v := g.info.VarOf(e)
	if v == g.u.ArrayLength {
		array := e.(*syntax.Select).X
		g.exprAs(array, g.erasedType(array))
		g.code.Op(cf.Arraylength)
		return types.Int
	}
	p := g.place(e)
	if v == nil || v.Const == nil {
		g.load(p)
		return p.actual
	}
	if p.operands == 1 { // a constant variable is inlined even so (JLS 13.1)
		g.requireNonNull()
		g.code.Pop()
	}
	g.constant(v.Const, e.Head().Pos)
	return p.actual
}

// assign writes an assignment (JLS 15.26), and leaves its value if that is wanted.
func (g *generator) assign(e *syntax.Assign, wanted bool) types.Type {
	p, t := g.place(e.Target), g.info.TypeOf(e.Target)
	if e.Op == syntax.NoOp {
		if g.exprAs(e.Value, g.storedType(p, t)); p.operands == 2 {
			g.at(e.Pos)
		}
		g.store(p, wanted)
		return p.actual
	}
	if n, ok := g.info.ConstOf(e.Value).(int32); ok && e.Op <= syntax.Sub && g.incrementLocal(p, e.Op, n) {
		if wanted {
			g.load(p)
		}
		return p.actual
	}
	g.reload(p)
	left, right := g.primitiveOf(e.Target), g.primitiveOf(e.Value)
	if !types.IsPrimitive(left) || !types.IsPrimitive(right) {
		g.concatenate(p.actual, e.Value)
	} else {
		if isShift(e.Op) {
			right = left
		}
		g.update(p, t, e.Op, types.Promote(left, right), func(in types.Basic) { g.rightOperand(e.Op, in, e.Value) })
	}
	g.store(p, wanted)
	return p.actual
}

// storedType is the static type of a place if that says more than its erasure, as a field of type T may be a Byte.
func (g *generator) storedType(p place, static types.Type) types.Type {
	if types.IsPrimitive(g.u.Unbox(static)) {
		return static
	}
	return p.actual
}

// reload pushes a place's value and keeps its operands.
func (g *generator) reload(p place) {
	if p.operands > 0 {
		g.code.Dup(p.operands, 0)
	}
	g.load(p)
}

// update applies op, in type in, to the value of a place of type t and to what operand pushes.
func (g *generator) update(p place, t types.Type, op syntax.Op, in types.Basic, operand func(types.Basic)) {
	primitive := g.u.Unbox(t).(types.Basic)
	if primitive == types.Boolean {
		in = primitive
	}
	g.convert(p.actual, t, in)
	operand(in)
	g.operate(op, in)
	g.convert(in, in, primitive)
	g.convert(primitive, primitive, p.actual)
}

func (g *generator) incrementLocal(p place, op syntax.Op, n int32) bool {
	if op == syntax.Sub {
		n = -n
	}
	if p.local == nil || p.actual != types.Int || n != int32(int16(n)) {
		return false
	}
	g.code.Increment(g.locals[p.local], int16(n))
	return true
}

// increment writes ++ or -- (JLS 15.14, 15.15).
func (g *generator) increment(e *syntax.Unary, wanted bool) types.Type {
	p, op := g.place(e.X), syntax.Add
	if e.Op == syntax.PreDec || e.Op == syntax.PostDec {
		op = syntax.Sub
	}
	before, after := wanted && e.Op >= syntax.PostInc, wanted && e.Op < syntax.PostInc
	if p.local != nil && p.actual == types.Int {
		if before {
			g.load(p)
		}
		if g.incrementLocal(p, op, 1); after {
			g.load(p)
		}
		return p.actual
	}
	if g.reload(p); before {
		g.code.Dup(1, p.operands)
	}
	primitive := g.primitiveOf(e.X)
	g.update(p, g.info.TypeOf(e.X), op, types.Promote(primitive, primitive), func(in types.Basic) { g.integer(1, in) })
	g.store(p, after)
	return p.actual
}
