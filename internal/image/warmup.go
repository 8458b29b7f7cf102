package image

import (
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// warmUp uses the language features that start slowly, so that the image has the library's machinery
// for them initialised and linked. It must leave no trace that a program could rely on: so it makes
// no proxy and no thread, whose names are numbered. It formats nothing, which fixes the locale, and
// runs no sort, which reads a property that a program may yet set.
func warmUp(t *vm.Thread) error {
	s := newScript()
	for _, exercise := range []func(){
		s.useLambdas, s.useConcatenation, s.useRecords, s.useSwitches, s.useReflection, s.useStreams, s.useComparators, s.useRanges, s.usePatterns,
	} {
		exercise()
	}
	s.Op(classfile.Return)
	bytes, err := s.class.Bytes()
	if err != nil {
		return err
	}
	if _, err := t.DefineClass(vm.Definition{Loader: t.VM.BootLoader(), Name: scriptClass, Bytes: bytes}); err != nil {
		return err
	}
	if _, err := t.CallStatic(scriptClass, "main", expand("([<String>)V"), 0); err != nil {
		return err
	}
	return usePrinting(t)
}

// usePrinting prints to a stream that is built as System.out is, whose own encoder must stay fresh.
func usePrinting(t *vm.Thread) error {
	p := &patcher{t: t}
	sink := t.Hold(p.construct("java/io/ByteArrayOutputStream", "()V").Ref())
	defer sink.Release()
	encoding := p.property("stdout.encoding")
	stream := t.Hold(p.call(system, "newPrintStream", expand("(<java/io/OutputStream><String>)<java/io/PrintStream>"), sink.Value(), vm.Object(encoding)).Ref())
	if text := p.text("sample"); p.err == nil {
		_, p.err = t.CallVirtual("println", expand("(<String>)V"), stream.Value(), text)
	}
	return p.err
}

// The methods of the functional interfaces.
const (
	runnable  = "<Runnable>.run()V"
	supplier  = "<java/util/function/Supplier>.get()<Object>"
	function  = "<java/util/function/Function>.apply(<Object>)<Object>"
	predicate = "<java/util/function/Predicate>.test(<Object>)Z"
	consumer  = "<java/util/function/Consumer>.accept(<Object>)V"
	toInt     = "<java/util/function/ToIntFunction>.applyAsInt(<Object>)I"
)

// useLambdas covers the common shapes of captured values, each of which has its own lambda forms.
func (s *script) useLambdas() {
	for _, captured := range []string{
		"", "<Object>", "<Object><Object>", "<Object><Object><Object>", "<Object><Object><Object><Object>",
		"I", "J", "<Object>I", "I<Object>", "<Object>J", "<Object><Object>I",
	} {
		s.pushLambda(runnable, captured)
		s.callInterface(runnable)
	}
	s.pushFunction(function, "", classfile.RefInvokeVirtual, s.ref(classfile.TagMethodref, "<String>.length()I"), "(<String>)<Integer>")
	s.pushFunction(toInt, "", classfile.RefInvokeInterface, s.ref(classfile.TagInterfaceMethodref, "<java/util/List>.size()I"), "(<java/util/List>)I")
	s.pushFunction(supplier, "", classfile.RefNewInvokeSpecial, s.ref(classfile.TagMethodref, "<java/util/ArrayList>.new()V"), "()<Object>")
	s.Op(classfile.Pop, classfile.Pop, classfile.Pop)
}

func (s *script) useConcatenation() {
	for _, operands := range []string{
		"<String>", "I", "J", "C", "D", "Z", "<String><String>", "<Object><Object>", "<Object>I", "I<Object>", "II", "<Object>J",
		"<Object><Object><Object>", "<Object><Object><Object><Object>",
	} {
		descriptor := "(" + operands + ")<String>"
		count := len(slices.Collect(classfile.Parameters(expand(descriptor))))
		s.pushSamples(descriptor)
		s.callDynamic("<java/lang/invoke/StringConcatFactory>.makeConcatWithConstants(<java/lang/invoke/MethodType><String>[<Object>)"+callSite,
			"concat", descriptor, s.class.StringValue(strings.Repeat("=\x01", count)+"."))
		s.Op(classfile.Pop)
	}
}

// useRecords gives the script's class the methods of a record with a field of each common type.
func (s *script) useRecords() {
	constructor := s.class.AddMethod(classfile.AccPublic, "<init>", "()V", 1, 1)
	constructor.Op(classfile.Aload0)
	constructor.Invoke(classfile.Invokespecial, "java/lang/Object", "<init>", "()V")
	constructor.Op(classfile.Return)

	var getters []uint16
	names := []string{"text", "count", "total", "share", "flag"}
	for i, descriptor := range []string{expand("<String>"), "I", "J", "D", "Z"} {
		s.class.AddField(classfile.AccPublic, names[i], descriptor)
		getters = append(getters, s.class.MethodHandle(classfile.RefGetField, s.class.Ref(classfile.TagFieldref, scriptClass, names[i], descriptor)))
	}
	for _, fields := range []int{2, len(names)} {
		arguments := append([]uint16{s.class.Class(scriptClass), s.class.StringValue(strings.Join(names[:fields], ";"))}, getters[:fields]...)
		for _, method := range [][2]string{{"toString", "(<>)<String>"}, {"hashCode", "(<>)I"}, {"equals", "(<><Object>)Z"}} {
			for range classfile.Parameters(expand(method[1])) {
				s.construct("<>")
			}
			s.callDynamic("<java/lang/runtime/ObjectMethods>.bootstrap(<java/lang/invoke/TypeDescriptor><Class><String>[<java/lang/invoke/MethodHandle>)<Object>",
				method[0], method[1], arguments...)
			s.Op(classfile.Pop)
		}
	}
}

func (s *script) useSwitches() {
	s.LdcString("sample")
	s.Push(0)
	s.callDynamic("<java/lang/runtime/SwitchBootstraps>.typeSwitch(<java/lang/invoke/MethodType>[<Object>)"+callSite, "typeSwitch", "(<Object>I)I",
		s.class.Class("java/lang/Integer"), s.class.StringValue("label"), s.class.Class("java/lang/String"))
	s.Op(classfile.Pop)
}

// useReflection reflects only on the script's class, since the library's annotations would be made into proxies.
func (s *script) useReflection() {
	own := func() { s.Indexed(classfile.Ldc, s.class.Class(scriptClass)) }
	s.addSampler("reflected", expand("()<Object>"))
	own()
	s.LdcString("reflected")
	s.Op(classfile.AconstNull)
	s.callVirtual("<Class>.getDeclaredMethod(<String>[<Class>)<java/lang/reflect/Method>")
	s.Op(classfile.AconstNull, classfile.AconstNull)
	s.callVirtual("<java/lang/reflect/Method>.invoke(<Object>[<Object>)<Object>")

	own()
	s.LdcString("text")
	s.callVirtual("<Class>.getDeclaredField(<String>)<java/lang/reflect/Field>")
	own()
	s.Op(classfile.AconstNull)
	s.callVirtual("<Class>.getDeclaredConstructor([<Class>)<java/lang/reflect/Constructor>")
	s.Op(classfile.AconstNull)
	s.callVirtual("<java/lang/reflect/Constructor>.newInstance([<Object>)<Object>")
	s.callVirtual("<java/lang/reflect/Field>.get(<Object>)<Object>")
	s.Op(classfile.Pop, classfile.Pop)
}

// useStreams links the library's own lambdas, which every program shares.
func (s *script) useStreams() {
	const (
		stream     = "<java/util/stream/Stream>"
		collector  = "<java/util/stream/Collector>"
		collectors = "<java/util/stream/Collectors>"
		mapper     = "<java/util/function/Function>"
	)
	pushStream := func() {
		s.pushSamples("(<Object><Object>)V")
		s.callInterfaceStatic("<java/util/List>.of(<Object><Object>)<java/util/List>")
		s.callInterface("<java/util/List>.stream()" + stream)
	}
	collect := func(factory string, functions int) {
		pushStream()
		s.callInterface(stream + ".distinct()" + stream)
		for range functions {
			s.callInterfaceStatic(mapper + ".identity()" + mapper)
		}
		s.callStatic(collectors + "." + factory + collector)
		s.callInterface(stream + ".collect(" + collector + ")<Object>")
		s.Op(classfile.Pop)
	}
	for _, factory := range []string{"toList()", "toSet()", "joining()", "counting()"} {
		collect(factory, 0)
	}
	collect("groupingBy("+mapper+")", 1)
	collect("toMap("+mapper+mapper+")", 2)

	pushStream()
	s.pushLambda(predicate, "")
	s.callInterface(stream + ".filter(<java/util/function/Predicate>)" + stream)
	s.pushLambda(function, "")
	s.callInterface(stream + ".map(" + mapper + ")" + stream)
	s.callInterface(stream + ".toList()<java/util/List>")

	pushStream()
	s.pushLambda(toInt, "")
	s.callInterface(stream + ".mapToInt(<java/util/function/ToIntFunction>)<java/util/stream/IntStream>")
	s.callInterface("<java/util/stream/IntStream>.sum()I")

	pushStream()
	s.callInterface(stream + ".findFirst()<java/util/Optional>")
	s.Op(classfile.Pop, classfile.Pop, classfile.Pop)
}

func (s *script) useComparators() {
	const order = "<java/util/Comparator>"
	s.pushLambda(function, "")
	s.callInterfaceStatic(order + ".comparing(<java/util/function/Function>)" + order)
	s.pushLambda(toInt, "")
	s.callInterfaceStatic(order + ".comparingInt(<java/util/function/ToIntFunction>)" + order)
	s.callInterface(order + ".reversed()" + order)
	s.Op(classfile.Pop, classfile.Pop)
}

func (s *script) useRanges() {
	const (
		ints   = "<java/util/stream/IntStream>"
		stream = "<java/util/stream/Stream>"
	)
	s.Push(0)
	s.Push(2)
	s.callInterfaceStatic(ints + ".range(II)" + ints)
	s.callInterface(ints + ".boxed()" + stream)
	s.Op(classfile.Lconst1)
	s.callInterface(stream + ".limit(J)" + stream)
	s.pushLambda(consumer, "")
	s.callInterface(stream + ".forEach(<java/util/function/Consumer>)V")
}

// usePatterns links the lambdas that regular expressions are made of.
func (s *script) usePatterns() {
	s.LdcString("a 1")
	s.LdcString(`^(\w+|[^a-z,]|[.;])\s*-?\d.*$`)
	s.callVirtual("<String>.matches(<String>)Z")
	s.Op(classfile.Pop)
}
