package bromo

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// SetNative implements a native method of the class with a function like those of [Methods]. For an instance method the
// function takes the receiver first. The name has a descriptor if there are native overloads.
func (c *Class) SetNative(ctx context.Context, method string, function any) error {
	return c.run(ctx, func(t *thread) error {
		var found []*vm.Method
		for m := range c.view.Methods() {
			if parseSelector(method).matches(m) && m.Access.Has(classfile.AccNative) && c.view.Flags&vm.Privileged == 0 {
				found = append(found, m)
			}
		}
		if len(found) == 0 {
			return noMember("%s has no native method %s that Go can implement", c, method)
		} else if len(found) > 1 {
			return noMember("%s.%s could be any of %s", c, method, spellAll(found))
		}
		called, err := t.newUpcall(found[0], 0)
		if err != nil {
			return err
		}
		f, err := t.newGoFunction(reflect.ValueOf(function), called)
		if err != nil {
			return err
		}
		owner := t.owner
		found[0].SetNative(func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return owner.thread(owner.machine.ThreadOf(t)).callGo(f, called, a)
		})
		return nil
	})
}

// upcall is a Java method that Go implements.
type upcall struct {
	method *vm.Method
	// skipped is 1 if Go does not get the receiver. params are the kinds of what it does get.
	skipped int
	params  []classfile.Kind
	result  javaType
}

func (t *thread) newUpcall(m *vm.Method, skipped int) (*upcall, error) {
	_, result, err := t.typesOf(m)
	return &upcall{m, skipped, m.Signature().Params[skipped:], result}, err
}

// shape is the type of a Go function, less the context and the error.
type shape struct {
	typ                        reflect.Type
	first, params              int // first is 1 if it takes a context
	returnsValue, returnsError bool
}

func shapeOf(typ reflect.Type) (s shape, ok bool) {
	s = shape{typ: typ, params: typ.NumIn()}
	if s.params > 0 && typ.In(0) == reflect.TypeFor[context.Context]() {
		s.first, s.params = 1, s.params-1
	}
	results := typ.NumOut()
	if s.returnsError = results > 0 && typ.Out(results-1) == reflect.TypeFor[error](); s.returnsError {
		results--
	}
	s.returnsValue = results == 1
	return s, results <= 1
}

func (t *thread) upcallFit(typ reflect.Type, called *upcall) (worst fit) {
	s, ok := shapeOf(typ)
	if !ok || s.params != len(called.params) {
		return unfit
	}
	for i, kind := range called.params {
		worst = max(worst, goFit(kind, typ.In(s.first+i)))
	}
	switch isVoid := called.result.kind == classfile.Void; {
	case !s.returnsValue:
		return max(worst, fitIf(isVoid, strict))
	case isVoid:
		return max(worst, lenient)
	case typ.Out(0).Kind() == reflect.Func: // looking further might never end
		return max(worst, loose)
	}
	return max(worst, t.fit(staticType(typ.Out(0)), &called.result))
}

// goFunction is a function that suits an upcall.
type goFunction struct {
	shape
	value reflect.Value
}

func (t *thread) newGoFunction(v reflect.Value, called *upcall) (*goFunction, error) {
	if v.Kind() != reflect.Func || v.IsNil() {
		return nil, cannotConvert("a value that is nil or no function to the method %s", called.method)
	}
	if t.upcallFit(v.Type(), called) == unfit {
		return nil, cannotConvert("%s to the method %s", v.Type(), called.method)
	}
	s, _ := shapeOf(v.Type())
	return &goFunction{s, reflect.ValueOf(v.Interface())}, nil // not the variable that v may be
}

func (t *thread) callGo(f *goFunction, called *upcall, a vm.Args) (vm.Value, error) {
	in, lent := make([]reflect.Value, 0, usualArguments), []lentSlice(nil)
	if ctx := t.Context(); f.first == 1 {
		in = append(in, reflect.ValueOf(ctx))
	}
	for i, kind := range called.params {
		at, arg := called.skipped+i, reflect.New(f.typ.In(f.first+i)).Elem()
		if err := t.toGo(kind, a.Value(at), arg, 0); err != nil {
			return 0, t.throwIfOurs(err, "argument %d of %s", i+1, called.method)
		}
		if in = append(in, arg); arg.Kind() == reflect.Slice && arg.Len() > 0 && primitiveKind(arg.Type().Elem().Kind()) != classfile.Void {
			if t.elementKind(a.Ref(at)) != classfile.Void {
				lent = append(lent, lentSlice{at, arg, reflect.AppendSlice(reflect.Zero(arg.Type()), arg)})
			}
		}
	}
	var out []reflect.Value
	failure := t.RunAway(func() error {
		if f.typ.IsVariadic() {
			out = f.value.CallSlice(in)
		} else {
			out = f.value.Call(in)
		}
		if !f.returnsError {
			return nil
		}
		err, _ := out[len(out)-1].Interface().(error)
		return err
	})
	for _, l := range lent {
		if err := t.storeChanges(l, a.Ref(l.index)); err != nil && failure == nil {
			return 0, t.throwIfOurs(err, "argument %d of %s", l.index+1-called.skipped, called.method)
		}
	}
	if failure != nil {
		return 0, t.throw(failure, runtimeException)
	} else if called.result.kind == classfile.Void {
		return 0, nil
	}
	result, err := t.valueToJava(out[0], &called.result, 0)
	if err != nil {
		return 0, t.throwIfOurs(err, "the result of %s", called.method)
	}
	return result, nil
}

// throwIfOurs throws an error of this package's, saying what it is about. An exception goes on as it is.
func (t *thread) throwIfOurs(err error, format string, args ...any) error {
	if isThrowable(err) {
		return err
	}
	return t.throw(fmt.Errorf("%w, as %s", err, fmt.Sprintf(format, args...)), runtimeException)
}

func isThrowable(err error) bool {
	_, described := errors.AsType[*vm.Exception](err)
	return described || errors.Is(err, vm.ErrThrown)
}
