package classfile

import (
	"slices"
	"strings"
	"testing"
)

func expectError(t *testing.T, data []byte, options CheckOptions, want string) {
	t.Helper()
	got := ""
	if _, err := ParseChecked(data, options); err != nil {
		got = strings.TrimPrefix(err.Error(), "java.lang.")
	}
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestDamagedFiles(t *testing.T) {
	good := mustBytes(t, sample())
	named := CheckOptions{Name: "p/Sample"}
	patch := func(at int, bytes ...byte) []byte {
		data := slices.Clone(good)
		copy(data[at:], bytes)
		return data
	}
	for length := range good {
		expectError(t, good[:length], named, "ClassFormatError: Truncated class file")
	}
	expectError(t, append(patch(0), 0), named, "ClassFormatError: Extra bytes at the end of class file p/Sample")
	expectError(t, patch(1, 0), CheckOptions{}, "ClassFormatError: Incompatible magic value 3389045438 in class file <Unknown>")
	expectError(t, patch(10, 77), named, "ClassFormatError: Unknown constant tag 77 in class file p/Sample")
	expectError(t, good, CheckOptions{Name: "Other"}, "NoClassDefFoundError: Other (wrong name: p/Sample)")
	expectError(t, good, CheckOptions{Name: "Other", AnyName: true}, "")

	const unsupported = "UnsupportedClassVersionError: "
	expectError(t, patch(7, 44), named, unsupported+"p/Sample (class file version 44.0) was compiled with an invalid major version")
	expectError(t, patch(7, 70), named, unsupported+"p/Sample has been compiled by a more recent version of the Java Runtime "+
		"(class file version 70.0), this version of the Java Runtime only recognizes class file versions up to 69.0")
	expectError(t, patch(5, 1), named, unsupported+"p/Sample (class file version 69.1) was compiled with an invalid non-zero minor version")
	expectError(t, patch(4, 255, 255), named, unsupported+
		"Preview features are not enabled for p/Sample (class file version 69.65535). Try running with '--enable-preview'")
	expectError(t, patch(4, 255, 255), CheckOptions{Preview: true}, "")
}

func TestFormatRules(t *testing.T) {
	native := func(name, descriptor string) func(*Builder) {
		return func(b *Builder) { b.AddMethod(AccNative, name, descriptor, 0, 0) }
	}
	for want, build := range map[string]func(*Builder){
		"Illegal UTF8 string in constant pool in class file C":                           func(b *Builder) { b.Utf8("\xC1\x81") },
		`Illegal class name "a//b" in class file C`:                                      func(b *Builder) { b.Class("a//b") },
		"Array type descriptor has more than 255 dimensions in class file C":             func(b *Builder) { b.Class(strings.Repeat("[", 256) + "I") },
		"Class file version does not support constant tag 16 in class file C":            func(b *Builder) { b.Major = Java6; b.MethodType("()V") },
		"Invalid constant pool index 2 in class file C (not a field)":                    func(b *Builder) { b.MethodHandle(RefGetField, 2) },
		"Missing BootstrapMethods attribute in class file C":                             func(b *Builder) { b.Dynamic(TagDynamic, 0, "x", "I") },
		"Illegal class modifiers in class C: 0x410":                                      func(b *Builder) { b.Access = AccAbstract | AccFinal },
		`Duplicate interface name "I" in class file C`:                                   func(b *Builder) { b.AddInterface("I"); b.AddInterface("I") },
		"Illegal field modifiers in class C: 0x3":                                        func(b *Builder) { b.AddField(AccPublic|AccPrivate, "x", "I") },
		`Illegal field name "a-b" in class C`:                                            func(b *Builder) { b.Major = Java5 - 1; b.AddField(0, "a-b", "I") },
		`Field "x" in class C has illegal signature "V"`:                                 func(b *Builder) { b.AddField(0, "x", "V") },
		`Duplicate field name "x" with signature "I" in class file C`:                    func(b *Builder) { b.AddField(0, "x", "I"); b.AddField(0, "x", "I") },
		`Illegal method name "<f>" in class C`:                                           native("<f>", "()V"),
		`Method "f" in class C has illegal signature "(V)V"`:                             native("f", "(V)V"),
		"Method <init> in class C has illegal modifiers: 0x100":                          native(ConstructorName, "()V"),
		"Method <clinit> is not static in class file C":                                  native(ClassInitializerName, "()V"),
		"Too many arguments in method signature in class file C":                         native("f", "("+strings.Repeat("I", 255)+")V"),
		"Absent Code attribute in method that is not native or abstract in class file C": func(b *Builder) { b.AddMethod(0, "f", "()V", 0, 1) },
		"Arguments can't fit into locals in class file C":                                func(b *Builder) { b.AddMethod(0, "f", "()V", 0, 0).Op(Return) },
		"Wrong SourceFile attribute length in class file C":                              func(b *Builder) { b.AddAttribute(AttrSourceFile, nil) },
		"Nest-host class_info_index 1 has bad constant type in class file C":             func(b *Builder) { b.AddAttribute(AttrNestHost, U2(1)) },
		"Inconsistent constant value type in class file C": func(b *Builder) {
			b.AddField(AccStatic, "x", "J", Attribute{AttrConstantValue, U2(b.Int(1))})
		},
		"Illegal exception table range in class file C": func(b *Builder) {
			m := b.AddMethod(AccStatic, "f", "()V", 0, 0)
			m.Catch(m.Here(), m.Here(), m.Here(), 0)
			m.Op(Return)
		},
	} {
		b := NewBuilder("C", ObjectName)
		build(b)
		expectError(t, mustBytes(t, b), CheckOptions{Name: "C"}, "ClassFormatError: "+want)
	}
}
