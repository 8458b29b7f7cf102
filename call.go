package bromo

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Void is the type of result to ask for if there is none, or it is not wanted.
type Void = struct{}

// Call calls a method of an object, or a static method of a class, and converts its result to an R.
//
// Among overloads it chooses the one that Java would for the arguments' types. If there is none, it takes one that the
// values convert to. A name with a descriptor, such as "valueOf(J)" or "valueOf(J)Ljava/lang/String;", chooses for itself.
//
// Members must be public, or, outside the JDK, at least not private.
func Call[R any](ctx context.Context, target Target, method string, args ...any) (R, error) {
	return onTarget[R](ctx, target, func(t *thread, class *vm.Class, receiver *Object) (classfile.Kind, vm.Value, error) {
		return t.callByName(class, receiver, method, args)
	})
}

// Get reads a field of an object, or a static field of a class.
func Get[R any](ctx context.Context, target Target, field string) (R, error) {
	return onTarget[R](ctx, target, func(t *thread, class *vm.Class, receiver *Object) (classfile.Kind, vm.Value, error) {
		return t.accessByName(class, receiver, field, getting)
	})
}

// Set writes a field of an object, or a static field of a class. It must not be final.
func Set(ctx context.Context, target Target, field string, value any) error {
	_, err := onTarget[Void](ctx, target, func(t *thread, class *vm.Class, receiver *Object) (classfile.Kind, vm.Value, error) {
		return t.accessByName(class, receiver, field, setting, Arg(value))
	})
	return err
}

// As converts an object to an R, as if a method had returned it: a List to a slice, say, or a java.lang.Class to a
// [*Class]. The other way round, As[*Object] of a class is its java.lang.Class.
func As[R any](ctx context.Context, target Target) (result R, err error) {
	object, _ := partsOf(target)
	if object == nil {
		return result, nullToGo(reflect.TypeFor[R]())
	}
	err = object.owner.run(ctx, func(t *thread) error {
		obj, err := t.refOf(object)
		if err == nil {
			result, err = resultAs[R](t, classfile.Reference, vm.Object(obj))
		}
		return err
	})
	return unlessFailed(result, err)
}

// onTarget runs f with the class whose members a target has, and the target itself unless it is that class.
func onTarget[R any](ctx context.Context, target Target, f func(*thread, *vm.Class, *Object) (classfile.Kind, vm.Value, error)) (result R, err error) {
	object, class := partsOf(target)
	err = object.VM().run(ctx, func(t *thread) error {
		view, receiver, err := t.membersOf(object, class)
		if err != nil {
			return err
		}
		kind, value, err := f(t, view, receiver)
		if err == nil {
			result, err = resultAs[R](t, kind, value)
		}
		return err
	})
	return unlessFailed(result, err)
}

func (t *thread) membersOf(object *Object, class *Class) (view *vm.Class, receiver *Object, err error) {
	obj, err := t.refOf(object)
	if t.Hold(obj); err != nil {
		return nil, nil, err
	} else if class != nil {
		return class.view, nil, nil
	}
	return t.ClassOf(obj), object, nil
}

// usualArguments is how many arguments a call can have without allocating room for them.
const usualArguments = 8

// callByName calls a static method or a constructor if receiver is nil.
func (t *thread) callByName(class *vm.Class, receiver *Object, name string, values []any) (classfile.Kind, vm.Value, error) {
	args, types := append(make([]Argument, 0, usualArguments), Argument{value: receiver}), make([]argumentType, 0, usualArguments)
	for i, value := range values {
		args = append(args, Arg(value))
		typ, err := t.typeOfArgument(args[1+i])
		if err != nil {
			return 0, 0, fmt.Errorf("%w, as argument %d of %s", err, 1+i, name)
		}
		types = append(types, typ)
	}
	chosen, err := t.choose(class, name, receiver != nil, types)
	if err != nil {
		return 0, 0, err
	}
	result, err := t.perform(chosen.operation, chosen.arrange(args))
	return chosen.result, result, err
}

// arrange makes the arguments of a call, after a receiver that it may not need, match the parameters.
func (c *choice) arrange(args []Argument) []Argument {
	if !c.hasReceiver {
		args = args[1:]
	}
	if !c.spread {
		return args
	}
	last := len(c.params) - 1
	args = append(args[:last], Argument{value: spreadArguments(slices.Clone(args[last:]))})
	return args
}

// spreadArguments are those that go in the array of a call of variable arity.
type spreadArguments []Argument

func (t *thread) accessByName(class *vm.Class, receiver *Object, name string, how action, value ...Argument) (classfile.Kind, vm.Value, error) {
	op, err := t.accessor(class, name, how)
	if err != nil {
		return 0, 0, err
	}
	args := make([]Argument, 0, 2)
	if op.hasReceiver && receiver == nil {
		return 0, 0, noMember("%s is not static", op)
	} else if op.hasReceiver {
		args = append(args, Argument{value: receiver})
	}
	result, err := t.perform(op, append(args, value...))
	return op.result, result, err
}
