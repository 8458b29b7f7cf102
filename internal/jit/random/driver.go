package random

import (
	"strconv"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

const (
	// calmRounds leaves time to be interpreted, profiled and optimised, if the thresholds are low.
	calmRounds, rounds = 112, 176

	// Each kind has a table of inputs: first calm values, then wild ones.
	calmInputs, allInputs = 192, 384
	// In calm rounds, all arrays of a round have one length.
	shortestArray, longestArray = 24, 160
	arraysPerKind               = 2
)

// The classes that subjects share.
const (
	// state has the static fields: inputs, which the driver sets before a round and sums up after it.
	state = "State"
	// node has the instance fields, and is the superclass of every subject.
	node     = "Node"
	nodeType = "L" + node + ";"

	runDescriptor = "(IIJFDIJ)J"
	nextMethod    = MainClass + ".next(I)I"
	digestMethod  = node + ".digest(" + nodeType + "I)J"
)

type field struct {
	name, descriptor string
	access           cf.AccessFlags
}

func (f field) kind() cf.Kind { return cf.KindOf(f.descriptor) }

// scalarFields are declared in both state and node.
func scalarFields() []field {
	fields := []field{{"volatileInt", "I", cf.AccVolatile}, {"volatileLong", "J", cf.AccVolatile}, {"otherInt", "I", 0}}
	for _, k := range primitives() {
		fields = append(fields, field{k.Name() + "Value", k.Descriptor(), 0})
	}
	return fields
}

func nodeFields() []field { return []field{{"left", nodeType, 0}, {"right", nodeType, 0}} }

func arrayField(k cf.Kind, i int) field {
	return field{k.Name() + "s" + strconv.Itoa(i), arrayOf(k), 0}
}
func tableField(k cf.Kind) field { return field{k.Name() + "Table", arrayOf(k), 0} }
func intField(name string) field { return field{name, "I", 0} }
func subjectField() field        { return field{"subject", nodeType, 0} }
func seedField() field           { return field{"seed", "J", 0} }

// The int fields of state that steer a subject, and that random statements never assign.
const (
	roundNumber = "round"
	roundLength = "length"
	// recursions is how many more recursive calls the round may make.
	recursions = "recursions"
	// arrayKinds has a bit for each kind of array that the subject uses.
	arrayKinds = "kinds"
)

func (c *code) getState(f field) { c.Field(cf.Getstatic, state, f.name, f.descriptor) }
func (c *code) setState(f field) { c.Field(cf.Putstatic, state, f.name, f.descriptor) }
func (c *code) getField(f field) { c.Field(cf.Getfield, node, f.name, f.descriptor) }
func (c *code) setField(f field) { c.Field(cf.Putfield, node, f.name, f.descriptor) }

func driverClasses() []class {
	driver := newClass(MainClass, object)
	writeMain(driver.method(static, "main", "([Ljava/lang/String;)V"))
	writeNext(driver.method(static, "next", "(I)I"))
	writeNewNode(driver.method(static, "newNode", "()"+nodeType))
	writeSetUp(driver.method(static, "setUp", "()V"))
	writeRound(driver.method(static, "round", "(J)J"))
	for _, k := range primitives() {
		writeNewArray(driver.method(static, "newArray", "()"+arrayOf(k)), k)
	}
	return []class{driver, stateClass(), nodeClass()}
}

func stateClass() class {
	c := newClass(state, object)
	fields := append(scalarFields(), nodeFields()...)
	fields = append(fields, subjectField(), seedField(), intField(roundNumber), intField(roundLength), intField(recursions), intField(arrayKinds))
	m, d := c.method(cf.AccStatic, "<clinit>", "()V"), newDice(0)
	for _, k := range primitives() {
		fields = append(fields, tableField(k))
		for i := range arraysPerKind {
			fields = append(fields, arrayField(k, i))
		}
		m.pushInt(allInputs)
		m.Newarray(k)
		for i := range allInputs {
			m.Op(cf.Dup)
			m.pushInt(i)
			if i < calmInputs {
				calmConstant(m, d, k)
			} else {
				wildConstant(m, d, k)
			}
			m.Op(forElement(cf.Iastore, k))
		}
		m.setState(tableField(k))
	}
	m.Op(cf.Return)
	for _, f := range fields {
		c.AddField(static|f.access, f.name, f.descriptor)
	}
	return c
}

func nodeClass() class {
	c := newClass(node, object)
	c.Access |= cf.AccAbstract
	for _, f := range append(scalarFields(), nodeFields()...) {
		c.AddField(instance|f.access, f.name, f.descriptor)
	}
	c.method(instance|cf.AccAbstract, "run", runDescriptor)
	c.method(instance|cf.AccAbstract, "variant", "(I)"+objectType)

	c.AddInterface("java/lang/Cloneable")
	m := c.method(instance, "copy", "()"+objectType)
	m.Op(cf.Aload0)
	m.call(cf.Invokespecial, object+".clone()"+objectType)
	m.Op(cf.Areturn)

	m = c.method(static, "digest", "("+nodeType+"I)J")
	n, depth := m.scope[0], m.scope[1]
	m.load(n)
	m.unless(cf.Ifnonnull, func() { m.Op(cf.Lconst0, cf.Lreturn) })
	m.Op(cf.Lconst1)
	for _, f := range scalarFields() {
		m.mix(f.kind(), func() { m.load(n); m.getField(f) })
	}
	m.load(depth)
	m.unless(cf.Ifeq, func() {
		m.Iinc(depth.slot, -1)
		for _, f := range nodeFields() {
			m.mix(cf.Long, func() { m.load(n); m.getField(f); m.load(depth); m.call(cf.Invokestatic, digestMethod) })
		}
	})
	m.Op(cf.Lreturn)
	return c
}

// writeMain initialises each subject, which then puts itself into state, and prints its line.
func writeMain(m *code) {
	names := m.scope[0]
	m.countTo(func() { m.load(names); m.Op(cf.Arraylength) }, func(i variable) {
		m.load(names, i)
		m.Op(cf.Aaload)
		name := m.define(variable{descriptor: "Ljava/lang/String;"})
		m.load(name)
		m.call(cf.Invokestatic, "java/lang/Class.forName(Ljava/lang/String;)Ljava/lang/Class;")
		m.Op(cf.Pop, cf.Lconst0)
		sum := m.define(variable{descriptor: "J"})
		m.countTo(func() { m.pushInt(rounds) }, func(round variable) {
			m.load(round)
			m.setState(intField(roundNumber))
			m.load(sum)
			m.call(cf.Invokestatic, MainClass+".round(J)J")
			m.store(sum)
		})
		m.Field(cf.Getstatic, "java/lang/System", "out", "Ljava/io/PrintStream;")
		m.load(name, sum)
		m.call(cf.Invokestatic, "java/lang/Long.toHexString(J)Ljava/lang/String;")
		m.call(cf.Invokevirtual, "java/lang/String.concat(Ljava/lang/String;)Ljava/lang/String;")
		m.call(cf.Invokevirtual, "java/io/PrintStream.println(Ljava/lang/String;)V")
	})
	m.Op(cf.Return)
}

// writeNext writes a linear congruential generator of ints below a bound.
func writeNext(m *code) {
	m.getState(seedField())
	m.pushInteger(cf.Long, 6364136223846793005)
	m.Op(cf.Lmul, cf.Lconst1, cf.Ladd, cf.Dup2)
	m.setState(seedField())
	m.pushInt(33)
	m.Op(cf.Lushr, cf.L2i, cf.Iload0, cf.Irem, cf.Ireturn)
}

// next pushes a number below a bound, which is one for calm rounds and another for the rest.
func (c *code) next(calm, wild int) {
	c.getState(intField(roundNumber))
	c.pushInt(calmRounds)
	c.either(cf.IfIcmplt, func() { c.pushInt(calm) }, func() { c.pushInt(wild) })
	c.call(cf.Invokestatic, nextMethod)
}

// sometimes runs body once in n wild rounds.
func (c *code) sometimes(n int, body func()) {
	c.next(1, n)
	c.pushInt(1)
	c.unless(cf.IfIcmpne, body)
}

func (c *code) input(k cf.Kind) {
	c.getState(tableField(k))
	c.next(calmInputs, allInputs)
	c.Op(forElement(cf.Iaload, k))
}

func writeNewNode(m *code) {
	m.sometimes(30, func() { m.Op(cf.AconstNull, cf.Areturn) })
	m.getState(subjectField())
	m.next(1, variants)
	m.call(cf.Invokevirtual, node+".variant(I)"+objectType)
	m.Type(cf.Checkcast, node)
	for _, f := range scalarFields() {
		m.Op(cf.Dup)
		m.input(f.kind())
		m.setField(f)
	}
	m.Op(cf.Areturn)
}

func writeNewArray(m *code, k cf.Kind) {
	m.sometimes(60, func() { m.Op(cf.AconstNull, cf.Areturn) })
	m.getState(tableField(k))
	m.next(calmInputs-longestArray, allInputs-shortestArray)
	m.Op(cf.Dup)
	m.getState(intField(roundLength))
	m.sometimes(8, func() { m.call(cf.Invokestatic, nextMethod) })
	m.Op(cf.Iadd)
	m.Invoke(cf.Invokestatic, "java/util/Arrays", "copyOfRange", "("+arrayOf(k)+"II)"+arrayOf(k))
	m.Op(cf.Areturn)
}

// forArrayKinds runs body for the kinds of array that the subject uses.
func (c *code) forArrayKinds(body func(cf.Kind)) {
	for _, k := range primitives() {
		c.getState(intField(arrayKinds))
		c.pushInt(1 << k)
		c.Op(cf.Iand)
		c.unless(cf.Ifeq, func() { body(k) })
	}
}

// writeSetUp gives state new inputs.
func writeSetUp(m *code) {
	const usualSpread = 20
	m.next(4, 4)
	m.either(cf.Ifeq, func() { m.pushInt(longestArray - shortestArray) }, func() { m.pushInt(usualSpread) })
	m.call(cf.Invokestatic, nextMethod)
	m.pushInt(shortestArray)
	m.Op(cf.Iadd)
	m.setState(intField(roundLength))
	m.next(3, 4)
	m.setState(intField(recursions))
	for _, f := range scalarFields() {
		m.input(f.kind())
		m.setState(f)
	}
	for _, f := range nodeFields() {
		m.call(cf.Invokestatic, MainClass+".newNode()"+nodeType)
		m.setState(f)
	}
	m.forArrayKinds(func(k cf.Kind) {
		for i := range arraysPerKind {
			m.Invoke(cf.Invokestatic, MainClass, "newArray", "()"+arrayOf(k))
			m.setState(arrayField(k, i))
		}
		m.sometimes(4, func() { m.getState(arrayField(k, 0)); m.setState(arrayField(k, 1)) })
	})
	m.Op(cf.Return)
}

// writeRound calls the subject once, and mixes all that it did into a checksum.
func writeRound(m *code) {
	const slowHashEvery = 8
	sum := m.scope[0]
	m.call(cf.Invokestatic, MainClass+".setUp()V")
	m.try(runtimeException, func() {
		m.load(sum)
		m.mix(cf.Long, func() {
			m.getState(subjectField())
			m.Op(cf.Iconst0)
			m.call(cf.Invokevirtual, node+".variant(I)"+objectType)
			m.Type(cf.Checkcast, node)
			for parameter := range cf.Parameters(runDescriptor) {
				m.input(cf.KindOf(parameter))
			}
			m.Invoke(cf.Invokevirtual, node, "run", runDescriptor)
		})
	}, func() {
		m.next(slowHashEvery, slowHashEvery)
		m.either(cf.Ifne, m.hashClassName, m.hashThrowable)
		m.Op(cf.I2l)
		m.mix(cf.Long, func() { m.load(sum) })
	})
	for _, f := range scalarFields() {
		m.mix(f.kind(), func() { m.getState(f) })
	}
	for _, f := range nodeFields() {
		m.mix(cf.Long, func() { m.getState(f); m.Op(cf.Iconst2); m.call(cf.Invokestatic, digestMethod) })
	}
	m.forArrayKinds(func(k cf.Kind) {
		for i := range arraysPerKind {
			m.mix(cf.Int, func() { m.getState(arrayField(k, i)); m.hashArray(k) })
		}
	})
	m.Op(cf.Lreturn)
}

func (c *code) hashArray(k cf.Kind) {
	c.Invoke(cf.Invokestatic, "java/util/Arrays", "hashCode", "("+arrayOf(k)+")I")
}

// hashThrowable replaces the exception on the stack with a number for its message and its stack trace.
func (c *code) hashThrowable() {
	c.Op(cf.Dup)
	c.call(cf.Invokevirtual, object+".toString()Ljava/lang/String;")
	c.call(cf.Invokevirtual, object+".hashCode()I")
	c.Op(cf.Swap)
	c.call(cf.Invokevirtual, runtimeException+".getStackTrace()[Ljava/lang/StackTraceElement;")
	c.hashArray(cf.Reference)
	c.Op(cf.Iadd)
}
