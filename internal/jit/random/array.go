package random

import (
	"math/bits"
	"strings"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

const arraycopy = "java/lang/System.arraycopy(" + objectType + "I" + objectType + "II)V"

func elementOf(array variable) cf.Kind { return cf.KindOf(array.descriptor[1:]) }

// array pushes an array that has the length of the round, if the round is calm.
func (m *method) array(k cf.Kind) {
	v, inScope := m.find(func(v variable) bool { return v.descriptor == arrayOf(k) && v.length == 0 })
	input := func() { m.getState(arrayField(k, m.IntN(arraysPerKind))) }
	cheap := m.trips < shortLoop
	m.choose(
		option{onlyIf(inScope, 40), func() { m.load(v) }},
		option{20, input},
		option{onlyIf(cheap, 1), func() { m.getState(intField(roundLength)); m.Newarray(k) }},
		option{onlyIf(cheap, 1), func() {
			input()
			m.Invoke(cf.Invokevirtual, arrayOf(k), "clone", "()"+objectType)
			m.Type(cf.Checkcast, arrayOf(k))
		}},
	)
}

// shortArray defines an array of a constant length, which may be a row of a matrix.
func (m *method) shortArray() {
	k, length := pick(m.dice, m.elements...), pick(m.dice, 1, 2, 3, 4, 8, 17)
	if m.oneIn(5) {
		const rows = 2
		m.pushInt(rows)
		m.pushInt(length)
		m.Indexed(cf.Multianewarray, m.class.Class("["+arrayOf(k)), 2)
		m.indexBelow(rows)
		m.Op(cf.Aaload)
	} else {
		m.pushInt(length)
		m.Newarray(k)
	}
	m.define(variable{descriptor: arrayOf(k), readOnly: true, length: length})
}

// element pushes an array and an index, which is mostly within it, and returns the element's kind.
func (m *method) element() cf.Kind {
	if v, ok := m.find(func(v variable) bool { return v.length > 0 }); ok && m.oneIn(2) {
		m.load(v)
		m.indexBelow(v.length)
		return elementOf(v)
	}
	k := pick(m.dice, m.elements...)
	m.array(k)
	m.index()
	return k
}

// index suits an array that has the length of the round.
func (m *method) index() {
	if len(m.counters) > 0 && !m.oneIn(5) {
		m.indexFrom(m.counters[max(m.IntN(len(m.counters)), m.IntN(len(m.counters)))])
	} else {
		m.indexBelow(shortestArray)
	}
}

func (m *method) indexBelow(length int) {
	m.choose(
		option{12, func() { m.pushInt(m.IntN(length)) }},
		option{8, func() { m.variableOrConstant(cf.Int); m.pushInt(1<<(bits.Len(uint(length))-1) - 1); m.Op(cf.Iand) }},
		option{2, func() { m.variableOrConstant(cf.Int); m.pushInt(length); m.Op(cf.Irem) }},
		option{1, func() { m.mostly(cf.Int, func() { m.pushInt(0) }) }},
	)
}

func (m *method) readElement(k cf.Kind) {
	from := m.element()
	m.Op(forElement(cf.Iaload, from))
	m.convert(from, k)
}

func (m *method) writeElement() {
	k := m.element()
	if m.oneIn(2) {
		m.Op(cf.Dup2, forElement(cf.Iaload, k))
		m.combine(k.OnStack(), func() { m.number(k.OnStack(), 1) })
	} else {
		m.number(k.OnStack(), 2)
	}
	m.Op(forElement(cf.Iastore, k))
}

// bulk copies or fills part of an array.
func (m *method) bulk() {
	k := pick(m.dice, m.elements...)
	const half = shortestArray / 2
	m.array(k)
	m.indexBelow(half)
	if m.oneIn(3) {
		m.getState(intField(roundLength))
		m.expression(k.Descriptor(), 1)
		m.Invoke(cf.Invokestatic, "java/util/Arrays", "fill", "("+arrayOf(k)+"II"+k.Descriptor()+")V")
		return
	}
	m.array(k)
	m.indexBelow(half)
	m.choose(
		option{1, func() { m.indexBelow(half) }},
		option{1, func() { m.getState(intField(roundLength)); m.pushInt(half); m.Op(cf.Isub) }},
	)
	m.call(cf.Invokestatic, arraycopy)
}

// compareArrays pushes an int that says how two arrays differ.
func (m *method) compareArrays() {
	k := pick(m.dice, m.elements...)
	m.array(k)
	if m.oneIn(2) {
		m.array(k)
	} else { // they then differ late, if at all
		m.Op(cf.Dup)
		m.getState(intField(roundLength))
		m.Invoke(cf.Invokestatic, "java/util/Arrays", "copyOf", "("+arrayOf(k)+"I)"+arrayOf(k))
		m.Op(cf.Dup)
		m.indexBelow(shortestArray)
		m.number(k.OnStack(), 0)
		m.Op(forElement(cf.Iastore, k))
	}
	name, result, _ := strings.Cut(pick(m.dice, "equals Z", "mismatch I", "compare I"), " ")
	m.Invoke(cf.Invokestatic, "java/util/Arrays", name, "("+arrayOf(k)+arrayOf(k)+")"+result)
}
