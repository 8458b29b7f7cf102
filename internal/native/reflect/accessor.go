package reflect

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// The library calls through these natives before method handles work, and for what they cannot call.

func invokeMethod(t *vm.Thread, a vm.Args) (vm.Value, error) {
	m := MethodOf(t, a.Ref(0))
	if err := t.Initialize(m.Class); err != nil {
		return 0, err
	}
	var args []vm.Value
	target := m
	if !m.IsStatic() {
		if a.Ref(1) == 0 {
			return 0, vm.NullPointer()
		}
		if !m.Class.IsInstance(a.Ref(1)) {
			return 0, vm.Errorf(vm.IllegalArgumentException, "object is not an instance of declaring class")
		}
		var err error
		if target, err = t.Select(m, a.Ref(1)); err != nil {
			return 0, thrownByTarget(t, err)
		}
		args = append(args, a.Value(1))
	}
	result, err := callUnboxing(t, target, args, a.Ref(0), a.Ref(2))
	if err != nil {
		return 0, err
	}
	return vm.Returning(t.Box(m.Signature().Result, result))
}

func invokeConstructor(t *vm.Thread, a vm.Args) (vm.Value, error) {
	m := MethodOf(t, a.Ref(0))
	obj, err := t.Holding(Instantiate(t, m.Class))
	if err == nil {
		_, err = callUnboxing(t, m, []vm.Value{obj.Value()}, a.Ref(0), a.Ref(1))
	}
	return obj.Value(), err
}

// Instantiate is Thread.New with the exceptions that reflection throws.
func Instantiate(t *vm.Thread, c *vm.Class) (heap.Ref, error) {
	switch {
	case c.Access.Has(classfile.AccAbstract | classfile.AccInterface):
		return 0, vm.Errorf("java/lang/InstantiationException", "%s", c)
	case c == t.VM.Known.Class:
		return 0, vm.Errorf("java/lang/IllegalAccessException", "%s", c)
	}
	return t.New(c)
}

// callUnboxing calls m with args and then the elements of boxed, converted to the parameter types of executable.
func callUnboxing(t *vm.Thread, m *vm.Method, args []vm.Value, executable, boxed heap.Ref) (vm.Value, error) {
	types := heap.Elements[heap.Ref](t.Space, t.VM.GetRef(executable, "parameterTypes"))
	var given []heap.Ref
	if boxed != 0 {
		given = heap.Elements[heap.Ref](t.Space, boxed)
	}
	if len(given) != len(types) {
		return 0, vm.Errorf(vm.IllegalArgumentException, "wrong number of arguments")
	}
	for i, obj := range given {
		value, err := convertObject(t, obj, t.VM.ClassOfMirror(types[i]))
		if err != nil {
			return 0, err
		}
		args = append(args, value)
	}
	result, err := t.Invoke(m, args)
	if err != nil {
		return 0, thrownByTarget(t, err)
	}
	return result, nil
}

func thrownByTarget(t *vm.Thread, err error) error {
	wrapper, err := t.Construct("java/lang/reflect/InvocationTargetException", "(Ljava/lang/Throwable;)V", vm.Object(t.Catch(err)))
	if err != nil {
		return err
	}
	return t.Throw(wrapper)
}

func argumentMismatch() error {
	return vm.Errorf(vm.IllegalArgumentException, "argument type mismatch")
}

// convertObject applies the conversions of a loose invocation context (JLS 5.3) to a reference.
func convertObject(t *vm.Thread, obj heap.Ref, to *vm.Class) (vm.Value, error) {
	switch {
	case !to.IsPrimitive() && (obj == 0 || to.IsInstance(obj)):
		return vm.Object(obj), nil
	case !to.IsPrimitive():
		return 0, argumentMismatch()
	case obj == 0:
		return 0, &vm.Exception{Class: vm.IllegalArgumentException}
	}
	value, kind := t.VM.Unbox(obj)
	return widen(value, kind, to.Primitive)
}

// widen applies an identity or a widening primitive conversion (JLS 5.1.2).
func widen(value vm.Value, from, to classfile.Kind) (vm.Value, error) {
	switch {
	case from == to:
		return value, nil
	case !from.WidensTo(to):
		return 0, argumentMismatch()
	case from == classfile.Float:
		return vm.Double(float64(value.Float())), nil
	}
	integer := value.Long()
	if from != classfile.Long {
		integer = int64(value.Int())
	}
	switch to {
	case classfile.Float:
		return vm.Float(float32(integer)), nil
	case classfile.Double:
		return vm.Double(float64(integer)), nil
	}
	return vm.Long(integer), nil
}
