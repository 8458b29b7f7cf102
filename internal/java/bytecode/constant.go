package bytecode

import (
	"math"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

// Null pushes null.
func (c *Code) Null() {
	if c.begin() {
		c.asm.Op(cf.AconstNull)
		c.push(null)
	}
}

// Int pushes an int.
func (c *Code) Int(v int32) {
	if v != int32(int16(v)) {
		c.ldc(c.pool.Int(v), "I")
	} else if c.begin() {
		c.asm.Push(int16(v))
		c.push("I")
	}
}

// Long pushes a long.
func (c *Code) Long(v int64) {
	if v == 0 || v == 1 {
		c.Op(cf.Lconst0 + cf.Opcode(v))
	} else {
		c.ldc(c.pool.Long(v), "J")
	}
}

// Float pushes a float.
func (c *Code) Float(v float32) {
	if math.Float32bits(v) == 0 || v == 1 || v == 2 {
		c.Op(cf.Fconst0 + cf.Opcode(v))
	} else {
		c.ldc(c.pool.Float(v), "F")
	}
}

// Double pushes a double.
func (c *Code) Double(v float64) {
	if math.Float64bits(v) == 0 || v == 1 {
		c.Op(cf.Dconst0 + cf.Opcode(v))
	} else {
		c.ldc(c.pool.Double(v), "D")
	}
}

// Text pushes a string, given in modified UTF-8.
func (c *Code) Text(s string) { c.ldc(c.pool.StringValue(s), "Ljava/lang/String;") }

// Class pushes the Class object of the reference type t.
func (c *Code) Class(t string) { c.ldc(c.pool.Class(cf.ClassNameOf(t)), "Ljava/lang/Class;") }

func (c *Code) ldc(index uint16, t string) {
	if !c.begin() {
		return
	}
	if Width(t) == 2 {
		c.asm.Indexed(cf.Ldc2W, index)
	} else {
		c.asm.Indexed(cf.Ldc, index)
	}
	c.push(t)
}

// Convert adds a primitive conversion (JLS 5.1.2, 5.1.3).
func (c *Code) Convert(from, to string) {
	if from == to {
		return
	}
	if source, target := Typed(0, from), Typed(0, to); source != target {
		if target > source {
			target--
		}
		c.Op(cf.I2l + 3*source + target)
	}
	switch {
	case to == "B":
		c.Op(cf.I2b)
	case to == "C":
		c.Op(cf.I2c)
	case to == "S" && from != "B":
		c.Op(cf.I2s)
	}
}
