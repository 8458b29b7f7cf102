package bromo_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bromo-vm/bromo"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java"
)

var (
	// classes are those of testdata/api.
	classes = fstest.MapFS{}
	// shared serves the tests that leave a VM as they found it.
	shared *bromo.VM
	ctx    = context.Background()
)

func TestMain(m *testing.M) {
	cache := must(os.MkdirTemp("", "bromo-api"))
	check(os.Setenv("BROMO_CACHE", cache))
	image := must(must(classpath.FindJDK(os.Getenv)).OpenLibrary())
	options := java.NewOptions()
	options.Files = []string{"testdata/api/Subject.java"}
	result := must(java.Compile(options, image))
	if result.Errors != 0 {
		result.Report(os.Stderr, options, false)
		os.Exit(1)
	}
	for _, class := range result.Classes {
		classes[class.Name+".class"] = &fstest.MapFile{Data: class.Bytes}
	}
	shared = must(bromo.New(ctx, bromo.Config{ClassFS: classes}))
	status := m.Run()
	check(errors.Join(shared.Close(), os.RemoveAll(cache)))
	os.Exit(status)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func newVM(t testing.TB, config bromo.Config) *bromo.VM {
	config.ClassFS = classes
	vm := must(bromo.New(ctx, config))
	t.Cleanup(func() { check(vm.Close()) })
	return vm
}

// classIn takes a name without a package for one of testdata/api.
func classIn(vm *bromo.VM, name string) *bromo.Class {
	if !strings.Contains(name, ".") {
		name = "api." + name
	}
	return must(vm.Class(ctx, name))
}

func class(name string) *bromo.Class { return classIn(shared, name) }

// gives checks the result of a call, converted to the type of want.
func gives[R any](t *testing.T, want R, target bromo.Target, method string, args ...any) {
	t.Helper()
	if got, err := bromo.Call[R](ctx, target, method, args...); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s%v gave %#v, %v; want %#v", method, args, got, err, want)
	}
}

func failure[T any](_ T, err error) error { return err }

// fails checks that an error wraps want, if that is not nil, and has some words in it.
func fails(t *testing.T, err, want error, words string) {
	t.Helper()
	if err == nil || want != nil && !errors.Is(err, want) || !strings.Contains(fmt.Sprint(err), words) {
		t.Errorf("got the error %v; want %v with %q", err, want, words)
	}
}

func thrown(t *testing.T, err error, class string) *bromo.Exception {
	t.Helper()
	e, ok := errors.AsType[*bromo.Exception](err)
	if !ok || !e.InstanceOf(class) {
		t.Fatalf("got the error %v; want a %s", err, class)
	}
	return e
}

func throws(t *testing.T, err error, class string) {
	t.Helper()
	_ = thrown(t, err, class)
}
