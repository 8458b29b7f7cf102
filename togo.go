package bromo

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// primitiveAs converts the usual results, which takes neither reflection nor a thread.
func primitiveAs[R any](kind classfile.Kind, value vm.Value) (result R, fits bool) {
	if into, ok := any(&result).(*int32); ok { // which a comparison finds sooner than a switch
		*into = value.Int()
		return result, kind == classfile.Int
	}
	switch into := any(&result).(type) {
	case *int:
		*into, fits = int(javaPrimitive(kind, value).bits), isIntegral(kind)
	case *int64:
		*into, fits = int64(javaPrimitive(kind, value).bits), isIntegral(kind)
	case *Void:
		fits = true
	case *bool:
		*into, fits = value.Bool(), kind == classfile.Boolean
	case *float64:
		*into, fits = value.Double(), kind == classfile.Double
	case *float32:
		*into, fits = value.Float(), kind == classfile.Float
	case *int16:
		*into, fits = int16(value), kind == classfile.Short
	case *uint16:
		*into, fits = uint16(value), kind == classfile.Char
	case *int8:
		*into, fits = int8(value), kind == classfile.Byte
	case *uint8:
		*into, fits = uint8(value), kind == classfile.Byte
	}
	return result, fits
}

// resultAs is toGo, without reflection for the usual types.
func resultAs[R any](t *thread, kind classfile.Kind, value vm.Value) (result R, err error) {
	result, fits := primitiveAs[R](kind, value)
	switch into := any(&result).(type) {
	case *string:
		if fits = kind == classfile.Reference && t.isString(value.Ref()); fits {
			*into, err = t.stringToGo(value.Ref())
		}
	case **Object:
		if fits = kind == classfile.Reference; fits {
			*into, err = t.newObject(value.Ref())
		}
	case *[]byte:
		if fits = kind == classfile.Reference && value.Ref() != 0 && t.ClassOf(value.Ref()) == t.VM.Known.Arrays[classfile.Byte]; fits {
			*into = bytes.Clone(t.bytesOfArray(value.Ref()))
		}
	case *any:
		*into, err = t.natural(kind, value)
		fits = true
	}
	if fits {
		return result, err
	}
	slowly := new(R)
	err = t.toGo(kind, value, reflect.ValueOf(slowly).Elem(), 0)
	return *slowly, err
}

func (t *thread) isString(obj heap.Ref) bool {
	return obj != 0 && t.Space.ClassOf(obj) == t.VM.Known.String.ID
}

func (t *thread) stringToGo(s heap.Ref) (string, error) {
	if text, ok := t.VM.ExactString(s); ok {
		return text, nil
	}
	return "", cannotConvert("a String that has half of a surrogate pair")
}

// natural returns the Go value for a result of type any.
func (t *thread) natural(kind classfile.Kind, value vm.Value) (any, error) {
	switch obj := value.Ref(); {
	case kind != classfile.Reference:
		return javaPrimitive(kind, value).natural(), nil
	case obj == 0:
		return nil, nil
	case t.isString(obj):
		return t.stringToGo(obj)
	case t.ClassOf(obj) == t.VM.Known.Arrays[classfile.Byte]:
		return bytes.Clone(t.bytesOfArray(obj)), nil
	}
	if unboxed, kind := t.VM.Unbox(value.Ref()); kind != classfile.Void {
		return javaPrimitive(kind, unboxed).natural(), nil
	}
	return t.newObject(value.Ref())
}

// isWrapper reports whether a type is a struct that only embeds an *Object, or another such struct.
func isWrapper(typ reflect.Type) bool {
	if typ.Kind() != reflect.Struct || typ.NumField() != 1 {
		return false
	}
	field := typ.Field(0)
	return field.Anonymous && field.IsExported() && (field.Type == reflect.TypeFor[*Object]() || isWrapper(field.Type))
}

// goFit says how readily a Java value of a kind could become a Go type.
func goFit(kind classfile.Kind, typ reflect.Type) fit {
	goKind, isAny := primitiveKind(typ.Kind()), typ.Kind() == reflect.Interface && typ.NumMethod() == 0
	switch {
	case typ == reflect.TypeFor[Void]():
		return strict
	case kind == classfile.Void:
		return fitIf(isAny, strict)
	case kind == classfile.Reference && goKind != classfile.Void:
		return loose
	case kind == classfile.Reference:
		return fitIf(typ.Kind() != reflect.Func && typ.Kind() != reflect.Chan && (typ.Kind() != reflect.Struct || isWrapper(typ)), strict)
	case goKind != classfile.Void:
		return fitIf(primitiveFit(kind, goKind) != unfit, strict)
	}
	return fitIf(isAny || typ.Kind() == reflect.Pointer, loose)
}

// nullToGo returns nil if the zero value of a type can stand for null.
func nullToGo(typ reflect.Type) error {
	switch typ.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map:
		return nil
	}
	if isWrapper(typ) || typ == reflect.TypeFor[Void]() {
		return nil
	}
	return fmt.Errorf("%w to %s, as it could be to *%[2]s", ErrNull, typ)
}

// toGo sets into, which is zero.
func (t *thread) toGo(kind classfile.Kind, value vm.Value, into reflect.Value, depth int) error {
	obj, typ := value.Ref(), into.Type()
	switch {
	case typ == reflect.TypeFor[Void]():
		return nil
	case depth > maxNesting:
		return cannotConvert("an object that is nested over %d deep, or holds itself", maxNesting)
	case typ.Kind() == reflect.Interface && typ.NumMethod() == 0:
		natural, err := t.natural(kind, value)
		if natural != nil && err == nil {
			into.Set(reflect.ValueOf(natural))
		}
		return err
	case kind == classfile.Void:
		return cannotConvert("void to %s", typ)
	case kind == classfile.Reference && obj == 0:
		return nullToGo(typ)
	case typ.Kind() == reflect.Pointer && typ != reflect.TypeFor[*Object]() && typ != reflect.TypeFor[*Class]():
		into.Set(reflect.New(typ.Elem()).Convert(typ))
		return t.toGo(kind, value, into.Elem(), depth+1)
	case kind == classfile.Reference:
		return t.objectToGo(obj, into, depth)
	case typ == reflect.TypeFor[*Object]():
		box, err := t.callLibrary(valueOf+libraryMethod(kind), value)
		if err != nil {
			return err
		}
		return t.objectToGo(box.Ref(), into, depth)
	}
	if p := javaPrimitive(kind, value); primitiveKind(typ.Kind()) == classfile.Void || !p.store(into) {
		return cannotConvert("%s to %s", p, typ)
	}
	return nil
}

func (t *thread) objectToGo(obj heap.Ref, into reflect.Value, depth int) error {
	set := func(value any, err error) error {
		if err == nil {
			into.Set(reflect.ValueOf(value))
		}
		return err
	}
	class := t.ClassOf(obj)
	switch typ, kind := into.Type(), into.Kind(); {
	case kind == reflect.String && t.isString(obj):
		text, err := t.stringToGo(obj)
		into.SetString(text)
		return err
	case primitiveKind(kind) != classfile.Void:
		if value, kind := t.VM.Unbox(obj); kind != classfile.Void {
			return t.toGo(kind, value, into, depth)
		}
	case typ == reflect.TypeFor[*Object]():
		return set(t.newObject(obj))
	case typ == reflect.TypeFor[*Class]() && class == t.VM.Known.Class:
		return set(t.newClass(t.VM.ClassOfMirror(obj)))
	case isWrapper(typ):
		return t.objectToGo(obj, into.Field(0), depth)
	case kind == reflect.Slice || kind == reflect.Array:
		if class.Element != nil {
			return t.arrayToGo(obj, into, depth+1)
		} else if t.hasMethod(vm.Object(obj), collectionToArray) {
			array, err := t.elementsOf(vm.Object(obj), nil)
			if err != nil {
				return err
			}
			return t.arrayToGo(array, into, depth+1)
		}
	case kind == reflect.Map && t.hasMethod(vm.Object(obj), mapEntries):
		return t.mapToGo(obj, into, depth+1)
	case kind == reflect.Interface:
		if stream, err := t.streamToGo(obj, typ); stream != nil || err != nil {
			return set(stream, err)
		}
	}
	return cannotConvert("%s to %s", class, into.Type())
}

// elementsOf takes the results of a call that returns a Collection.
func (t *thread) elementsOf(collection vm.Value, err error) (heap.Ref, error) {
	if err != nil {
		return 0, err
	}
	array, err := t.callLibrary(collectionToArray, collection)
	if err == nil && array.Ref() == 0 {
		err = vm.NullPointer()
	}
	return array.Ref(), err
}

func (t *thread) arrayToGo(obj heap.Ref, into reflect.Value, depth int) (err error) {
	array, length, kind := t.Hold(obj), t.Length(obj), t.ClassOf(obj).Element.Primitive
	defer array.Release()
	switch {
	case into.Kind() == reflect.Array && into.Len() != length:
		return cannotConvert("%d elements to %s", length, into.Type())
	case into.Kind() == reflect.Array:
	case kind == classfile.Byte && into.Type().Elem() == reflect.TypeFor[byte]():
		into.SetBytes(bytes.Clone(t.bytesOfArray(obj))) // which does not clear the memory first
		return nil
	default:
		into.Set(reflect.MakeSlice(into.Type(), length, length))
	}
	if t.copyToSlice(into, obj, kind) {
		return nil
	}
	for i := 0; i < length && err == nil; i++ {
		err = t.pollAfter(t.toGo(kind, t.VM.LoadValue(array.Ref(), offsetOfElement(i, kind), kind), into.Index(i), depth))
	}
	return err
}

func (t *thread) mapToGo(obj heap.Ref, into reflect.Value, depth int) error {
	entries, err := t.Holding(t.elementsOf(t.callLibrary(mapEntries, vm.Object(obj))))
	defer entries.Release()
	if err != nil {
		return err
	}
	typ, length := into.Type(), t.Length(entries.Ref())
	into.Set(reflect.MakeMapWithSize(typ, length))
	key, value := reflect.New(typ.Key()).Elem(), reflect.New(typ.Elem()).Elem()
	take := func(i int, part libraryMethod, into reflect.Value) error {
		got, err := t.callLibrary(part, vm.Object(heap.Elements[heap.Ref](t.Space, entries.Ref())[i]))
		if into.SetZero(); err != nil {
			return err
		}
		return t.toGo(classfile.Reference, got, into, depth)
	}
	for i := range length {
		if err = take(i, entryKey, key); err == nil {
			err = take(i, entryValue, value)
		}
		if err = t.pollAfter(err); err != nil {
			return err
		}
		if !key.Comparable() {
			return cannotConvert("a byte[] to a key of %s", typ)
		}
		if into.SetMapIndex(key, value); into.Len() <= i {
			return cannotConvert("a Map to %s, in which two of its keys are %v", typ, key)
		}
	}
	return nil
}
