package classfile

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"
)

func mustBytes(t testing.TB, b *Builder) []byte {
	t.Helper()
	data, err := b.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %#v, want %#v", what, got, want)
	}
}

// sample has one of nearly everything.
func sample() *Builder {
	b := NewBuilder("p/Sample", ObjectName)
	b.AddInterface("java/lang/Runnable")
	b.AddField(AccStatic|AccFinal, "BIG", "J", Attribute{AttrConstantValue, U2(b.Long(math.MinInt64))})
	annotations := slices.Concat(
		U2(2, b.Utf8("LFirst;"), 1, b.Utf8("value")), []byte{'['}, U2(1), []byte{'e'}, U2(1, 1),
		U2(b.Utf8("LSecond;"), 0))
	b.AddField(0, "items", "Ljava/util/List;",
		Attribute{AttrSignature, U2(b.Utf8("Ljava/util/List<TT;>;"))}, Attribute{AttrRuntimeVisibleAnnotations, annotations})

	m := b.AddMethod(AccStatic, "twice", "(I)I", 2, 1)
	m.Line(10)
	start := m.Here()
	m.Op(Iload0, Iconst2)
	m.Line(12)
	m.Line(13)
	m.Op(Imul, Ireturn)
	m.Catch(start, m.Here(), start, b.Class("java/lang/Error"))
	m.Variable(LocalVariable{Start: 0, End: 3, Name: "n", Descriptor: "I"})
	m.Attributes = []Attribute{
		{AttrExceptions, U2(1, b.Class("java/lang/Error"))},
		{AttrMethodParameters, append([]byte{1}, U2(b.Utf8("n"), uint16(AccFinal))...)},
	}
	b.AddMethod(AccNative, "run", "()V", 0, 0)

	b.Dynamic(TagInvokeDynamic, b.AddBootstrap(b.MethodHandle(RefInvokeStatic, b.Ref(TagMethodref, "p/Boot", "link", "()V")), b.Int(7)), "go", "()V")
	b.AddAttribute(AttrSourceFile, U2(b.Utf8("Sample.java")))
	b.AddAttribute(AttrInnerClasses, U2(1, b.Class("p/Sample$In"), b.Class("p/Sample"), b.Utf8("In"), uint16(AccStatic)))
	b.AddAttribute(AttrEnclosingMethod, U2(b.Class("p/Outer"), b.NameAndType("make", "()V")))
	b.AddAttribute(AttrNestMembers, U2(1, b.Class("p/Sample$In")))
	b.AddAttribute(AttrPermittedSubclasses, U2(1, b.Class("p/Sample$In")))
	b.AddAttribute(AttrRecord, U2(1, b.Utf8("x"), b.Utf8("I"), 0))
	return b
}

func TestWhatIsBuiltReadsBack(t *testing.T) {
	b := sample()
	float, double, text, methodType := b.Float(1.5), b.Double(-0.25), b.StringValue("hi"), b.MethodType("()V")
	f, err := ParseChecked(mustBytes(t, b), CheckOptions{Name: "p/Sample"})
	if err != nil {
		t.Fatal(err)
	}
	pool, inner := &f.Pool, b.Class("p/Sample$In")
	equal(t, "names", []string{f.Name(), f.SuperName(), pool.ClassName(f.Interfaces[0]), f.SourceFile()},
		[]string{"p/Sample", ObjectName, "java/lang/Runnable", "Sample.java"})
	equal(t, "constants", []any{pool.Float(float), pool.Double(double), pool.StringValue(text), pool.MethodType(methodType)},
		[]any{float32(1.5), -0.25, "hi", "()V"})
	equal(t, "slot after a double", pool.Tag(double+1), TagInvalid)
	equal(t, "BIG", pool.Long(f.ConstantValue(f.Field("BIG", "J"))), math.MinInt64)
	equal(t, "signature", f.Signature(f.Fields[1].Attributes), "Ljava/util/List<TT;>;")
	equal(t, "annotations", slices.Collect(f.AnnotationTypes(f.Fields[1].Attributes)), []string{"LFirst;", "LSecond;"})
	equal(t, "inner classes", f.InnerClasses(), []InnerClass{{inner, f.ThisClass, "In", AccStatic}})
	equal(t, "nest", [][]uint16{f.NestMembers(), f.PermittedSubclasses(), {f.NestHost()}}, [][]uint16{{inner}, {inner}, {0}})
	enclosing, _ := f.EnclosingMethod()
	equal(t, "enclosing method", enclosing, EnclosingMethod{b.Class("p/Outer"), "make", "()V"})
	components, isRecord := f.RecordComponents()
	equal(t, "record", isRecord && components[0].Name == "x", true)

	bootstrap := f.BootstrapMethods()[0]
	kind, ref := pool.MethodHandle(bootstrap.MethodHandle)
	equal(t, "bootstrap", []any{kind, pool.Ref(ref), pool.Int(bootstrap.Arguments[0])},
		[]any{RefInvokeStatic, Ref{b.Class("p/Boot"), "p/Boot", "link", "()V"}, int32(7)})

	twice := f.Method("twice", "(I)I")
	code := f.Code(twice)
	equal(t, "bytecode", code.Bytecode, []byte{0x1A, 0x05, 0x68, 0xAC})
	equal(t, "handlers", code.Handlers, []Handler{{0, 4, 0, f.Exceptions(twice)[0]}})
	equal(t, "lines", []int{f.LineNumber(code, 1), f.LineNumber(code, 2), f.LineNumber(code, 3), f.LineNumber(code, 4)}, []int{10, 12, 13, -1})
	equal(t, "variables", []string{f.LocalVariableName(code, 0, 2), f.LocalVariableName(code, 0, 3)}, []string{"n", ""})
	parameters, _ := f.MethodParameters(twice)
	equal(t, "parameters", parameters, []MethodParameter{{b.Utf8("n"), "n", AccFinal}})
	equal(t, "native code", f.Code(f.Method("run", "()V")), nil)
}

func TestParseAllocatesOnlyItsTables(t *testing.T) {
	data := mustBytes(t, sample())
	// The File, the pool's offsets, the interfaces, the fields and the methods.
	var f *File // kept, or it would stay on the stack
	equal(t, "allocations", testing.AllocsPerRun(10, func() { f, _ = Parse(data) }), 5)
	equal(t, "bytes", f.Bytes, data)
}

func TestOldClassesGetImpliedFlags(t *testing.T) {
	b := NewBuilder("Old", ObjectName)
	b.Major, b.Access = Java1, AccInterface
	b.AddMethod(0, ClassInitializerName, "()V", 0, 0).Op(Return)
	f, err := ParseChecked(mustBytes(t, b), CheckOptions{})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "flags", []AccessFlags{f.Access, f.Methods[0].Access}, []AccessFlags{AccInterface | AccAbstract, AccStatic})
}

func TestDescriptors(t *testing.T) {
	const descriptor = "(J[[DLodd)name;Z)[Ljava/lang/String;"
	equal(t, "parameters", slices.Collect(Parameters(descriptor)), []string{"J", "[[D", "Lodd)name;", "Z"})
	equal(t, "slots", ParameterSlots(descriptor), 5)
	equal(t, "result", SourceName(ReturnType(descriptor)), "java.lang.String[]")
	equal(t, "source", SourceParameters(descriptor), "long, double[][], odd)name, boolean")
	equal(t, "void", SourceName(ReturnType("()V")), "void")
	equal(t, "newarray", []Kind{NewarrayKind(3), NewarrayKind(4), NewarrayKind(11), NewarrayKind(12)}, []Kind{Void, Boolean, Long, Void})
}

func TestModifiedUTF8(t *testing.T) {
	const text, modified = "a\x00é€😀", "a\xC0\x80\xC3\xA9\xE2\x82\xAC\xED\xA0\xBD\xED\xB8\x80"
	equal(t, "encoded", FromGoString(text), modified)
	equal(t, "decoded", ToGoString(modified), text)
	equal(t, "units", ToUTF16(modified), []uint16{'a', 0, 0xE9, 0x20AC, 0xD83D, 0xDE00})
	equal(t, "lone surrogate", ToUTF16(FromUTF16([]uint16{0xD800})), []uint16{0xD800})
}

func TestAssembleAndDecode(t *testing.T) {
	var a Assembler
	top, end := a.Here(), a.NewLabel()
	a.Local(Dload, 3)
	a.Local(Astore, 300)
	a.Iinc(1, -200)
	a.Push(-1)
	a.Push(-129)
	a.Indexed(Ldc, 256)
	a.Branch(Ifnull, top)
	a.Switch(Tableswitch, end, []SwitchCase{{-1, top}, {1, top}})
	a.Bind(end)
	a.Raw(byte(Sipush), 0)
	code, err := a.Assemble()
	if err != nil {
		t.Fatal(err)
	}
	decoded := slices.Collect(Instructions(code.Bytecode))
	equal(t, "instructions", decoded, []Instruction{
		{Op: Dload, BCI: 0, Next: 1, Local: 3},
		{Op: Astore, BCI: 1, Next: 5, Local: 300},
		{Op: Iinc, BCI: 5, Next: 11, Local: 1, Value: -200},
		{Op: IconstM1, BCI: 11, Next: 12, Value: -1},
		{Op: Sipush, BCI: 12, Next: 15, Value: -129},
		{Op: Ldc, BCI: 15, Next: 18, Index: 256},
		{Op: Ifnull, BCI: 18, Next: 21, Target: 0},
		{Op: Tableswitch, BCI: 21, Next: 48, Target: 48},
		{Op: Illegal, BCI: 48, Next: 50},
	})
	equal(t, "targets", slices.Collect(decoded[7].Targets(code.Bytecode)), []int{48, 0, 48, 0})
}

func TestFarBranches(t *testing.T) {
	assemble := func(far bool) (*Code, error) {
		a := Assembler{Far: far}
		end := a.NewLabel()
		a.Branch(Iflt, end)
		a.Raw(bytes.Repeat([]byte{byte(Nop)}, 40_000)...)
		a.Bind(end)
		return a.Assemble()
	}
	if _, err := assemble(false); !errors.Is(err, ErrBranchTooFar) {
		t.Fatalf("got %v", err)
	}
	code, err := assemble(true)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "test", Decode(code.Bytecode, 0), Instruction{Op: Ifge, Next: 3, Target: 8})
	equal(t, "jump", Decode(code.Bytecode, 3), Instruction{Op: Goto, BCI: 3, Next: 8, Target: 40_008})
}

// FuzzParse checks that no accessor panics, even on a file that has not been checked.
func FuzzParse(f *testing.F) {
	f.Add(mustBytes(f, sample()))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, checkErr := ParseChecked(data, CheckOptions{})
		file, err := Parse(data)
		if err != nil {
			if checkErr == nil {
				t.Fatalf("the format is good, but: %v", err)
			}
			return
		}
		for i := range uint16(file.Pool.Len()) {
			pool := &file.Pool
			pool.MethodHandle(i)
			pool.Dynamic(i)
			_, _, _ = pool.Ref(i), pool.Long(i), pool.ConstantKind(i)
			SourceName(ReturnType(pool.Utf8(i)))
			ToGoString(SourceParameters(pool.Utf8(i)))
		}
		file.RecordComponents()
		_, _ = file.InnerClasses(), file.BootstrapMethods()
		for _, m := range slices.Concat(file.Fields, file.Methods) {
			_ = slices.Collect(file.AnnotationTypes(m.Attributes))
			file.MethodParameters(&m)
			if code := file.Code(&m); code != nil {
				_, _ = file.LineNumber(code, 1), file.LocalVariableName(code, 0, 1)
				for in := range Instructions(code.Bytecode) {
					in.StackEffect(&file.Pool)
					_ = slices.Collect(in.Targets(code.Bytecode))
				}
			}
		}
	})
}

func TestOutlineMakesTheSameFile(t *testing.T) {
	for _, b := range []*Builder{sample(), NewBuilder("Empty", "java/lang/Object")} {
		parsed, err := Parse(mustBytes(t, b))
		if err != nil {
			t.Fatal(err)
		}
		outlined := FromOutline(parsed.Bytes, parsed.Outline())
		whole := *outlined
		whole.Fields, whole.Methods, whole.outline = []Member{}, []Member{}, nil
		for _, m := range parsed.Fields {
			whole.Fields = append(whole.Fields, *outlined.Field(m.Name, m.Descriptor))
		}
		for i := range outlined.AllMethods().Len() {
			whole.Methods = append(whole.Methods, *outlined.AllMethods().At(i))
		}
		equal(t, "the file", fmt.Sprintf("%+v", &whole), fmt.Sprintf("%+v", parsed))
		equal(t, "a method that is not there", outlined.Method("absent", "()V"), nil)
	}
}
