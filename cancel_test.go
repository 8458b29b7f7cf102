package bromo_test

import (
	"context"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bromo-vm/bromo"
)

// waysToStick are methods of Stuck.
const waysToStick = "spin spinHot recurse swallow library sleep await park monitor method accept pipe select watch child stdin"

func silentInput(t testing.TB) io.Reader {
	reader, writer := io.Pipe()
	t.Cleanup(func() { check(writer.Close()) })
	return reader
}

// cancelOnceStarted calls a method of Stuck, and cancels it when it has had time to get stuck.
func cancelOnceStarted(t *testing.T, stuck *bromo.Class, method string) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := stuck.Call(ctx, method, func() { time.AfterFunc(10*time.Millisecond, cancel) }); err != context.Canceled {
		t.Errorf("%s gave %v", method, err)
	}
}

func TestCancellingEndsAnyCall(t *testing.T) {
	for _, tier := range []string{"-Xint", "-XX:TieredStopAtLevel=1", "-Xbatch"} {
		t.Run(tier, func(t *testing.T) {
			t.Parallel()
			vm := newVM(t, bromo.Config{Options: []string{tier}, Stdin: silentInput(t)})
			for method := range strings.FieldsSeq(waysToStick) {
				cancelOnceStarted(t, classIn(vm, "Stuck"), method)
				gives(t, false, classIn(vm, "java.lang.Thread"), "interrupted")
			}
		})
	}
}

func TestCancellingInterruptsAndThenUnwinds(t *testing.T) {
	stuck := class("Stuck")
	for method, want := range map[string]string{"cooperate": "interrupt", "unwind": "error"} {
		cancelOnceStarted(t, stuck, method)
		if got := must(bromo.Get[string](ctx, stuck, "noticed")); got != want {
			t.Errorf("%s noticed %s", method, got)
		}
	}
	gives(t, false, class("java.lang.Thread"), "holdsLock", must(bromo.Get[*bromo.Object](ctx, stuck, "LOCK")))

	over, cancel := context.WithCancel(ctx)
	cancel()
	fails(t, failure(stuck.Call(over, "spin", func() { t.Error("it ran") })), context.Canceled, "")
}

func TestCancellingEndsAWaitForAStream(t *testing.T) {
	unread, writer := io.Pipe()
	defer func() { check(unread.Close()) }()
	for method, args := range map[string][]any{"copy": {silentInput(t), io.Discard}, "write": {writer}} {
		ctx, cancel := context.WithTimeout(ctx, 10*time.Millisecond)
		fails(t, failure(class("Streams").Call(ctx, method, args...)), context.DeadlineExceeded, "")
		cancel()
	}
}

func TestCancellingSparesAnInitializerAtFirst(t *testing.T) {
	t.Parallel()
	vm := newVM(t, bromo.Config{})
	slow, endless := classIn(vm, "SlowInitializer"), classIn(vm, "EndlessInitializer")
	var calls sync.WaitGroup
	for _, class := range []*bromo.Class{slow, endless, endless} { // one of the two waits for the other
		calls.Go(func() {
			ctx, cancel := context.WithTimeout(ctx, 10*time.Millisecond)
			defer cancel()
			if _, err := class.Call(ctx, "use"); class == endless {
				fails(t, err, context.DeadlineExceeded, "")
			}
		})
	}
	calls.Wait()
	gives(t, bromo.Void{}, slow, "use")
}

func TestCancellingEndsALoopOfSlowCalls(t *testing.T) {
	for _, tier := range []string{"-Xint", "-Xbatch"} {
		ctx, cancel := context.WithCancel(ctx)
		late := 0
		fails(t, failure(classIn(newVM(t, bromo.Config{Options: []string{tier}}), "Callbacks").Call(ctx, "repeat", func(i int) (int, error) {
			if i > 200_000 {
				cancel()
				time.Sleep(20 * time.Millisecond)
				if late++; late > 200 {
					return 0, io.EOF
				}
			}
			return 0, nil
		}, 1<<30)), context.Canceled, "")
		if cancel(); late > 200 {
			t.Errorf("with %s the loop went on", tier)
		}
	}
}

func TestCancellingManySpinningCalls(t *testing.T) {
	stuck := classIn(newVM(t, bromo.Config{}), "Stuck")
	ctx, cancel := context.WithCancel(ctx)
	var started, ended sync.WaitGroup
	all := make(chan struct{})
	for range 40 {
		started.Add(1)
		ended.Go(func() {
			fails(t, failure(stuck.Call(ctx, "spin", func() { started.Done(); <-all })), context.Canceled, "")
		})
	}
	started.Wait()
	cancel()
	close(all)
	ended.Wait()
}

func TestCancellingANestedCallSparesTheOuterOne(t *testing.T) {
	if got, err := bromo.Call[bool](t.Context(), class("Callbacks"), "whileLocked", func(ctx context.Context) (bool, error) {
		cancelOnceStarted(t, class("Stuck"), "spin")
		return bromo.Call[bool](ctx, class("Callbacks"), "holdsLock")
	}); !got || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}
