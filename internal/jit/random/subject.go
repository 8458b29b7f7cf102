package random

import (
	"slices"
	"strconv"
	"strings"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

// variants is how many classes of node a subject has. The first is its own class, and each other extends an earlier one.
const variants = 4

// subject is what the methods of one seed share.
type subject struct {
	dice
	name, descriptor string
	classes          []class // the variants, then the interface
	methods          int

	initializer *code
	constants   []string // the fields that it sets
	// usesHandles is false for most, since handles are slow to link.
	usesHandles bool

	// numbers and elements are the kinds of arithmetic and of array that it favours.
	numbers, elements []cf.Kind
	// streaming is the weight of loops that can be vectorised. Few of them are, so some subjects have little else.
	streaming int
	// callees are the methods so far. A method calls only earlier ones, or itself a few times, so all calls end.
	callees []callee
}

type callee struct {
	op                      cf.Opcode
	class, name, descriptor string
	// cost estimates the statements that one call executes.
	cost int
}

func newSubject(seed int) *subject {
	s := &subject{dice: newDice(seed), name: SubjectName(seed)}
	s.descriptor, s.numbers = cf.DescriptorOf(s.name), []cf.Kind{cf.Int}
	for range s.between(1, 3) {
		k := pick(s.dice, append(primitives(), cf.Int, cf.Int, cf.Long)...)
		s.elements, s.numbers = append(s.elements, k), append(s.numbers, k.OnStack())
	}
	s.numbers = append(s.numbers, pick(s.dice, cf.Int, cf.Long, cf.Long, cf.Float, cf.Double))

	s.streaming = pick(s.dice, 6, 6, 6, 100)

	main, face := newClass(s.name, node), newEmptyClass(s.name+"Face", object)
	face.Access = cf.AccPublic | cf.AccInterface | cf.AccAbstract
	main.AddInterface(face.name)
	s.classes = []class{main}
	for i := 1; i < variants; i++ {
		s.classes = append(s.classes, newClass(s.name+strconv.Itoa(i), pick(s.dice, s.classes...).name))
	}
	s.classes = append(s.classes, face)
	s.initializer, s.usesHandles = main.method(cf.AccStatic, "<clinit>", "()V"), s.oneIn(8)
	s.writeVariant(main.method(instance, "variant", "(I)"+objectType))

	for i := range s.between(1, 4) {
		s.addCallee("m"+strconv.Itoa(i), face)
	}
	const runCost = 500
	s.writeRandom(main, instance, callee{op: cf.Invokevirtual, class: s.name, name: "run", descriptor: runDescriptor}, s.between(3, 16), runCost)
	s.finishInitializer(seed)
	return s
}

func (s *subject) finishInitializer(seed int) {
	m, kinds := s.initializer, 0
	for _, k := range s.elements {
		kinds |= 1 << k
	}
	m.pushInt(kinds)
	m.setState(intField(arrayKinds))
	m.pushInteger(cf.Long, int64(seed))
	m.setState(seedField())
	m.construct(s.name)
	m.setState(subjectField())
	m.Op(cf.Return)
}

// writeVariant writes the factory of nodes. It returns Object so that the verifier leaves the variants to be loaded late.
func (s *subject) writeVariant(m *code) {
	for i := 1; i < variants; i++ {
		m.load(m.scope[1])
		m.pushInt(i)
		m.unless(cf.IfIcmpne, func() { m.construct(s.classes[i].name); m.Op(cf.Areturn) })
	}
	m.construct(s.name)
	m.Op(cf.Areturn)
}

// addCallee adds a static method, or a virtual one that some variants override.
func (s *subject) addCallee(name string, face class) {
	var parameters strings.Builder
	for range pick(s.dice, 0, 1, 2, 2, 3, 4, 12) {
		parameters.WriteString(s.anyType())
	}
	c := callee{op: pick(s.dice, cf.Invokestatic, cf.Invokevirtual, cf.Invokeinterface), class: s.name, name: name}
	c.descriptor = "(" + parameters.String() + ")" + s.anyType()
	if c.op == cf.Invokeinterface {
		c.class = face.name
		face.method(instance|cf.AccAbstract, name, c.descriptor)
	}
	for i, owner := range s.classes[:variants] {
		access := pick(s.dice, instance, instance, instance, instance|cf.AccSynchronized)
		if c.op == cf.Invokestatic {
			access |= cf.AccStatic
		}
		if i == 0 || c.op != cf.Invokestatic && s.oneIn(2) {
			const calleeCost = 100
			c.cost = max(c.cost, s.writeRandom(owner, access, c, pick(s.dice, 0, 1, 1, 2, 3, 6), calleeCost))
		}
	}
	s.callees = append(s.callees, c)
}

func (s *subject) anyNumber() cf.Kind { return pick(s.dice, s.numbers...) }

func (s *subject) anyType() string {
	switch s.IntN(8) {
	case 0, 1:
		return s.descriptor
	case 2:
		return pick(s.dice, objectType, arrayOf(pick(s.dice, s.elements...)))
	case 3:
		return pick(s.dice, s.elements...).Descriptor()
	}
	return s.anyNumber().Descriptor()
}

// method generates one random body.
type method struct {
	*subject
	*code
	self   callee
	result string

	// statements is how many more may be nested in those that are open.
	statements int
	// trips is how often the current place may run in one call. It stays below maxTrips; cost sums it over statements.
	trips, maxTrips, cost int
	// counters are the variables of the open loops.
	counters []counter
	// exits are where break and continue may go.
	exits []cf.Label
	// locked forbids returning, which would need to release a monitor.
	locked bool
}

// writeRandom adds a method of about the given number of statements, and returns its cost.
func (s *subject) writeRandom(owner class, access cf.AccessFlags, self callee, statements, maxTrips int) int {
	s.methods++
	m := &method{
		subject: s, code: owner.method(access, self.name, self.descriptor), self: self, result: cf.ReturnType(self.descriptor),
		statements: statements, trips: 1, maxTrips: maxTrips, cost: 1,
	}
	if !access.Has(cf.AccStatic) {
		m.scope[0].descriptor = s.descriptor
	}
	for range s.IntN(statements + 1) {
		m.newVariable()
	}
	body := func() {
		for m.statements > 0 {
			m.statement()
		}
	}
	if statements > 0 && s.oneIn(2) {
		m.try(runtimeException, func() { m.scoped(body) }, m.recordException)
	} else {
		body()
	}
	m.returnValue()
	return m.cost
}

// returnValue makes most variables matter to a long result. The others are dead.
func (m *method) returnValue() {
	m.expression(m.result, 2)
	for _, v := range m.scope {
		switch k := v.kind(); {
		case m.result != "J" || m.oneIn(5):
		case k != cf.Reference:
			m.mix(k, func() { m.load(v) })
		case v.descriptor == m.descriptor:
			f := pick(m.dice, scalarFields()...)
			m.mix(f.kind(), func() { m.load(v); m.getField(f) })
		case cf.KindOf(v.descriptor[1:]) != cf.Reference && v.descriptor[0] == '[' && m.oneIn(2):
			m.mix(cf.Int, func() { m.load(v); m.hashArray(elementOf(v)) })
		}
	}
	m.Op(typed(cf.Ireturn, cf.KindOf(m.result)))
}

// constant pushes a static final field of the subject, and has its initialiser set that to what create pushes.
func (m *method) constant(name, class string, create func(initializer *code)) {
	descriptor := cf.DescriptorOf(class)
	if !slices.Contains(m.constants, name) {
		m.constants = append(m.constants, name)
		m.classes[0].AddField(static|cf.AccFinal, name, descriptor)
		create(m.initializer)
		m.initializer.Field(cf.Putstatic, m.name, name, descriptor)
	}
	m.Field(cf.Getstatic, m.name, name, descriptor)
}

// find returns any variable in scope that suits.
func (m *method) find(suits func(variable) bool) (found variable, ok bool) {
	seen := 0
	for _, v := range m.scope {
		if suits(v) {
			if seen++; m.oneIn(seen) {
				found = v
			}
		}
	}
	return found, seen > 0
}
