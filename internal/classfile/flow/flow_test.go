package flow

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

func build(t *testing.T, body func(m *cf.MethodBuilder)) (*cf.File, *cf.Code) {
	t.Helper()
	b := cf.NewBuilder("Subject", cf.ObjectName)
	b.Major = cf.Java5
	body(b.AddMethod(cf.AccStatic, "run", "()V", 6, 40))
	data, err := b.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	f, err := cf.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return f, f.Code(&f.Methods[0])
}

func expect(t *testing.T, what string, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("%s = %v, want %s", what, got, want)
	}
}

func TestLoop(t *testing.T) {
	a := Analyze(build(t, func(m *cf.MethodBuilder) {
		exit, top := m.NewLabel(), m.Here()
		m.Op(cf.Iload0)         // 0
		m.Branch(cf.Ifeq, exit) // 1
		m.Op(cf.Aload1)         // 4
		m.Local(cf.Astore, 33)  // 5
		m.Branch(cf.Goto, top)  // 7
		m.Op(cf.Aload0)         // 10, unreachable
		m.Bind(exit)
		m.Op(cf.Lload2)       // 11
		m.Local(cf.Aload, 33) // 12
		m.Op(cf.DupX2)        // 14
		m.Field(cf.Getfield, "Subject", "flag", "Z")
		m.Op(cf.Return) // 18
	}))
	expect(t, "order", a.Order, "[0 1 3]")
	expect(t, "successors", a.Blocks[0].Successors, "[1 3]")
	expect(t, "loop headers", []bool{a.Blocks[0].LoopHeader, a.Blocks[3].LoopHeader}, "[true false]")
	expect(t, "live at the top", maps.Collect(a.LiveIn(0).All()), "map[0:int 1:reference 2:long 3:long 33:reference]")
	expect(t, "references before the store", slices.Collect(a.LocalsAt(5).References()), "[1]")
	expect(t, "references after the store", slices.Collect(a.LocalsAt(7).References()), "[1 33]")
	parameters := []cf.Kind{cf.Int, cf.Reference, cf.Long, cf.Reference}
	expect(t, "held before the store", slices.Collect(a.HeldAt(parameters, 5).References()), "[1 4]")
	expect(t, "held after the store", slices.Collect(a.HeldAt(parameters, 7).References()), "[1 4 33]")
	expect(t, "held at the end", slices.Collect(a.HeldAt(parameters, 14).References()), "[1 4]")
	expect(t, "live at the end", maps.Collect(a.LocalsAt(14).All()), "map[]")
	expect(t, "stack at the end", a.StackAt(18), "[reference long long int]")
	expect(t, "unreachable stack", a.StackAt(10), "[]")
}

func TestHandlerKeepsLocalsAlive(t *testing.T) {
	a := Analyze(build(t, func(m *cf.MethodBuilder) {
		m.Op(cf.Nop)
		start := m.Here()
		m.Op(cf.AconstNull, cf.Astore1, cf.Nop) // 1, 2, 3
		end := m.Here()
		m.Op(cf.Return) // 4
		m.Catch(start, end, m.Here(), 0)
		m.Op(cf.Aload1, cf.Athrow) // 5
	}))
	for bci, want := range []string{"[1]", "[1]", "[1]", "[1]", "[]", "[1]", "[]"} {
		expect(t, fmt.Sprint("references at ", bci), slices.Collect(a.LocalsAt(bci).References()), want)
	}
	expect(t, "handler's stack", a.StackAt(5), "[reference]")
}

func TestStackSlotThatPathsDisagreeOn(t *testing.T) {
	a := Analyze(build(t, func(m *cf.MethodBuilder) {
		m.Op(cf.AconstNull)
		top, exit := m.Here(), m.NewLabel()
		m.Op(cf.Iload0)
		m.Branch(cf.Ifeq, exit)
		m.Op(cf.Pop, cf.Iconst0)
		m.Branch(cf.Goto, top)
		m.Bind(exit)
		m.Op(cf.Return)
	}))
	expect(t, "stack", a.StackAt(10), "[void]")
}

// listing shows each instruction, with the bci that it came from.
func listing(code *cf.Code, origins Origins) string {
	var parts []string
	for in := range cf.Instructions(code.Bytecode) {
		part := fmt.Sprintf("%v@%d", in.Op, origins.Of(in.BCI))
		if in.Op.Has(cf.Branches) {
			part += fmt.Sprint(">", in.Target)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func inlined(t *testing.T, body func(m *cf.MethodBuilder)) (*cf.File, *cf.Code, Origins) {
	t.Helper()
	f, code := build(t, body)
	code, origins, err := InlineSubroutines(f, code)
	if err != nil {
		t.Fatal(err)
	}
	return f, code, origins
}

func TestEachCallGetsItsOwnCopy(t *testing.T) {
	f, code, origins := inlined(t, func(m *cf.MethodBuilder) {
		sub := m.NewLabel()
		m.Branch(cf.Jsr, sub)
		m.Op(cf.Aload2, cf.Pop, cf.Iconst0, cf.Istore2)
		m.Branch(cf.Jsr, sub)
		m.Op(cf.Iload2, cf.Ireturn)
		m.Bind(sub)
		m.Op(cf.Astore3)
		m.Local(cf.Ret, 3)
	})
	expect(t, "code", listing(code, origins),
		"aconst_null@0 astore@12 nop@13 aload@3 pop@4 iconst_0@5 istore@6 aconst_null@7 astore@12 nop@13 iload@10 ireturn@11")
	a := Analyze(f, code)
	expect(t, "slot 2 in the two copies", []cf.Kind{a.LocalsAt(2).Kind(2), a.LocalsAt(9).Kind(2)}, "[reference int]")
}

func TestLeavingASubroutineByExceptionRejoinsTheCaller(t *testing.T) {
	_, code, origins := inlined(t, func(m *cf.MethodBuilder) {
		top, sub := m.Here(), m.NewLabel()
		m.Branch(cf.Jsr, sub)
		m.Op(cf.Return)
		m.Bind(sub)
		m.Op(cf.Astore3)
		start := m.Here()
		m.Local(cf.Ret, 3)
		m.Catch(start, m.Here(), m.Here(), 0)
		m.Op(cf.Pop)
		m.Branch(cf.Goto, top)
	})
	expect(t, "code", listing(code, origins), "aconst_null@0 astore@4 nop@5 return@3 pop@7 goto@8>0")
	expect(t, "handlers", code.Handlers, "[{2 3 4 0}]")
}

func TestInliningLargeCode(t *testing.T) {
	calls := func(n int) func(m *cf.MethodBuilder) {
		return func(m *cf.MethodBuilder) {
			top, sub := m.Here(), m.NewLabel()
			for range n {
				m.Branch(cf.Jsr, sub)
			}
			m.Branch(cf.Goto, top)
			m.Bind(sub)
			m.Op(cf.Astore0)
			m.Raw(make([]byte, 10_000)...)
			m.Local(cf.Ret, 0)
		}
	}
	_, code, _ := inlined(t, calls(4))
	expect(t, "last instruction", cf.Opcode(code.Bytecode[len(code.Bytecode)-5]), "goto_w")
	if _, _, err := InlineSubroutines(build(t, calls(7))); !errors.Is(err, cf.ErrCodeTooLarge) {
		t.Errorf("got %v", err)
	}
}
