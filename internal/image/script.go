package image

import (
	"fmt"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// scriptClass is the class that the warm-up runs as.
const scriptClass = "jdk/internal/misc/BromoWarmUp"

// script writes straight-line bytecode from terse signatures, in which a class is named in angle
// brackets and may leave out "java/lang/": "<String>.charAt(I)C", "<java/util/List>.get(I)<Object>".
type script struct {
	*classfile.MethodBuilder
	class   *classfile.Builder
	lambdas int
}

// scriptSlots bounds the operands and the locals of every method.
const scriptSlots = 16

const publicStatic = classfile.AccPublic | classfile.AccStatic

func newScript() *script {
	class := classfile.NewBuilder(scriptClass, "java/lang/Object")
	return &script{class: class, MethodBuilder: class.AddMethod(publicStatic, "main", expand("([<String>)V"), scriptSlots, scriptSlots)}
}

// expand turns the classes in a terse descriptor into ordinary ones. "<>" is the script's own.
func expand(terse string) string {
	before, rest, found := strings.Cut(terse, "<")
	if !found {
		return terse
	}
	class, rest, _ := strings.Cut(rest, ">")
	if class == "" {
		class = scriptClass
	} else if !strings.Contains(class, "/") {
		class = "java/lang/" + class
	}
	return before + "L" + class + ";" + expand(rest)
}

func className(terse string) string { return classfile.ClassNameOf(expand(terse)) }

// split takes a terse signature apart. The name "new" stands for a constructor.
func split(signature string) (class, name, descriptor string) {
	class, member, _ := strings.Cut(signature, ".")
	name, descriptor, _ = strings.Cut(member, "(")
	if name == "new" {
		name = "<init>"
	}
	return className(class), name, expand("(" + descriptor)
}

func (s *script) ref(tag classfile.Tag, signature string) uint16 {
	class, name, descriptor := split(signature)
	return s.class.Ref(tag, class, name, descriptor)
}

func (s *script) invoke(op classfile.Opcode, signature string) {
	class, name, descriptor := split(signature)
	s.Invoke(op, class, name, descriptor)
}

func (s *script) callStatic(signature string)    { s.invoke(classfile.Invokestatic, signature) }
func (s *script) callVirtual(signature string)   { s.invoke(classfile.Invokevirtual, signature) }
func (s *script) callInterface(signature string) { s.invoke(classfile.Invokeinterface, signature) }

func (s *script) callInterfaceStatic(signature string) {
	s.Indexed(classfile.Invokestatic, s.ref(classfile.TagInterfaceMethodref, signature))
}

// construct makes an object with its constructor of no parameters.
func (s *script) construct(class string) {
	s.Type(classfile.New, className(class))
	s.Op(classfile.Dup)
	s.invoke(classfile.Invokespecial, class+".new()V")
}

// callDynamic links a site with a bootstrap method, given without the three parameters that all have.
func (s *script) callDynamic(bootstrap, name, descriptor string, arguments ...uint16) {
	bootstrap = strings.Replace(bootstrap, "(", "(<java/lang/invoke/MethodHandles$Lookup><String>", 1)
	handle := s.class.MethodHandle(classfile.RefInvokeStatic, s.ref(classfile.TagMethodref, bootstrap))
	site := s.class.Dynamic(classfile.TagInvokeDynamic, s.class.AddBootstrap(handle, arguments...), name, expand(descriptor))
	s.Indexed(classfile.Invokedynamic, site, 0, 0)
}

// pushSamples pushes a value for each parameter of a descriptor.
func (s *script) pushSamples(descriptor string) {
	for parameter := range classfile.Parameters(expand(descriptor)) {
		pushSample(s.MethodBuilder, parameter)
	}
}

// pushSample pushes one, or a string, and returns the instruction that would return it.
func pushSample(m *classfile.MethodBuilder, descriptor string) classfile.Opcode {
	switch classfile.KindOf(descriptor) {
	case classfile.Void:
		return classfile.Return
	case classfile.Reference:
		m.LdcString("sample")
		return classfile.Areturn
	case classfile.Long:
		m.Op(classfile.Lconst1)
		return classfile.Lreturn
	case classfile.Double:
		m.Op(classfile.Dconst1)
		return classfile.Dreturn
	}
	m.Push(1)
	return classfile.Ireturn
}

// addSampler adds a static method that returns a sample.
func (s *script) addSampler(name, descriptor string) {
	m := s.class.AddMethod(publicStatic, name, descriptor, scriptSlots, scriptSlots)
	m.Op(pushSample(m, classfile.ReturnType(descriptor)))
}

// pushLambda pushes an implementation of an interface's method that has captured samples, and returns one.
func (s *script) pushLambda(method, captured string) {
	_, _, descriptor := split(method)
	s.lambdas++
	name, body := fmt.Sprint("lambda$", s.lambdas), "("+expand(captured)+descriptor[1:]
	s.addSampler(name, body)
	s.pushSamples("(" + captured + ")V")
	s.pushFunction(method, captured, classfile.RefInvokeStatic, s.class.Ref(classfile.TagMethodref, scriptClass, name, body), descriptor)
}

// pushFunction turns captured values on the stack into an implementation of an interface's method.
func (s *script) pushFunction(method, captured string, kind classfile.RefKind, target uint16, instantiated string) {
	class, name, descriptor := split(method)
	const methodType = "<java/lang/invoke/MethodType>"
	s.callDynamic("<java/lang/invoke/LambdaMetafactory>.metafactory("+methodType+methodType+"<java/lang/invoke/MethodHandle>"+methodType+")"+callSite,
		name, "("+captured+")<"+class+">",
		s.class.MethodType(descriptor), s.class.MethodHandle(kind, target), s.class.MethodType(expand(instantiated)))
}

const callSite = "<java/lang/invoke/CallSite>"
