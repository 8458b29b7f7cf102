package classfile

import "strings"

// checkPool applies JVMS 4.4: first the links between entries, then the text that they lead to.
func (c *checker) checkPool() {
	for _, check := range [...]func(*checker, uint16, Tag){(*checker).checkLinks, (*checker).checkText} {
		for i := 1; i < c.Pool.Len(); i++ {
			check(c, uint16(i), c.Pool.Tag(uint16(i)))
		}
	}
}

// checkEntry checks what can be told of an entry by itself.
func (c *checker) checkEntry(tag Tag, text string) {
	switch {
	case tag == TagUtf8:
		// Compilers before Java 1.4 did not always choose the shortest encoding.
		if !validModifiedUTF8(text, c.Major <= Java1+2) {
			c.fail("Illegal UTF8 string in constant pool")
		}
	case c.Major >= tagInfo[tag].since:
	case tag == TagModule || tag == TagPackage:
		c.fail("Unknown constant tag %d", tag)
	default:
		c.fail("Class file version does not support constant tag %d", tag)
	}
}

// checkPoolIsNotAModules comes after the class's flags, so that module-info gets the more helpful complaint.
func (c *checker) checkPoolIsNotAModules() {
	for i := range c.Pool.Len() {
		if tag := c.Pool.Tag(uint16(i)); tag == TagModule || tag == TagPackage {
			c.fail("Unknown constant tag %d", tag)
		}
	}
}

func (c *checker) checkLinks(i uint16, tag Tag) {
	expect := func(index uint16, tag Tag) {
		if c.Pool.Tag(index) != tag {
			c.fail("Invalid constant pool index %d", index)
		}
	}
	switch tag {
	case TagClass, TagString, TagMethodType:
		expect(c.Pool.link(i, tag), TagUtf8)
	case TagFieldref, TagMethodref, TagInterfaceMethodref:
		class, nameAndType := c.Pool.pair(i)
		expect(class, TagClass)
		expect(nameAndType, TagNameAndType)
	case TagNameAndType:
		name, descriptor := c.Pool.pair(i)
		expect(name, TagUtf8)
		expect(descriptor, TagUtf8)
	case TagDynamic, TagInvokeDynamic:
		bootstrap, nameAndType := c.Pool.pair(i)
		expect(nameAndType, TagNameAndType)
		c.bootstraps = max(c.bootstraps, int(bootstrap)+1)
	case TagMethodHandle:
		c.checkMethodHandleLink(i)
	}
}

func (c *checker) checkMethodHandleLink(i uint16) {
	kind, ref := c.Pool.MethodHandle(i)
	if ref == 0 || int(ref) >= c.Pool.Len() {
		c.fail("Invalid constant pool index %d", ref)
	}
	tag := c.Pool.Tag(ref)
	want, noun := TagMethodref, "a method"
	switch kind {
	case RefGetField, RefGetStatic, RefPutField, RefPutStatic:
		want, noun = TagFieldref, "a field"
	case RefInvokeVirtual, RefNewInvokeSpecial:
	case RefInvokeStatic, RefInvokeSpecial:
		if tag == TagInterfaceMethodref && c.Major >= Java8 {
			return
		}
	case RefInvokeInterface:
		want, noun = TagInterfaceMethodref, "an interface method"
	default:
		c.fail("Bad method handle kind at constant pool index %d", i)
	}
	if tag != want {
		panic(formatError("Invalid constant pool index %d in class file %s (not %s)", ref, c.name, noun))
	}
}

func (c *checker) checkText(i uint16, tag Tag) {
	switch tag {
	case TagClass:
		c.checkClassName(c.Pool.ClassName(i))
	case TagNameAndType:
		c.checkNameAndType(i)
	case TagFieldref, TagDynamic, TagMethodref, TagInterfaceMethodref, TagInvokeDynamic:
		c.checkReference(i, tag)
	case TagMethodType:
		c.checkMethodDescriptor("", c.Pool.MethodType(i))
	case TagMethodHandle:
		kind, ref := c.Pool.MethodHandle(i)
		if kind < RefInvokeVirtual {
			return
		}
		_, nameAndType := c.Pool.pair(ref)
		name, _ := c.Pool.pair(nameAndType)
		switch isConstructor := c.Pool.Utf8(name) == ConstructorName; {
		case kind == RefNewInvokeSpecial && !isConstructor:
			c.fail("Bad constructor name at constant pool index %d", name)
		case kind != RefNewInvokeSpecial && isConstructor:
			c.fail("Bad method name at constant pool index %d", name)
		}
	}
}

func (c *checker) checkNameAndType(i uint16) {
	nameIndex, descriptorIndex := c.Pool.pair(i)
	for _, part := range [...]uint16{descriptorIndex, nameIndex} {
		if c.Pool.Utf8(part) == "" {
			panic(formatError("Illegal zero length constant pool entry at %d in class %s", part, c.name))
		}
	}
	if name, descriptor := c.Pool.NameAndType(i); descriptor[0] == '(' {
		c.checkMethodName(name)
		c.checkMethodDescriptor(name, descriptor)
	} else {
		c.checkFieldName(name)
		c.checkFieldDescriptor(name, descriptor)
	}
}

// checkReference checks that an entry's NameAndType, which is checked by itself too, is of the right sort.
func (c *checker) checkReference(i uint16, tag Tag) {
	_, nameAndType := c.Pool.pair(i)
	name, descriptor := c.Pool.NameAndType(nameAndType)
	isMethod := strings.HasPrefix(descriptor, "(")
	if tag == TagFieldref || tag == TagDynamic {
		if isMethod || descriptor == "" {
			c.failDescriptor("Field", name, descriptor)
		}
		return
	}
	if !isMethod {
		c.failDescriptor("Method", name, descriptor)
	}
	if tag == TagMethodref && strings.HasPrefix(name, "<") {
		if name != ConstructorName {
			nameIndex, _ := c.Pool.pair(nameAndType)
			c.fail("Bad method name at constant pool index %d", nameIndex)
		}
		c.checkInitializerDescriptor(name, descriptor)
	}
}

// validModifiedUTF8 applies JVMS 4.4.7.
func validModifiedUTF8(s string, allowOverlong bool) bool {
	if IsASCII(s) {
		return true
	}
	for s != "" {
		unit, size := decodeUnit(s)
		malformed := size == 1 && encodedSize(unit) != 1
		if malformed || size != encodedSize(unit) && !allowOverlong {
			return false
		}
		s = s[size:]
	}
	return true
}
