package random

import (
	"slices"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

// Constant handles fold into plain calls and into Unsafe's accesses, which then alias the subject's ordinary ones.

const (
	handles       = "java/lang/invoke/MethodHandles"
	lookup        = handles + "$Lookup"
	methodHandle  = "java/lang/invoke/MethodHandle"
	varHandle     = "java/lang/invoke/VarHandle"
	classType     = "Ljava/lang/Class;"
	signatureType = "Ljava/lang/invoke/MethodType;"
)

func (c *code) pushClass(name string) { c.Indexed(cf.Ldc, c.class.Class(name)) }

// startLookup pushes a Lookup, and the class and the name that its methods take first.
func (c *code) startLookup(class, name string) {
	c.call(cf.Invokestatic, handles+".lookup()L"+lookup+";")
	c.pushClass(class)
	c.LdcString(name)
}

// pushMethodHandle returns the descriptor by which to invoke it.
func (m *method) pushMethodHandle(target callee) string {
	finder, descriptor := "findStatic", target.descriptor
	if target.op != cf.Invokestatic {
		finder, descriptor = "findVirtual", "("+cf.DescriptorOf(target.class)+descriptor[1:]
	}
	m.constant(target.name, methodHandle, func(c *code) {
		c.startLookup(target.class, target.name)
		c.LdcString(target.descriptor)
		c.pushClass(m.name)
		c.call(cf.Invokevirtual, "java/lang/Class.getClassLoader()Ljava/lang/ClassLoader;")
		c.call(cf.Invokestatic, "java/lang/invoke/MethodType.fromMethodDescriptorString("+textType+"Ljava/lang/ClassLoader;)"+signatureType)
		c.Invoke(cf.Invokevirtual, lookup, finder, "("+classType+textType+signatureType+")L"+methodHandle+";")
	})
	return descriptor
}

// accessByHandle reads, writes or updates a variable of kind int or long, and pushes a value of that kind.
func (m *method) accessByHandle(k cf.Kind) {
	const made = ")L" + varHandle + ";"
	m.cost += m.trips * shortLoop
	coordinates, modes := "", []string{"get", "get", "set", "set", "getVolatile", "setRelease", "getAndAdd", "getAndSet", "compareAndExchange"}
	m.choose(
		option{3, func() {
			f := field{name: k.Name() + "Value", descriptor: k.Descriptor()}
			m.constant(f.name, varHandle, func(c *code) {
				c.startLookup(node, f.name)
				c.Field(cf.Getstatic, boxOf(k), "TYPE", classType)
				c.call(cf.Invokevirtual, lookup+".findVarHandle("+classType+textType+classType+made)
			})
			m.node(1)
			coordinates = nodeType
		}},
		option{onlyIf(slices.Contains(m.elements, k), 3), func() {
			m.constant(k.Name()+"Element", varHandle, func(c *code) {
				c.pushClass(arrayOf(k))
				c.call(cf.Invokestatic, handles+".arrayElementVarHandle("+classType+made)
			})
			m.array(k)
			m.index()
			coordinates = arrayOf(k) + "I"
		}},
		option{onlyIf(slices.Contains(m.elements, cf.Byte), 6), func() {
			order := pick(m.dice, "BIG_ENDIAN", "LITTLE_ENDIAN")
			m.constant(k.Name()+order, varHandle, func(c *code) {
				c.pushClass(arrayOf(k))
				c.Field(cf.Getstatic, "java/nio/ByteOrder", order, "Ljava/nio/ByteOrder;")
				c.call(cf.Invokestatic, handles+".byteArrayViewVarHandle("+classType+"Ljava/nio/ByteOrder;"+made)
			})
			m.array(cf.Byte)
			m.index()
			coordinates, modes = "[BI", []string{"get", "set"}
		}},
	)
	mode, d := pick(m.dice, modes...), k.Descriptor()
	operands, result := d, d
	switch mode {
	case "get", "getVolatile":
		operands = ""
	case "set", "setRelease":
		result = "V"
	case "compareAndExchange":
		operands = d + d
	}
	m.arguments("("+operands+")V", 0)
	m.Invoke(cf.Invokevirtual, varHandle, mode, "("+coordinates+operands+")"+result)
	if result == "V" {
		m.variableOrConstant(k)
	}
}
