package classfile

import "iter"

// Names of the predefined attributes (JVMS 4.7).
const (
	AttrConstantValue                        = "ConstantValue"
	AttrCode                                 = "Code"
	AttrStackMapTable                        = "StackMapTable"
	AttrExceptions                           = "Exceptions"
	AttrInnerClasses                         = "InnerClasses"
	AttrEnclosingMethod                      = "EnclosingMethod"
	AttrSynthetic                            = "Synthetic"
	AttrSignature                            = "Signature"
	AttrSourceFile                           = "SourceFile"
	AttrSourceDebugExtension                 = "SourceDebugExtension"
	AttrLineNumberTable                      = "LineNumberTable"
	AttrLocalVariableTable                   = "LocalVariableTable"
	AttrLocalVariableTypeTable               = "LocalVariableTypeTable"
	AttrDeprecated                           = "Deprecated"
	AttrRuntimeVisibleAnnotations            = "RuntimeVisibleAnnotations"
	AttrRuntimeInvisibleAnnotations          = "RuntimeInvisibleAnnotations"
	AttrRuntimeVisibleParameterAnnotations   = "RuntimeVisibleParameterAnnotations"
	AttrRuntimeInvisibleParameterAnnotations = "RuntimeInvisibleParameterAnnotations"
	AttrRuntimeVisibleTypeAnnotations        = "RuntimeVisibleTypeAnnotations"
	AttrRuntimeInvisibleTypeAnnotations      = "RuntimeInvisibleTypeAnnotations"
	AttrAnnotationDefault                    = "AnnotationDefault"
	AttrBootstrapMethods                     = "BootstrapMethods"
	AttrMethodParameters                     = "MethodParameters"
	AttrNestHost                             = "NestHost"
	AttrNestMembers                          = "NestMembers"
	AttrRecord                               = "Record"
	AttrPermittedSubclasses                  = "PermittedSubclasses"
)

// attributeHeaderSize covers an attribute's name index and length.
const attributeHeaderSize = 6

// Attributes is an undecoded attribute table, without its leading count.
type Attributes []byte

// AllAttributes yields the name and body of each attribute in the table.
func (f *File) AllAttributes(attrs Attributes) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for r := (reader{data: attrs}); r.remaining() > 0; {
			name := f.Pool.Utf8(r.u2())
			if body := r.bytes(int(r.u4())); r.truncated || !yield(name, body) {
				return
			}
		}
	}
}

// Attribute returns the body of the first attribute with this name.
func (f *File) Attribute(attrs Attributes, name string) (body []byte, ok bool) {
	for found, body := range f.AllAttributes(attrs) {
		if found == name {
			return body, true
		}
	}
	return nil, false
}

// open returns a reader over the named attribute's body, which is empty if the attribute is absent.
func (f *File) open(attrs Attributes, name string) reader {
	body, _ := f.Attribute(attrs, name)
	return reader{data: body}
}

// openSince is open for a class attribute that older versions do not define, and so must ignore (JVMS 4.7).
func (f *File) openSince(major uint16, name string) reader {
	if f.Major < major {
		return reader{}
	}
	return f.open(f.Attributes, name)
}

// ConstantValue returns the pool index of a static field's initial value, or 0 (JVMS 4.7.2).
func (f *File) ConstantValue(field *Member) uint16 {
	if !field.Access.Has(AccStatic) {
		return 0
	}
	r := f.open(field.Attributes, AttrConstantValue)
	return r.u2()
}

// Exceptions returns the Class entries of a method's throws clause.
func (f *File) Exceptions(method *Member) []uint16 {
	r := f.open(method.Attributes, AttrExceptions)
	return r.indices()
}

// Signature returns the generic signature of the class, member or record component that owns attrs, or "".
func (f *File) Signature(attrs Attributes) string {
	if f.Major < Java5 {
		return ""
	}
	r := f.open(attrs, AttrSignature)
	return f.Pool.Utf8(r.u2())
}

// SourceFile returns the name of the file that the class was compiled from, or "".
func (f *File) SourceFile() string {
	r := f.open(f.Attributes, AttrSourceFile)
	return f.Pool.Utf8(r.u2())
}

// InnerClass is one entry of the InnerClasses attribute (JVMS 4.7.6).
type InnerClass struct {
	Inner  uint16 // a Class entry
	Outer  uint16 // a Class entry, or 0 for a local or anonymous class
	Name   string // the simple name, or "" for an anonymous class
	Access AccessFlags
}

// InnerClasses returns the nested classes that this class mentions.
func (f *File) InnerClasses() []InnerClass {
	r := f.open(f.Attributes, AttrInnerClasses)
	return readTable(&r, 8, func() InnerClass {
		return InnerClass{Inner: r.u2(), Outer: r.u2(), Name: f.Pool.Utf8(r.u2()), Access: AccessFlags(r.u2())}
	})
}

// EnclosingMethod is where a local or anonymous class was declared (JVMS 4.7.7).
type EnclosingMethod struct {
	Class            uint16 // a Class entry
	Name, Descriptor string // both "" for a class declared in an initialiser
}

// EnclosingMethod returns the attribute of that name, if the class has one.
func (f *File) EnclosingMethod() (EnclosingMethod, bool) {
	r := f.openSince(Java5, AttrEnclosingMethod)
	m := EnclosingMethod{Class: r.u2()}
	m.Name, m.Descriptor = f.Pool.NameAndType(r.u2())
	return m, !r.truncated
}

// NestHost returns the Class entry of the host that the class claims, or 0.
func (f *File) NestHost() uint16 {
	r := f.openSince(Java11, AttrNestHost)
	return r.u2()
}

// NestMembers returns the Class entries of the members of the nest that this class hosts.
func (f *File) NestMembers() []uint16 {
	r := f.openSince(Java11, AttrNestMembers)
	return r.indices()
}

// PermittedSubclasses returns the Class entries of a sealed class's subclasses, or nil if it is not sealed.
func (f *File) PermittedSubclasses() []uint16 {
	r := f.openSince(Java17, AttrPermittedSubclasses)
	return r.indices()
}

// RecordComponent is one component of a record class (JVMS 4.7.30).
type RecordComponent struct {
	Name, Descriptor string
	Attributes       Attributes
}

// RecordComponents returns a record's components, and whether the class has a Record attribute at all.
func (f *File) RecordComponents() (components []RecordComponent, isRecord bool) {
	r := f.openSince(Java16, AttrRecord)
	components = readTable(&r, 6, func() RecordComponent {
		return RecordComponent{Name: f.Pool.Utf8(r.u2()), Descriptor: f.Pool.Utf8(r.u2()), Attributes: r.attributes()}
	})
	return components, !r.truncated
}

// BootstrapMethod is one entry of the BootstrapMethods attribute (JVMS 4.7.23).
type BootstrapMethod struct {
	MethodHandle uint16   // a MethodHandle entry
	Arguments    []uint16 // loadable entries
}

// BootstrapMethods returns the table that Dynamic and InvokeDynamic entries index.
func (f *File) BootstrapMethods() []BootstrapMethod {
	r := f.openSince(Java7, AttrBootstrapMethods)
	return readTable(&r, 4, func() BootstrapMethod {
		return BootstrapMethod{MethodHandle: r.u2(), Arguments: r.indices()}
	})
}

// MethodParameter is one entry of the MethodParameters attribute (JVMS 4.7.24).
type MethodParameter struct {
	NameIndex uint16 // 0 for a nameless parameter; never checked, because a bad one is reflection's to report
	Name      string
	Access    AccessFlags
}

// MethodParameters returns a method's parameter names and flags, and whether the attribute is present.
func (f *File) MethodParameters(method *Member) (parameters []MethodParameter, ok bool) {
	r := f.open(method.Attributes, AttrMethodParameters)
	parameters = make([]MethodParameter, r.u1())
	for i := range parameters {
		name := r.u2()
		parameters[i] = MethodParameter{NameIndex: name, Name: f.Pool.Utf8(name), Access: AccessFlags(r.u2())}
	}
	return parameters, !r.truncated
}

// AnnotationTypes yields the descriptor of each run-time visible annotation in attrs. It stops at the first
// malformed one: format checking leaves annotations to the class library (JVMS 4.8).
func (f *File) AnnotationTypes(attrs Attributes) iter.Seq[string] {
	return func(yield func(string) bool) {
		r := f.open(attrs, AttrRuntimeVisibleAnnotations)
		for range r.count(4) {
			descriptor := f.Pool.Utf8(r.u2())
			if descriptor == "" || !yield(descriptor) || !r.skipElementValues(true, 0) {
				return
			}
		}
	}
}

// maxAnnotationDepth keeps a hostile nest of annotations from exhausting the stack.
const maxAnnotationDepth = 64

// skipElementValues steps over a counted list of element values (JVMS 4.7.16.1), each preceded by a name if named.
func (r *reader) skipElementValues(named bool, depth int) bool {
	ok := depth < maxAnnotationDepth
	for n := r.u2(); ok && n > 0; n-- {
		if named {
			r.skip(2)
		}
		switch r.u1() {
		case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z', 's', 'c':
			ok = r.skip(2)
		case 'e':
			ok = r.skip(4)
		case '@':
			ok = r.skip(2) && r.skipElementValues(true, depth+1)
		case '[':
			ok = r.skipElementValues(false, depth+1)
		default:
			ok = false
		}
	}
	return ok && !r.truncated
}
