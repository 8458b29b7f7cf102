package classfile

// The flags that mean something in each place. The rest are ignored (JVMS 4.1, 4.5).
const (
	visibilityFlags = AccPublic | AccPrivate | AccProtected
	memberFlags     = visibilityFlags | AccStatic | AccFinal | AccSynthetic
	classFlags      = memberFlags | AccSuper | AccInterface | AccAbstract | AccAnnotation | AccEnum
	fieldFlags      = memberFlags | AccVolatile | AccTransient | AccEnum
)

// since returns flags if the class is recent enough for a rule about them to apply.
func (c *checker) since(major uint16, flags AccessFlags) AccessFlags {
	if c.Major < major {
		return 0
	}
	return flags
}

func (a AccessFlags) hasAll(flags AccessFlags) bool { return a&flags == flags }

func (a AccessFlags) hasOneVisibility() bool {
	visibility := a & visibilityFlags
	return visibility&(visibility-1) == 0
}

// checkClassFlags checks the flags of this class, or of an inner class, and returns those that count (JVMS 4.1).
func (c *checker) checkClassFlags(access AccessFlags) AccessFlags {
	if access.Has(c.since(Java9, AccModule)) {
		panic(&Error{Class: NoClassDefFoundError, Message: c.name + " is not a class because access_flag ACC_MODULE is set"})
	}
	access = c.impliedClassFlags(access & classFlags)
	legal := !access.Has(c.since(Java5, AccAnnotation))
	if access.Has(AccInterface) {
		legal = access.Has(AccAbstract) && !access.Has(c.since(Java5, AccSuper|AccEnum))
	}
	if legal && !access.hasAll(AccAbstract|AccFinal) {
		return access
	}
	panic(formatError("Illegal class modifiers in class %s: 0x%X", c.name, uint16(access)))
}

// legalFieldFlags applies JVMS 4.5.
func (c *checker) legalFieldFlags(access AccessFlags) bool {
	if c.isInterface {
		return access.hasAll(AccPublic|AccStatic|AccFinal) &&
			!access.Has(AccPrivate|AccProtected|AccVolatile|AccTransient|c.since(Java5, AccEnum))
	}
	return access.hasOneVisibility() && !access.hasAll(AccFinal|AccVolatile)
}

// legalMethodFlags applies JVMS 4.6.
func (c *checker) legalMethodFlags(access AccessFlags, name string) bool {
	strict := AccStrict &^ c.since(Java17, AccStrict) // later, all code is strict and the flag means nothing
	notWithAbstract := AccFinal | AccNative | AccPrivate | AccStatic | c.since(Java5, AccSynchronized|strict)
	switch {
	case c.isInterface && c.Major < Java8:
		return access.hasAll(AccPublic|AccAbstract) &&
			!access.Has(AccStatic|AccFinal|AccNative|c.since(Java5, notWithAbstract|AccProtected))
	case c.isInterface:
		if access.Has(AccPublic) == access.Has(AccPrivate) || access.Has(AccNative|AccProtected|AccFinal|AccSynchronized) {
			return false
		}
	case !access.hasOneVisibility():
		return false
	case name == ConstructorName:
		return !access.Has(AccStatic | AccFinal | AccSynchronized | AccNative | AccAbstract | c.since(Java5, AccBridge))
	}
	return !access.Has(AccAbstract) || !access.Has(notWithAbstract)
}
