package random

import (
	"strings"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

const (
	object           = "java/lang/Object"
	objectType       = "L" + object + ";"
	runtimeException = "java/lang/RuntimeException"

	instance = cf.AccPublic
	static   = cf.AccPublic | cf.AccStatic
)

type class struct {
	*cf.Builder
	name string
}

// newClass starts a class with a constructor that takes nothing.
func newClass(name, super string) class {
	c := newEmptyClass(name, super)
	m := c.method(instance, "<init>", "()V")
	m.Op(cf.Aload0)
	m.Invoke(cf.Invokespecial, super, "<init>", "()V")
	m.Op(cf.Return)
	return c
}

func newEmptyClass(name, super string) class {
	c := class{cf.NewBuilder(name, super), name}
	c.Major = 49
	return c
}

// variable is a local variable.
type variable struct {
	descriptor string
	slot       int
	// readOnly keeps random statements from assigning it.
	readOnly bool
	// length is that of an array, if it is known; other arrays have about the length of the round.
	length int
}

func (v variable) kind() cf.Kind { return cf.KindOf(v.descriptor) }

// code writes a method in steps that are larger than instructions.
type code struct {
	*cf.MethodBuilder
	class class
	// scope starts with the receiver and the parameters.
	scope []variable
}

func (c class) method(access cf.AccessFlags, name, descriptor string) *code {
	const ampleStack = 120
	m := &code{MethodBuilder: c.AddMethod(access, name, descriptor, ampleStack, 0), class: c}
	if !access.Has(cf.AccStatic) {
		m.declare(variable{descriptor: cf.DescriptorOf(c.name), readOnly: true})
	}
	for parameter := range cf.Parameters(descriptor) {
		m.declare(variable{descriptor: parameter})
	}
	return m
}

func (c *code) declare(v variable) variable {
	if n := len(c.scope); n > 0 {
		v.slot = c.scope[n-1].slot + c.scope[n-1].kind().Slots()
	}
	c.scope, c.MaxLocals = append(c.scope, v), max(c.MaxLocals, v.slot+v.kind().Slots())
	return v
}

// define declares a variable, and pops its value.
func (c *code) define(v variable) variable {
	v = c.declare(v)
	c.store(v)
	return v
}

// scoped frees the slots of what body declares.
func (c *code) scoped(body func()) {
	outer := len(c.scope)
	body()
	c.scope = c.scope[:outer]
}

// typed turns the int form of an instruction into the form for a kind.
func typed(op cf.Opcode, k cf.Kind) cf.Opcode { return op + cf.Opcode(k.OnStack()-cf.Int) }

// forElement turns iaload or iastore into the form for an element's kind.
func forElement(op cf.Opcode, k cf.Kind) cf.Opcode {
	if k < cf.Int {
		return op + cf.Baload - cf.Iaload + cf.Opcode(max(k, cf.Byte)-cf.Byte)
	}
	return typed(op, k)
}

func arrayOf(k cf.Kind) string { return "[" + k.Descriptor() }

func (c *code) load(vs ...variable) {
	for _, v := range vs {
		c.Local(typed(cf.Iload, v.kind()), v.slot)
	}
}

func (c *code) store(v variable) { c.Local(typed(cf.Istore, v.kind()), v.slot) }

func (c *code) pushInt(n int) {
	if n == int(int16(n)) {
		c.Push(int16(n))
	} else {
		c.Indexed(cf.Ldc, c.class.Int(int32(n)))
	}
}

// pushInteger pushes as much of n as an integral kind holds on the stack.
func (c *code) pushInteger(k cf.Kind, n int64) {
	if k == cf.Long {
		c.Indexed(cf.Ldc2W, c.class.Long(n))
	} else {
		c.pushInt(int(int32(n)))
	}
}

func (c *code) pushFloating(k cf.Kind, x float64) {
	if k == cf.Double {
		c.Indexed(cf.Ldc2W, c.class.Double(x))
	} else {
		c.Indexed(cf.Ldc, c.class.Float(float32(x)))
	}
}

// convert casts the top of the stack, as Java would.
func (c *code) convert(from, to cf.Kind) {
	if a, b := from.OnStack()-cf.Int, to.OnStack()-cf.Int; a < b {
		c.Op(cf.I2l + cf.Opcode(3*a+b-1))
	} else if a > b {
		c.Op(cf.I2l + cf.Opcode(3*a+b))
	}
	if to == cf.Boolean {
		c.Op(cf.Iconst1, cf.Iand)
	} else if to < cf.Int {
		c.Op(cf.I2b + cf.Opcode(to-cf.Byte))
	}
}

// call takes a method as "class.name(parameters)result".
func (c *code) call(op cf.Opcode, method string) {
	owner, rest, _ := strings.Cut(method, ".")
	open := strings.IndexByte(rest, '(')
	c.Invoke(op, owner, rest[:open], rest[open:])
}

func (c *code) construct(name string) {
	c.Type(cf.New, name)
	c.Op(cf.Dup)
	c.Invoke(cf.Invokespecial, name, "<init>", "()V")
}

// unless runs body if a branch, whose operands are on the stack, is not taken.
func (c *code) unless(branch cf.Opcode, body func()) {
	end := c.NewLabel()
	c.Branch(branch, end)
	body()
	c.Bind(end)
}

// either runs one of two bodies, according to a branch whose operands are on the stack.
func (c *code) either(branch cf.Opcode, taken, notTaken func()) {
	end := c.NewLabel()
	c.unless(branch, func() {
		notTaken()
		c.Branch(cf.Goto, end)
	})
	taken()
	c.Bind(end)
}

// try runs handler, with the exception on the stack, if body throws the given class; "" stands for all.
func (c *code) try(caught string, body, handler func()) {
	start, done := c.Here(), c.NewLabel()
	body()
	end := c.Here()
	c.Branch(cf.Goto, done)
	var index uint16
	if caught != "" {
		index = c.class.Class(caught)
	}
	c.Catch(start, end, c.Here(), index)
	handler()
	c.Bind(done)
}

// countTo runs body for each int from 0 up to what limit pushes.
func (c *code) countTo(limit func(), body func(i variable)) {
	c.scoped(func() {
		c.pushInt(0)
		i := c.define(variable{descriptor: "I", readOnly: true})
		top := c.Here()
		c.load(i)
		limit()
		c.unless(cf.IfIcmpge, func() {
			body(i)
			c.Iinc(i.slot, 1)
			c.Branch(cf.Goto, top)
		})
	})
}

// mix takes a long checksum on the stack, and mixes into it the value that push pushes.
func (c *code) mix(k cf.Kind, push func()) {
	const prime = 1099511628211
	c.pushInteger(cf.Long, prime)
	c.Op(cf.Lmul)
	push()
	if isFloating(k) {
		c.convert(k, cf.Double)
		c.call(cf.Invokestatic, "java/lang/Double.doubleToLongBits(D)J")
	} else {
		c.convert(k, cf.Long)
	}
	c.Op(cf.Ladd)
}

// hashClassName replaces the object on the stack with a number for its class.
func (c *code) hashClassName() {
	c.call(cf.Invokevirtual, object+".getClass()Ljava/lang/Class;")
	c.call(cf.Invokevirtual, "java/lang/Class.getName()Ljava/lang/String;")
	c.call(cf.Invokevirtual, "java/lang/String.hashCode()I")
}
