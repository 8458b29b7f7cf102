package bromo

import (
	"io"
	"reflect"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// argumentType is what the choice among overloads knows of an argument. All of it is zero for null.
type argumentType struct {
	goType reflect.Type
	// kind is that of a number or a bool, and class that of an Object.
	kind  classfile.Kind
	class *vm.Class
}

func (a argumentType) String() string {
	switch {
	case a.class != nil:
		return nameOf(a.class)
	case a.goType != nil:
		return a.goType.String()
	case a.kind != classfile.Void:
		return a.kind.Name()
	}
	return "nil"
}

func staticType(goType reflect.Type) argumentType {
	return argumentType{goType: goType, kind: primitiveKind(goType.Kind())}
}

func (t *thread) typeOfArgument(arg Argument) (argumentType, error) {
	switch value := arg.value.(type) {
	case nil:
		return argumentType{kind: arg.kind}, nil
	case Target:
		object, _ := partsOf(value)
		obj, err := t.refOf(object)
		if obj == 0 {
			return argumentType{}, err
		}
		return argumentType{class: t.ClassOf(obj)}, nil
	}
	typ := staticType(reflect.TypeOf(arg.value))
	switch v := reflect.Indirect(reflect.ValueOf(arg.value)); { // the width of integers may depend on their values
	case primitiveKind(v.Kind()) == classfile.Int:
		if number, err := primitiveOf(v); err == nil {
			typ.kind = number.kind
		}
	case needsLongs(v) && typ.goType.NumMethod() == 0: // or it may be a stream
		typ.goType = reflect.TypeFor[[]int64]()
	}
	return typ, nil
}

// fit says how readily one type converts to another. The first two are the invocation contexts of JLS 5.3.
type fit uint8

const (
	strict fit = iota
	loose
	// lenient conversions are those that Java would want a cast for. They fail if the value does not fit.
	lenient
	unfit
)

func fitIf(condition bool, f fit) fit {
	if condition {
		return f
	}
	return unfit
}

func primitiveFit(from, to classfile.Kind) fit {
	if from.WidensTo(to) {
		return strict
	}
	return fitIf(isIntegral(from) && isIntegral(to) || from == classfile.Double && to == classfile.Float, lenient)
}

func (t *thread) fit(arg argumentType, to *javaType) fit {
	isPrimitive := to.kind != classfile.Reference
	switch {
	case arg == argumentType{}:
		return fitIf(!isPrimitive, strict)
	case to.class == nil:
		return unfit
	case arg.class != nil && isPrimitive:
		return max(loose, primitiveFit(vm.UnboxedKind(arg.class.Name), to.kind))
	case arg.class != nil:
		return fitIf(arg.class.IsSubtypeOf(to.class), strict)
	case arg.goType != nil && isStream(arg.goType, to):
		return strict
	case arg.kind == classfile.Void:
		return t.compositeFit(arg.goType, to)
	case isPrimitive:
		return primitiveFit(arg.kind, to.kind)
	case t.boxIsSubtypeOf(arg.kind, to.class):
		return loose
	}
	return max(lenient, primitiveFit(arg.kind, vm.UnboxedKind(to.class.Name)))
}

func isStream(goType reflect.Type, to *javaType) bool {
	return to.is(inputStream) && goType.Implements(reflect.TypeFor[io.Reader]()) ||
		to.is(outputStream) && goType.Implements(reflect.TypeFor[io.Writer]())
}

// compositeFit is fit for a Go type that is no number or bool.
func (t *thread) compositeFit(goType reflect.Type, to *javaType) fit {
	switch kind := goType.Kind(); {
	case goType == reflect.TypeFor[*Class]():
		return t.fit(argumentType{class: t.VM.Known.Class}, to)
	case kind == reflect.Interface && goType.NumMethod() == 0 || goType.Implements(reflect.TypeFor[Target]()): // only the value can tell
		if to.kind != classfile.Reference {
			return lenient
		} else if to.class != t.VM.Known.Object {
			return loose
		}
		return strict
	case kind == reflect.String:
		return t.fit(argumentType{class: t.VM.Known.String}, to)
	case kind == reflect.Pointer && goType.Elem().Kind() != reflect.Pointer:
		return t.fit(staticType(goType.Elem()), to)
	case to.kind != classfile.Reference:
		return unfit
	case goType == reflect.TypeFor[Methods]():
		return fitIf(to.class.IsInterface(), strict)
	case kind == reflect.Func:
		return t.functionFit(goType, to.class)
	case kind == reflect.Slice || kind == reflect.Array:
		return t.sliceFit(goType.Elem(), to)
	case kind == reflect.Map && t.containerFor(to.class, mapClasses) != nil:
		if len(to.arguments) != 2 {
			return strict
		}
		return elementsFit(max(t.fit(staticType(goType.Key()), &to.arguments[0]), t.fit(staticType(goType.Elem()), &to.arguments[1])), strict)
	}
	return unfit
}

func (t *thread) sliceFit(element reflect.Type, to *javaType) fit {
	from := staticType(element)
	if to.class.Element != nil {
		component := typeOfClass(to.class.Element)
		f := t.fit(from, &component)
		if component.kind != classfile.Reference && component.kind != from.kind {
			return max(f, loose)
		}
		return f
	}
	if t.containerFor(to.class, collectionClasses) == nil {
		return unfit
	} else if len(to.arguments) != 1 {
		return loose
	}
	return elementsFit(t.fit(from, &to.arguments[0]), loose)
}

// elementsFit leaves it to the erased types to rank the overloads that a container's elements allow.
func elementsFit(elements, container fit) fit { return fitIf(elements != unfit, container) }
