package classfile

// unknownName stands for the class in messages when the caller expects no particular name.
const unknownName = "<Unknown>"

// memberHeaderSize covers a member's flags, name, descriptor and attribute count.
const memberHeaderSize = 8

// Parse finds the parts of a trusted class file. It checks only that they fit together; see [ParseChecked].
// The result refers to data, which must not change afterwards. Any error is an [*Error].
func Parse(data []byte) (*File, error) { return parse(&File{Bytes: data}) }

// ParseVerbatim is Parse for showing a file: it leaves out the flags that old versions only imply.
func ParseVerbatim(data []byte) (*File, error) { return parse(&File{Bytes: data, verbatim: true}) }

func parse(f *File) (*File, error) {
	r := reader{data: f.Bytes}
	err := f.parseHeader(&r, unknownName)
	if err == nil {
		err = f.Pool.parse(&r, unknownName, nil)
	}
	if err == nil {
		err = f.parseBody(&r)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

func errTruncated() *Error { return formatError("Truncated class file") }

func (f *File) parseHeader(r *reader, name string) *Error {
	magic := r.u4()
	f.Minor, f.Major = r.u2(), r.u2()
	if r.truncated {
		return errTruncated()
	}
	if magic != Magic {
		return formatError("Incompatible magic value %d in class file %s", magic, name)
	}
	return nil
}

// parseBody reads all that follows the constant pool.
func (f *File) parseBody(r *reader) *Error {
	f.Access = AccessFlags(r.u2())
	f.ThisClass, f.SuperClass = r.u2(), r.u2()
	f.Interfaces = r.indices()
	f.Fields = f.parseMembers(r)
	f.Methods = f.parseMembers(r)
	f.Attributes = r.attributes()
	if r.truncated {
		return errTruncated()
	}
	if r.remaining() > 0 {
		return formatError("Extra bytes at the end of class file %s", f.Name())
	}
	if f.Major < Java7 && !f.verbatim {
		f.supplyImpliedFlags()
	}
	return nil
}

// supplyImpliedFlags sets the flags that old compilers were allowed to leave out (JVMS 2.9.2, and as HotSpot does).
func (f *File) supplyImpliedFlags() {
	f.Access = f.impliedClassFlags(f.Access)
	for i := range f.Methods {
		if m := &f.Methods[i]; m.Name == ClassInitializerName {
			m.Access = AccStatic
		}
	}
}

func (f *File) impliedClassFlags(access AccessFlags) AccessFlags {
	if f.Major < Java6 && access.Has(AccInterface) {
		return access | AccAbstract
	}
	return access
}

func (f *File) parseMembers(r *reader) []Member {
	members := make([]Member, r.count(memberHeaderSize))
	for i := range members {
		m := &members[i]
		m.Access = AccessFlags(r.u2())
		m.Name = f.Pool.Utf8(r.u2())
		m.Descriptor = f.Pool.Utf8(r.u2())
		m.Attributes = r.attributes()
	}
	return members
}
