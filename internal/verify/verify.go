// Package verify proves that a class's bytecode is type safe (JVMS 4.10).
//
// There are two ways to learn the types in a frame, and one account of what instructions do with them:
//
//   - typecheck.go walks each method once, trusting no more of its StackMapTable than it can confirm (JVMS 4.10.1);
//   - infer.go finds the types by dataflow, for classes that predate stack maps, and follows subroutines (JVMS 4.10.2);
//   - operands.go, effects.go and members.go hold the rules for single instructions, which both use.
//
// Types are compared by name. A class is loaded only when names cannot settle a question, just as in HotSpot, because
// programs can observe that: a missing class fails verification only if it is needed. Methods are taken in file order;
// HotSpot's order depends on where their names happen to lie in its memory.
//
// The class must have passed format checking. The first failure ends verification with a panic that [Class] recovers.
package verify

import (
	"github.com/bromo-vm/bromo/internal/classfile"
)

// Hierarchy gives the verifier its view of other classes.
type Hierarchy interface {
	// Self returns the class being verified, whose superclasses are already loaded.
	Self() Loaded
	// Load returns the class with this name, as Self's defining loader sees it, without linking it.
	// The name is in internal form, and is never Self's own or an array's.
	Load(name string) (Loaded, error)
}

// Loaded is a loaded class or interface. Two values must be equal exactly when they stand for the same class.
type Loaded interface {
	// File returns its class file.
	File() *classfile.File
	// Super returns its superclass, or nil for java/lang/Object.
	Super() Loaded
	// SamePackage reports whether the two classes are in one run-time package (JVMS 5.3).
	SamePackage(other Loaded) bool
}

// Class verifies every method of f. A defect is a [*classfile.Error]: a VerifyError, or a ClassFormatError for a
// malformed table. An error from the hierarchy is returned unchanged.
func Class(f *classfile.File, h Hierarchy) error {
	v := newVerifier(f, h)
	if f.Major < classfile.Java6 {
		return v.run(true)
	}
	err := v.run(false)
	// Tools of the Java 6 era often broke stack maps, so that one version gets a second chance (JVMS 4.10).
	if f.Major == classfile.Java6 && v.defect != nil {
		return v.run(true)
	}
	return err
}

// verifier holds the state for one class. Its buffers are reused from method to method.
type verifier struct {
	file      *classfile.File
	pool      *classfile.Pool
	hierarchy Hierarchy
	inferring bool
	defect    error // the failure, if it was the class's own fault

	names   nameTable
	self    vtype
	entries []poolEntry // by pool index
	arena   []vtype     // backs the parameter lists of entries

	method *classfile.Member
	code   *classfile.Code
	result vtype  // what the method returns; top for void
	starts []bool // by bci: whether an instruction starts there

	in          classfile.Instruction // the current one; its BCI is negative outside the code
	frame                             // the types just before or after it
	stackBefore int                   // the stack's depth before it, for messages

	maps  stackMaps
	slots int // what the frames kept for the current method could hold
}

func newVerifier(f *classfile.File, h Hierarchy) *verifier {
	v := &verifier{file: f, pool: &f.Pool, hierarchy: h, entries: make([]poolEntry, f.Pool.Len())}
	v.names = newNameTable(f.Pool.Len())
	v.self = v.names.intern(f.Name())
	v.names.of(v.self).class = h.Self()
	return v
}

// abort carries an error out of the verifier.
type abort struct{ err error }

func (v *verifier) run(inferring bool) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case abort:
			err = thrown.err
		default:
			panic(thrown)
		}
	}()
	v.inferring = inferring
	methods := v.file.AllMethods()
	for i := range methods.Len() {
		v.method = methods.At(i)
		if v.code = v.file.Code(v.method); v.code == nil {
			continue
		}
		v.beginMethod()
		if inferring {
			v.infer()
		} else {
			v.typeCheck()
		}
	}
	return nil
}

// beginMethod sets up the frame on entry (JVMS 4.10.1.6), and finds the instructions.
func (v *verifier) beginMethod() {
	v.in, v.slots = classfile.Instruction{BCI: -1}, 0
	v.frame = frame{locals: v.locals[:0], stack: v.stack[:0]}
	if !v.method.Access.Has(classfile.AccStatic) {
		receiver := v.self
		if v.method.Name == classfile.ConstructorName && v.self != object {
			receiver, v.thisUninitialized = uninitializedThis, true
		}
		v.locals = append(v.locals, receiver)
	}
	for parameter := range classfile.Parameters(v.method.Descriptor) {
		v.locals = appendSlots(v.locals, v.names.typeOf(parameter))
	}
	v.result = v.names.typeOf(classfile.ReturnType(v.method.Descriptor))
	v.findInstructions()
}

// maxSlots bounds the memory for one method, here and in later analyses. A small class could otherwise ask for
// gigabytes, with thousands of blocks that each have the largest frame.
const maxSlots = 1 << 26

// keepFrames is told of each frame that is kept, or thing of that size.
func (v *verifier) keepFrames(count int) {
	if v.slots += count * (v.code.MaxLocals + v.code.MaxStack); v.slots > maxSlots {
		v.rejectAlike("Method is too large to verify: its branch targets have over %d slots in all", maxSlots)
	}
}
