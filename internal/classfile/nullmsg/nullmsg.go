// Package nullmsg writes the message of a NullPointerException that the VM itself threw (JEP 358):
//
//	Cannot read field "value" because "node.next" is null
//
// The message depends only on the bytecode, so it can wait until somebody asks for it. The first half describes the
// instruction that failed. The second rebuilds the expression that was null, by finding the instruction that pushed it.
// Programs compare these messages, so they match HotSpot's to the letter, oddities included.
package nullmsg

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// Message returns the message, in modified UTF-8, for an exception raised at bci in a verified method of f. The bci
// refers to the code as the class file has it. The result is "" if that instruction cannot fail on null, as when the
// program constructed the exception itself.
func Message(f *classfile.File, method *classfile.Member, bci int) string {
	code := f.Code(method)
	if code == nil {
		return ""
	}
	in := classfile.Decode(code.Bytecode, bci)
	action := failedAction(&f.Pool, &in)
	if action == "" {
		return ""
	}
	// The null is always the deepest of the instruction's operands.
	operandSlots, _ := in.StackEffect(&f.Pool)
	e := explainer{file: f, method: method, code: code, states: findSources(f, code)}
	return action + e.cause(bci, operandSlots-1)
}

func failedAction(pool *classfile.Pool, in *classfile.Instruction) string {
	switch op := in.Op; {
	case classfile.Iaload <= op && op <= classfile.Saload:
		return "Cannot load from " + arrayName(op.Info().Kind)
	case classfile.Iastore <= op && op <= classfile.Sastore:
		return "Cannot store to " + arrayName(op.Info().Kind)
	case op == classfile.Arraylength:
		return "Cannot read the array length"
	case op == classfile.Athrow:
		return "Cannot throw exception"
	case op == classfile.Monitorenter:
		return "Cannot enter synchronized block"
	case op == classfile.Monitorexit:
		return "Cannot exit synchronized block"
	case op == classfile.Getfield:
		return `Cannot read field "` + pool.Ref(in.Index).Name + `"`
	case op == classfile.Putfield:
		return `Cannot assign field "` + pool.Ref(in.Index).Name + `"`
	case op == classfile.Invokevirtual || op == classfile.Invokespecial || op == classfile.Invokeinterface:
		if ref := pool.Ref(in.Index); ref.Name != classfile.ConstructorName {
			return `Cannot invoke "` + methodName(ref) + `"`
		}
	}
	return ""
}

func arrayName(element classfile.Kind) string {
	switch element {
	case classfile.Reference:
		return "object array"
	case classfile.Byte:
		return "byte/boolean array"
	default:
		return element.Name() + " array"
	}
}

func className(internal string) string {
	if internal == classfile.ObjectName || internal == "java/lang/String" {
		return strings.TrimPrefix(internal, "java/lang/")
	}
	return classfile.BinaryName(internal)
}

func methodName(ref classfile.Ref) string {
	// Parameters are shortened by prefix, so StringBuilder loses its package too.
	shorten := strings.NewReplacer(", java.lang.Object", ", Object", ", java.lang.String", ", String")
	parameters := shorten.Replace(", " + classfile.SourceParameters(ref.Descriptor))[len(", "):]
	return className(ref.Class) + "." + ref.Name + "(" + parameters + ")"
}

// maxDetail is how many field accesses and array loads deep an expression is followed.
const maxDetail = 5

type explainer struct {
	file   *classfile.File
	method *classfile.Member
	code   *classfile.Code
	states []*state
}

// source returns the instruction that pushed the slot that lies depth below the top of the stack at bci.
func (e *explainer) source(bci, depth int) (classfile.Instruction, bool) {
	s := e.states[bci]
	if s == nil || s.stack[len(s.stack)-1-depth] == severalSources {
		return classfile.Instruction{}, false
	}
	return classfile.Decode(e.code.Bytecode, s.stack[len(s.stack)-1-depth]), true
}

func (e *explainer) cause(bci, depth int) string {
	source, ok := e.source(bci, depth)
	if !ok {
		return ""
	}
	expression := e.expression(bci, depth, maxDetail)
	switch {
	case expression == "":
		return ` because "` // HotSpot begins the clause before it knows that it has nothing to say
	case source.Op.Has(classfile.Invokes):
		return ` because the return value of "` + expression + `" is null`
	default:
		return ` because "` + expression + `" is null`
	}
}

// expression spells the value in a stack slot, or returns "" if it cannot.
func (e *explainer) expression(bci, depth, detail int) string {
	in, ok := e.source(bci, depth)
	if !ok || detail == 0 {
		return ""
	}
	pool := &e.file.Pool
	switch op := in.Op; {
	case op == classfile.Aload || op == classfile.Iload:
		return e.localName(&in, !e.states[bci].written.has(in.Local))
	case op == classfile.AconstNull:
		return "null"
	case classfile.IconstM1 <= op && op <= classfile.Iconst5, op == classfile.Bipush, op == classfile.Sipush:
		return strconv.Itoa(int(in.Value))
	case op == classfile.Aaload || op == classfile.Iaload:
		return cmp.Or(e.expression(in.BCI, 1, detail-1), "<array>") + "[" + cmp.Or(e.expression(in.BCI, 0, detail), "...") + "]"
	case op == classfile.Getstatic:
		return className(pool.Ref(in.Index).Class) + "." + pool.Ref(in.Index).Name
	case op == classfile.Getfield:
		if holder := e.expression(in.BCI, 0, detail-1); holder != "" {
			return holder + "." + pool.Ref(in.Index).Name
		}
		return pool.Ref(in.Index).Name
	case op.Has(classfile.Invokes) && op != classfile.Invokedynamic:
		return methodName(pool.Ref(in.Index))
	default:
		return ""
	}
}

// localName names the variable that an instruction loads. Without debug information, a slot is known to hold the
// receiver or a parameter only while nothing has been stored in it.
func (e *explainer) localName(load *classfile.Instruction, unwritten bool) string {
	slot := load.Local
	for v := range e.file.LocalVariables(e.code) {
		if v.Slot == slot && v.Start <= load.BCI && load.BCI <= v.End {
			return v.Name
		}
	}
	if unwritten {
		end := 0
		if !e.method.Access.Has(classfile.AccStatic) {
			if end++; slot == 0 {
				return "this"
			}
		}
		position := 0
		for parameter := range classfile.Parameters(e.method.Descriptor) {
			position++
			if end += classfile.KindOf(parameter).Slots(); slot < end {
				return "<parameter" + strconv.Itoa(position) + ">"
			}
		}
	}
	return "<local" + strconv.Itoa(slot) + ">"
}
