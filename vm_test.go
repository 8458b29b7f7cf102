package bromo_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/bromo-vm/bromo"
)

func TestClassPaths(t *testing.T) {
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	check(errors.Join(archive.AddFS(classes), archive.Close()))
	dir := filepath.Join(t.TempDir(), "with space")
	check(errors.Join(os.CopyFS(dir, classes), os.WriteFile(filepath.Join(dir, "a.jar"), jar.Bytes(), 0o600)))
	t.Chdir(dir)
	for _, config := range []bromo.Config{
		{ClassPath: []string{"."}}, {ClassPath: []string{"a.jar"}}, {ClassPath: []string{dir + "/*"}},
		{ClassFS: fstest.MapFS{"lib/a b.jar": {Data: jar.Bytes()}}}, {ClassFS: classes, Options: []string{"--cache=off"}},
	} {
		vm := must(bromo.New(ctx, config))
		gives(t, 3, classIn(vm, "Subject"), "add", 1, 2)
		check(vm.Close())
	}
	vm := must(bromo.New(ctx, bromo.Config{}))
	throws(t, failure(vm.Class(ctx, "api.Subject")), "java.lang.ClassNotFoundException") // although it is in the working folder
	check(vm.Close())
}

func TestBadConfigs(t *testing.T) {
	for words, config := range map[string]bromo.Config{
		"missing.jar": {ClassPath: []string{"missing.jar"}},
		"not a JDK":   {JDK: t.TempDir()},
		"negative":    {MaxHeap: -1},
		"heap":        {MaxHeap: 1},
		"a=b":         {Properties: map[string]string{"a=b": ""}},
		"-Xnonsense":  {Options: []string{"-Xnonsense"}},
		"run":         {Options: []string{"Main"}},
		"boot layer":  {Options: []string{"--add-modules=no.such"}, Stdout: io.Discard},
	} {
		fails(t, failure(bromo.New(ctx, config)), nil, words)
	}
}

func TestAVMThatPrintsAsItStarts(t *testing.T) {
	var stderr strings.Builder
	vm := newVM(t, bromo.Config{Options: []string{"--add-modules=jdk.incubator.vector"}, Stderr: &stderr, MaxHeap: 50_000_001})
	gives(t, 3, classIn(vm, "Subject"), "add", 1, 2)
	if !strings.Contains(stderr.String(), "incubator") {
		t.Errorf("it printed %q", &stderr)
	}
}

func TestVMsAreIsolated(t *testing.T) {
	var vms []*bromo.VM
	for i := range 3 {
		vm := newVM(t, bromo.Config{Properties: map[string]string{"which": fmt.Sprint("é ", i)}, MaxHeap: int64(32+i) << 20})
		check(bromo.Set(ctx, classIn(vm, "Subject"), "count", i))
		vms = append(vms, vm)
	}
	check(vms[0].Close())
	for i := 1; i < len(vms); i++ {
		gives(t, fmt.Sprint("é ", i), classIn(vms[i], "java.lang.System"), "getProperty", "which")
		if count := must(bromo.Get[int](ctx, classIn(vms[i], "Subject"), "count")); count != i {
			t.Errorf("VM %d has the count %d", i, count)
		}
	}
}

func TestAThousandGoroutinesAtOnce(t *testing.T) {
	const n = 1000
	barrier := must(class("java.util.concurrent.CyclicBarrier").New(ctx, n))
	subject, memory, callbacks := class("Subject"), class("Memory"), class("Callbacks")
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() {
			object := must(subject.New(t.Context(), i))
			must(barrier.Call(t.Context(), "await"))
			gives(t, 200, memory, "churn", 200)
			gives(t, 10*i, callbacks, "repeat", func(int) (int, error) { return bromo.Get[int](ctx, object, "total") }, 10)
			roundTrip(t, map[string]int{fmt.Sprint(i): i})
		})
	}
	all.Wait()
}

func TestConversionsSurviveCollections(t *testing.T) {
	subject := classIn(newVM(t, bromo.Config{Options: []string{"--stress=gc,stack"}}), "Subject")
	value, kept := map[string][]string{}, []*bromo.Object(nil)
	for i := range 300 {
		value[fmt.Sprint("key é", i)] = strings.Fields(strings.Repeat(fmt.Sprint(i, "€ "), i%30))
	}
	for i := range 30 {
		kept = append(kept, must(subject.New(ctx, i)))
		gives(t, value, subject, "same", value)
	}
	for i, object := range kept {
		gives(t, i, object, "plus", 0)
	}
}

func TestObjectsGoWhenGoDropsThem(t *testing.T) {
	vm := newVM(t, bromo.Config{MaxHeap: 32 << 20})
	memory, subject := classIn(vm, "Memory"), classIn(vm, "Subject")
	held, released := must(subject.New(ctx)), must(subject.New(ctx))
	weak := func(o *bromo.Object) *bromo.Object {
		return must(classIn(vm, "java.lang.ref.WeakReference").New(ctx, o))
	}
	toHeld, toReleased, toDropped := weak(held), weak(released), weak(must(subject.New(ctx)))
	released.Release()
	runtime.GC()
	gives(t, false, memory, "isCollected", toHeld)
	gives(t, true, memory, "isCollected", toReleased)
	gives(t, true, memory, "isCollected", toDropped)
	runtime.KeepAlive(held)
	runtime.KeepAlive(released)
	for range 200 { // too little for Go's collector to notice
		must(bromo.Call[*bromo.Object](ctx, memory, "block", 1<<20))
	}
}

func TestFunctionsGoWhenJavaDropsThem(t *testing.T) {
	captured, freed := new([64]byte), make(chan struct{})
	runtime.AddCleanup(captured, func(freed chan struct{}) { close(freed) }, freed)
	must(class("Callbacks").Call(ctx, "run", func() { captured[0]++ }))
	must(class("java.lang.System").Call(ctx, "gc"))
	runtime.GC()
	<-freed
}

func TestRunningOutOfHeapEndsOnlyTheCall(t *testing.T) {
	vm := newVM(t, bromo.Config{MaxHeap: 16 << 20})
	throws(t, failure(classIn(vm, "Failures").Call(ctx, "exhaust")), "java.lang.OutOfMemoryError")
	throws(t, failure(classIn(vm, "Subject").Call(ctx, "same", make([]byte, 17<<20))), "java.lang.OutOfMemoryError")
	gives(t, 1000, classIn(vm, "Memory"), "churn", 1000)
}

func TestExitEndsOnlyTheVM(t *testing.T) {
	for status, exit := range map[int]func(*bromo.VM) error{
		3: func(vm *bromo.VM) error { return failure(classIn(vm, "java.lang.System").Call(ctx, "exit", 3)) },
		4: func(vm *bromo.VM) error { return failure(classIn(vm, "Failures").Call(ctx, "exitFromThread")) },
		5: func(vm *bromo.VM) error {
			return failure(classIn(vm, "Callbacks").Call(ctx, "run", func() { _, _ = classIn(vm, "java.lang.System").Call(ctx, "exit", 5) }))
		},
	} {
		vm := newVM(t, bromo.Config{})
		for _, err := range []error{exit(vm), failure(vm.Class(ctx, "java.lang.Object"))} {
			if e, ok := errors.AsType[*bromo.ExitError](err); !ok || e.Status != status || !errors.Is(err, bromo.ErrClosed) {
				t.Errorf("got %v; want the status %d", err, status)
			}
		}
	}
}

func TestACrashEndsOnlyTheVM(t *testing.T) {
	vm := newVM(t, bromo.Config{Stderr: io.Discard})
	must(classIn(vm, "Stuck").Call(ctx, "inBackground", "spin", "monitor"))
	fails(t, failure(classIn(vm, "Failures").Call(ctx, "wild")), bromo.ErrClosed, "api.Failures.wild")
}

func TestCloseEndsCalls(t *testing.T) {
	vm := newVM(t, bromo.Config{Stdin: silentInput(t)})
	stuck, hooked := classIn(vm, "Stuck"), false
	object := must(classIn(vm, "Subject").New(ctx))
	e := thrown(t, failure(classIn(vm, "Failures").Call(ctx, "wrapped")), "java.lang.Throwable")
	add := must(classIn(vm, "Subject").Method(ctx, "add"))
	must(classIn(vm, "Failures").Call(ctx, "hook", func() { hooked = true }))
	var started, ended sync.WaitGroup
	for method := range strings.FieldsSeq(waysToStick) {
		started.Add(1)
		ended.Go(func() { fails(t, failure(stuck.Call(ctx, method, started.Done)), bromo.ErrClosed, "") })
	}
	started.Wait()
	check(vm.Close())
	ended.Wait()
	if !hooked {
		t.Error("the shutdown hook did not run")
	}
	// None of this may touch the VM's memory.
	object.Release()
	fails(t, failure(object.Call(ctx, "toString")), bromo.ErrClosed, "")
	fails(t, failure(bromo.Invoke[int](ctx, add)), nil, "api.Subject.add")
	if text := fmt.Sprint(object, stuck, e.StackTrace()); !strings.Contains(text, "api.Failures.wrapped(Subject.java") {
		t.Errorf("got %s", text)
	}
}

func TestCloseFromACallback(t *testing.T) {
	vm := newVM(t, bromo.Config{})
	fails(t, failure(classIn(vm, "Callbacks").Call(ctx, "run", func() { check(vm.Close()) })), bromo.ErrClosed, "")
}

func TestShutdownCutsHooksShort(t *testing.T) {
	vm := newVM(t, bromo.Config{})
	must(classIn(vm, "Failures").Call(ctx, "hook", func(ctx context.Context) { <-ctx.Done() }))
	limited, cancel := context.WithTimeout(ctx, 10*time.Millisecond)
	defer cancel()
	fails(t, vm.Shutdown(limited), context.DeadlineExceeded, "")
	fails(t, failure(vm.Class(ctx, "java.lang.Object")), bromo.ErrClosed, "")
}
