package emit

import (
	"slices"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/bytecode"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// yielding is how the results of a switch expression leave it.
type yielding struct {
	result          types.Type
	spilled         []bytecode.Local
	ifTrue, ifFalse *bytecode.Label // if it is a condition
}

// switchExpr pushes the value of e, or if given labels, jumps to one of them (JLS 15.28).
func (g *generator) switchExpr(e *syntax.SwitchExpr, ifTrue, ifFalse *bytecode.Label) {
	x := g.enter(e)
	x.yielding = &yielding{result: g.erasedType(e), ifTrue: ifTrue, ifFalse: ifFalse}
	if hasHandlers(e) {
		x.yielding.spilled = g.code.Spill()
	}
	g.switchBlock(e, e.Selector, e.Cases, &x.end)
	g.leave(x)
}

func hasHandlers(e *syntax.SwitchExpr) (found bool) {
	syntax.Inspect(e, func(n syntax.Node) bool {
		switch n.(type) {
		case *syntax.Try, *syntax.Sync:
			found = true
		case *syntax.Lambda, *syntax.ClassDecl:
			return false
		}
		return !found
	})
	return found
}

func (g *generator) yield(s *syntax.Yield) {
	x := g.exitOf(s)
	y := x.yielding
	if y.ifTrue != nil {
		leave := func(target *bytecode.Label) {
			g.unwind(x, func() {
				g.loadAll(y.spilled)
				g.code.Goto(target)
			})
		}
		var no bytecode.Label
		g.jump(s.Value, false, &no)
		leave(y.ifTrue)
		g.code.Bind(&no)
		leave(y.ifFalse)
		return
	}
	t := g.descriptor(y.result)
	g.exprAs(s.Value, y.result)
	g.unwindWith(t, x, func() {
		if len(y.spilled) > 0 {
			value := g.code.Save(t)
			g.loadAll(y.spilled)
			g.code.Load(value)
		}
		g.code.Retype(t)
		g.code.Goto(&x.end)
	})
}

// choice is a switch block whose selector is about to be tested.
type choice struct {
	cases     []*syntax.Case
	bodies    []bytecode.Label
	otherwise *bytecode.Label
	onNull    *bytecode.Label // nil without `case null`
}

// constants calls visit for each label that is neither null nor a pattern.
func (c *choice) constants(visit func(label syntax.Expr, body *bytecode.Label)) {
	for i, k := range c.cases {
		for _, label := range k.Labels {
			if label, ok := label.(syntax.Expr); ok && !syntax.IsNull(label) {
				visit(label, &c.bodies[i])
			}
		}
	}
}

// switchBlock writes the tests of a switch and then its cases (JLS 14.11.3).
func (g *generator) switchBlock(n syntax.Node, selector syntax.Expr, cases []*syntax.Case, end *bytecode.Label) {
	defer g.code.Close(g.code.Scope())
	var unmatched bytecode.Label
	c := &choice{cases: cases, bodies: make([]bytecode.Label, len(cases)), otherwise: end}
	info := g.info.SwitchOf(n)
	if info.Exhaustive {
		c.otherwise = &unmatched
	}
	for i, k := range cases {
		if k.Default {
			c.otherwise = &c.bodies[i]
		}
		if slices.ContainsFunc(k.Labels, syntax.IsNull) {
			c.onNull = &c.bodies[i]
		}
	}
	switch t := g.erasedType(selector); {
	case info.Patterns:
		g.selectByPattern(c, g.nonNullSubject(c, selector))
	case t == g.u.String:
		g.selectByString(c, g.nonNullSubject(c, selector))
	case types.IsPrimitive(g.primitiveOf(selector)):
		g.selectByInt(c, selector)
	default:
		g.selectByEnum(c, selector, types.ClassOf(t))
	}
	g.code.Bind(&unmatched)
	g.throwUnmatched()
	for i, k := range cases {
		g.code.Bind(&c.bodies[i])
		g.statements(k.Body)
		if k.Arrow && i < len(cases)-1 {
			g.code.Goto(end)
		}
	}
}

// throwUnmatched handles a class or a constant that was added after the switch was compiled (JLS 14.11.3).
func (g *generator) throwUnmatched() {
	if !g.code.Alive() {
		return
	}
	if g.Release < 21 {
		const changed = "java/lang/IncompatibleClassChangeError"
		g.code.New(changed)
		g.code.Invoke(cf.Invokespecial, library(changed, constructor, "()V"))
		g.code.Op(cf.Athrow)
		return
	}
	g.throwMatchException(func() {
		g.code.Null()
		g.code.Null()
	})
}

// nonNullSubject evaluates the selector into a temporary, and deals with null.
func (g *generator) nonNullSubject(c *choice, selector syntax.Expr) subject {
	s := g.copyOf(selector)
	if c.onNull != nil {
		g.code.Load(s.local)
		g.code.Branch(cf.Ifnull, c.onNull)
	}
	return s
}

// pushSelector leaves null to the instruction that uses the value, unless the switch has a case for it.
func (g *generator) pushSelector(c *choice, selector syntax.Expr, target types.Type) {
	if c.onNull == nil {
		g.exprAs(selector, target)
		return
	}
	s := g.nonNullSubject(c, selector)
	g.code.Load(s.local)
	g.convert(s.actual, g.info.TypeOf(selector), target)
}

func (g *generator) selectByKey(c *choice, key func(label syntax.Expr) int32) {
	var table []bytecode.Case
	c.constants(func(label syntax.Expr, body *bytecode.Label) {
		table = append(table, bytecode.Case{Key: key(label), Target: body})
	})
	g.code.Switch(table, c.otherwise)
}

func (g *generator) selectByInt(c *choice, selector syntax.Expr) {
	g.pushSelector(c, selector, types.Int)
	g.selectByKey(c, func(label syntax.Expr) int32 { return g.info.ConstOf(label).(int32) })
}

func (g *generator) selectByEnum(c *choice, selector syntax.Expr, enum *types.Class) {
	if enum.Nesting == types.Anonymous {
		enum = enum.Super.Class()
	}
	g.pushSelector(c, selector, enum.Raw())
	g.selectByOrdinal(c, enum)
}

func (g *generator) selectByOrdinal(c *choice, enum *types.Class) {
	g.code.Invoke(cf.Invokevirtual, g.member(enum.Raw(), "ordinal", "()I"))
	constant := func(label syntax.Expr) *types.Var { return g.info.VarOf(syntax.Unparen(label)) }
	if enum.File == g.info.File { // they are always compiled together
		g.selectByKey(c, func(label syntax.Expr) int32 { return int32(slices.Index(enum.Fields(), constant(label))) })
		return
	}
	h := g.helper()
	keys := h.switchMap(enum)
	g.code.Field(cf.Getstatic, g.switchMapField(h, enum))
	g.code.Swap()
	g.code.LoadElement("I")
	g.selectByKey(c, func(label syntax.Expr) int32 { return keys.key(constant(label)) })
}

// selectByString switches on the hash code, and then compares the strings that have it.
func (g *generator) selectByString(c *choice, s subject) {
	type candidate struct {
		label syntax.Expr
		body  *bytecode.Label
	}
	g.code.Declare("I") // javac takes a second slot, and the VM's messages name variables by theirs
	var table []bytecode.Case
	byHash := map[int32][]candidate{}
	c.constants(func(label syntax.Expr, body *bytecode.Label) {
		hash := hashCode(g.info.ConstOf(label).(string))
		if byHash[hash] == nil {
			table = append(table, bytecode.Case{Key: hash, Target: new(bytecode.Label)})
		}
		byHash[hash] = append(byHash[hash], candidate{label, body})
	})
	g.code.Load(s.local)
	g.code.Invoke(cf.Invokevirtual, library("java/lang/String", "hashCode", "()I"))
	g.code.Switch(table, c.otherwise)
	for _, entry := range table {
		g.code.Bind(entry.Target)
		for _, k := range byHash[entry.Key] {
			g.jumpIfEqual(s, k.label, k.body)
		}
		g.code.Goto(c.otherwise)
	}
}

// hashCode is String.hashCode for text in modified UTF-8.
func hashCode(text string) (hash int32) {
	for _, unit := range cf.ToUTF16(text) {
		hash = 31*hash + int32(unit)
	}
	return hash
}

// jumpIfEqual compares a subject that is not null with a case constant.
func (g *generator) jumpIfEqual(s subject, constant syntax.Expr, target *bytecode.Label) {
	g.code.Load(s.local)
	if g.info.ConstOf(constant) == nil {
		v := g.info.VarOf(syntax.Unparen(constant))
		g.code.Field(cf.Getstatic, g.member(v.Owner.Raw(), v.Name, g.descriptor(v.Type)))
		g.code.Branch(cf.IfAcmpeq, target)
		return
	}
	g.exprAs(constant, s.actual)
	g.code.Invoke(cf.Invokevirtual, g.member(s.actual, "equals", "("+objectType+")Z"))
	g.code.Branch(cf.Ifne, target)
}

// selectByPattern tries the labels in order. Plain tests need no bootstrap method, and so start faster.
func (g *generator) selectByPattern(c *choice, s subject) {
	if c.onNull == nil {
		g.code.Load(s.local)
		g.requireNonNull()
		g.code.Pop()
	}
	var trials []trial
	whole := &component{subject: s, total: true}
	for i := 0; i < len(c.cases); i++ {
		k, body := c.cases[i], &c.bodies[i]
		guarded := func(fail *bytecode.Label) {
			if k.Guard != nil {
				g.jump(k.Guard, false, fail)
			}
			g.code.Goto(body)
		}
		switch {
		case !hasPattern(k):
			first := i
			for i+1 < len(c.cases) && !hasPattern(c.cases[i+1]) {
				i++
			}
			run := &choice{cases: c.cases[first : i+1], bodies: c.bodies[first : i+1]}
			trials = append(trials, trial{finish: func(fail *bytecode.Label) { g.selectByConstant(run, s, fail) }})
		case len(k.Labels) == 1:
			trials = append(trials, trial{pending: []step{{k.Labels[0].(syntax.Pattern), whole}}, finish: guarded})
		default:
			trials = append(trials, trial{finish: func(fail *bytecode.Label) {
				g.matchAny(k.Labels, whole, fail)
				guarded(fail)
			}})
		}
	}
	g.decide(trials, c.otherwise)
}

func hasPattern(k *syntax.Case) bool {
	return slices.ContainsFunc(k.Labels, func(label syntax.Node) bool { _, ok := label.(syntax.Pattern); return ok })
}

// matchAny falls through if one of several patterns matches. They have no named variables (JLS 14.11.1).
func (g *generator) matchAny(labels []syntax.Node, whole *component, fail *bytecode.Label) {
	var matched bytecode.Label
	var trials []trial
	for _, label := range labels {
		trials = append(trials, trial{pending: []step{{label.(syntax.Pattern), whole}}, finish: func(*bytecode.Label) { g.code.Goto(&matched) }})
	}
	g.decide(trials, fail)
	g.code.Bind(&matched)
}

// selectByConstant tests a run of cases without patterns, through a table if they are many constants of an enum.
func (g *generator) selectByConstant(run *choice, s subject, fail *bytecode.Label) {
	const fewestForTable = 4
	count := 0
	run.constants(func(syntax.Expr, *bytecode.Label) { count++ })
	if enum := types.ClassOf(s.actual); count >= fewestForTable && enum != nil && enum.Flags.Has(types.Enum) {
		run.otherwise = fail
		g.code.Load(s.local)
		g.selectByOrdinal(run, enum)
		return
	}
	run.constants(func(label syntax.Expr, body *bytecode.Label) { g.jumpIfEqual(s, label, body) })
	g.code.Goto(fail)
}
