package random

import cf "github.com/bromo-vm/bromo/internal/classfile"

// streamLoop computes arrays from arrays, or reduces them, in the simple code that can be vectorised.
func (m *method) streamLoop() {
	m.scoped(func() {
		k := pick(m.dice, m.elements...)
		var arrays []variable
		for range m.between(1, 3) {
			of := pick(m.dice, k, k, k, pick(m.dice, m.elements...))
			m.array(of)
			arrays = append(arrays, m.define(variable{descriptor: arrayOf(of), readOnly: true}))
		}
		m.count(longLoop, !m.oneIn(4), func() {
			for range pick(m.dice, 1, 1, 1, 2, 3) {
				m.cost += m.trips
				m.streamStatement(arrays)
			}
		})
	})
}

func (m *method) streamStatement(arrays []variable) {
	target := pick(m.dice, arrays...)
	k := elementOf(target).OnStack()
	if sum, ok := m.assignable(pick(m.dice, k, k, m.anyNumber()).Descriptor()); ok && m.oneIn(3) {
		gather := func() {
			m.load(sum)
			if m.oneIn(4) {
				calmConstant(m.code, m.dice, sum.kind())
				m.Op(typed(cf.Imul, sum.kind()))
			}
			m.combine(sum.kind(), func() { m.streamValue(sum.kind(), arrays, m.IntN(3)) })
			m.store(sum)
		}
		m.choose(option{4, gather}, option{1, func() { m.unless(m.streamCondition(k, arrays), gather) }})
		return
	}
	store := func() {
		m.load(target)
		m.indexFrom(m.counters[len(m.counters)-1])
		m.streamValue(k, arrays, m.IntN(3))
		m.convert(k, elementOf(target))
		m.Op(forElement(cf.Iastore, elementOf(target)))
	}
	m.choose(
		option{8, store},
		option{1, func() { m.updateField(k, 0, func() { m.streamValue(k, arrays, 1) }) }},
		option{1, func() { m.unless(m.streamCondition(k, arrays), store) }},
		option{1, func() { m.Branch(m.streamCondition(k, arrays), m.exits[len(m.exits)-1]) }},
	)
}

func (m *method) streamCondition(k cf.Kind, arrays []variable) cf.Opcode {
	m.streamValue(k, arrays, m.IntN(2))
	m.streamValue(k, arrays, 0)
	return m.relation(k)
}

func (m *method) streamValue(k cf.Kind, arrays []variable, depth int) {
	i, operand := m.counters[len(m.counters)-1], func() { m.streamValue(k, arrays, depth-1) }
	m.choose(
		option{onlyIf(depth > 0, 60), func() { m.arithmetic(k, operand) }},
		option{onlyIf(depth > 0, 4), func() { m.converted(k, m.anyNumber(), func(from cf.Kind) { m.streamValue(from, arrays, depth-1) }) }},
		option{onlyIf(depth > 0, 6), func() { m.either(m.streamCondition(k, arrays), operand, operand) }},
		option{onlyIf(depth > 0, 3), func() { operand(); calmConstant(m.code, m.dice, k); m.Op(typed(pick(m.dice, cf.Idiv, cf.Irem), k)) }},
		option{onlyIf(depth > 0, 3), func() {
			m.libraryCall(k, func(of cf.Kind) { m.streamValue(of.OnStack(), arrays, 0); m.convert(of.OnStack(), of) })
		}},
		option{12, func() {
			array := pick(m.dice, arrays...)
			m.load(array)
			m.choose(option{12, func() { m.indexFrom(i) }}, option{1, func() { m.pushInt(m.IntN(shortestArray)) }})
			m.Op(forElement(cf.Iaload, elementOf(array)))
			m.convert(elementOf(array), k)
		}},
		option{3, func() { m.variableOrConstant(k) }},
		option{1, func() { m.load(i.variable); m.convert(i.kind(), k) }},
	)
}
