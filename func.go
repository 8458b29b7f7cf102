package bromo

import (
	"context"
	"reflect"
	"runtime"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Func0 returns a method of an object, or a static method or constructor ("<init>") of a class, as a Go function.
// The overload is chosen now, as [Call] would for arguments of these types. Calls cost what those of [Invoke] do.
func Func0[R any](ctx context.Context, target Target, method string) (func(context.Context) (R, error), error) {
	f, err := bind[R](ctx, target, method)
	return unlessFailed(func(ctx context.Context) (R, error) { return f.call(ctx, f.receiver) }, err)
}

// Func1 is [Func0] for one parameter.
func Func1[A, R any](ctx context.Context, target Target, method string) (func(context.Context, A) (R, error), error) {
	f, err := bind[R](ctx, target, method, reflect.TypeFor[A]())
	return unlessFailed(func(ctx context.Context, a A) (R, error) { return f.call(ctx, f.receiver, Arg(a)) }, err)
}

// Func2 is [Func0] for two parameters.
func Func2[A, B, R any](ctx context.Context, target Target, method string) (func(context.Context, A, B) (R, error), error) {
	f, err := bind[R](ctx, target, method, reflect.TypeFor[A](), reflect.TypeFor[B]())
	return unlessFailed(func(ctx context.Context, a A, b B) (R, error) { return f.call(ctx, f.receiver, Arg(a), Arg(b)) }, err)
}

// Func3 is [Func0] for three parameters.
func Func3[A, B, C, R any](ctx context.Context, target Target, method string) (func(context.Context, A, B, C) (R, error), error) {
	f, err := bind[R](ctx, target, method, reflect.TypeFor[A](), reflect.TypeFor[B](), reflect.TypeFor[C]())
	return unlessFailed(func(ctx context.Context, a A, b B, c C) (R, error) {
		return f.call(ctx, f.receiver, Arg(a), Arg(b), Arg(c))
	}, err)
}

// Func4 is [Func0] for four parameters.
func Func4[A, B, C, D, R any](ctx context.Context, target Target, method string) (func(context.Context, A, B, C, D) (R, error), error) {
	f, err := bind[R](ctx, target, method, reflect.TypeFor[A](), reflect.TypeFor[B](), reflect.TypeFor[C](), reflect.TypeFor[D]())
	return unlessFailed(func(ctx context.Context, a A, b B, c C, d D) (R, error) {
		return f.call(ctx, f.receiver, Arg(a), Arg(b), Arg(c), Arg(d))
	}, err)
}

// boundMethod is a method that has been chosen, with its target.
type boundMethod[R any] struct {
	*choice
	class    *Class // which keeps the method loaded
	receiver Argument
}

func bind[R any](ctx context.Context, target Target, name string, params ...reflect.Type) (*boundMethod[R], error) {
	f := new(boundMethod[R])
	types := make([]argumentType, len(params))
	for i, param := range params {
		types[i] = staticType(param)
	}
	_, err := onTarget[Void](ctx, target, func(t *thread, class *vm.Class, receiver *Object) (_ classfile.Kind, _ vm.Value, err error) {
		if f.choice, err = t.choose(class, name, receiver != nil, types); err != nil {
			return 0, 0, err
		}
		if result := reflect.TypeFor[R](); goFit(f.result, result) == unfit {
			return 0, 0, cannotConvert("the result of %s to %s", f.operation, result)
		}
		f.receiver = Argument{value: receiver}
		f.class, err = t.newClass(class)
		return 0, 0, err
	})
	return f, err
}

func (f *boundMethod[R]) call(ctx context.Context, args ...Argument) (result R, err error) {
	err = f.class.mirror.owner.run(ctx, func(t *thread) error {
		value, err := t.perform(f.operation, f.arrange(args))
		if err == nil {
			result, err = resultAs[R](t, f.result, value)
		}
		return err
	})
	runtime.KeepAlive(f)
	return unlessFailed(result, err)
}
