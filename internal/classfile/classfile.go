// Package classfile reads, checks and writes Java class files (JVMS 4), and holds the one opcode table.
//
// Reading is on the VM's start-up path, so it copies nothing and decodes little:
//
//   - [Parse] only finds where things are. Attributes are decoded when somebody asks for them.
//   - Every string is raw modified UTF-8 and points into [File.Bytes], which must therefore never change and must stay
//     mapped while any such string is in use. [ToGoString] and [ToUTF16] convert.
//   - A File is immutable, and so safe to share between goroutines.
//   - No accessor panics, whatever the bytes hold: a bad index or a short attribute gives zero values. Classes that
//     are not trusted go through [ParseChecked], after which those cases cannot arise.
package classfile

import "fmt"

// Magic opens every class file.
const Magic = 0xCAFEBABE

// Major versions at which the format's rules change (JVMS 4.1).
const (
	Java1  = 45
	Java5  = 49
	Java6  = 50
	Java7  = 51
	Java8  = 52
	Java9  = 53
	Java11 = 55
	Java12 = 56
	Java16 = 60
	Java17 = 61
	Java25 = 69

	// MinMajor and MaxMajor bound the supported versions.
	MinMajor = Java1
	MaxMajor = Java25
	// PreviewMinor is the minor version of a class that depends on preview features.
	PreviewMinor = 0xFFFF
)

// Names that the format gives a meaning to.
const (
	ObjectName           = "java/lang/Object"
	ConstructorName      = "<init>"
	ClassInitializerName = "<clinit>"
)

// MaxArrayDimensions and MaxParameterSlots are limits of the format (JVMS 4.11). A receiver takes a parameter slot.
const (
	MaxArrayDimensions = 255
	MaxParameterSlots  = 255
)

// File is a view of one class file.
type File struct {
	Bytes        []byte
	Minor, Major uint16
	Pool         Pool
	Access       AccessFlags
	ThisClass    uint16
	SuperClass   uint16 // 0 for java/lang/Object
	Interfaces   []uint16
	Attributes   Attributes
	// Fields and Methods are nil in a file from an outline. AllFields and AllMethods serve every file.
	Fields, Methods []Member

	verbatim bool
	outline  []uint32
}

// Member is a field or a method.
type Member struct {
	Access     AccessFlags
	Name       string
	Descriptor string
	Attributes Attributes
}

// Name returns the class's name in internal form, such as "java/lang/String".
func (f *File) Name() string { return f.Pool.ClassName(f.ThisClass) }

// SuperName returns the superclass's name in internal form, or "" if there is none.
func (f *File) SuperName() string { return f.Pool.ClassName(f.SuperClass) }

// AccessFlags are the access and property flags of a class, field, method or parameter.
type AccessFlags uint16

// The flags of JVMS 4.1, 4.5 and 4.6. Some bits mean different things in different places.
const (
	AccPublic       AccessFlags = 0x0001
	AccPrivate      AccessFlags = 0x0002
	AccProtected    AccessFlags = 0x0004
	AccStatic       AccessFlags = 0x0008
	AccFinal        AccessFlags = 0x0010
	AccSuper        AccessFlags = 0x0020
	AccSynchronized AccessFlags = 0x0020
	AccVolatile     AccessFlags = 0x0040
	AccBridge       AccessFlags = 0x0040
	AccTransient    AccessFlags = 0x0080
	AccVarargs      AccessFlags = 0x0080
	AccNative       AccessFlags = 0x0100
	AccInterface    AccessFlags = 0x0200
	AccAbstract     AccessFlags = 0x0400
	AccStrict       AccessFlags = 0x0800
	AccSynthetic    AccessFlags = 0x1000
	AccAnnotation   AccessFlags = 0x2000
	AccEnum         AccessFlags = 0x4000
	AccModule       AccessFlags = 0x8000
	AccMandated     AccessFlags = 0x8000
)

// Has reports whether any of the given flags is set.
func (a AccessFlags) Has(flags AccessFlags) bool { return a&flags != 0 }

// The Java errors that an [Error] can stand for.
const (
	ClassFormatError             = "java/lang/ClassFormatError"
	UnsupportedClassVersionError = "java/lang/UnsupportedClassVersionError"
	NoClassDefFoundError         = "java/lang/NoClassDefFoundError"
	VerifyError                  = "java/lang/VerifyError"
)

// Error is a defect in a class file, described as the Java error that the VM throws for it.
type Error struct {
	Class   string // the error's class, in internal form
	Message string // worded as HotSpot words it, because programs print and compare it
}

func (e *Error) Error() string { return BinaryName(e.Class) + ": " + e.Message }

func formatError(format string, args ...any) *Error {
	return &Error{Class: ClassFormatError, Message: fmt.Sprintf(format, args...)}
}
