package callsite

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// The flags of LambdaMetafactory.altMetafactory.
const (
	flagSerializable = 1 << iota
	flagMarkers
	flagBridges
)

// lambda is a function object's class, as LambdaMetafactory specifies it.
type lambda struct {
	*site
	// erased holds the forms of the interface's method, bridges last. actual is the type that calls are checked against.
	erased []signature
	actual signature
	body   target

	interfaces   []*vm.Class
	serializable bool
}

// target is the method that a lambda calls. Its signature is that of a handle: a receiver is a parameter.
type target struct {
	signature
	kind   classfile.RefKind
	named  *vm.Class
	method *vm.Method
}

func (s *site) planLambda(hasFlags bool) (adapter *vm.Adapter, err error) {
	l := &lambda{site: s, erased: make([]signature, 1), interfaces: []*vm.Class{s.typ.result}}
	if l.erased[0], err = s.takeSignature(); err != nil {
		return nil, err
	}
	if l.body, err = s.takeTarget(); err != nil {
		return nil, err
	}
	if l.actual, err = s.takeSignature(); err == nil && hasFlags {
		err = l.takeExtras()
	}
	if err != nil {
		return nil, err
	}
	if !l.isValid() {
		return nil, errUnusual
	}
	adapter = s.adapter("$$Lambda", l.write)
	adapter.Nestmate = true
	return adapter, nil
}

func (s *site) takeTarget() (body target, err error) {
	index, err := s.take(classfile.TagMethodHandle)
	if err != nil {
		return body, err
	}
	kind, member := s.pool.MethodHandle(index)
	ref := s.pool.Ref(member)
	if body.named, err = s.caller.ResolveClass(s.t, ref.ClassIndex); err != nil {
		return body, err
	}
	if kind < classfile.RefInvokeVirtual || body.named.IsArray() || body.named.IsInterface() != (s.pool.Tag(member) == classfile.TagInterfaceMethodref) {
		return body, errUnusual
	}
	if body.signature, err = s.resolve(ref.Descriptor); err != nil {
		return body, err
	}
	if err := s.t.Link(body.named); err != nil {
		return body, err
	}
	body.kind = kind
	if body.method, err = body.named.FindMethod(s.t, s.caller, ref.Name, ref.Descriptor); err != nil || !s.canForward(body) {
		s.t.Pending = 0 // the library fails in the same way, and has its own words for it
		return body, errUnusual
	}
	if kind == classfile.RefNewInvokeSpecial {
		body.result = body.named
	} else if kind != classfile.RefInvokeStatic {
		body.params = slices.Insert(body.params, 0, body.named)
	}
	return body, nil
}

// canForward reports whether a nestmate of the caller can make the call with an ordinary instruction.
func (s *site) canForward(body target) bool {
	m := body.method
	return m.IsStatic() == (body.kind == classfile.RefInvokeStatic) && m.Descriptor == body.descriptor &&
		(body.kind != classfile.RefInvokeSpecial || m.Class == s.caller && body.named == s.caller && m.Access.Has(classfile.AccPrivate)) &&
		(!m.Access.Has(classfile.AccProtected) || s.caller.SamePackage(m.Class)) &&
		m.Hints()&vm.CallerSensitive == 0 && vm.PackageName(m.Class.Name) != "java/lang/invoke"
}

// takeExtras reads what altMetafactory has beyond metafactory.
func (l *lambda) takeExtras() error {
	flags, err := l.takeInt()
	l.serializable = flags&flagSerializable != 0
	if err == nil && flags&flagMarkers != 0 {
		l.interfaces, err = appendCounted(l.site, l.interfaces, l.takeClass)
	}
	if err == nil && flags&flagBridges != 0 {
		l.erased, err = appendCounted(l.site, l.erased, l.takeSignature)
	}
	if err == nil && l.serializable && !slices.ContainsFunc(l.interfaces, isSerializable) {
		l.interfaces = append(l.interfaces, l.t.VM.Known.Serializable)
	}
	return err
}

func appendCounted[T any](s *site, list []T, take func() (T, error)) ([]T, error) {
	count, err := s.takeInt()
	if count < 0 {
		return nil, errUnusual
	}
	for ; err == nil && count > 0; count-- {
		var item T
		item, err = take()
		list = append(list, item)
	}
	return list, err
}

func isSerializable(c *vm.Class) bool { return c.IsSubtypeOf(c.VM.Known.Serializable) }

// isValid applies the linkage invariants of LambdaMetafactory, or stricter ones.
func (l *lambda) isValid() bool {
	captured, body := l.typ.params, l.body
	for i, c := range l.interfaces {
		if !c.IsInterface() || slices.Index(l.interfaces, c) != i || c.File.PermittedSubclasses() != nil || isSerializable(c) && !l.serializable {
			return false
		}
	}
	for i, form := range l.erased {
		if !slices.EqualFunc(l.actual.params, form.params, (*vm.Class).IsSubtypeOf) || !l.actual.result.IsSubtypeOf(form.result) ||
			slices.IndexFunc(l.erased, func(other signature) bool { return other.descriptor == form.descriptor }) != i {
			return false
		}
	}
	if len(captured)+len(l.actual.params) != len(body.params) || strings.ContainsAny(l.name, "<>") ||
		l.serializable && body.method.Class != body.named {
		return false
	}
	hasReceiver := body.kind != classfile.RefInvokeStatic && body.kind != classfile.RefNewInvokeSpecial
	for i, given := range slices.Concat(captured, l.actual.params) {
		wanted := body.params[i]
		if i == 0 && hasReceiver && !given.IsSubtypeOf(wanted) || i < len(captured) && given != wanted && (i > 0 || !hasReceiver) || !l.adapts(given, wanted) {
			return false
		}
	}
	from, to := body.result, l.actual.result
	return to.Primitive == classfile.Void || !from.IsPrimitive() && unboxed(from) == classfile.Reference || l.adapts(from, to)
}

// adapts reports whether a value converts to another type with no check that could fail.
func (l *lambda) adapts(from, to *vm.Class) bool {
	switch {
	case from.Primitive == classfile.Void:
		return false
	case from.IsPrimitive() && to.IsPrimitive():
		return from.Primitive.WidensTo(to.Primitive)
	case from.IsPrimitive():
		box, err := l.t.BootClass(vm.BoxName(from.Primitive))
		return err == nil && box.IsSubtypeOf(to)
	case to.IsPrimitive():
		return unboxed(from).WidensTo(to.Primitive)
	}
	return from.IsSubtypeOf(to)
}

func capture(i int) string { return "arg$" + strconv.Itoa(i+1) }

func (l *lambda) write(class *classfile.Builder, name string) {
	for _, c := range l.interfaces {
		class.AddInterface(c.Name)
	}
	slots := classfile.ParameterSlots(l.descriptor)
	constructorType := l.descriptor[:strings.LastIndexByte(l.descriptor, ')')+1] + "V"
	constructor := method{class.AddMethod(classfile.AccPrivate, "<init>", constructorType, 3, 1+slots)}
	constructor.Op(classfile.Aload0)
	constructor.Invoke(classfile.Invokespecial, object, "<init>", "()V")
	slot := 1
	for i, c := range l.typ.params {
		class.AddField(classfile.AccPrivate|classfile.AccFinal, capture(i), c.Descriptor())
		constructor.Op(classfile.Aload0)
		slot = constructor.load(c.Primitive, slot)
		constructor.Field(classfile.Putfield, name, capture(i), c.Descriptor())
	}
	constructor.Op(classfile.Return)

	access := classfile.AccPublic
	for _, form := range l.erased {
		const deepest = 4 // beyond the arguments: a new object twice, and a long that is converted
		l.forward(class, name, method{class.AddMethod(access, l.name, form.descriptor, 2*len(l.body.params)+deepest, 1+2*len(form.params))}, form)
		access |= classfile.AccBridge
	}
	if l.serializable {
		l.writeReplacement(class, name)
	}

	factory := l.entry(class, 2+slots, 0)
	if slots == 0 {
		class.AddField(classfile.AccPrivate|classfile.AccStatic|classfile.AccFinal, vm.AdapterInstance, classfile.Reference.Descriptor())
		factory.Field(classfile.Getstatic, name, vm.AdapterInstance, classfile.Reference.Descriptor())
		factory.cast(name) // for saved code, which cannot see the object
	} else {
		factory.Type(classfile.New, name)
		factory.Op(classfile.Dup)
		slot = 0
		for _, c := range l.typ.params {
			slot = factory.load(c.Primitive, slot)
		}
		factory.Invoke(classfile.Invokespecial, name, "<init>", constructorType)
	}
	factory.Op(classfile.Areturn)
}

func (l *lambda) loadCapture(m method, name string, i int) {
	m.Op(classfile.Aload0)
	m.Field(classfile.Getfield, name, capture(i), l.typ.params[i].Descriptor())
}

// forward writes one form of the interface's method.
func (l *lambda) forward(class *classfile.Builder, name string, m method, form signature) {
	body := l.body
	if body.kind == classfile.RefNewInvokeSpecial {
		m.Type(classfile.New, body.named.Name)
		m.Op(classfile.Dup)
	}
	for i := range l.typ.params {
		l.loadCapture(m, name, i)
	}
	slot := 1
	for i, declared := range form.params {
		slot = m.load(declared.Primitive, slot)
		m.convert(declared, l.actual.params[i])
		m.convert(l.actual.params[i], body.params[len(l.typ.params)+i])
	}
	switch holder := body.named; {
	case body.kind == classfile.RefNewInvokeSpecial:
		m.Invoke(classfile.Invokespecial, holder.Name, body.method.Name, body.descriptor)
	case body.kind == classfile.RefInvokeStatic && holder.IsInterface():
		m.Indexed(classfile.Invokestatic, class.Ref(classfile.TagInterfaceMethodref, holder.Name, body.method.Name, body.descriptor))
	case body.kind == classfile.RefInvokeStatic:
		m.callStatic(holder.Name, body.method.Name, body.descriptor)
	case holder.IsInterface():
		m.Invoke(classfile.Invokeinterface, holder.Name, body.method.Name, body.descriptor)
	default:
		m.Invoke(classfile.Invokevirtual, holder.Name, body.method.Name, body.descriptor)
	}
	if form.result.Primitive != classfile.Void {
		m.convert(body.result, form.result)
	}
	m.finish(form.result.Primitive)
}

// convert turns the top operand into another type, casting it where that is needed.
func (m method) convert(from, to *vm.Class) {
	switch {
	case from.IsSubtypeOf(to):
	case from.IsPrimitive() && to.IsPrimitive():
		m.widen(from.Primitive, to.Primitive)
	case from.IsPrimitive():
		m.box(from.Primitive)
	case !to.IsPrimitive():
		m.cast(to.Name)
	case unboxed(from) != classfile.Reference:
		m.unbox(from.Name, unboxed(from))
		m.widen(unboxed(from), to.Primitive)
	case to.Primitive == classfile.Boolean || to.Primitive == classfile.Char:
		m.cast(vm.BoxName(to.Primitive))
		m.unbox(vm.BoxName(to.Primitive), to.Primitive)
	default:
		m.cast("java/lang/Number")
		m.unbox("java/lang/Number", to.Primitive)
	}
}

// writeReplacement adds the method by which serialization gets a SerializedLambda.
func (l *lambda) writeReplacement(class *classfile.Builder, name string) {
	const serialized, maxStack = "java/lang/invoke/SerializedLambda", 16
	m := method{class.AddMethod(classfile.AccPrivate|classfile.AccFinal, "writeReplace", "()Ljava/lang/Object;", maxStack, 1)}
	m.Type(classfile.New, serialized)
	m.Op(classfile.Dup)
	m.Indexed(classfile.Ldc, class.Class(l.caller.Name))
	for _, part := range []string{l.typ.result.Name, l.name, l.erased[0].descriptor} {
		m.LdcString(part)
	}
	m.Push(int16(l.body.kind))
	for _, part := range []string{l.body.named.Name, l.body.method.Name, l.body.descriptor, l.actual.descriptor} {
		m.LdcString(part)
	}
	m.Push(int16(len(l.typ.params)))
	m.Type(classfile.Anewarray, object)
	for i, c := range l.typ.params {
		m.Op(classfile.Dup)
		m.Push(int16(i))
		l.loadCapture(m, name, i)
		m.convert(c, l.t.VM.Known.Object)
		m.Op(classfile.Aastore)
	}
	m.Invoke(classfile.Invokespecial, serialized, "<init>", "(Ljava/lang/Class;"+text+text+text+"I"+text+text+text+text+"[Ljava/lang/Object;)V")
	m.Op(classfile.Areturn)
}
