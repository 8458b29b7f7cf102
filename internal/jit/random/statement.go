package random

import (
	"math"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

// block emits at least one statement. Every statement can complete normally.
func (m *method) block() {
	m.scoped(func() {
		for m.statement(); m.statements > 0 && m.oneIn(2); {
			m.statement()
		}
	})
}

func (m *method) statement() {
	m.statements--
	m.cost += m.trips
	nests := m.statements >= 0
	m.choose(
		option{12, m.assign},
		option{5, m.newVariable},
		option{5 + 5*len(m.counters), m.writeElement},
		option{4, func() { m.node(1); m.storeField(2, m.setField) }},
		option{3, func() { k := m.anyNumber(); m.updateField(k, 1, func() { m.number(k, 1) }) }},
		option{3, func() { m.storeField(2, m.setState) }},
		option{2, func() { m.unless(m.rarely().Negate(), func() { m.storeField(1, m.setState) }) }},
		option{onlyIf(len(m.callees) > 0, 5), m.callStatement},
		option{onlyIf(m.oneIn(2), 1), m.recurse},
		option{1, m.nodeArray},
		option{onlyIf(m.trips < shortLoop, 1), m.bulk},
		option{2 + 2*len(m.exits), m.leave},
		option{onlyIf(nests, 4), func() { m.unless(m.condition(1), m.block) }},
		option{onlyIf(nests, 4), func() { m.either(m.condition(1), m.block, m.block) }},
		option{onlyIf(nests, 2), m.switchStatement},
		option{onlyIf(nests, 1), m.restartingSwitch},
		option{onlyIf(nests, 3), m.tryStatement},
		option{onlyIf(nests, 2), m.synchronized},
		option{onlyIf(nests && m.affords(shortLoop), 9), m.countedLoop},
		option{onlyIf(nests && m.affords(shortLoop), 3), m.irregularLoop},
		option{onlyIf(nests && m.affords(longLoop), m.streaming), m.streamLoop},
		option{onlyIf(nests && m.affords(longLoop), 3), m.recklessLoop},
	)
}

func (m *method) newVariable() {
	if m.oneIn(10) {
		m.shortArray()
		return
	}
	descriptor := m.anyType()
	m.expression(descriptor, m.between(0, 2))
	m.define(variable{descriptor: descriptor})
}

func (m *method) assignable(descriptor string) (variable, bool) {
	return m.find(func(v variable) bool { return !v.readOnly && v.descriptor == descriptor })
}

func (m *method) assign() {
	v, ok := m.find(func(v variable) bool { return !v.readOnly })
	switch k := v.kind(); {
	case !ok:
		m.newVariable()
	case k == cf.Int && m.oneIn(6):
		m.Iinc(v.slot, int16(wildInteger(m.dice, 16)))
	case cf.Int <= k && k <= cf.Double && m.oneIn(2):
		m.load(v)
		m.combine(k, func() { m.number(k, 2) })
		m.store(v)
	default:
		m.expression(v.descriptor, 3)
		m.store(v)
	}
}

func (m *method) callStatement() {
	if c := pick(m.dice, m.callees...); m.invokeIfCheap(c, 1) {
		m.define(variable{descriptor: cf.ReturnType(c.descriptor)})
	} else {
		m.assign()
	}
}

func (m *method) recurse() {
	left := intField(recursions)
	m.getState(left)
	m.unless(cf.Ifle, func() {
		m.getState(left)
		m.Op(cf.Iconst1, cf.Isub)
		m.setState(left)
		m.invokeIfCheap(callee{op: m.self.op, class: m.self.class, name: m.self.name, descriptor: m.self.descriptor}, 1)
		m.keep(m.result)
	})
}

// keep pops a value into a variable, which is a new one if there is none for it.
func (m *method) keep(descriptor string) {
	if v, ok := m.assignable(descriptor); ok {
		m.store(v)
	} else {
		m.scoped(func() { m.define(variable{descriptor: descriptor}) })
	}
}

// leave is a conditional break, continue, return or throw.
func (m *method) leave() {
	if len(m.exits) > 0 && !m.oneIn(4) {
		m.Branch(m.condition(1), pick(m.dice, m.exits...))
		return
	}
	m.unless(m.rarely().Negate(), func() {
		if m.locked || m.oneIn(2) {
			m.construct(m.anyException())
			m.Op(cf.Athrow)
		} else {
			m.returnValue()
		}
	})
}

func (m *method) anyException() string {
	return "java/lang/" + pick(m.dice, "Runtime", "Arithmetic", "NullPointer", "ClassCast", "IndexOutOfBounds", "ArrayIndexOutOfBounds") + "Exception"
}

// recordException pops an exception, and leaves a trace of its class.
func (m *method) recordException() {
	m.hashClassName()
	if v, ok := m.assignable("I"); ok {
		m.load(v)
		m.Op(cf.Iadd)
		m.store(v)
	} else {
		m.setState(m.fieldFor(cf.Int))
	}
}

func (m *method) tryStatement() {
	m.try(pick(m.dice, runtimeException, m.anyException()), m.block, func() {
		m.choose(
			option{2, m.recordException},
			option{2, func() { m.Op(cf.Pop); m.block() }},
			option{1, func() { // as finally does
				m.scoped(func() {
					thrown := m.define(variable{descriptor: cf.DescriptorOf(runtimeException), readOnly: true})
					m.block()
					m.load(thrown)
					m.Op(cf.Athrow)
				})
			}},
		)
	})
}

func (m *method) switchStatement() {
	op := pick(m.dice, cf.Tableswitch, cf.Lookupswitch)
	key := pick(m.dice, 0, 0, 1, -3, math.MinInt32, math.MaxInt32-100)
	m.number(cf.Int, 1)
	if !m.oneIn(4) {
		m.pushInt(pick(m.dice, 3, 7, 15))
		m.Op(cf.Iand)
		m.pushInt(key)
		m.Op(cf.Iadd)
	}
	arms, end := []cf.Label{m.NewLabel()}, m.NewLabel()
	var cases []cf.SwitchCase
	for range m.between(1, 14) {
		if len(arms) < 4 && m.oneIn(2) {
			arms = append(arms, m.NewLabel())
		}
		cases = append(cases, cf.SwitchCase{Key: int32(key), Target: pick(m.dice, arms[len(arms)-1], arms[len(arms)-1], end)})
		key += pick(m.dice, 1, 1, 1, 2, 9)
	}
	m.Switch(op, arms[0], cases)
	for i, arm := range arms {
		if i > 0 && !m.oneIn(4) {
			m.Branch(cf.Goto, end)
		}
		m.Bind(arm)
		m.block()
	}
	m.Bind(end)
}

// restartingSwitch starts again at a later case when a guard fails, as a switch on patterns does.
func (m *method) restartingSwitch() {
	m.scoped(func() {
		m.pushInt(0)
		restart := m.define(variable{descriptor: "I", readOnly: true})
		top, end := m.Here(), m.NewLabel()
		cases := make([]cf.SwitchCase, m.between(1, 3))
		for i := range cases {
			cases[i] = cf.SwitchCase{Key: int32(i), Target: m.NewLabel()}
		}
		m.load(restart)
		m.Switch(cf.Tableswitch, end, cases)
		for i, c := range cases {
			m.Bind(c.Target)
			m.unless(m.condition(1), func() {
				m.pushInt(m.between(i+1, len(cases)))
				m.store(restart)
				m.Branch(cf.Goto, top)
			})
			m.block()
			if m.oneIn(2) {
				m.Branch(cf.Goto, end)
			}
		}
		m.Bind(end)
	})
}
