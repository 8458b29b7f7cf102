package bytecode

import cf "github.com/bromo-vm/bromo/internal/classfile"

// Local is a local variable's first slot.
type Local int

type slot struct {
	declared string // as on the stack; unusable for the second half of a long or a double
	holds    string // declared once it is assigned on every path, and unusable until then
	variable *Variable
	since    int // where it came to hold its value
}

// Variable is what a debugger is told about a local variable. The Signature may be empty.
// One without a Name is only there for its Ranges.
type Variable struct{ Name, Descriptor, Signature string }

type liveRange struct {
	*Variable
	slot, start, end int
}

// Declare reserves an unassigned local variable of type t until its scope is closed.
func (c *Code) Declare(t string) Local {
	l := Local(len(c.slots))
	c.slots = append(c.slots, slot{declared: OnStack(t)})
	if Width(t) == 2 {
		c.slots = append(c.slots, slot{})
	}
	c.maxLocals = max(c.maxLocals, len(c.slots))
	return l
}

// Describe lists l in the debug tables.
func (c *Code) Describe(l Local, v *Variable) { c.slots[l].variable = v }

// Ranges returns the start, the length and the slot of each stretch in which a closed variable has a value.
func (c *Code) Ranges(v *Variable) (entries []uint16) {
	for _, r := range c.ranges {
		if r.Variable == v {
			entries = append(entries, uint16(r.start), uint16(r.end-r.start), uint16(r.slot))
		}
	}
	return entries
}

// Enter makes the variables so far the method's parameters.
func (c *Code) Enter() {
	for i := range c.slots {
		c.hold(i, c.slots[i].declared)
	}
	c.frames.last = c.frameLocals()
	c.frames.lastPC = -1
}

// hold records whether a slot has a value, and with that the ranges in which a debugger can show it.
func (c *Code) hold(i int, t string) {
	s := &c.slots[i]
	if s.holds == unusable {
		s.since = c.PC()
	} else if t == unusable && s.variable != nil && s.since < c.PC() {
		c.ranges = append(c.ranges, liveRange{s.variable, i, s.since, c.PC()})
	}
	s.holds = t
}

// Scope marks the variables declared so far.
func (c *Code) Scope() Local { return Local(len(c.slots)) }

// Close frees the variables declared since scope.
func (c *Code) Close(scope Local) {
	for i := int(scope); i < len(c.slots); i++ {
		c.hold(i, unusable)
	}
	c.slots = c.slots[:scope]
}

// Load pushes a local variable.
func (c *Code) Load(l Local) {
	if c.begin() {
		t := c.slots[l].holds
		if t == unusable {
			panic("a variable is read before it is assigned")
		}
		c.asm.Local(Typed(cf.Iload, t), int(l))
		c.push(t)
	}
}

// Store pops into a local variable.
func (c *Code) Store(l Local) {
	if c.begin() {
		t := c.slots[l].declared
		c.asm.Local(Typed(cf.Istore, t), int(l))
		c.pop()
		c.hold(int(l), t)
	}
}

// Save pops into a new local variable of type t.
func (c *Code) Save(t string) Local {
	l := c.Declare(t)
	c.Store(l)
	return l
}

// Increment adds to an int variable.
func (c *Code) Increment(l Local, by int16) {
	if c.begin() {
		c.asm.Iinc(int(l), by)
	}
}

// Spill empties the stack into new variables, ahead of code that catches exceptions and so would lose it.
// Loading them in order restores it.
func (c *Code) Spill() []Local {
	if !c.alive {
		return nil
	}
	saved := make([]Local, len(c.stack))
	for i := len(saved) - 1; i >= 0; i-- {
		saved[i] = c.Save(c.stack[i])
	}
	return saved
}
