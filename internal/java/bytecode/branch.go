package bytecode

import (
	"cmp"
	"slices"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

// Label is a place in the code, and the state that all jumps to it agree on. Its zero value is an unused label.
type Label struct {
	asm           cf.Label
	used, bound   bool
	locals, stack []string
}

// reach notes a jump from the current state to l.
func (c *Code) reach(l *Label) cf.Label {
	switch {
	case l.bound: // a loop's body only adds to the variables that its head relies on
	case !l.used:
		l.used, l.asm = true, c.asm.NewLabel()
		state := make([]string, len(c.slots), len(c.slots)+len(c.stack))
		for i := range c.slots {
			state[i] = c.slots[i].holds
		}
		l.locals, l.stack = state, append(state[len(state):], c.stack...)
	default:
		l.locals = l.locals[:min(len(l.locals), len(c.slots))]
		for i, t := range l.locals {
			if t != c.slots[i].holds {
				l.locals[i] = unusable
			}
		}
	}
	return l.asm
}

// Bind puts a label that is jumped to from above at the next instruction.
func (c *Code) Bind(l *Label) {
	if !l.used {
		return
	}
	if c.alive {
		c.reach(l)
	}
	c.asm.Bind(l.asm)
	l.bound = true
	c.resume(l.locals, l.stack...)
}

func (c *Code) resume(locals []string, stack ...string) {
	c.alive, c.needsFrame = true, true
	for i := range c.slots {
		// The slot may have been given to another variable since the jump.
		if i < len(locals) && locals[i] == c.slots[i].declared {
			c.hold(i, locals[i])
		} else {
			c.hold(i, unusable)
		}
	}
	c.stack, c.depth = c.stack[:0], 0
	for _, t := range stack {
		c.push(t)
	}
}

// Loop returns a label for the next instruction, to be jumped to from below.
func (c *Code) Loop() *Label {
	c.needsFrame = c.alive
	return &Label{asm: c.asm.Here(), used: true, bound: true}
}

// Goto jumps to l.
func (c *Code) Goto(l *Label) { c.Branch(cf.Goto, l) }

// Branch adds a jump, which is conditional unless op is Goto.
func (c *Code) Branch(op cf.Opcode, l *Label) {
	if !c.far || op == cf.Goto {
		c.branch(op, l, c.far)
		return
	}
	var over Label
	c.branch(op.Negate(), &over, false)
	c.branch(cf.Goto, l, true)
	c.Bind(&over)
}

func (c *Code) branch(op cf.Opcode, l *Label, wide bool) {
	if !c.begin() {
		return
	}
	c.drop(len(op.Info().Pops))
	if wide {
		op = cf.GotoW
	}
	c.asm.Branch(op, c.reach(l))
	c.alive = op.FallsThrough()
}

// Case is one key of a switch.
type Case struct {
	Key    int32
	Target *Label
}

// Switch jumps on the top value, through a table unless that would be mostly gaps.
func (c *Code) Switch(cases []Case, otherwise *Label) {
	if !c.begin() {
		return
	}
	c.pop()
	sorted := make([]cf.SwitchCase, len(cases))
	for i, k := range cases {
		sorted[i] = cf.SwitchCase{Key: k.Key, Target: c.reach(k.Target)}
	}
	slices.SortFunc(sorted, func(a, b cf.SwitchCase) int { return cmp.Compare(a.Key, b.Key) })
	op := cf.Lookupswitch
	if n := int64(len(sorted)); n > 0 && int64(sorted[n-1].Key)-int64(sorted[0].Key) < 5*(n-2) {
		op = cf.Tableswitch
	}
	c.asm.Switch(op, c.reach(otherwise), sorted)
	c.alive = false
}

// Region is code that exception handlers protect. It may have gaps.
type Region struct {
	entry  Label
	bounds []cf.Label // alternately starts and ends
}

// Protect opens a region at the next instruction.
func (c *Code) Protect() *Region {
	r := &Region{}
	if c.alive {
		c.reach(&r.entry)
	}
	c.Resume(r)
	return r
}

// Suspend ends the region, or starts a gap in it.
func (c *Code) Suspend(r *Region) {
	if last := len(r.bounds) - 1; c.asm.Position(r.bounds[last]) == c.PC() {
		r.bounds = r.bounds[:last]
	} else {
		r.bounds = append(r.bounds, c.asm.Here())
	}
}

// Resume ends a gap in the region.
func (c *Code) Resume(r *Region) { r.bounds = append(r.bounds, c.asm.Here()) }

// Handle starts a handler with an exception of type t on the stack. It catches the named classes, or everything
// if there are none. The code before it must not fall through. The handler of an empty region is unreachable.
func (c *Code) Handle(r *Region, t string, classes ...string) {
	if len(r.bounds) == 0 || !r.entry.used {
		return
	}
	handler := c.asm.Here()
	for bounds := range slices.Chunk(r.bounds, 2) {
		if classes == nil {
			c.catch(bounds[0], bounds[1], handler, 0)
		}
		for _, class := range classes {
			c.catch(bounds[0], bounds[1], handler, c.pool.Class(class))
		}
	}
	c.resume(r.entry.locals, t)
}

// Retry makes the handler that began at the start of r its own handler as well.
func (c *Code) Retry(r *Region) {
	if len(r.bounds) == 2 {
		c.catch(r.bounds[0], r.bounds[1], r.bounds[0], 0)
	}
}

func (c *Code) catch(start, end, handler cf.Label, class uint16) {
	c.asm.Catch(start, end, handler, class)
	c.handlers++
}

// Handlers counts the entries of the exception table so far.
func (c *Code) Handlers() int { return c.handlers }
