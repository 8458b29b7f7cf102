package random

import (
	"math"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

// About how many trips the two sizes of loop make.
const shortLoop, longLoop = 6, 40

// counter is the variable of a loop. Taking origin from it leaves an index.
type counter struct {
	variable
	origin int
	// below and above are how far an index may be from the counter, and stay within an array of a calm round.
	below, above int
	// short says that twice the counter is an index too.
	short bool
}

func (m *method) affords(trips int) bool { return m.trips*trips <= m.maxTrips }

// indexFrom pushes a linear function of a counter.
func (m *method) indexFrom(c counter) {
	m.load(c.variable)
	m.convert(c.kind(), cf.Int)
	add := func(n int) {
		if n != 0 {
			m.pushInt(n)
			m.Op(cf.Iadd)
		}
	}
	add(int(int32(-c.origin)))
	m.choose(
		option{60, func() {}},
		option{30, func() { add(m.between(-c.below, c.above)) }},
		option{1, func() { add(pick(m.dice, -c.below-1, c.above+1)) }},
		option{onlyIf(c.short, 6), func() { m.pushInt(2); m.Op(cf.Imul); add(m.IntN(2)) }},
		option{1, func() { m.pushInt(m.between(1, 3)); m.Op(pick(m.dice, cf.Ishr, cf.Iushr)) }},
		option{onlyIf(c.short, 2), func() { m.mostly(cf.Int, func() { m.pushInt(2) }); m.Op(cf.Imul) }},
		option{2, func() { m.mostly(cf.Int, func() { m.pushInt(0) }); m.Op(cf.Iadd) }},
		option{4, func() { m.opaque(3); m.Op(cf.Iadd); m.opaque(3); m.Op(cf.Isub) }},
		option{3, func() { m.getState(intField(roundLength)); m.Op(cf.Swap, cf.Isub); add(-1) }},
		option{onlyIf(c.above > 0, 3), func() { m.variableOrConstant(cf.Int); m.pushInt(c.above + 1); m.Op(cf.Irem, cf.Iadd) }},
	)
}

// mostly pushes what usual does, but an edge value in some wild rounds.
func (m *method) mostly(k cf.Kind, usual func()) {
	m.either(m.rarely(), func() { wildConstant(m.code, m.dice, k) }, usual)
}

// opaque pushes a number that the compiler cannot fold.
func (m *method) opaque(n int) {
	m.getState(intField(roundLength))
	m.pushInt(31)
	m.Op(cf.Ishr)
	m.pushInt(n)
	m.Op(cf.Iadd)
}

// repeat runs body as that of a loop.
func (m *method) repeat(trips int, body func(), exits ...cf.Label) {
	outer := m.exits
	m.trips, m.exits = m.trips*trips, append(m.exits, exits...)
	body()
	m.trips, m.exits = m.trips/trips, outer
}

func (m *method) countedLoop() {
	trips := shortLoop
	if m.affords(longLoop) && !m.oneIn(3) {
		trips = longLoop
	}
	m.count(trips, m.oneIn(2), m.block)
}

// count emits a counted loop. A plain one goes up through an array, one element at a time.
func (m *method) count(trips int, plain bool, body func()) {
	c := counter{below: pick(m.dice, 0, 0, 1, 3, 8), above: pick(m.dice, 0, 0, 1, 4, 9)}
	k, stride, inclusive := cf.Int, 1, false
	if trips == shortLoop {
		c.below, c.short = min(c.below, 3), true
	}
	if !plain {
		k, stride, inclusive = pick(m.dice, cf.Int, cf.Int, cf.Int, cf.Long), pick(m.dice, 1, 1, 2, 3, 4, -1, -1, -2, -5), m.oneIn(3)
		// The counter comes close to overflowing, but never does.
		c.origin = pick(m.dice, 0, 0, 0, -7, math.MinInt32+16, math.MaxInt32-longestArray-8)
	}
	bound := func(offset int) {
		if offset += c.origin; offset != 0 {
			m.pushInt(offset)
			m.Op(cf.Iadd)
		}
		m.convert(cf.Int, k)
	}
	low := func(offset int) { m.pushInt(c.below + c.origin + offset); m.convert(cf.Int, k) }
	high := m.upperBound(c, bound)
	start, limit, exit := func() { low(0) }, func() { high(0) }, cf.Ifge
	switch {
	case stride > 0 && inclusive:
		limit, exit = func() { high(-1) }, cf.Ifgt
	case stride < 0 && inclusive:
		start, limit, exit = func() { high(-1) }, func() { low(0) }, cf.Iflt
	case stride < 0:
		start, limit, exit = func() { high(-1) }, func() { low(-1) }, cf.Ifle
	}

	m.scoped(func() {
		if m.oneIn(3) {
			limit()
			saved := m.define(variable{descriptor: k.Descriptor(), readOnly: true})
			limit = func() { m.load(saved) }
		}
		start()
		c.variable = m.define(variable{descriptor: k.Descriptor(), readOnly: true})
		m.counters = append(m.counters, c)
		m.loopOn(c.variable, func() { m.advance(c.variable, stride) }, limit, exit, trips, body)
		m.counters = m.counters[:len(m.counters)-1]
		if m.oneIn(4) {
			m.load(c.variable)
			m.keep(k.Descriptor())
		}
	})
}

// upperBound returns a function that pushes the end of a counter's range, the same each time. Finish adds the offset.
func (m *method) upperBound(c counter, finish func(offset int)) func(offset int) {
	push, margin := func() { m.getState(intField(roundLength)) }, c.above
	array, inScope := m.find(func(v variable) bool { return v.descriptor[0] == '[' && v.length == 0 })
	changing, _ := m.find(func(v variable) bool { return v.kind() == cf.Int })
	switch n := m.between(1, shortestArray-c.above); {
	case c.short && changing.descriptor != "" && m.oneIn(2):
		push, margin = func() { m.load(changing); m.pushInt(7); m.Op(cf.Iand) }, 0
	case c.short && m.oneIn(2): // the same in every calm round, which only the profile shows
		m.either(m.rarely(), func() { m.pushInt(m.IntN(shortLoop)) }, func() { m.opaque(c.below + n%shortLoop) })
		hidden := m.define(variable{descriptor: "I", readOnly: true})
		push, margin = func() { m.load(hidden) }, 0
	case c.short:
		push, margin = func() { m.pushInt(c.below + n%shortLoop) }, 0
	case m.oneIn(6):
		push, margin = func() { m.pushInt(n) }, 0
	case inScope && !m.oneIn(3):
		push = func() { m.load(array); m.Op(cf.Arraylength) }
	}
	return func(offset int) { push(); finish(offset - margin) }
}

// loopOn lays a loop out in one of the ways that compilers of Java do. Exit compares the counter with the limit.
func (m *method) loopOn(i variable, step, limit func(), exit cf.Opcode, trips int, body func()) {
	top, next, test, end := m.NewLabel(), m.NewLabel(), m.NewLabel(), m.NewLabel()
	branch := func(op cf.Opcode, target cf.Label) {
		m.load(i)
		limit()
		if i.kind() == cf.Long {
			m.Op(cf.Lcmp)
		} else {
			op += cf.IfIcmpeq - cf.Ifeq
		}
		m.Branch(op, target)
	}
	testsFirst := !m.oneIn(3)
	if !testsFirst && !m.oneIn(3) {
		m.Branch(cf.Goto, test)
	}
	m.Bind(top)
	if testsFirst {
		branch(exit, end)
	}
	m.repeat(trips, body, next, end)
	m.Bind(next)
	step()
	m.Bind(test)
	if testsFirst {
		m.Branch(cf.Goto, top)
	} else {
		branch(exit.Negate(), top)
	}
	m.Bind(end)
}

func (m *method) advance(i variable, stride int) {
	if i.kind() == cf.Int {
		m.Iinc(i.slot, int16(stride))
		return
	}
	m.load(i)
	m.pushInteger(cf.Long, int64(stride))
	m.Op(cf.Ladd)
	m.store(i)
}

// recklessLoop has a start, a stride and a limit that suit each other in calm rounds. Later its counter may wrap round
// or miss the limit, and then only the end of the array that it fills will stop it.
func (m *method) recklessLoop() {
	k, element := pick(m.dice, cf.Int, cf.Int, cf.Long), pick(m.dice, m.elements...)
	stride, trips := pick(m.dice, 1, 1, 1, 2, 3, 8, 1000), m.between(5, shortestArray-2)
	exit := pick(m.dice, cf.Ifge, cf.Ifgt, cf.Ifeq)
	extreme := int64(math.MaxInt64) >> (64 - 32*k.Slots())
	if m.oneIn(3) {
		stride, exit, extreme = -stride, pick(m.dice, cf.Ifle, cf.Iflt, cf.Ifeq), ^extreme
	}
	constant := func(n int64) func() { return func() { m.pushInteger(k, n) } }
	named := func(push func()) variable {
		push()
		return m.define(variable{descriptor: k.Descriptor(), readOnly: true})
	}
	m.try("java/lang/ArrayIndexOutOfBoundsException", func() {
		m.scoped(func() {
			m.array(element)
			array := m.define(variable{descriptor: arrayOf(element), readOnly: true})
			m.pushInt(0)
			at := m.define(variable{descriptor: "I", readOnly: true})
			// At its worst the limit is at the type's extreme, or within a stride of it.
			distance := int64(stride * trips)
			worst := extreme - distance - int64(m.IntN(3))*int64(stride/max(stride, -stride))
			i := named(func() { m.either(m.rarely(), constant(worst), func() { m.mostly(k, constant(0)) }) })
			limit := named(func() { m.mostly(k, func() { m.load(i); constant(distance)(); m.Op(typed(cf.Iadd, k)) }) })
			step := func() { m.advance(i, stride) }
			if m.oneIn(3) {
				by := named(func() { m.mostly(k, constant(int64(stride))) })
				step = func() { m.load(i, by); m.Op(typed(cf.Iadd, k)); m.store(i) }
			}
			m.loopOn(i, step, func() { m.load(limit) }, exit, longLoop, func() {
				m.load(array, at, i)
				m.convert(k, element)
				m.Op(forElement(cf.Iastore, element))
				m.Iinc(at.slot, 1)
				if m.oneIn(3) {
					m.block()
				}
			})
			m.load(i)
			m.keep(k.Descriptor())
		})
	}, m.recordException)
}

// irregularLoop goes round while a condition holds and fuel lasts. It may have a second entry, or a second back edge.
func (m *method) irregularLoop() {
	m.scoped(func() {
		m.pushInt(m.between(1, shortLoop))
		fuel := m.define(variable{descriptor: "I", readOnly: true})
		top, middle, end := m.NewLabel(), m.NewLabel(), m.NewLabel()
		if m.oneIn(8) {
			m.Branch(m.condition(0), middle)
		}
		m.Bind(top)
		m.Iinc(fuel.slot, -1)
		m.load(fuel)
		m.Branch(cf.Iflt, end)
		m.repeat(shortLoop, func() {
			m.block()
			m.Bind(middle)
			m.Branch(m.condition(1), pick(m.dice, top, end))
			m.block()
		}, top, end)
		m.Branch(cf.Goto, top)
		m.Bind(end)
	})
}
