package classfile

import "slices"

// attributeTable checks one attribute table (JVMS 4.7).
//
// The contents of an attribute are read from the file's own reader rather than from a slice of the declared length.
// When the two disagree, the first complaint is then about the same thing as HotSpot's.
type attributeTable struct {
	*checker
	r     *reader
	owner string // as in "Multiple Signature attributes for field"; "" for a class
	seen  []string

	attribute   string // the current one's name
	length, end int
}

// attributes calls check for each attribute, with the reader at its body, and then moves past it.
func (c *checker) attributes(r *reader, owner, badName string, check func(*attributeTable)) (seen []string) {
	count := c.u2(r)
	if count == 0 {
		return nil
	}
	t := attributeTable{checker: c, r: r, owner: owner}
	for range count {
		c.need(r, attributeHeaderSize)
		t.attribute = c.utf8(r, badName)
		t.length = int(r.u4())
		start := r.pos
		t.end = start + t.length
		check(&t)
		r.pos = start
		c.need(r, t.length)
		r.pos = t.end
	}
	return t.seen
}

// is reports whether the current attribute has this name, in a class recent enough for the name to mean something.
func (t *attributeTable) is(name string, since uint16) bool {
	return t.attribute == name && t.Major >= since
}

// onceOr fails with this complaint if the current attribute is not the first of its name.
func (t *attributeTable) onceOr(complaint string, args ...any) {
	if slices.Contains(t.seen, t.attribute) {
		t.fail(complaint, args...)
	}
	t.seen = append(t.seen, t.attribute)
}

func (t *attributeTable) once()        { t.onceOr("Multiple %s attributes", t.attribute) }
func (t *attributeTable) onceInOwner() { t.onceOr("Multiple %s attributes%s", t.attribute, t.owner) }

// hasLength fails unless the attribute has this length. The complaint is a format that takes the actual one.
func (t *attributeTable) hasLength(length int, complaint string) {
	if t.length != length {
		t.fail(complaint, t.length)
	}
}

// consumed fails unless the reader has arrived exactly at the attribute's end.
func (t *attributeTable) consumed(complaint string) {
	if t.r.pos != t.end {
		t.fail("%s", complaint)
	}
}

// count reads the number of entries in a table, and makes sure that the file is long enough for them.
func (t *attributeTable) count(entrySize int) int {
	n := int(t.u2(t.r))
	t.need(t.r, n*entrySize)
	return n
}

func (t *attributeTable) classList(badEntry, badLength string) {
	for range t.count(2) {
		t.index(t.r, TagClass, badEntry)
	}
	t.consumed(badLength)
}

// checkCommon checks the attributes that classes, members and record components share.
func (t *attributeTable) checkCommon(badSignatureLength string) {
	if t.Major < Java5 {
		return
	}
	switch t.attribute {
	case AttrSignature:
		t.onceInOwner()
		t.hasLength(2, badSignatureLength)
		if t.owner == "" {
			t.utf8(t.r, "Invalid constant pool index %d in Signature attribute")
		} else {
			t.utf8(t.r, "Invalid Signature attribute at constant pool index %d")
		}
	case AttrRuntimeVisibleAnnotations, AttrRuntimeInvisibleAnnotations,
		AttrRuntimeVisibleTypeAnnotations, AttrRuntimeInvisibleTypeAnnotations:
		t.onceInOwner()
	}
}

// checkMarker checks the attributes that have no contents.
func (t *attributeTable) checkMarker(noun string) {
	if (t.attribute == AttrSynthetic || t.attribute == AttrDeprecated) && t.length != 0 {
		t.fail("Invalid %s %s attribute length %d", t.attribute, noun, t.length)
	}
}

func (c *checker) checkFieldAttributes(r *reader, access AccessFlags, descriptor string) {
	c.attributes(r, " for field", "Invalid field attribute index %d", func(t *attributeTable) {
		if t.attribute == AttrConstantValue && access.Has(AccStatic) {
			t.onceOr("Duplicate ConstantValue attribute")
			t.hasLength(2, "Invalid ConstantValue field attribute length %d")
			c.checkConstantValue(c.u2(r), descriptor)
		}
		t.checkMarker("field")
		t.checkCommon("Wrong size %d for field's Signature attribute")
	})
}

func (c *checker) checkConstantValue(index uint16, descriptor string) {
	switch tag, kind := c.Pool.Tag(index), KindOf(descriptor).OnStack(); {
	case index == 0 || int(index) >= c.Pool.Len():
		c.fail("Bad initial value index %d in ConstantValue attribute", index)
	case descriptor[0] == '[':
		c.fail("Unable to set initial value %d", index)
	case kind == Reference && (tag != TagString || descriptor != "Ljava/lang/String;"):
		c.fail("Bad string initial value")
	case tag == TagDynamic || c.Pool.ConstantKind(index) != kind:
		c.fail("Inconsistent constant value type")
	}
}

func (c *checker) checkMethodAttributes(r *reader, access AccessFlags, parameterSlots int) {
	needsCode := !access.Has(AccNative | AccAbstract)
	seen := c.attributes(r, " for method", "Invalid method attribute name index %d", func(t *attributeTable) {
		switch {
		case t.attribute == AttrCode:
			if !needsCode {
				c.fail("Code attribute in native or abstract methods")
			}
			t.once()
			c.checkCode(r, parameterSlots)
			t.consumed("Code segment has wrong length")
		case t.attribute == AttrExceptions:
			t.once()
			t.classList("Exception name has bad type at constant pool %d", "Exceptions attribute has wrong length")
		case t.attribute == AttrMethodParameters:
			t.once()
			if c.need(r, 1); t.length != 1+4*int(r.u1()) {
				panic(formatError("Invalid MethodParameters method attribute length %d in class file", t.length))
			}
		case t.is(AttrRuntimeVisibleParameterAnnotations, Java5), t.is(AttrRuntimeInvisibleParameterAnnotations, Java5),
			t.is(AttrAnnotationDefault, Java5):
			t.onceInOwner()
		default:
			t.checkMarker("method")
			t.checkCommon("Invalid Signature attribute length %d")
		}
	})
	if needsCode && !slices.Contains(seen, AttrCode) {
		c.fail("Absent Code attribute in method that is not native or abstract")
	}
}

func (c *checker) checkClassAttributes(r *reader, access AccessFlags) {
	seen := c.attributes(r, "", "Attribute name has bad constant pool index %d", func(t *attributeTable) {
		switch {
		case t.attribute == AttrSourceFile:
			t.once()
			if t.length != 2 {
				c.fail("Wrong SourceFile attribute length")
			}
			c.utf8(r, "Invalid SourceFile attribute at constant pool index %d")
		case t.attribute == AttrSourceDebugExtension:
			t.once()
		case t.attribute == AttrInnerClasses:
			t.once()
			t.checkInnerClasses()
		case t.is(AttrEnclosingMethod, Java5):
			t.once()
			t.checkEnclosingMethod()
		case t.is(AttrBootstrapMethods, Java7):
			t.once()
			t.checkBootstrapMethods()
		case t.is(AttrNestHost, Java11), t.is(AttrNestMembers, Java11):
			t.once()
			t.checkNest()
		case t.is(AttrRecord, Java16):
			t.once()
			t.checkRecord()
		case t.is(AttrPermittedSubclasses, Java17):
			t.once()
			if access.Has(AccFinal) {
				panic(formatError("PermittedSubclasses attribute in final class file %s", c.name))
			}
			t.classList("Permitted subclass class_info_index %d has bad constant type", "Wrong PermittedSubclasses attribute length")
		default:
			t.checkMarker("classfile")
			t.checkCommon("Wrong Signature attribute length %d")
		}
	})
	if c.bootstraps > 0 && !slices.Contains(seen, AttrBootstrapMethods) {
		c.fail("Missing BootstrapMethods attribute")
	}
}

func (t *attributeTable) checkInnerClasses() {
	seen := map[[4]uint16]bool{}
	for range t.count(8) {
		inner := t.index(t.r, TagClass, "inner_class_info_index %d has bad constant type")
		outer := t.optionalIndex(t.r, TagClass, "outer_class_info_index %d has bad constant type")
		if outer != 0 && t.Pool.ClassName(outer)[0] == '[' {
			t.fail("Outer class is an array class")
		}
		name := t.optionalIndex(t.r, TagUtf8, "inner_name_index %d has bad constant type")
		if inner == outer {
			t.fail("Class is both outer and inner class")
		}
		entry := [...]uint16{inner, outer, name, uint16(t.checkClassFlags(AccessFlags(t.r.u2())))}
		if seen[entry] && t.Major >= Java5 {
			t.fail("Duplicate entry in InnerClasses attribute")
		}
		seen[entry] = true
	}
	if t.Major >= Java5 {
		t.consumed("Wrong InnerClasses attribute length")
	}
}

func (t *attributeTable) checkEnclosingMethod() {
	t.hasLength(4, "Wrong EnclosingMethod attribute length %d")
	switch class, method := t.u2(t.r), t.u2(t.r); {
	case class == 0:
		t.fail("Invalid class index in EnclosingMethod attribute")
	case t.Pool.Tag(class) != TagClass:
		t.fail("Invalid or out-of-bounds class index in EnclosingMethod attribute")
	case method != 0 && t.Pool.Tag(method) != TagNameAndType:
		t.fail("Invalid or out-of-bounds method index in EnclosingMethod attribute")
	}
}

func (t *attributeTable) checkBootstrapMethods() {
	if t.need(t.r, t.length); t.length < 2 {
		t.fail("Invalid BootstrapMethods attribute length %d", t.length)
	}
	n := int(t.r.u2())
	if n < t.bootstraps {
		t.fail("Short length on BootstrapMethods")
	}
	for range n {
		t.index(t.r, TagMethodHandle, "bootstrap_method_index %d has bad constant type")
		arguments := int(t.u2(t.r))
		if t.r.pos+2*arguments > t.end {
			t.fail("Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value")
		}
		for range arguments {
			if argument := t.r.u2(); t.Pool.ConstantKind(argument) == Void {
				t.fail("argument_index %d has bad constant type", argument)
			}
		}
	}
	t.consumed("Bad length on BootstrapMethods")
}

func (t *attributeTable) checkNest() {
	if t.attribute == AttrNestMembers {
		if slices.Contains(t.seen, AttrNestHost) {
			t.fail("Conflicting NestHost and NestMembers attributes")
		}
		t.classList("Nest member class_info_index %d has bad constant type", "Wrong NestMembers attribute length")
		return
	}
	if slices.Contains(t.seen, AttrNestMembers) {
		t.fail("Conflicting NestMembers and NestHost attributes")
	}
	if t.length != 2 {
		t.fail("Wrong NestHost attribute length")
	}
	t.index(t.r, TagClass, "Nest-host class_info_index %d has bad constant type")
}

func (t *attributeTable) checkRecord() {
	for range t.u2(t.r) {
		name := t.utf8(t.r, "Invalid constant pool index %d for name in Record attribute")
		t.checkFieldName(name)
		t.checkFieldDescriptor(name, t.utf8(t.r, "Invalid constant pool index %d for descriptor in Record attribute"))
		t.attributes(t.r, " for Record component", "Invalid Record attribute name index %d", func(t *attributeTable) {
			t.checkCommon("Invalid Signature attribute length %d in Record component")
		})
	}
	t.consumed("Record attribute has wrong length")
}
