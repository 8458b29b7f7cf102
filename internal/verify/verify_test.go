package verify

import (
	"errors"
	"slices"
	"strings"
	"testing"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classfile/flow"
)

type code = *cf.MethodBuilder

// subject builds class Subject, which extends other/Base, around one method with 4 stack slots and 4 locals.
func subject(t testing.TB, major uint16, name, descriptor string, body func(code)) []byte {
	b := cf.NewBuilder("Subject", "other/Base")
	b.Major = major
	b.AddField(0, "n", "I")
	body(b.AddMethod(cf.AccPublic, name, descriptor, 4, 4))
	return mustBytes(t, b)
}

// expect verifies a class. The headline of the VerifyError must be want; "" means that the class is sound.
func expect(t *testing.T, data []byte, want string) {
	t.Helper()
	_, err := smallWorld(t).verify(data, "Subject")
	got := ""
	if err != nil {
		defect, ok := errors.AsType[*cf.Error](err)
		if !ok || defect.Class != cf.VerifyError {
			t.Fatalf("got %v, want %q", err, want)
		}
		got, _, _ = strings.Cut(defect.Message, "\n")
		if strings.HasPrefix(got, "(class: Subject") {
			_, got, _ = strings.Cut(got, ") ")
		}
	}
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func ops(list ...cf.Opcode) func(code) { return func(m code) { m.Op(list...) } }

func seq(steps ...func(code)) func(code) {
	return func(m code) {
		for _, step := range steps {
			step(m)
		}
	}
}

func call(op cf.Opcode, class, name, descriptor string) func(code) {
	return func(m code) { m.Invoke(op, class, name, descriptor) }
}

func field(op cf.Opcode, class, name string) func(code) {
	return func(m code) { m.Field(op, class, name, "I") }
}

func typed(op cf.Opcode, class string) func(code) { return func(m code) { m.Type(op, class) } }
func construct(class string) func(code)           { return call(cf.Invokespecial, class, "<init>", "()V") }
func nullOf(class string) func(code)              { return seq(ops(cf.AconstNull), typed(cf.Checkcast, class)) }
func text(m code)                                 { m.LdcString("s") }
func done(m code)                                 { m.Op(cf.Iconst0, cf.Ireturn) }

type rule struct {
	name                string
	body                func(code)
	checking, inference string
}

func instructionRules() []rule {
	clone := call(cf.Invokevirtual, objectName, "clone", "()Ljava/lang/Object;")
	manyInts := "(" + strings.Repeat("I", 256) + ")V"
	const split = "Attempt to split long or double on the stack"
	return []rule{
		{"arithmetic", ops(cf.Iload1, cf.I2l, cf.Lconst1, cf.Ladd, cf.L2i, cf.Ireturn), "", ""},
		{"shuffles", ops(cf.Iconst1, cf.Lconst1, cf.Pop2, cf.Iconst2, cf.Swap, cf.Dup2, cf.Pop, cf.DupX2, cf.Ireturn), "", ""},
		{"null as an array", ops(cf.AconstNull, cf.Iconst0, cf.Aaload, cf.Arraylength, cf.Ireturn), "", ""},
		{"boolean array", seq(nullOf("[Z"), ops(cf.Iconst0, cf.Baload, cf.Ireturn)), "", ""},
		{"any object as an interface", seq(text, call(cf.Invokeinterface, "java/lang/Runnable", "run", "()V"), done), "", ""},
		{"clone of an array", seq(nullOf("[I"), clone, done), "", ""},
		{"own protected field", seq(ops(cf.Aload0), field(cf.Getfield, "other/Base", "guarded"), done), "", ""},
		{"half a long", ops(cf.Lconst1, cf.Lstore1, cf.Iload2, cf.Ireturn), "Bad local variable type", "Register 2 contains wrong type"},
		{"long overwritten", ops(cf.Lconst1, cf.Lstore1, cf.Iconst0, cf.Istore2, cf.Lload1, cf.L2i, cf.Ireturn),
			"Bad local variable type", "Register pair 1/2 contains wrong type"},
		{"unset local", ops(cf.Iload3, cf.Ireturn), "Bad local variable type", "Accessing value from uninitialized register 3"},
		{"store past the locals", seq(ops(cf.Lconst0, cf.Lstore3), done), "Local variable table overflow", "Illegal local variable number"},
		{"long split by dup", ops(cf.Lconst1, cf.Dup, cf.Ireturn), badOperand, split},
		{"long split by dup_x1", ops(cf.Lconst1, cf.Iconst0, cf.DupX1, cf.Ireturn), badOperand, split},
		{"long swapped", ops(cf.Lconst1, cf.Swap, cf.Ireturn), badOperand, split},
		{"underflow", ops(cf.Ireturn), "Operand stack underflow", "Unable to pop operand off an empty stack"},
		{"overflow", ops(cf.Lconst0, cf.Lconst0, cf.Iconst0, cf.Ireturn), "Operand stack overflow", "Stack size too large"},
		{"reference as int", ops(cf.Aload0, cf.Ireturn), badOperand, "Expecting to find integer on stack"},
		{"wrong array", seq(nullOf("[S"), ops(cf.Iconst0, cf.Caload, cf.Ireturn)),
			badOperand + " in caload", "Expecting to find array of chars on stack"},
		{"wrong owner", seq(text, field(cf.Getfield, "Subject", "n"), done), badOperand, "Incompatible type for getting or setting field"},
		{"wrong argument", seq(ops(cf.Aload0), call(cf.Invokestatic, "Subject", "f", "(Ljava/lang/String;)V"), done),
			badOperand, "Incompatible argument to function"},
		{"array as an interface", seq(nullOf("[[I"), call(cf.Invokeinterface, "java/lang/Runnable", "run", "()V"), done),
			badOperand, "Incompatible object argument for function call"},
		{"primitive array as an interface", seq(nullOf("[I"), call(cf.Invokeinterface, "java/lang/Runnable", "run", "()V"), done), badOperand, ""},
		{"unconstructed monitor", seq(typed(cf.New, objectName), ops(cf.Monitorenter), done), "", expectingReference},
		{"special on an indirect interface", seq(ops(cf.Aload0), call(cf.Invokespecial, "java/lang/Runnable", "run", "()V"), done),
			"Bad invokespecial instruction: interface method to invoke is not in a direct superinterface.", "Illegal use of nonvirtual function call"},
		{"256 arguments", seq(call(cf.Invokestatic, "Subject", "f", manyInts), done),
			"Operand stack underflow", "Signature " + manyInts + " has too many arguments"},
		{"throw a string", seq(text, ops(cf.Athrow)), badOperand, "Can only throw Throwable objects"},
		{"void return", ops(cf.Return), "Method expects a return value", wrongReturn},
		{"float return", ops(cf.Fconst0, cf.Freturn), "Bad return type", wrongReturn},
		{"runs off the end", ops(cf.Nop), "Control flow falls through code end", "Falling off the end of the code"},
		{"undefined opcode", ops(0xCB), "Bad instruction", "Illegal instruction found at offset 0"},
		{"protected method", seq(text, clone, done), badProtectedAccess + " in invokevirtual", badProtectedAccess},
		{"protected field", seq(nullOf("other/Base"), field(cf.Getfield, "other/Base", "guarded"), done),
			badProtectedAccess + " in getfield", badProtectedAccess},
		{"protected constructor", seq(typed(cf.New, "other/Base"), construct("other/Base"), done),
			"Bad access to protected <init> method", badProtectedAccess},
		{"special on a stranger", seq(text, call(cf.Invokespecial, stringName, "length", "()I"), done),
			"Bad invokespecial instruction: current class isn't assignable to reference class.", "Illegal use of nonvirtual function call"},
		{"unconstructed", seq(typed(cf.New, objectName), typed(cf.Checkcast, objectName), done), badOperand, expectingReference},
		{"constructed twice", seq(typed(cf.New, objectName), ops(cf.Dup), construct(objectName), construct(objectName), done),
			"Bad operand type when invoking <init>", "Expecting to find uninitialized object on stack"},
		{"other constructor", seq(typed(cf.New, stringName), construct(objectName), done),
			"Call to wrong <init> method", "Call to wrong initialization method"},
		{"new array", seq(typed(cf.New, "[I"), done), "Illegal new instruction", "Illegal creation of multi-dimensional array"},
		{"catch a string", func(m code) {
			m.Op(cf.Nop)
			start := m.Here()
			done(m)
			m.Catch(start, m.Here(), start, 4) // the entry for other/Base
		}, "Catch type is not a subclass of Throwable in exception handler 1", "catch_type not a subclass of Throwable"},
	}
}

func TestInstructionRules(t *testing.T) {
	for _, r := range instructionRules() {
		t.Run(r.name, func(t *testing.T) {
			expect(t, subject(t, cf.Java25, "run", "(I)I", r.body), r.checking)
			expect(t, subject(t, cf.Java5, "run", "(I)I", r.body), r.inference)
		})
	}
}

func TestConstructors(t *testing.T) {
	super := seq(ops(cf.Aload0), construct("other/Base"), ops(cf.Return))
	for _, r := range []rule{
		{"plain", super, "", ""},
		{"write before super", seq(ops(cf.Aload0, cf.Iconst1), field(cf.Putfield, "Subject", "n"), super), "", ""},
		{"read before super", seq(ops(cf.Aload0), field(cf.Getfield, "Subject", "n"), super), badOperand, expectingReference},
		{"no super call", ops(cf.Return), "Constructor must call super() or this() before return", "Constructor must call super() or this()"},
		{"grandparent", seq(ops(cf.Aload0), construct(objectName), ops(cf.Return)), "Bad <init> method call", "Call to wrong initialization method"},
		{"failure of super swallowed", func(m code) {
			start := m.Here()
			super(m)
			m.Catch(start, m.Here(), m.Here(), 0)
			m.Frame(nil, cf.FrameTypes("Ljava/lang/Throwable;"))
			m.Op(cf.Return)
		}, "Stack map does not match the one at exception handler 5", "Constructor must call super() or this()"},
	} {
		t.Run(r.name, func(t *testing.T) {
			expect(t, subject(t, cf.Java25, "<init>", "()V", r.body), r.checking)
			expect(t, subject(t, cf.Java5, "<init>", "()V", r.body), r.inference)
		})
	}
}

// claim jumps to a stack map frame that gives the value on the stack this type.
func claim(descriptor string) func(code) {
	return func(m code) {
		target := m.NewLabel()
		m.Branch(cf.Goto, target)
		m.Bind(target)
		m.Frame(nil, cf.FrameTypes(descriptor))
		done(m)
	}
}

func TestAssignabilityAndLoading(t *testing.T) {
	for _, c := range []struct {
		from, to string
		ok       bool
		loads    []string
	}{
		{"Missing", "Ljava/lang/Object;", true, nil},
		{"Missing", "LMissing;", true, nil},
		{"Missing", "Ljava/lang/Runnable;", true, []string{"java/lang/Runnable"}},
		{"java/lang/Integer", "Ljava/lang/Number;", true, []string{"java/lang/Number", "java/lang/Integer"}},
		{"java/lang/Number", "Ljava/lang/Integer;", false, []string{"java/lang/Integer", "java/lang/Number"}},
		{"[[I", "[Ljava/lang/Object;", true, nil},
		{"[[I", "[Ljava/lang/Cloneable;", true, []string{"java/lang/Cloneable"}},
		{"[I", "[Ljava/lang/Object;", false, nil},
		{"[B", "[Z", false, nil},
		{stringName, "I", false, nil},
	} {
		loads, err := smallWorld(t).verify(subject(t, cf.Java25, "run", "()I", seq(nullOf(c.from), claim(c.to))), "Subject")
		if (err == nil) != c.ok || !slices.Equal(loads, c.loads) {
			t.Errorf("%s as %s: loaded %v with error %v; want %v, accepted %v", c.from, c.to, loads, err, c.loads, c.ok)
		}
	}
}

func TestLoadErrorsPassThrough(t *testing.T) {
	data := subject(t, cf.Java6, "run", "()I", seq(nullOf("Missing"), ops(cf.Athrow)))
	if loads, err := smallWorld(t).verify(data, "Subject"); !errors.Is(err, errMissing) || len(loads) != 2 {
		t.Errorf("loaded %v with error %v; want one attempt at the missing class", loads, err)
	}
}

func TestOnlyJava6FallsBackOnInference(t *testing.T) {
	unmapped := func(m code) {
		target := m.NewLabel()
		m.Branch(cf.Goto, target)
		m.Bind(target)
		done(m)
	}
	expect(t, subject(t, cf.Java6, "run", "()I", unmapped), "")
	expect(t, subject(t, cf.Java7, "run", "()I", unmapped), "Expecting a stackmap frame at branch target 3")
}

func TestMessageShowsTheFrame(t *testing.T) {
	_, err := smallWorld(t).verify(subject(t, cf.Java25, "run", "(J)V", ops(cf.Iconst1, cf.Athrow)), "Subject")
	const want = `java.lang.VerifyError: Bad type on operand stack
Exception Details:
  Location:
    Subject.run(J)V @1: athrow
  Reason:
    Type integer (current frame, stack[0]) is not assignable to 'java/lang/Throwable'
  Current Frame:
    bci: @1
    flags: { }
    locals: { 'Subject', long, long_2nd }
    stack: { integer }
`
	if err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

// either runs one of two pieces of code, which then join.
func either(first, second func(code)) func(code) {
	return func(m code) {
		other, join := m.NewLabel(), m.NewLabel()
		m.Op(cf.Iload1)
		m.Branch(cf.Ifeq, other)
		first(m)
		m.Branch(cf.Goto, join)
		m.Bind(other)
		second(m)
		m.Bind(join)
	}
}

// withSubroutine emits main, which is given a jsr to use, and then the subroutine's body, with its address in local 3.
func withSubroutine(main, body func(jsr func(code)) func(code)) func(code) {
	return func(m code) {
		entry := m.NewLabel()
		jsr := func(m code) { m.Branch(cf.Jsr, entry) }
		main(jsr)(m)
		m.Bind(entry)
		m.Op(cf.Astore3)
		body(jsr)(m)
	}
}

func ret(slot int) func(code) { return func(m code) { m.Local(cf.Ret, slot) } }

func inferenceRules() []rule {
	type jsr = func(code)
	once := func(j jsr) func(code) { return seq(j, done) }
	just := func(steps ...func(code)) func(jsr) func(code) { return func(jsr) func(code) { return seq(steps...) } }
	twoUses := func(j jsr) func(code) {
		return seq(ops(cf.Aload0, cf.Astore2), j, ops(cf.Aload2, cf.Pop, cf.Iconst0, cf.Istore2), j, ops(cf.Iload2, cf.Ireturn))
	}
	numbers := either(nullOf("java/lang/Integer"), nullOf("java/lang/Long"))
	return []rule{
		{name: "common superclass", body: seq(numbers, call(cf.Invokevirtual, "java/lang/Number", "f", "()V"), done)},
		{name: "not the subclass", body: seq(numbers, call(cf.Invokevirtual, "java/lang/Long", "f", "()V"), done),
			inference: "Incompatible object argument for function call"},
		{name: "arrays merge by element", body: seq(either(nullOf("[Ljava/lang/Long;"), nullOf("[[I")), ops(cf.Iconst0, cf.Aaload), done)},
		{name: "stack types", body: seq(either(ops(cf.Iconst0), ops(cf.Fconst0)), done), inference: "Mismatched stack types"},
		{name: "stack heights", body: seq(either(ops(cf.Iconst0), ops(cf.Nop)), done), inference: "Inconsistent stack height 0 != 1"},
		{name: "int or float", body: seq(either(ops(cf.Fconst0, cf.Fstore1), ops(cf.Nop)), ops(cf.Iload1, cf.Ireturn)),
			inference: "Register 1 contains wrong type"},
		{name: "untouched local keeps its type", body: withSubroutine(twoUses, just(ret(3)))},
		{name: "touched local does not", body: withSubroutine(twoUses, just(ops(cf.Iconst0, cf.Istore2), ret(3))),
			inference: "Register 2 contains wrong type"},
		{name: "new object returned to a handler", inference: "Mismatched stack types", body: func(m code) {
			entry := m.NewLabel()
			m.Branch(cf.Jsr, entry)
			handler := m.Here()
			done(m)
			m.Bind(entry)
			seq(ops(cf.Astore3), typed(cf.New, objectName), ret(3))(m)
			m.Catch(entry, m.Here(), handler, 0)
		}},
		{name: "ret of an int", body: ret(1), inference: "Register 1 does not contain return address"},
		{name: "address loaded", body: withSubroutine(once, just(ops(cf.Aload3), ret(3))), inference: "Cannot load return address from register 3"},
		{name: "recursion", body: withSubroutine(once, func(j jsr) func(code) { return seq(j, ret(3)) }), inference: "Recursive call to jsr entry"},
		{name: "returning twice", body: withSubroutine(func(j jsr) func(code) { return seq(j, ret(3)) }, just(ret(3))),
			inference: "Illegal return from subroutine"},
	}
}

func TestInference(t *testing.T) {
	for _, r := range inferenceRules() {
		t.Run(r.name, func(t *testing.T) { expect(t, subject(t, cf.Java5, "run", "(I)I", r.body), r.inference) })
	}
}

func TestOldExceptionTable(t *testing.T) {
	for _, handler := range []int{0, 2} { // the method's start, and the middle of an instruction
		data := subject(t, cf.Java5, "run", "(I)I", func(m code) {
			labels := []cf.Label{m.Here()}
			for _, b := range []byte{byte(cf.Sipush), 0, 0, byte(cf.Ireturn)} {
				m.Raw(b)
				labels = append(labels, m.Here())
			}
			m.Catch(labels[0], labels[4], labels[handler], 0)
		})
		const want = "java.lang.ClassFormatError: (class: Subject, method: run signature: (I)I) Illegal exception table handler"
		if _, err := smallWorld(t).verify(data, "Subject"); err == nil || err.Error() != want {
			t.Errorf("handler at %d: got %v", handler, err)
		}
	}
}

func TestMemoryIsBounded(t *testing.T) {
	for _, major := range []uint16{cf.Java5, cf.Java25} {
		expect(t, subject(t, major, "run", "(I)I", func(m code) {
			m.MaxLocals = 65535
			for range 2000 {
				next := m.NewLabel()
				m.Branch(cf.Goto, next)
				m.Bind(next)
				m.Frame(nil, nil)
			}
			done(m)
		}), "Method is too large to verify: its branch targets have over 67108864 slots in all")
	}
}

// FuzzClass looks for panics, both here and in the analyses that rely on verification.
func FuzzClass(f *testing.F) {
	for _, r := range slices.Concat(instructionRules(), inferenceRules(), []rule{{body: seq(text, claim("Ljava/lang/Object;"))}}) {
		f.Add(subject(f, cf.Java5, "run", "(I)I", r.body))
		f.Add(subject(f, cf.Java25, "run", "(I)I", r.body))
	}
	w := smallWorld(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := w.verify(data, ""); err == nil {
			checkAnalyses(t, data)
		}
	})
}

// checkAnalyses runs package flow over a verified class, and checks that its answers fit the instructions.
func checkAnalyses(t *testing.T, data []byte) {
	t.Helper()
	f, err := cf.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	for i := range f.Methods {
		code := f.Code(&f.Methods[i])
		if code == nil {
			continue
		}
		if code, _, err = flow.InlineSubroutines(f, code); err != nil {
			continue
		}
		flow.PairsMonitors(f, code)
		a := flow.Analyze(f, flow.Shrink(f, code))
		code = a.Code
		checkHeld(t, f, &f.Methods[i], a)
		for _, block := range a.Order {
			in := cf.Decode(code.Bytecode, a.Blocks[block].Last)
			stack, info := a.StackAt(in.BCI), in.Op.Info()
			sound := len(stack) <= code.MaxStack && in.Op != cf.Jsr && in.Op != cf.Ret
			if info.Pops != "" && !in.Op.Has(cf.Shuffles) {
				sound = sound && stack[len(stack)-1] == cf.KindOf(info.Pops[len(info.Pops)-1:])
			}
			if in.Op.Has(cf.ReadsLocal) {
				sound = sound && a.LocalsAt(in.BCI).Kind(in.Local) == info.Kind
			}
			for _, kind := range a.LiveIn(block).All() {
				sound = sound && cf.Int <= kind && kind <= cf.Reference
			}
			if !sound {
				t.Errorf("%s.%s: wrong frame for %v at %d", f.Name(), f.Methods[i].Name, in.Op, in.BCI)
			}
		}
	}
}

// checkHeld checks that the collector is shown every reference that the code goes on to read.
func checkHeld(t *testing.T, f *cf.File, m *cf.Member, a *flow.Analysis) {
	var parameters []cf.Kind
	if !m.Access.Has(cf.AccStatic) {
		parameters = append(parameters, cf.Reference)
	}
	for parameter := range cf.Parameters(m.Descriptor) {
		parameters = append(parameters, cf.KindOf(parameter))
	}
	for _, block := range a.Order[max(0, len(a.Order)-8):] { // a few, since each takes a whole analysis
		bci := a.Blocks[block].Start
		held := a.HeldAt(parameters, bci)
		for slot := range a.LiveIn(block).References() {
			if held.Kind(slot) != cf.Reference {
				t.Errorf("%s.%s: local %d is live at %d, but not held", f.Name(), m.Name, slot, bci)
			}
		}
	}
}
