package classfile

import "fmt"

// CheckOptions adjust format checking.
type CheckOptions struct {
	// Name is the name, in internal form, that the class must have. If it is "", any will do.
	Name string
	// AnyName makes Name serve only in messages, as for a hidden class.
	AnyName bool
	// Preview admits classes that depend on this release's preview features.
	Preview bool
}

// ParseChecked parses a class file that is not trusted, and checks its format (JVMS 4.8). Bytecode is left to the
// verifier. The result refers to data, which must not change afterwards. Any error is an [*Error].
//
// Checks run in file order, so a file with several defects reports the one that HotSpot would.
func ParseChecked(data []byte, options CheckOptions) (f *File, err error) {
	c := checker{File: &File{Bytes: data}, options: options, name: options.Name}
	if c.name == "" {
		c.name = unknownName
	}
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case *Error:
			f, err = nil, thrown
		default:
			panic(thrown)
		}
	}()
	r := reader{data: data}
	c.must(c.parseHeader(&r, c.name))
	c.checkVersion()
	c.must(c.Pool.parse(&r, c.name, c.checkEntry))
	c.checkPool()
	body := r
	c.checkBody(&r)
	c.must(c.parseBody(&body))
	return c.File, nil
}

// checker walks the raw bytes, since a File forgets the indices that messages quote. The first defect ends the walk
// with a panic of an *Error, which ParseChecked recovers.
type checker struct {
	*File
	options     CheckOptions
	name        string // of the class, for messages
	isInterface bool
	bootstraps  int // how many bootstrap methods the pool needs
}

func (c *checker) must(err *Error) {
	if err != nil {
		panic(err)
	}
}

// fail reports a format error. Nearly all of HotSpot's end the same way.
func (c *checker) fail(format string, args ...any) {
	panic(formatError("%s in class file %s", fmt.Sprintf(format, args...), c.name))
}

// need fails unless n more bytes are left.
func (c *checker) need(r *reader, n int) {
	if n < 0 || r.remaining() < n {
		panic(errTruncated())
	}
}

func (c *checker) u2(r *reader) uint16 {
	c.need(r, 2)
	return r.u2()
}

// index reads a pool index and fails unless its entry has this tag. The complaint is a format that takes the index.
func (c *checker) index(r *reader, tag Tag, complaint string) uint16 {
	i := c.u2(r)
	if c.Pool.Tag(i) != tag {
		c.fail(complaint, i)
	}
	return i
}

// optionalIndex is index for a place where 0 is allowed.
func (c *checker) optionalIndex(r *reader, tag Tag, complaint string) uint16 {
	i := c.u2(r)
	if i != 0 && c.Pool.Tag(i) != tag {
		c.fail(complaint, i)
	}
	return i
}

func (c *checker) utf8(r *reader, complaint string) string {
	return c.Pool.Utf8(c.index(r, TagUtf8, complaint))
}

// checkVersion applies JVMS 4.1.
func (c *checker) checkVersion() {
	if MinMajor <= c.Major && c.Major <= MaxMajor && (c.Major < Java12 || c.Minor == 0) {
		return
	}
	subject := fmt.Sprintf("%s (class file version %d.%d)", c.name, c.Major, c.Minor)
	var message string
	switch {
	case c.Major < MinMajor:
		message = subject + " was compiled with an invalid major version"
	case c.Major > MaxMajor:
		message = fmt.Sprintf("%s has been compiled by a more recent version of the Java Runtime (class file version %d.%d), "+
			"this version of the Java Runtime only recognizes class file versions up to %d.0", c.name, c.Major, c.Minor, MaxMajor)
	case c.Minor != PreviewMinor:
		message = subject + " was compiled with an invalid non-zero minor version"
	case c.Major != MaxMajor:
		message = fmt.Sprintf("%s was compiled with preview features that are unsupported. This version of the Java Runtime "+
			"only recognizes preview features for class file version %d.%d", subject, MaxMajor, PreviewMinor)
	case !c.options.Preview:
		message = "Preview features are not enabled for " + subject + ". Try running with '--enable-preview'"
	default:
		return
	}
	panic(&Error{Class: UnsupportedClassVersionError, Message: message})
}

func (c *checker) checkBody(r *reader) {
	c.need(r, 8)
	access := c.checkClassFlags(AccessFlags(r.u2()) &^ (AccPrivate | AccProtected | AccStatic))
	c.isInterface = access.Has(AccInterface)
	c.checkPoolIsNotAModules()
	c.checkThisClass(r)
	super := c.checkSupertypes(r)
	c.checkMembers(r, "field", c.checkField)
	c.checkMembers(r, "method", c.checkMethod)
	c.checkClassAttributes(r, access)
	if r.remaining() > 0 {
		panic(formatError("Extra bytes at the end of class file %s", c.name))
	}
	if c.isInterface && super != ObjectName {
		c.fail("Interfaces must have java.lang.Object as superclass")
	}
}

func (c *checker) checkThisClass(r *reader) {
	name := c.Pool.ClassName(c.index(r, TagClass, "Invalid this class index %d in constant pool"))
	if name[0] == '[' {
		c.fail("Bad class name")
	}
	if c.options.Name != "" && c.options.AnyName {
		return
	}
	if c.options.Name != "" && c.options.Name != name {
		panic(&Error{Class: NoClassDefFoundError, Message: c.name + " (wrong name: " + name + ")"})
	}
	c.name = name
}

func (c *checker) checkSupertypes(r *reader) (super string) {
	const badSuper = "Invalid superclass index %d"
	super = c.Pool.ClassName(c.optionalIndex(r, TagClass, badSuper))
	if super == "" && c.name != ObjectName {
		c.fail(badSuper, 0)
	}
	if super != "" && super[0] == '[' {
		c.fail("Bad superclass name")
	}
	seen := map[string]bool{}
	for range c.u2(r) {
		name := c.Pool.ClassName(c.index(r, TagClass, "Interface name has bad constant pool index %d"))
		if name[0] == '[' {
			c.fail("Bad interface name")
		}
		if seen[name] {
			c.fail(`Duplicate interface name "%s"`, name)
		}
		seen[name] = true
	}
	if c.name == ObjectName && len(seen) > 0 {
		c.fail("java.lang.Object cannot implement an interface")
	}
	return super
}

// signature tells members apart.
type signature struct{ name, descriptor string }

func (c *checker) checkMembers(r *reader, noun string, check func(*reader) signature) {
	count := int(c.u2(r))
	seen := make(map[signature]struct{}, min(count, r.remaining()/memberHeaderSize))
	var duplicate signature
	for i := range count {
		c.need(r, memberHeaderSize)
		member := check(r)
		if seen[member] = struct{}{}; len(seen) <= i && duplicate.name == "" {
			duplicate = member
		}
	}
	if duplicate.name != "" {
		c.fail(`Duplicate %s name "%s" with signature "%s"`, noun, duplicate.name, duplicate.descriptor)
	}
}

func (c *checker) checkField(r *reader) signature {
	access := AccessFlags(r.u2()) & fieldFlags
	if !c.legalFieldFlags(access) {
		panic(formatError("Illegal field modifiers in class %s: 0x%X", c.name, uint16(access)))
	}
	name := c.utf8(r, "Invalid constant pool index %d for field name")
	c.checkFieldName(name)
	descriptor := c.utf8(r, "Invalid constant pool index %d for field signature")
	c.checkFieldDescriptor(name, descriptor)
	c.checkFieldAttributes(r, access, descriptor)
	return signature{name, descriptor}
}

func (c *checker) checkMethod(r *reader) signature {
	access := AccessFlags(r.u2())
	name := c.utf8(r, "Illegal constant pool index %d for method name")
	c.checkMethodName(name)
	descriptor := c.utf8(r, "Illegal constant pool index %d for method signature")
	switch {
	case name == ClassInitializerName:
		if c.Major >= Java7 && !access.Has(AccStatic) {
			c.fail("Method <clinit> is not static")
		}
		access = AccStatic // its other flags mean nothing
	case !c.legalMethodFlags(access, name):
		panic(formatError("Method %s in class %s has illegal modifiers: 0x%X", name, c.name, uint16(access)))
	case name == ConstructorName && c.isInterface:
		panic(formatError("Interface cannot have a method named <init>, class file %s", c.name))
	}
	c.checkInitializerDescriptor(name, descriptor)
	c.checkMethodDescriptor(name, descriptor)
	slots := ParameterSlots(descriptor)
	if !access.Has(AccStatic) {
		slots++
	}
	if slots > MaxParameterSlots {
		c.fail("Too many arguments in method signature")
	}
	c.checkMethodAttributes(r, access, slots)
	return signature{name, descriptor}
}
