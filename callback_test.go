package bromo_test

import (
	"context"
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo"
)

func TestFunctionsImplementInterfaces(t *testing.T) {
	callbacks := class("Callbacks")
	gives(t, 9900, callbacks, "repeat", func(i int) int { return 2 * i }, 100)
	gives(t, 999000, callbacks, "onThreads", func(ctx context.Context, n int64) (int64, error) {
		return bromo.Call[int64](ctx, class("Subject"), "add", n, n)
	}, 1000)
	shape := bromo.Methods{
		"area": func() float64 { return 2 }, "name(I)": func(int) string { return "disc" }, "toString": func() string { return "mine" },
	}
	gives(t, "disc 2.0 mine", callbacks, "describe", shape)
	gives(t, "disc 2.0", must(class("Shape").Convert(ctx, shape)), "describe")

	fails(t, failure(callbacks.Call(ctx, "describe", bromo.Methods{"area": shape["area"]})), bromo.ErrConversion, "also needs name(I)")
	fails(t, failure(callbacks.Call(ctx, "describe", bromo.Methods{"aera": shape["area"]})), bromo.ErrConversion, "has no aera")
	fails(t, failure(callbacks.Call(ctx, "run", bromo.Methods{"run": nil})), bromo.ErrConversion, "nil")
	fails(t, failure(callbacks.Call(ctx, "repeat", func(string) int { return 0 }, 1)), bromo.ErrNoMember, "func(string) int")
	fails(t, failure(callbacks.Call(ctx, "repeat", func(int) int { return 1 << 40 }, 1)), bromo.ErrConversion, "the result of")
}

func TestFunctionsImplementNativeMethods(t *testing.T) {
	callbacks := class("Callbacks")
	check(errors.Join(
		callbacks.SetNative(ctx, "twice", func(n int32) int32 { return 2 * n }),
		callbacks.SetNative(ctx, "fill", func(into []byte) { into[1] = 255 }),
		callbacks.SetNative(ctx, "describe", func(ctx context.Context, this *bromo.Object, prefix string) (string, error) {
			base, err := bromo.Get[int](ctx, this, "base")
			return prefix + strings.Repeat("!", base/50), err
		})))
	gives(t, 7, callbacks, "useTwice", 3)
	gives(t, "[9, -1, 9]", callbacks, "filled")
	gives(t, "hi!!", must(callbacks.New(ctx)), "describe", "hi")
	throws(t, failure(callbacks.Call(ctx, "unbound")), "java.lang.UnsatisfiedLinkError")
	fails(t, callbacks.SetNative(ctx, "useTwice", func(int) int { return 0 }), bromo.ErrNoMember, "native")
	fails(t, callbacks.SetNative(ctx, "twice", func() {}), bromo.ErrConversion, "func()")
	fails(t, class("java.lang.System").SetNative(ctx, "nanoTime", func() int { return 0 }), bromo.ErrNoMember, "native")
}

func TestErrorsAndPanicsPassThroughJava(t *testing.T) {
	callbacks := class("Callbacks")
	returning := func(err error) func() (int, error) { return func() (int, error) { return 0, err } }
	gives(t, "other EOF", callbacks, "caught", returning(io.EOF))
	gives(t, "io gone", callbacks, "caught", returning(&bromo.Exception{Class: "java.io.IOException", Message: "gone"}))
	gives(t, "other panic: oh", callbacks, "caught", func() int { panic("oh") })

	fails(t, failure(callbacks.Call(ctx, "run", func() error { return io.EOF })), io.EOF, "EOF")
	err := failure(callbacks.Call(ctx, "run", func() { _ = *(*int)(nil) }))
	if _, ok := errors.AsType[runtime.Error](err); !ok || !strings.Contains(thrown(t, err, "java.lang.RuntimeException").StackTrace(), "callback_test.go") {
		t.Errorf("got %v", err)
	}
	inner := thrown(t, failure(class("Failures").Call(ctx, "wrapped")), "java.lang.Throwable")
	if outer := thrown(t, failure(callbacks.Call(ctx, "run", func() error { return inner })), inner.Class); !must(outer.Object.Same(ctx, inner.Object)) {
		t.Error("another object was thrown")
	}
}

func TestCallsBackInAreOnTheSameThread(t *testing.T) {
	callbacks := class("Callbacks")
	gives(t, true, callbacks, "whileLocked", func() (bool, error) { return bromo.Call[bool](ctx, callbacks, "holdsLock") })
}

func TestEndlessCallsBackInOverflowOnlyJavasStack(t *testing.T) {
	for _, size := range []string{"-Xss256k", "-Xss1g"} {
		callbacks := classIn(newVM(t, bromo.Config{Options: []string{size}}), "Callbacks")
		var again func() error
		again = func() error { return failure(callbacks.Call(ctx, "run", again)) }
		throws(t, again(), "java.lang.StackOverflowError")
		gives(t, 3, callbacks, "repeat", func(i int) int { return i }, 3)
	}
}

func TestJavasLocksGuardGoData(t *testing.T) {
	count := 0
	if must(class("Callbacks").Call(ctx, "inTurn", func() { count++ }, 4)); count != 400 {
		t.Errorf("counted %d", count)
	}
}

func TestOnOneThread(t *testing.T) {
	lock := must(class("java.util.concurrent.locks.ReentrantLock").New(ctx))
	check(shared.OnOneThread(ctx, func() error {
		must(lock.Call(ctx, "lock"))
		other := make(chan bool)
		go func() { other <- must(bromo.Call[bool](ctx, lock, "isHeldByCurrentThread")) }()
		if <-other {
			t.Error("another goroutine got the thread")
		}
		return failure(lock.Call(ctx, "unlock"))
	}))
}

func TestGoexitInACallbackEndsTheVM(t *testing.T) {
	callbacks, ended := classIn(newVM(t, bromo.Config{}), "Callbacks"), make(chan struct{})
	go func() {
		defer close(ended)
		_, _ = callbacks.Call(ctx, "run", runtime.Goexit)
	}()
	<-ended
	fails(t, failure(callbacks.Call(ctx, "holdsLock")), bromo.ErrClosed, "Goexit")
}
