package random

import (
	"slices"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

// node pushes one of the subject's objects, which is seldom null.
func (m *method) node(depth int) {
	inner := func() { m.node(depth - 1) }
	v, inScope := m.find(func(v variable) bool { return v.descriptor == m.descriptor })
	m.choose(
		option{onlyIf(inScope, 16), func() { m.load(v) }},
		option{3, func() { m.getState(pick(m.dice, nodeFields()...)); m.Type(cf.Checkcast, m.name) }},
		option{1 + 3*max(depth, 0), func() { m.newNode(depth) }},
		option{1, func() { m.constant("shared", m.name, func(c *code) { c.construct(m.name) }) }},
		option{onlyIf(depth > 0, 1), func() { inner(); m.call(cf.Invokevirtual, node+".copy()"+objectType); m.Type(cf.Checkcast, m.name) }},
		option{onlyIf(depth > 0, 4), func() { m.either(m.condition(0), inner, inner) }},
		option{onlyIf(depth > 0, 4), func() { m.invoke(m.descriptor, depth-1, inner) }},
		option{onlyIf(depth > 0, 1), func() { m.either(m.rarely(), func() { m.Op(cf.AconstNull) }, inner) }},
		option{onlyIf(depth > 0, 5), func() { // its neighbour, or itself if it has none
			inner()
			m.Op(cf.Dup)
			m.getField(pick(m.dice, nodeFields()...))
			m.Op(cf.Dup)
			m.unless(cf.Ifnull, func() { m.Op(cf.Swap) })
			m.Op(cf.Pop)
			m.Type(cf.Checkcast, m.name)
		}},
	)
}

func (m *method) anyVariant() string { return m.classes[m.IntN(variants)].name }

func (m *method) newNode(depth int) {
	m.construct(pick(m.dice, m.name, m.name, m.anyVariant()))
	m.Type(cf.Checkcast, m.name) // or the verifier would load the variant
	for range m.IntN(3) {
		m.Op(cf.Dup)
		m.storeField(max(depth-1, 0), m.setField)
	}
}

// anyObject pushes a box, a node or an array.
func (m *method) anyObject(depth int) {
	v, inScope := m.find(func(v variable) bool { return v.descriptor == objectType })
	inner := func() { m.anyObject(depth - 1) }
	m.choose(
		option{onlyIf(inScope, 12), func() { m.load(v) }},
		option{5, func() { m.box(pick(m.dice, m.anyNumber(), m.anyNumber(), pick(m.dice, m.elements...)), depth-1) }},
		option{2, func() { m.node(depth - 1) }},
		option{1, func() { m.array(pick(m.dice, m.elements...)) }},
		option{onlyIf(depth > 0, 3), func() { m.either(m.condition(0), inner, inner) }},
	)
	m.Type(cf.Checkcast, object)
}

func boxOf(k cf.Kind) string {
	return "java/lang/" + [...]string{
		cf.Boolean: "Boolean", cf.Byte: "Byte", cf.Char: "Character", cf.Short: "Short",
		cf.Int: "Integer", cf.Long: "Long", cf.Float: "Float", cf.Double: "Double",
	}[k]
}

func (m *method) box(k cf.Kind, depth int) {
	m.expression(k.Descriptor(), depth)
	m.Invoke(cf.Invokestatic, boxOf(k), "valueOf", "("+k.Descriptor()+")"+cf.DescriptorOf(boxOf(k)))
}

func (m *method) unbox(k cf.Kind, depth int) {
	m.anyObject(depth)
	class := pick(m.dice, boxOf(m.anyNumber()), "java/lang/Number")
	value := func() {
		m.Type(cf.Checkcast, class)
		m.Invoke(cf.Invokevirtual, class, k.Name()+"Value", "()"+k.Descriptor())
	}
	if m.oneIn(8) {
		value()
		return
	}
	m.Op(cf.Dup)
	m.Type(cf.Instanceof, class)
	m.either(cf.Ifne, value, func() { m.Op(cf.Pop); m.variableOrConstant(k) })
}

// objectCondition pushes the operands of the branch that it returns.
func (m *method) objectCondition() (branch cf.Opcode) {
	branch = cf.Ifne
	m.choose(
		option{3, func() { m.node(0); m.Type(cf.Instanceof, m.anyVariant()) }},
		option{2, func() {
			m.anyObject(0)
			m.Type(cf.Instanceof, pick(m.dice, m.name+"Face", "java/lang/Comparable", "java/lang/Cloneable", "[I"))
		}},
		option{2, func() { m.node(0); m.node(0); branch = cf.IfAcmpeq }},
		option{1, func() { m.anyObject(0); m.anyObject(0); branch = cf.IfAcmpeq }},
		option{2, func() { m.node(0); m.getField(pick(m.dice, nodeFields()...)); branch = cf.Ifnull }},
		option{1, func() { m.anyObject(0); m.anyObject(0); m.call(cf.Invokevirtual, object+".equals("+objectType+")Z") }},
		option{1, func() { m.node(0); m.call(cf.Invokestatic, "java/lang/Thread.holdsLock("+objectType+")Z") }},
	)
	return branch
}

// fieldFor returns a field that has the given kind on the stack. Few are volatile, since those hinder most passes.
func (m *method) fieldFor(k cf.Kind) field {
	unusual := m.oneIn(4)
	return pick(m.dice, slices.DeleteFunc(scalarFields(), func(f field) bool {
		return f.kind().OnStack() != k || !unusual && (f.access != 0 || f.kind() != k)
	})...)
}

func (m *method) readField(k cf.Kind, depth int) {
	m.node(depth)
	m.getField(m.fieldFor(k))
}

// chooseField pushes one of two fields of a node, as a search of a tree does.
func (m *method) chooseField(k cf.Kind) {
	m.node(0)
	m.Op(cf.Dup)
	m.getField(m.fieldFor(cf.Int))
	m.variableOrConstant(cf.Int)
	m.Op(cf.Ixor, cf.Iconst1, cf.Iand)
	read := func() { m.getField(m.fieldFor(k)) }
	m.either(cf.Ifeq, read, read)
}

// storeField pushes a value for some field, and has store put it there.
func (m *method) storeField(depth int, store func(field)) {
	if m.oneIn(4) {
		m.node(depth)
		store(pick(m.dice, nodeFields()...))
		return
	}
	f := m.fieldFor(m.anyNumber())
	m.expression(f.descriptor, depth)
	store(f)
}

// updateField is "node.field op= value".
func (m *method) updateField(k cf.Kind, depth int, value func()) {
	f := m.fieldFor(k)
	m.node(depth)
	m.Op(cf.Dup)
	m.getField(f)
	m.combine(k, value)
	m.convert(k, f.kind())
	m.setField(f)
}

// synchronized is the statement as javac compiles it.
func (m *method) synchronized() {
	exits, locked := m.exits, m.locked
	m.exits, m.locked = nil, true
	m.scoped(func() {
		m.node(1)
		m.Op(cf.Dup)
		lock := m.define(variable{descriptor: m.descriptor, readOnly: true})
		m.Op(cf.Monitorenter)
		release := func() { m.load(lock); m.Op(cf.Monitorexit) }
		m.try("", func() { m.block(); release() }, func() { release(); m.Op(cf.Athrow) })
	})
	m.exits, m.locked = exits, locked
}

// nodeArray fills a short array with nodes, and defines a variable from it. Its elements' class may refuse some.
func (m *method) nodeArray() {
	length := pick(m.dice, 1, 2, 4)
	m.pushInt(length)
	m.Type(cf.Anewarray, pick(m.dice, m.name, m.name, node, object, m.name+"Face", m.anyVariant()))
	for i := range length {
		m.Op(cf.Dup)
		m.pushInt(i)
		m.node(1)
		m.Op(cf.Aastore)
	}
	const arrayType = "[" + objectType
	m.choose(
		option{4, func() {}},
		option{1, func() { m.call(cf.Invokevirtual, arrayType+".clone()"+objectType); m.Type(cf.Checkcast, arrayType) }},
		option{1, func() {
			m.pushInt(length + 1)
			m.call(cf.Invokestatic, "java/util/Arrays.copyOf("+arrayType+"I)"+arrayType)
		}},
		option{1, func() {
			m.Op(cf.Dup, cf.Iconst1, cf.Swap, cf.DupX2, cf.Iconst0)
			m.pushInt(length - 1)
			m.call(cf.Invokestatic, arraycopy)
		}},
	)
	m.indexBelow(length)
	m.Op(cf.Aaload)
	m.Type(cf.Checkcast, m.name)
	m.define(variable{descriptor: m.descriptor})
}
