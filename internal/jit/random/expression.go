package random

import (
	"strings"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

// expression pushes a value of a type. Depth bounds the nesting of operators.
func (m *method) expression(descriptor string, depth int) {
	switch k := cf.KindOf(descriptor); {
	case descriptor == objectType:
		m.anyObject(depth)
	case descriptor == textType:
		m.text(depth)
	case descriptor[0] == '[':
		m.array(cf.KindOf(descriptor[1:]))
	case k == cf.Reference:
		m.node(depth)
	default:
		m.number(k.OnStack(), depth)
		m.convert(k.OnStack(), k)
	}
}

// number pushes an int, a long, a float or a double.
func (m *method) number(k cf.Kind, depth int) {
	if depth <= 0 || m.oneIn(6) {
		m.operand(k)
		return
	}
	depth--
	operand := func() { m.number(k, depth) }
	m.choose(
		option{20, func() { m.arithmetic(k, operand) }},
		option{3, func() { m.division(k, operand) }},
		option{onlyIf(!isFloating(k), 1), func() { m.rotation(k) }},
		option{4, func() { m.converted(k, m.anyNumber(), func(from cf.Kind) { m.number(from, depth) }) }},
		option{3, func() { m.either(m.condition(depth), operand, operand) }},
		option{3, func() { m.libraryCall(k, func(of cf.Kind) { m.expression(of.Descriptor(), m.IntN(depth+1)) }) }},
		option{3, func() { m.invoke(k.Descriptor(), depth, operand) }},
		option{1, func() { m.compare(depth); m.convert(cf.Int, k) }},
		option{1, func() { m.unbox(k, depth) }},
		option{1, func() { m.assignedValue(k, operand) }},
		option{2, func() { m.readField(k, depth) }},
		option{1, func() { m.chooseField(k) }},
		option{1, func() { m.readLiteral(); m.convert(cf.Int, k) }},
		option{onlyIf(m.trips == 1 && m.oneIn(4), 1), func() { m.readText(); m.convert(cf.Int, k) }},
		option{onlyIf(m.trips == 1 && m.oneIn(4), 1), func() { m.compareArrays(); m.convert(cf.Int, k) }},
	)
}

func (m *method) operand(k cf.Kind) {
	m.Line(1 + m.Len()) // so that stack traces tell positions apart
	m.choose(
		option{10, func() { m.variableOrConstant(k) }},
		option{3, func() { wildConstant(m.code, m.dice, k) }},
		option{2, func() { f := m.fieldFor(k); m.getState(f); m.convert(f.kind(), k) }},
		option{2, func() { m.readField(k, 0) }},
		option{onlyIf(m.usesHandles && !isFloating(k), 2), func() { m.accessByHandle(k) }},
		option{3 + 3*len(m.counters), func() { m.readElement(k) }},
	)
}

func (m *method) variableOrConstant(k cf.Kind) {
	if v, ok := m.find(func(v variable) bool { return v.kind().OnStack() == k }); ok {
		m.load(v)
	} else {
		calmConstant(m.code, m.dice, k)
	}
}

// converted pushes a value of one kind as another, at times by way of a narrow one.
func (m *method) converted(to, from cf.Kind, push func(cf.Kind)) {
	push(from)
	if from == to || m.oneIn(6) {
		through := pick(m.dice, cf.Byte, cf.Char, cf.Short, cf.Int, cf.Long, cf.Float)
		m.convert(from, through)
		from = through
	}
	m.convert(from, to)
}

// arithmetic applies an operator that cannot throw.
func (m *method) arithmetic(k cf.Kind, operand func()) {
	operand()
	m.combine(k, operand)
}

// combine applies an operator that cannot throw to the value on the stack, and perhaps to another.
func (m *method) combine(k cf.Kind, operand func()) {
	binary := func(ops ...cf.Opcode) func() {
		return func() {
			m.choose(
				option{12, operand},
				option{4, func() { wildConstant(m.code, m.dice, k) }},
				option{1, func() { m.Op(cf.Dup + cf.Opcode(k.Slots()-1)*(cf.Dup2-cf.Dup)) }},
			)
			m.Op(typed(pick(m.dice, ops...), k))
		}
	}
	integral, d := !isFloating(k), k.Descriptor()
	m.choose(
		option{12, binary(cf.Iadd, cf.Iadd, cf.Isub, cf.Imul)},
		option{onlyIf(integral, 5), binary(cf.Iand, cf.Ior, cf.Ixor, cf.Ixor)},
		option{onlyIf(!integral, 2), binary(cf.Idiv)},
		option{onlyIf(integral, 4), func() {
			m.choose(option{3, func() { m.pushInt(m.between(-2, 66)) }}, option{1, func() { m.variableOrConstant(cf.Int) }})
			m.Op(typed(pick(m.dice, cf.Ishl, cf.Ishr, cf.Iushr), k))
		}},
		option{1, func() { m.Op(typed(cf.Ineg, k)) }},
		option{1, func() { m.Invoke(cf.Invokestatic, "java/lang/Math", "abs", "("+d+")"+d) }},
		option{2, func() {
			operand()
			m.Invoke(cf.Invokestatic, "java/lang/Math", pick(m.dice, "min", "max"), "("+d+d+")"+d)
		}},
	)
}

func (m *method) division(k cf.Kind, operand func()) {
	operand()
	m.choose(
		option{3, func() { calmConstant(m.code, m.dice, k) }},
		option{3, func() { wildConstant(m.code, m.dice, k) }},
		option{1, operand},
		option{onlyIf(!isFloating(k), 2), func() { operand(); m.pushInteger(k, 1); m.Op(typed(cf.Ior, k)) }},
	)
	m.Op(typed(pick(m.dice, cf.Idiv, cf.Irem), k))
}

// rotation combines two shifts of one value, whose counts may or may not make that a rotation.
func (m *method) rotation(k cf.Kind) {
	m.variableOrConstant(k)
	m.scoped(func() {
		x := m.define(variable{descriptor: k.Descriptor()})
		m.choose(option{1, func() { m.variableOrConstant(cf.Int) }}, option{1, func() { m.pushInt(m.IntN(65)) }})
		count := m.define(variable{descriptor: "I"})
		m.load(x, count)
		m.Op(typed(cf.Ishl, k))
		m.load(x)
		m.pushInt(pick(m.dice, 0, 32, 64, 31))
		m.load(count)
		m.Op(cf.Isub, typed(pick(m.dice, cf.Iushr, cf.Iushr, cf.Ishr), k), typed(pick(m.dice, cf.Ior, cf.Ixor, cf.Iadd), k))
	})
}

// assignedValue leaves a value on the stack after it assigns it, while older values of the variable may be below.
func (m *method) assignedValue(k cf.Kind, operand func()) {
	operand()
	if v, ok := m.assignable(k.Descriptor()); ok {
		m.store(v)
		m.load(v)
	}
}

// compare pushes the result of lcmp or one of its relatives.
func (m *method) compare(depth int) {
	k := m.anyNumber()
	if k == cf.Int {
		k = cf.Long
	}
	m.number(k, depth)
	m.number(k, depth)
	m.threeWay(k)
}

// relation returns a branch that compares the two values on the stack.
func (m *method) relation(k cf.Kind) cf.Opcode {
	if k == cf.Int {
		return cf.IfIcmpeq + cf.Opcode(m.IntN(6))
	}
	m.threeWay(k)
	return cf.Ifeq + cf.Opcode(m.IntN(6))
}

func (m *method) threeWay(k cf.Kind) {
	if k == cf.Long {
		m.Op(cf.Lcmp)
	} else {
		m.Op(pick(m.dice, cf.Fcmpl, cf.Fcmpg) + 2*cf.Opcode(k-cf.Float))
	}
}

// condition pushes the operands of the branch that it returns.
func (m *method) condition(depth int) (branch cf.Opcode) {
	relation := cf.Opcode(m.IntN(6))
	m.choose(
		option{6, func() { m.number(cf.Int, depth); m.number(cf.Int, 0); branch = cf.IfIcmpeq + relation }},
		option{2, func() { m.number(cf.Int, depth); branch = cf.Ifeq + relation }},
		option{2, func() { m.number(cf.Int, depth); m.pushInt(1 << m.IntN(4)); m.Op(cf.Iand); branch = cf.Ifeq }},
		option{1, func() {
			m.number(cf.Int, depth)
			m.pushInt(pick(m.dice, 2, 2, 4, -8, 3))
			m.Op(cf.Irem)
			branch = cf.Ifeq
		}},
		option{4, func() { m.compare(depth); branch = cf.Ifeq + relation }},
		option{3, func() { branch = m.rarely() }},
		option{3, func() { branch = m.objectCondition() }},
	)
	return pick(m.dice, branch, branch.Negate())
}

// rarely pushes the operands of a branch that is not taken until the calm rounds are over.
func (m *method) rarely() cf.Opcode {
	if v, ok := m.find(func(v variable) bool { return v.kind() == cf.Int }); ok && m.oneIn(2) {
		m.load(v)
		return cf.Iflt
	}
	m.getState(intField(roundNumber))
	m.pushInt(m.between(calmRounds, rounds-1))
	return pick(m.dice, cf.IfIcmpeq, cf.IfIcmpgt)
}

// library lists static methods of java.lang that compilers know, and whose results are specified exactly.
const library = `
	Math.sqrt(D)D Math.floor(D)D Math.ceil(D)D Math.rint(D)D Math.round(D)J Math.round(F)I Math.signum(D)D Math.signum(F)F
	Math.addExact(II)I Math.subtractExact(II)I Math.multiplyExact(II)I Math.negateExact(I)I Math.toIntExact(J)I
	Math.addExact(JJ)J Math.subtractExact(JJ)J Math.multiplyExact(JJ)J Math.multiplyHigh(JJ)J Math.unsignedMultiplyHigh(JJ)J
	Math.floorDiv(II)I Math.floorMod(II)I Math.floorDiv(JJ)J Math.floorMod(JJ)J
	Integer.bitCount(I)I Integer.numberOfLeadingZeros(I)I Integer.numberOfTrailingZeros(I)I Integer.reverseBytes(I)I
	Integer.reverse(I)I Integer.rotateLeft(II)I Integer.rotateRight(II)I Integer.highestOneBit(I)I Integer.signum(I)I
	Integer.compare(II)I Integer.compareUnsigned(II)I Integer.divideUnsigned(II)I Integer.remainderUnsigned(II)I
	Integer.toUnsignedLong(I)J Integer.compress(II)I Integer.expand(II)I
	Long.bitCount(J)I Long.numberOfLeadingZeros(J)I Long.numberOfTrailingZeros(J)I Long.reverseBytes(J)J Long.reverse(J)J
	Long.rotateLeft(JI)J Long.rotateRight(JI)J Long.lowestOneBit(J)J Long.compare(JJ)I Long.compareUnsigned(JJ)I
	Long.divideUnsigned(JJ)J Long.remainderUnsigned(JJ)J Long.hashCode(J)I Long.compress(JJ)J Long.expand(JJ)J
	Short.reverseBytes(S)S Character.reverseBytes(C)C
	Float.floatToIntBits(F)I Float.intBitsToFloat(I)F Float.compare(FF)I Float.isInfinite(F)Z Float.isFinite(F)Z
	Double.doubleToLongBits(D)J Double.longBitsToDouble(J)D Double.compare(DD)I Double.isNaN(D)Z Double.isInfinite(D)Z`

func (m *method) libraryCall(k cf.Kind, argument func(cf.Kind)) {
	method := pick(m.dice, strings.Fields(library)...)
	descriptor := method[strings.IndexByte(method, '('):]
	for parameter := range cf.Parameters(descriptor) {
		argument(cf.KindOf(parameter))
	}
	m.call(cf.Invokestatic, "java/lang/"+method)
	m.convert(cf.KindOf(cf.ReturnType(descriptor)), k)
}

func (m *method) arguments(descriptor string, depth int) {
	for parameter := range cf.Parameters(descriptor) {
		m.expression(parameter, m.IntN(depth+1))
	}
}

// invoke calls one of the subject's methods for a result of the given type, or does something else if none will do.
func (m *method) invoke(want string, depth int, otherwise func()) {
	k := cf.KindOf(want)
	for _, i := range m.Perm(len(m.callees)) {
		c := m.callees[i]
		result := cf.ReturnType(c.descriptor)
		isNumber := k != cf.Reference && cf.KindOf(result) != cf.Reference
		if (isNumber || result == want) && m.invokeIfCheap(c, depth) {
			if isNumber {
				m.convert(cf.KindOf(result), k)
			}
			return
		}
	}
	otherwise()
}

func (m *method) invokeIfCheap(c callee, depth int) bool {
	if m.trips*c.cost > m.maxTrips {
		return false
	}
	m.cost += m.trips * c.cost
	how := c
	if m.usesHandles && m.oneIn(3) {
		how = callee{op: cf.Invokevirtual, class: methodHandle, name: "invokeExact", descriptor: m.pushMethodHandle(c)}
	}
	if c.op != cf.Invokestatic {
		m.node(depth)
	}
	m.arguments(c.descriptor, min(depth, 1))
	m.Invoke(how.op, how.class, how.name, how.descriptor)
	return true
}
