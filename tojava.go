package bromo

import (
	"reflect"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// maxNesting bounds how deeply containers may nest, on either side, so that one which holds itself is an error.
const maxNesting = 200

func (t *thread) toJava(arg Argument, to *javaType) (vm.Value, error) {
	switch value := arg.value.(type) {
	case nil:
		if arg.kind != classfile.Void {
			return t.primitiveToJava(arg.primitive, to)
		}
	case *Object:
		return t.objectToJava(value, to)
	case spreadArguments:
		return t.newArray(to.class, len(value), func(i int, to *javaType) (vm.Value, error) { return t.toJava(value[i], to) })
	}
	return t.valueToJava(reflect.ValueOf(arg.value), to, 0)
}

func (t *thread) valueToJava(v reflect.Value, to *javaType, depth int) (vm.Value, error) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch kind := v.Kind(); {
	case kind == reflect.Invalid || (kind == reflect.Pointer || kind == reflect.Func) && v.IsNil():
		return t.objectToJava(nil, to)
	case depth > maxNesting:
		return 0, cannotConvert("a %s that is nested over %d deep, or holds itself", v.Type(), maxNesting)
	case to.class == nil:
	case isStream(v.Type(), to):
		return vm.Returning(t.newStream(v.Interface(), to.class.Name))
	case primitiveKind(kind) != classfile.Void:
		p, err := primitiveOf(v)
		if err != nil {
			return 0, err
		}
		return t.primitiveToJava(p, to)
	case kind == reflect.String:
		return t.stringToJava(v.String(), to)
	case kind == reflect.Pointer || kind == reflect.Struct:
		if target, ok := v.Interface().(Target); ok {
			object, _ := partsOf(target)
			return t.objectToJava(object, to)
		} else if kind == reflect.Pointer && v.Elem().Kind() != reflect.Struct {
			return t.valueToJava(v.Elem(), to, depth+1)
		}
	case kind == reflect.Func || v.Type() == reflect.TypeFor[Methods]():
		if to.class.IsInterface() {
			return vm.Returning(t.implement(to.class, v))
		}
	case kind == reflect.Slice || kind == reflect.Array:
		return t.sliceToJava(v, to, depth+1)
	case kind == reflect.Map:
		return t.mapToJava(v, to, depth+1)
	}
	return 0, cannotConvert("%s to %s", v.Type(), to)
}

func (t *thread) objectToJava(o *Object, to *javaType) (vm.Value, error) {
	obj, err := t.refOf(o)
	switch {
	case err != nil:
		return 0, err
	case to.kind == classfile.Reference && (obj == 0 || to.class != nil && to.class.IsInstance(obj)):
		return vm.Object(obj), nil
	}
	if value, kind := t.VM.Unbox(obj); kind != classfile.Void {
		return t.primitiveToJava(javaPrimitive(kind, value), to)
	}
	return 0, cannotConvert("%s to %s", o, to)
}

func (t *thread) primitiveToJava(p primitive, to *javaType) (vm.Value, error) {
	kind, boxes := to.kind, to.kind == classfile.Reference && to.class != nil
	if boxes {
		if kind = vm.UnboxedKind(to.class.Name); kind == classfile.Void && t.boxIsSubtypeOf(p.kind, to.class) {
			kind = p.kind
		}
	}
	switch value, ok := p.to(kind); {
	case !ok:
		return 0, cannotConvert("%s to %s", p, to)
	case boxes:
		return t.callLibrary(valueOf+libraryMethod(kind), value)
	default:
		return value, nil
	}
}

func (t *thread) stringToJava(text string, to *javaType) (vm.Value, error) {
	if to.class == nil || !t.VM.Known.String.IsSubtypeOf(to.class) {
		return 0, cannotConvert("string to %s", to)
	}
	s, err := t.NewExactString(text)
	if s == 0 && err == nil {
		err = cannotConvert("a string that is not valid UTF-8")
	}
	return vm.Object(s), err
}

func (t *thread) sliceToJava(v reflect.Value, to *javaType, depth int) (vm.Value, error) {
	class := to.class
	if bytes := t.VM.Known.Arrays[classfile.Byte]; v.Type().Elem().Kind() == reflect.Uint8 && bytes.IsSubtypeOf(class) {
		class = bytes
	}
	if class.Element != nil {
		if !copiesInBulk(v, class.Element.Primitive) {
			return t.newArray(class, v.Len(), func(i int, to *javaType) (vm.Value, error) { return t.valueToJava(v.Index(i), to, depth) })
		}
		array, err := t.NewArray(class, v.Len())
		if err == nil {
			t.copyToArray(array, v)
		}
		return vm.Object(array), err
	}
	collection, err := t.newContainer(v, to, collectionClasses)
	defer collection.Release()
	elementType := to.argument(0, 1)
	for i := 0; i < v.Len() && err == nil; i++ {
		var element vm.Value
		if element, err = t.valueToJava(v.Index(i), &elementType, depth); err == nil {
			_, err = t.callLibrary(collectionAdd, collection.Value(), element)
		}
		err = t.pollAfter(err)
	}
	return collection.Value(), err
}

// pollAfter lets a long conversion be stopped, and other threads collect.
func (t *thread) pollAfter(err error) error {
	if err != nil {
		return err
	}
	t.Poll()
	return t.CheckStop()
}

func (t *thread) newArray(class *vm.Class, length int, element func(int, *javaType) (vm.Value, error)) (vm.Value, error) {
	array, err := t.Holding(t.NewArray(class, length))
	defer array.Release()
	component := typeOfClass(class.Element)
	for i := 0; i < length && err == nil; i++ {
		var value vm.Value
		if value, err = element(i, &component); err == nil {
			t.VM.StoreValue(array.Ref(), offsetOfElement(i, component.kind), component.kind, value)
		}
		err = t.pollAfter(err)
	}
	return array.Value(), err
}

func (t *thread) mapToJava(v reflect.Value, to *javaType, depth int) (vm.Value, error) {
	container, err := t.newContainer(v, to, mapClasses)
	defer container.Release()
	keyType, valueType, heldKey := to.argument(0, 2), to.argument(1, 2), t.Hold(0)
	goKey, goValue := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	for entries := v.MapRange(); err == nil && entries.Next(); err = t.pollAfter(err) {
		goKey.SetIterKey(entries)
		goValue.SetIterValue(entries)
		var key, value vm.Value
		if key, err = t.valueToJava(goKey, &keyType, depth); err == nil {
			heldKey.Set(key.Ref())
			value, err = t.valueToJava(goValue, &valueType, depth)
		}
		if err == nil {
			_, err = t.callLibrary(mapPut, container.Value(), heldKey.Value(), value)
		}
	}
	if err != nil {
		return 0, err
	}
	size, err := t.callLibrary(mapSize, container.Value())
	if err == nil && int(size.Int()) < v.Len() {
		err = cannotConvert("a %s, some of whose keys are equal in Java", v.Type())
	}
	return container.Value(), err
}

// containerClasses says what slices, or else maps, become.
type containerClasses bool

const (
	collectionClasses containerClasses = false
	mapClasses        containerClasses = true
)

// containerFor returns the class to make where one of type to is wanted, or nil. Objects do not move.
func (t *thread) containerFor(to *vm.Class, family containerClasses) *vm.Class {
	adder, usual := collectionAdd, []string{"java/util/ArrayList", "java/util/LinkedHashSet", "java/util/ArrayDeque", "java/util/TreeSet"}
	if family == mapClasses {
		adder, usual = mapPut, []string{"java/util/HashMap", "java/util/TreeMap", "java/util/concurrent/ConcurrentHashMap", "java/util/Hashtable"}
	}
	if m, err := t.libraryMethod(adder); err == nil && to.IsSubtypeOf(m.Class) && !to.Access.Has(classfile.AccAbstract) {
		if constructor := to.DeclaredMethod(constructorName, "()V"); constructor != nil && constructor.Access.Has(classfile.AccPublic) {
			return to
		}
	}
	for _, name := range usual {
		if c, err := t.BootClass(name); err == nil && c.IsSubtypeOf(to) {
			return c
		}
	}
	return nil
}

func (t *thread) newContainer(v reflect.Value, to *javaType, family containerClasses) (vm.Handle, error) {
	class := t.containerFor(to.class, family)
	switch {
	case class == nil:
		return t.Hold(0), cannotConvert("%s to %s", v.Type(), to)
	case class.Name == "java/util/ArrayList":
		return t.Holding(t.ConstructWith(class.DeclaredMethod(constructorName, "(I)V"), vm.Int(min(v.Len(), 1<<30))))
	case class.Name == "java/util/HashMap":
		return t.Holding(t.ConstructWith(class.DeclaredMethod(constructorName, "(I)V"), vm.Int(min(v.Len(), 1<<29)*4/3+1)))
	}
	return t.Holding(t.ConstructWith(class.DeclaredMethod(constructorName, "()V")))
}
