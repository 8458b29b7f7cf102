package bromo_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo"
	"github.com/bromo-vm/bromo/internal/platform"
)

func TestOverloadsAreChosenAsJavaDoes(t *testing.T) {
	overloads := class("Overloads")
	builder := must(class("java.lang.StringBuilder").New(ctx))
	integer := must(bromo.Call[*bromo.Object](ctx, class("java.lang.Integer"), "valueOf", 1))
	for range 2 { // the second time from the cache
		for _, c := range []struct {
			want, method string
			args         []any
		}{
			{"int", "pick", []any{1}},
			{"int", "pick", []any{int8(1)}},
			{"int", "pick", []any{uint16(1)}},
			{"long", "pick", []any{1 << 40}},
			{"long", "pick", []any{uint64(1 << 40)}},
			{"long", "pick", []any{int64(1)}},
			{"double", "pick", []any{float32(1)}},
			{"Object", "pick", []any{true}},
			{"Integer", "pick", []any{integer}},
			{"String", "pick", []any{"s"}},
			{"CharSequence", "pick", []any{builder}},
			{"Object", "pick", []any{overloads}},
			{"int[]", "pick", []any{[]int{1}}},
			{"List", "pick", []any{[]string{"s"}}},
			{"Map", "pick", []any{map[string]int{}}},
			{"Runnable", "pick", []any{func() {}}},
			{"Callable", "pick", []any{func() int { return 1 }}},
			{"int, int", "pick", []any{1, 2}},
			{"int, int...2", "pick", []any{1, 2, 3}},
			{"int, int...3", "pick", []any{1, []int{2, 3, 4}}},
			{"String, Object...2", "pick", []any{"s", nil, 1}},
			{"int, int...0", "pick(I[I)", []any{1}},
			{"double", "pick(D)Ljava/lang/String;", []any{1}},
			{"long", "widen", []any{1}},
			{"Object", "box", []any{1}},
			{"byte", "box", []any{byte(200)}},
			{"String", "nothing", []any{nil}},
		} {
			gives(t, c.want, overloads, c.method, c.args...)
		}
	}
	fails(t, failure(overloads.Call(ctx, "tie", 1, 1)), bromo.ErrNoMember, "tie(IJ)")
	fails(t, failure(overloads.Call(ctx, "widen", "s")), bromo.ErrNoMember, "no widen for (string)")
}

func TestMembersAreFoundThroughSupertypes(t *testing.T) {
	list := must(bromo.Call[*bromo.Object](ctx, class("java.util.List"), "of", 3, 1, 2)) // of a class that is not public
	gives(t, 3, list, "size")
	gives(t, "[3, 1, 2]", list, "toString")
	gives(t, int64(3), must(bromo.Call[*bromo.Object](ctx, list, "stream")), "count")
	builder := must(class("java.lang.StringBuilder").New(ctx, "a"))
	for _, part := range []any{1, 2.5, true, uint16('c'), "s", []uint16{'x'}} {
		must(builder.Call(ctx, "append", part))
	}
	gives(t, "a12.5truecsx", builder, "toString")
	gives(t, 12, builder, "length") // which a class that is not public declares
	gives(t, "1-x", class("java.lang.String"), "format", "%d-%s", 1, "x")
	gives(t, "a,b", class("java.lang.String"), "join", ",", []string{"a", "b"})
	gives(t, "package", class("Subject"), "inPackage")
	fails(t, failure(class("Subject").Call(ctx, "hidden")), bromo.ErrNoMember, "hidden")
	fails(t, failure(class("Subject").Call(ctx, "plus", 1)), bromo.ErrNoMember, "not static")
	fails(t, failure(class("java.util.ArrayList").Call(ctx, "of")), bromo.ErrNoMember, "of")
	fails(t, failure(builder.Call(ctx, "<init>")), bromo.ErrNoMember, "<init>")
	fails(t, failure(class("java.util.List").New(ctx)), bromo.ErrNoMember, "constructor")
	throws(t, failure(class("java.io.InputStream").New(ctx)), "java.lang.InstantiationError")
	throws(t, failure(shared.Class(ctx, "no.Such")), "java.lang.ClassNotFoundException")
}

func TestGoPassesForTheApplicationAsACaller(t *testing.T) {
	object := func(name, method string, args ...any) *bromo.Object {
		return must(bromo.Call[*bromo.Object](ctx, class(name), method, args...))
	}
	gives(t, "ash", object("java.util.logging.Logger", "getLogger", "ash"), "getName")
	gives(t, "ash", object("java.lang.System", "getLogger", "ash"), "getName")
	gives(t, "api.Subject", object("java.lang.Class", "forName", "api.Subject"), "getName")
	services := object("java.util.ServiceLoader", "load", class("java.nio.file.spi.FileSystemProvider"))
	gives(t, true, must(bromo.Call[*bromo.Object](ctx, services, "findFirst")), "isPresent")
	gives(t, true, object("java.lang.invoke.MethodHandles", "lookup"), "hasFullPrivilegeAccess")
}

func TestFields(t *testing.T) {
	subject := class("Subject")
	object := must(subject.New(ctx, 5))
	check(errors.Join(bromo.Set(ctx, subject, "count", 7), bromo.Set(ctx, object, "longs", []int{1, 2})))
	gives(t, 3, subject, "sum", must(bromo.Get[*bromo.Object](ctx, object, "longs")))
	if count, total, name := must(bromo.Get[int](ctx, object, "count")), must(bromo.Get[any](ctx, object, "total")),
		must(bromo.Get[string](ctx, subject, "NAME")); count != 7 || total != int64(5) || name != "subject" {
		t.Errorf("read %v, %v and %v", count, total, name)
	}
	fails(t, bromo.Set(ctx, subject, "NAME", "x"), bromo.ErrNoMember, "final")
	fails(t, bromo.Set(ctx, subject, "count", "x"), bromo.ErrConversion, "string to int")
	fails(t, failure(bromo.Get[int](ctx, subject, "total")), bromo.ErrNoMember, "not static")
	fails(t, failure(bromo.Get[int](ctx, object, "secret")), bromo.ErrNoMember, "secret")
}

func TestMembers(t *testing.T) {
	subject := class("Subject")
	object := must(bromo.Invoke[*bromo.Object](ctx, must(subject.Method(ctx, "<init>(J)V")), bromo.Arg(2)))
	plus := must(subject.Method(ctx, "plus"))
	must(bromo.Invoke[bromo.Void](ctx, must(subject.Setter(ctx, "total")), bromo.Arg(object), bromo.Arg(10)))
	must(bromo.Invoke[bromo.Void](ctx, plus, bromo.Arg(object), bromo.Arg(int64(5))))
	if total := must(bromo.Invoke[int64](ctx, must(subject.Getter(ctx, "total")), bromo.Arg(object))); total != 15 {
		t.Errorf("the total is %d", total)
	}
	fails(t, failure(subject.Method(ctx, "<init>")), bromo.ErrNoMember, "<init>()V, <init>(J)V")
	fails(t, failure(subject.Method(ctx, "plus(I)")), bromo.ErrNoMember, "only plus(J)J")
	fails(t, failure(bromo.Invoke[int64](ctx, plus)), nil, "takes 2 arguments")
	fails(t, failure(bromo.Invoke[int64](ctx, plus, bromo.Arg(subject), bromo.Arg(1))), bromo.ErrConversion, "receiver")
	fails(t, failure(bromo.Invoke[int64](ctx, plus, bromo.Argument{}, bromo.Arg(1))), nil, "nil")
	fails(t, failure(bromo.Invoke[int64](ctx, plus, bromo.Arg(1), bromo.Arg(1))), bromo.ErrConversion, "receiver")
}

func TestTypedFunctions(t *testing.T) {
	math, text := class("java.lang.Math"), class("java.lang.String")
	if got := must(must(bromo.Func1[int64, int64](ctx, math, "abs"))(ctx, -1<<40)); got != 1<<40 {
		t.Errorf("abs gave %d", got)
	}
	if got := must(must(bromo.Func4[string, int, any, bool, string](ctx, text, "format"))(ctx, "%d %s %s", 1, nil, true)); got != "1 null true" {
		t.Errorf("format gave %q", got)
	}
	list := must(must(bromo.Func0[*bromo.Object](ctx, class("java.util.ArrayList"), "<init>"))(ctx))
	must(must(bromo.Func1[string, bool](ctx, list, "add"))(ctx, "x"))
	gives(t, "[x]", list, "toString")
	add, absolute := must(bromo.Func2[int, int, int](ctx, class("Subject"), "add")), must(bromo.Func1[float32, float32](ctx, math, "abs"))
	isNaN := must(bromo.Func1[float64, bool](ctx, class("java.lang.Double"), "isNaN"))
	for range 3 { // later calls take a shorter way
		if sum, abs, nan := must(add(ctx, -5, 2)), must(absolute(ctx, -1.5)), must(isNaN(ctx, 1)); sum != -3 || abs != 1.5 || nan {
			t.Errorf("got %v, %v and %v", sum, abs, nan)
		}
		fails(t, failure(add(ctx, 1<<31, 0)), bromo.ErrConversion, "2147483648")
	}
	fails(t, failure(bromo.Func2[int32, int32, string](ctx, math, "max")), bromo.ErrConversion, "to string")
	fails(t, failure(bromo.Func3[int32, int32, int32, int32](ctx, math, "max")), bromo.ErrNoMember, "max")
}

func TestTypedCallsAllocateNothing(t *testing.T) {
	if platform.DetectsRaces {
		t.Skip("the detector changes what escapes")
	}
	subject := classIn(newVM(t, bromo.Config{Options: []string{"-Xbatch"}}), "Subject")
	add, plus, object := must(bromo.Func2[int32, int32, int32](ctx, subject, "add")), must(subject.Method(ctx, "plus")), must(subject.New(ctx))
	for _, ctx := range []context.Context{ctx, t.Context()} {
		if n := testing.AllocsPerRun(20000, func() {
			must(add(ctx, 1000, 2000))
			must(bromo.Invoke[int64](ctx, plus, bromo.Arg(object), bromo.Arg(int64(1000))))
		}); n != 0 {
			t.Errorf("two calls allocate %v times", n)
		}
	}
}

func TestExceptions(t *testing.T) {
	failures := class("Failures")
	e := thrown(t, failure(failures.Call(ctx, "wrapped")), "java.lang.RuntimeException")
	if top := e.Stack[0]; e.Error() != "java.lang.IllegalStateException: outer" || top.Class != "api.Failures" || top.Method != "wrapped" || top.Line <= 0 {
		t.Errorf("got %s", e.StackTrace())
	}
	if thrown(t, e.Cause, "java.io.IOException").Message != "inner" ||
		!strings.Contains(e.StackTrace(), "Caused by: java.io.FileNotFoundException: inner\n\tat api.Failures.wrapped(Subject.java:") {
		t.Errorf("got %s", e.StackTrace())
	}
	gives(t, "outer", e.Object, "getMessage")
	if e = thrown(t, failure(failures.Call(ctx, "cycle")), "java.lang.Error"); errors.Unwrap(e.Cause) != nil {
		t.Errorf("got %s", e.StackTrace())
	}
	throws(t, failure(failures.Call(ctx, "overflow", 0)), "java.lang.StackOverflowError")
	fails(t, failure(class("Subject").Call(ctx, "units", nil)), nil, `NullPointerException: Cannot invoke "String.chars()"`)
	bad := classIn(newVM(t, bromo.Config{}), "BadInitializer")
	throws(t, failure(bromo.Get[int](ctx, bad, "value")), "java.lang.ExceptionInInitializerError")
	throws(t, failure(bromo.Get[int](ctx, bad, "value")), "java.lang.NoClassDefFoundError")
}

func TestMisuseIsAnError(t *testing.T) {
	subject, other := class("Subject"), newVM(t, bromo.Config{})
	foreign, released := must(classIn(other, "Subject").New(ctx)), must(subject.New(ctx))
	released.Release()
	released.Release()
	type wrapper struct{ *bromo.Object }
	var noContext context.Context
	for _, err := range []error{
		failure((*bromo.Object)(nil).Call(ctx, "toString")), failure(new(bromo.Object).Class(ctx)),
		failure((*bromo.Class)(nil).New(ctx)), failure(new(bromo.Class).Method(ctx, "x")), new(bromo.Class).SetNative(ctx, "x", nil),
		failure((*bromo.VM)(nil).Class(ctx, "x")), new(bromo.VM).Close(), shared.OnOneThread(ctx, nil),
		failure(bromo.Call[int](ctx, nil, "x")), failure(bromo.Call[int](ctx, (*wrapper)(nil), "x")), failure(bromo.Func0[int](ctx, wrapper{}, "x")),
		failure(bromo.Invoke[int](ctx, nil)), failure(bromo.Invoke[int](ctx, new(bromo.Member))),
		failure(subject.New(noContext)), failure(bromo.New(noContext, bromo.Config{})),
	} {
		fails(t, err, nil, "nil")
	}
	fails(t, failure(subject.Call(ctx, "same", foreign)), nil, "another VM")
	fails(t, failure(subject.Call(ctx, "same", []any{foreign})), nil, "another VM")
	fails(t, failure(released.Call(ctx, "toString")), nil, "released")
	fails(t, failure(subject.Call(ctx, "same", released)), nil, "released")
	for _, name := range []string{"", "[", "[L;", "a/b", "\xff", "[V"} {
		throws(t, failure(shared.Class(ctx, name)), "java.lang.ClassNotFoundException")
	}
	for _, name := range []string{"", "(", "<clinit>", "add(", "\xff"} {
		fails(t, failure(subject.Call(ctx, name)), bromo.ErrNoMember, "")
	}
}
