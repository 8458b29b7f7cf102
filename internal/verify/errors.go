package verify

import (
	"fmt"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// HotSpot has two verifiers, which word the same defect differently. So each rejection here gives two headlines: the
// one for type checking, then the one for inference.

const (
	badOperand         = "Bad type on operand stack"
	expectingReference = "Expecting to find object/array on stack"
	wrongReturn        = "Wrong return type in function"
	badBytecode        = "Error exists in the bytecode"
)

func (v *verifier) fail(class, message string) {
	v.defect = &classfile.Error{Class: class, Message: message}
	panic(abort{v.defect})
}

func (v *verifier) failInference(class, headline string) {
	v.fail(class, fmt.Sprintf("(class: %s, method: %s signature: %s) %s", v.file.Name(), v.method.Name, v.method.Descriptor, headline))
}

func (v *verifier) reject(checking, inference string) {
	v.rejectBecause(badBytecode, checking, inference)
}

// rejectAlike is reject for a defect that has only one wording.
func (v *verifier) rejectAlike(format string, args ...any) {
	headline := fmt.Sprintf(format, args...)
	v.reject(headline, headline)
}

func (v *verifier) rejectBecause(reason, checking, inference string) {
	if v.inferring {
		v.failInference(classfile.VerifyError, inference)
	}
	v.fail(classfile.VerifyError, checking+"\n"+v.details(reason))
}

// rejectTable rejects a malformed table in a Code attribute, which counts as a format error.
func (v *verifier) rejectTable(checking, inference string) {
	if v.inferring {
		v.failInference(classfile.ClassFormatError, inference)
	}
	m := v.method
	v.fail(classfile.ClassFormatError, fmt.Sprintf("%s in method '%s %s.%s(%s)'", checking,
		classfile.SourceName(classfile.ReturnType(m.Descriptor)), classfile.BinaryName(v.file.Name()),
		m.Name, classfile.SourceParameters(m.Descriptor)))
}

// rejectOperand rejects the type that has just been popped.
func (v *verifier) rejectOperand(checking string, got, want vtype) {
	v.rejectBecause(v.mismatch(got, "stack", len(v.stack), v.names.describe(want)), checking, v.expecting(got, want))
}

// expecting is inference's headline for a wrong operand.
func (v *verifier) expecting(got, want vtype) string {
	op := v.in.Op
	switch {
	case want.isHigh():
		return v.expecting(got, want-1)
	case want.sort() != named:
		return "Expecting to find " + v.names.describe(want) + " on stack"
	case !got.isInitialized():
		return expectingReference
	case op == classfile.Athrow:
		return "Can only throw Throwable objects"
	case op == classfile.Areturn:
		return wrongReturn
	case op.Has(classfile.Invokes):
		return v.wrongArgument()
	case op == classfile.Putstatic || op == classfile.Putfield && len(v.stack) == v.stackBefore-1:
		return "Bad type in putfield/putstatic"
	default:
		return "Incompatible type for getting or setting field"
	}
}

// wrongArgument tells a call's receiver from its arguments by how much has been popped.
func (v *verifier) wrongArgument() string {
	if v.stackBefore-len(v.stack) > classfile.ParameterSlots(v.pool.Descriptor(v.in.Index)) {
		return "Incompatible object argument for function call"
	}
	return "Incompatible argument to function"
}

func (v *verifier) mismatch(got vtype, part string, slot int, want string) string {
	return fmt.Sprintf("Type %s (current frame, %s[%d]) is not assignable to %s", v.names.describe(got), part, slot, want)
}

// details says where the type checker was, and what it knew there.
func (v *verifier) details(reason string) string {
	var out strings.Builder
	bci, instruction := max(v.in.BCI, 0), "<invalid>"
	if bci < len(v.code.Bytecode) {
		instruction = classfile.Opcode(v.code.Bytecode[bci]).String()
	}
	fmt.Fprintf(&out, "Exception Details:\n  Location:\n    %s.%s%s @%d: %s\n  Reason:\n    %s\n",
		v.file.Name(), v.method.Name, v.method.Descriptor, bci, instruction, reason)
	if reason == badBytecode || v.in.BCI < 0 {
		return out.String()
	}
	flags := ""
	if v.thisUninitialized {
		flags = " flagThisUninit"
	}
	// Popping leaves the operands in place, so they can be shown.
	stack := v.stack[:min(v.stackBefore, cap(v.stack))]
	fmt.Fprintf(&out, "  Current Frame:\n    bci: @%d\n    flags: {%s }\n    locals: {%s }\n    stack: {%s }\n",
		bci, flags, v.describeSlots(v.locals), v.describeSlots(stack))
	return out.String()
}

func (v *verifier) describeSlots(slots []vtype) string {
	names := make([]string, len(slots))
	for i, t := range slots {
		names[i] = " " + v.names.describe(t)
	}
	return strings.Join(names, ",")
}
