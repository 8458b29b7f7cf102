package bromo

import (
	"context"
	"reflect"
	"runtime"
	"slices"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Func0 returns a method of an object, or a static method or constructor ("<init>") of a class, as a Go function.
// The overload is chosen now, as [Call] would for arguments of these types, taking a Go int for a Java one.
// Calls allocate no more than those of [Invoke] do.
func Func0[R any](ctx context.Context, target Target, method string) (func(context.Context) (R, error), error) {
	f, err := bind[R](ctx, target, method)
	return unlessFailed(func(ctx context.Context) (R, error) {
		if values := [...]vm.Value{}; f.isDirect(ctx, values[:]) {
			return fromBits[R](f.callDirect(ctx, values[:]))
		}
		return invoke[R](ctx, &f.Member, f.arrange([]Argument{f.receiver}))
	}, err)
}

// Func1 is [Func0] for one parameter.
func Func1[A, R any](ctx context.Context, target Target, method string) (func(context.Context, A) (R, error), error) {
	f, err := bind[R](ctx, target, method, reflect.TypeFor[A]())
	return unlessFailed(func(ctx context.Context, a A) (R, error) {
		if values := [...]vm.Value{bitsOf(a)}; f.isDirect(ctx, values[:]) {
			return fromBits[R](f.callDirect(ctx, values[:]))
		}
		return invoke[R](ctx, &f.Member, f.arrange([]Argument{f.receiver, Arg(a)}))
	}, err)
}

// Func2 is [Func0] for two parameters.
func Func2[A, B, R any](ctx context.Context, target Target, method string) (func(context.Context, A, B) (R, error), error) {
	f, err := bind[R](ctx, target, method, reflect.TypeFor[A](), reflect.TypeFor[B]())
	return unlessFailed(func(ctx context.Context, a A, b B) (R, error) {
		if values := [...]vm.Value{bitsOf(a), bitsOf(b)}; f.isDirect(ctx, values[:]) {
			return fromBits[R](f.callDirect(ctx, values[:]))
		}
		return invoke[R](ctx, &f.Member, f.arrange([]Argument{f.receiver, Arg(a), Arg(b)}))
	}, err)
}

// Func3 is [Func0] for three parameters.
func Func3[A, B, C, R any](ctx context.Context, target Target, method string) (func(context.Context, A, B, C) (R, error), error) {
	f, err := bind[R](ctx, target, method, reflect.TypeFor[A](), reflect.TypeFor[B](), reflect.TypeFor[C]())
	return unlessFailed(func(ctx context.Context, a A, b B, c C) (R, error) {
		if values := [...]vm.Value{bitsOf(a), bitsOf(b), bitsOf(c)}; f.isDirect(ctx, values[:]) {
			return fromBits[R](f.callDirect(ctx, values[:]))
		}
		return invoke[R](ctx, &f.Member, f.arrange([]Argument{f.receiver, Arg(a), Arg(b), Arg(c)}))
	}, err)
}

// Func4 is [Func0] for four parameters.
func Func4[A, B, C, D, R any](ctx context.Context, target Target, method string) (func(context.Context, A, B, C, D) (R, error), error) {
	f, err := bind[R](ctx, target, method, reflect.TypeFor[A](), reflect.TypeFor[B](), reflect.TypeFor[C](), reflect.TypeFor[D]())
	return unlessFailed(func(ctx context.Context, a A, b B, c C, d D) (R, error) {
		if values := [...]vm.Value{bitsOf(a), bitsOf(b), bitsOf(c), bitsOf(d)}; f.isDirect(ctx, values[:]) {
			return fromBits[R](f.callDirect(ctx, values[:]))
		}
		return invoke[R](ctx, &f.Member, f.arrange([]Argument{f.receiver, Arg(a), Arg(b), Arg(c), Arg(d)}))
	}, err)
}

// boundMethod is a method that has been chosen, with its target.
type boundMethod struct {
	*choice
	Member
	receiver Argument
	// takesBits says that the Go types have the bits of the Java ones, or are an int for an int.
	takesBits bool
}

func bind[R any](ctx context.Context, target Target, name string, params ...reflect.Type) (*boundMethod, error) {
	f := new(boundMethod)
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
		f.machine, f.op, f.receiver = t.owner.machine, f.operation, Argument{value: receiver}
		f.takesBits = !f.spread && (hasBitsOf(reflect.TypeFor[R](), f.result) || reflect.TypeFor[R]() == reflect.TypeFor[Void]()) &&
			slices.EqualFunc(params, f.params, func(goType reflect.Type, p javaType) bool { return hasBitsOf(goType, p.kind) })
		f.class, err = t.newClass(class)
		return 0, 0, err
	})
	return f, err
}

// The rest lets a static method of primitives be called without looking at any type.

func hasBitsOf(goType reflect.Type, kind classfile.Kind) bool {
	switch goType.Kind() {
	case reflect.Bool, reflect.Int32, reflect.Int64, reflect.Float32, reflect.Float64:
		return primitiveKind(goType.Kind()) == kind
	case reflect.Int:
		return kind == classfile.Int || kind == classfile.Long && goType.Size() == 8
	}
	return false
}

// bitsOf is meaningless unless T hasBitsOf some kind. The compiler picks the case.
func bitsOf[T any](value T) vm.Value {
	switch p := unsafe.Pointer(&value); unsafe.Sizeof(value) {
	case 1:
		return vm.Value(*(*uint8)(p))
	case 4:
		return vm.Value(*(*int32)(p))
	case 8:
		return *(*vm.Value)(p)
	}
	return 0
}

func fromBits[T any](bits vm.Value, err error) (value T, _ error) {
	switch p := unsafe.Pointer(&value); unsafe.Sizeof(value) {
	case 1:
		*(*uint8)(p) = uint8(bits)
	case 4:
		*(*uint32)(p) = uint32(bits)
	case 8:
		*(*vm.Value)(p) = bits
	}
	return value, err
}

func (f *boundMethod) isDirect(ctx context.Context, values []vm.Value) bool {
	if !f.takesBits || !f.op.isDirect.Load() || ctx == nil {
		return false
	}
	for i, value := range values {
		if value.Long() != int64(value.Int()) && f.op.params[i].kind == classfile.Int {
			return false
		}
	}
	return true
}

func (f *boundMethod) callDirect(ctx context.Context, values []vm.Value) (vm.Value, error) {
	value, err := f.machine.CallDirect(ctx, f.op.method, values)
	if runtime.KeepAlive(f); err != nil {
		return 0, err
	} else if f.op.result == classfile.Int {
		return vm.Value(value.Int()), nil
	}
	return value, nil
}
