// Package bytecode writes the Code attribute of one method, and knows nothing of Java source.
//
// It follows the operand stack and the local variables as instructions are added, which gives the limits and the
// stack map without a second pass. Types are field descriptors. Instructions that cannot be reached are dropped, so
// a caller may emit without asking. It relies on structured code: where paths meet their stacks are equal (see
// Retype), and a local variable has one declared type, which it either holds on every path or is unusable.
package bytecode

import (
	"slices"
	"strconv"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

// Types that are not descriptors. An object before its constructor has run is "U" and the bci of its `new`.
const (
	unusable          = ""
	null              = "N"
	UninitializedThis = "U"
)

// Code is a method body that is being written.
type Code struct {
	pool *cf.Builder
	this string // the descriptor of the class
	asm  cf.Assembler
	far  bool

	alive           bool
	stack           []string
	depth, maxStack int
	slots           []slot
	maxLocals       int

	frames     stackMap
	needsFrame bool // the next instruction is a jump's target

	line, lastLine int // of the next instruction, and of the last entry in lines
	lines          []uint16
	ranges         []liveRange
	handlers       int
}

// New starts a method of the class with descriptor this. With far, branches reach any distance.
// The caller declares the parameters and calls Enter.
func New(pool *cf.Builder, this string, far bool) *Code {
	return &Code{pool: pool, this: this, far: far, alive: true, stack: make([]string, 0, 8), slots: make([]slot, 0, 8)}
}

// Alive reports whether the next instruction can be reached.
func (c *Code) Alive() bool { return c.alive }

// PC is the bci of the next instruction.
func (c *Code) PC() int { return c.asm.Len() }

// Line sets the source line of the instructions that follow.
func (c *Code) Line(line int) { c.line = line }

// begin opens an instruction, unless it would be unreachable.
func (c *Code) begin() bool {
	if !c.alive {
		return false
	}
	if c.needsFrame {
		c.needsFrame = false
		c.frames.add(c)
	}
	if c.line != c.lastLine && c.line <= 0xFFFF {
		c.lastLine = c.line
		c.lines = append(c.lines, uint16(c.PC()), uint16(c.line))
	}
	return true
}

// Width is the number of slots that a value of type t takes.
func Width(t string) int {
	switch t {
	case "J", "D":
		return 2
	case "V":
		return 0
	}
	return 1
}

// IsPrimitive reports whether the descriptor t names a primitive type or void.
func IsPrimitive(t string) bool { return len(t) == 1 && t != null && t != UninitializedThis }

// OnStack is the type that the VM computes with for t.
func OnStack(t string) string {
	switch t {
	case "Z", "B", "C", "S":
		return "I"
	}
	return t
}

// Typed picks the variant for t from a family of opcodes in the order int, long, float, double, reference.
func Typed(intOp cf.Opcode, t string) cf.Opcode {
	switch OnStack(t) {
	case "I":
		return intOp
	case "J":
		return intOp + 1
	case "F":
		return intOp + 2
	case "D":
		return intOp + 3
	}
	return intOp + 4
}

func (c *Code) push(t string) {
	if t != "V" {
		c.stack = append(c.stack, OnStack(t))
		c.depth += Width(t)
		c.maxStack = max(c.maxStack, c.depth)
	}
}

func (c *Code) pop() string {
	t := c.stack[len(c.stack)-1]
	c.stack = c.stack[:len(c.stack)-1]
	c.depth -= Width(t)
	return t
}

func (c *Code) drop(n int) {
	for range n {
		c.pop()
	}
}

// Retype widens the type of the top value to t, as paths that are about to meet must.
func (c *Code) Retype(t string) {
	if c.alive {
		c.pop()
		c.push(t)
	}
}

// Op adds an instruction with no operands whose result, if any, is primitive.
func (c *Code) Op(op cf.Opcode) {
	if !c.begin() {
		return
	}
	c.asm.Op(op)
	info := op.Info()
	c.drop(len(info.Pops))
	if info.Pushes != "" {
		c.push(info.Pushes)
	}
	c.alive = op.FallsThrough()
}

// Pop discards the top value.
func (c *Code) Pop() {
	if c.begin() {
		c.asm.Op(cf.Pop + cf.Opcode(Width(c.pop())-1))
	}
}

// Dup copies the top n values, and puts the copies beneath the next under values.
func (c *Code) Dup(n, under int) {
	if !c.begin() {
		return
	}
	width := func(values []string) (slots int) {
		for _, t := range values {
			slots += Width(t)
		}
		return slots
	}
	top := len(c.stack) - n
	copied := width(c.stack[top:])
	c.asm.Op(cf.Dup + cf.Opcode(3*(copied-1)+width(c.stack[top-under:top])))
	c.stack = slices.Insert(c.stack, top-under, c.stack[top:]...)
	c.depth += copied
	c.maxStack = max(c.maxStack, c.depth)
}

// Swap exchanges the top two values, which take one slot each.
func (c *Code) Swap() {
	if c.begin() {
		c.asm.Op(cf.Swap)
		slices.Reverse(c.stack[len(c.stack)-2:])
	}
}

// Return returns a value of type t, or nothing if t is "V".
func (c *Code) Return(t string) {
	if t == "V" {
		c.Op(cf.Return)
	} else {
		c.Op(Typed(cf.Ireturn, t))
	}
}

func elementOp(intOp cf.Opcode, t string) cf.Opcode {
	switch t {
	case "Z", "B":
		return intOp + 5
	case "C":
		return intOp + 6
	case "S":
		return intOp + 7
	}
	return Typed(intOp, t)
}

// LoadElement reads an array element of type t.
func (c *Code) LoadElement(t string) {
	if c.begin() {
		c.asm.Op(elementOp(cf.Iaload, t))
		c.drop(2)
		c.push(t)
	}
}

// StoreElement writes an array element of type t.
func (c *Code) StoreElement(t string) { c.Op(elementOp(cf.Iastore, t)) }

// NewArray makes an array of type t from the lengths of its first dims dimensions.
func (c *Code) NewArray(t string, dims int) {
	if !c.begin() {
		return
	}
	switch element := t[1:]; {
	case dims > 1:
		c.asm.Indexed(cf.Multianewarray, c.pool.Class(t), byte(dims))
	case IsPrimitive(element):
		c.asm.Newarray(cf.KindOf(element))
	default:
		c.asm.Indexed(cf.Anewarray, c.pool.Class(cf.ClassNameOf(element)))
	}
	c.drop(dims)
	c.push(t)
}

// New allocates an instance of the class with internal name class, and duplicates it for the constructor.
func (c *Code) New(class string) {
	if c.begin() {
		c.push(UninitializedThis + strconv.Itoa(c.PC()))
		c.asm.Indexed(cf.New, c.pool.Class(class))
		c.Dup(1, 0)
	}
}

// Checkcast casts the top value to t.
func (c *Code) Checkcast(t string) { c.typeTest(cf.Checkcast, t, t) }

// InstanceOf tests the top value against t.
func (c *Code) InstanceOf(t string) { c.typeTest(cf.Instanceof, t, "I") }

func (c *Code) typeTest(op cf.Opcode, t, result string) {
	if c.begin() {
		c.asm.Indexed(op, c.pool.Class(cf.ClassNameOf(t)))
		c.Retype(result)
	}
}

// Member names a field or a method.
type Member struct {
	Class, Name, Descriptor string
	InInterface             bool
}

// Ref is the pool entry for m.
func (m Member) Ref(pool *cf.Builder) uint16 {
	tag := cf.TagMethodref
	if m.Descriptor[0] != '(' {
		tag = cf.TagFieldref
	} else if m.InInterface {
		tag = cf.TagInterfaceMethodref
	}
	return pool.Ref(tag, m.Class, m.Name, m.Descriptor)
}

// Field adds a getfield, putfield, getstatic or putstatic.
func (c *Code) Field(op cf.Opcode, field Member) {
	if !c.begin() {
		return
	}
	c.asm.Indexed(op, field.Ref(c.pool))
	if op == cf.Getfield || op == cf.Putfield {
		c.pop()
	}
	if op == cf.Getfield || op == cf.Getstatic {
		c.push(field.Descriptor)
	} else {
		c.pop()
	}
}

// Invoke calls a method. Invokevirtual becomes invokeinterface where it must.
func (c *Code) Invoke(op cf.Opcode, method Member) {
	if !c.begin() {
		return
	}
	before := c.depth
	c.popArguments(method.Descriptor)
	if op == cf.Invokevirtual && method.InInterface {
		c.asm.Indexed(cf.Invokeinterface, method.Ref(c.pool), byte(1+before-c.depth), 0)
	} else {
		c.asm.Indexed(op, method.Ref(c.pool))
	}
	if op != cf.Invokestatic {
		if receiver := c.pop(); method.Name == "<init>" {
			c.initialize(receiver, method.Class)
		}
	}
	c.push(cf.ReturnType(method.Descriptor))
}

// InvokeDynamic calls a site that the given entry of the BootstrapMethods attribute links.
func (c *Code) InvokeDynamic(bootstrap uint16, name, descriptor string) {
	if c.begin() {
		c.asm.Indexed(cf.Invokedynamic, c.pool.Dynamic(cf.TagInvokeDynamic, bootstrap, name, descriptor), 0, 0)
		c.popArguments(descriptor)
		c.push(cf.ReturnType(descriptor))
	}
}

func (c *Code) popArguments(descriptor string) {
	for range cf.Parameters(descriptor) {
		c.pop()
	}
}

// initialize gives every copy of a newly constructed object its real type (JVMS 4.10.1.9).
func (c *Code) initialize(object, class string) {
	t := c.this
	if object == UninitializedThis {
		c.slots[0].declared, c.slots[0].holds = t, t
	} else {
		t = cf.DescriptorOf(class)
	}
	for i := range c.stack {
		if c.stack[i] == object {
			c.stack[i] = t
		}
	}
}
