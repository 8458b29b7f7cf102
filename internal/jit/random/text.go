package random

import (
	"strconv"
	"strings"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

const (
	text        = "java/lang/String"
	textType    = "L" + text + ";"
	builder     = "java/lang/StringBuilder"
	builderType = "L" + builder + ";"
)

// text pushes a String. Those of calm rounds are Latin-1, and many share a prefix.
func (m *method) text(depth int) {
	inner := func() { m.text(depth - 1) }
	m.choose(
		option{1, func() {
			m.LdcString(cf.FromGoString(pick(m.dice, "", "7", "caf\u00e9", "\u4e16\u754c", strings.Repeat("ab", 20))))
		}},
		option{1, m.ownLiteral},
		option{3, func() {
			m.getState(tableField(cf.Char))
			m.either(m.rarely(), func() { m.pushInt(calmInputs - m.IntN(shortestArray)) }, func() { m.pushInt(m.IntN(2)) })
			m.choose(option{2, func() { m.getState(intField(roundLength)) }}, option{1, func() { m.indexBelow(shortestArray) }})
			m.Invoke(cf.Invokestatic, text, "valueOf", "([CII)"+textType)
		}},
		option{onlyIf(depth > 0, 2), func() {
			m.construct(builder)
			for range m.between(1, 3) {
				part := pick(m.dice, "I", "J", "C", textType)
				m.expression(part, depth-1)
				m.Invoke(cf.Invokevirtual, builder, "append", "("+part+")"+builderType)
			}
			m.Invoke(cf.Invokevirtual, builder, "toString", "()"+textType)
		}},
		option{onlyIf(depth > 0, 1), func() { inner(); m.indexBelow(2); m.Invoke(cf.Invokevirtual, text, "substring", "(I)"+textType) }},
	)
}

// ownLiteral pushes a String that nothing else has interned, so that saved code finds its cell empty.
func (m *method) ownLiteral() { m.LdcString("ab" + strconv.Itoa(m.IntN(1<<30))) }

// readLiteral pushes an int from a literal, cheaply enough for any loop.
func (m *method) readLiteral() {
	m.ownLiteral()
	if m.oneIn(2) {
		m.call(cf.Invokevirtual, text+".length()I")
		return
	}
	m.indexBelow(2)
	m.call(cf.Invokevirtual, text+".charAt(I)C")
}

// readText pushes an int that a method of String works out.
func (m *method) readText() {
	const T = textType
	m.cost += m.trips * longLoop
	m.text(1)
	if m.oneIn(5) {
		m.LdcString(pick(m.dice, "UTF-8", "ISO-8859-1", "US-ASCII"))
		m.call(cf.Invokevirtual, text+".getBytes("+T+")[B")
		m.hashArray(cf.Byte)
		return
	}
	method := pick(m.dice, "hashCode()I", "indexOf(I)I", "indexOf(II)I", "lastIndexOf(I)I", "indexOf("+T+")I", "indexOf("+T+"I)I",
		"compareTo("+T+")I", "startsWith("+T+")Z", "contentEquals(Ljava/lang/CharSequence;)Z", "equals("+objectType+")Z")
	for parameter := range cf.Parameters(method[strings.IndexByte(method, '('):]) {
		if parameter == "I" {
			m.number(cf.Int, 0)
		} else {
			m.text(1)
		}
	}
	m.call(cf.Invokevirtual, text+"."+method)
}
