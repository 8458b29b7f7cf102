package classfile

import "slices"

// localVariableKey is what must differ between two entries of a method's local variable tables.
type localVariableKey struct{ start, length, name, slot uint16 }

// checkCode applies JVMS 4.7.3, but for the bytecode itself.
func (c *checker) checkCode(r *reader, parameterSlots int) {
	c.need(r, 8)
	r.skip(2)
	maxLocals, length := int(r.u2()), int(r.u4())
	if parameterSlots > maxLocals {
		c.fail("Arguments can't fit into locals")
	}
	if length <= 0 || length > MaxCodeLength {
		c.fail("Invalid method Code length %d", length)
	}
	c.need(r, length)
	r.skip(length)
	c.checkHandlers(r, length)

	var variables, generics []localVariableKey
	c.attributes(r, "", "Invalid code attribute name index %d", func(t *attributeTable) {
		switch {
		case t.attribute == AttrLineNumberTable:
			t.checkLineNumbers(length)
		case t.attribute == AttrLocalVariableTable:
			variables = t.checkLocalVariables(variables, length, maxLocals)
		case t.is(AttrLocalVariableTypeTable, Java5):
			generics = t.checkLocalVariables(generics, length, maxLocals)
		case t.is(AttrStackMapTable, Java6):
			t.once()
		}
	})
	if len(variables) > 0 && c.Major >= Java5 {
		c.matchLocalVariables(variables, generics)
	}
}

func (c *checker) checkHandlers(r *reader, codeLength int) {
	n := int(c.u2(r))
	c.need(r, 8*n)
	for range n {
		switch h := r.handler(); {
		case h.Start >= h.End || int(h.End) > codeLength:
			c.fail("Illegal exception table range")
		case int(h.Handler) >= codeLength:
			c.fail("Illegal exception table handler")
		case h.CatchType != 0 && c.Pool.Tag(h.CatchType) != TagClass:
			c.fail("Catch type in exception table has bad constant type")
		}
	}
}

func (t *attributeTable) checkLineNumbers(codeLength int) {
	n := int(t.u2(t.r))
	if t.length != 2+4*n {
		t.fail("LineNumberTable attribute has wrong length")
	}
	t.need(t.r, 4*n)
	for range n {
		if start := t.r.u4() >> 16; int(start) >= codeLength {
			t.fail("Invalid pc in LineNumberTable")
		}
	}
}

// checkLocalVariables checks a LocalVariableTable or a LocalVariableTypeTable, and appends its entries to keys.
func (t *attributeTable) checkLocalVariables(keys []localVariableKey, codeLength, maxLocals int) []localVariableKey {
	r := t.r
	n := int(t.u2(r))
	if t.length != 2+10*n {
		t.fail("%s has wrong length", t.attribute)
	}
	t.need(r, 10*n)
	keys = slices.Grow(keys, n)
	for range n {
		start, length, nameIndex, descriptorIndex, slot := r.u2(), r.u2(), r.u2(), r.u2(), r.u2()
		switch {
		case int(start) >= codeLength:
			t.fail("Invalid start_pc %d in %s", start, t.attribute)
		case int(start)+int(length) > codeLength:
			t.fail("Invalid length %d in %s", length, t.attribute)
		case t.Pool.Tag(nameIndex) != TagUtf8:
			t.fail("Name index %d in %s has bad constant type", nameIndex, t.attribute)
		case t.Pool.Tag(descriptorIndex) != TagUtf8:
			t.fail("Signature index %d in %s has bad constant type", descriptorIndex, t.attribute)
		}
		name, descriptor := t.Pool.Utf8(nameIndex), t.Pool.Utf8(descriptorIndex)
		t.checkFieldName(name)
		slots := 1
		if t.attribute == AttrLocalVariableTable {
			t.checkFieldDescriptor(name, descriptor)
			slots = KindOf(descriptor).Slots()
		}
		if int(slot)+slots > maxLocals {
			t.fail("Invalid index %d in %s", slot, t.attribute)
		}
		keys = append(keys, localVariableKey{start, length, nameIndex, slot})
	}
	return keys
}

func (c *checker) matchLocalVariables(variables, generics []localVariableKey) {
	hasGeneric := make(map[localVariableKey]bool, len(variables))
	for i, v := range variables {
		if hasGeneric[v] = false; len(hasGeneric) <= i {
			c.fail("Duplicated LocalVariableTable attribute entry for '%s'", c.Pool.Utf8(v.name))
		}
	}
	for _, v := range generics {
		switch duplicate, declared := hasGeneric[v]; {
		case !declared:
			panic(formatError("LVTT entry for '%s' in class file %s does not match any LVT entry", c.Pool.Utf8(v.name), c.name))
		case duplicate:
			c.fail("Duplicated LocalVariableTypeTable attribute entry for '%s'", c.Pool.Utf8(v.name))
		}
		hasGeneric[v] = true
	}
}
