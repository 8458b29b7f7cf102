package bromo_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/bromo-vm/bromo"
)

// The examples but the first leave out error handling: must and check panic with an error.

func Example() {
	ctx := context.Background()
	vm, err := bromo.New(ctx, bromo.Config{MaxHeap: 64 << 20})
	if err != nil {
		log.Fatal(err)
	}
	defer vm.Close() //nolint:errcheck

	integer, err := vm.Class(ctx, "java.lang.Integer")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(bromo.Call[string](ctx, integer, "toHexString", 255))
	// Output: ff <nil>
}

func ExampleCall() {
	scores := must(must(shared.Class(ctx, "java.util.TreeMap")).New(ctx, map[string]int{"Ada": 3, "Grace": 5, "Edsger": 4}))
	fmt.Println(bromo.Call[map[string]int](ctx, scores, "headMap", "F"))
	fmt.Println(bromo.Call[*int](ctx, scores, "get", "Niklaus"))
	// Output:
	// map[Ada:3 Edsger:4] <nil>
	// <nil> <nil>
}

func ExampleCall_streams() {
	properties := must(must(shared.Class(ctx, "java.util.Properties")).New(ctx))
	must(properties.Call(ctx, "load", strings.NewReader("island = Java\n")))
	out := must(must(shared.Class(ctx, "java.io.PrintStream")).New(ctx, os.Stdout))
	must(out.Call(ctx, "println", properties))
	// Output: {island=Java}
}

func ExampleCall_cancel() {
	thread := must(shared.Class(ctx, "java.lang.Thread"))
	ctx, cancel := context.WithTimeout(ctx, 10*time.Millisecond)
	defer cancel()
	_, err := thread.Call(ctx, "sleep", 3_600_000)
	fmt.Println(err)
	// Output: context deadline exceeded
}

func ExampleFunc2() {
	floorMod := must(bromo.Func2[int32, int32, int32](ctx, must(shared.Class(ctx, "java.lang.Math")), "floorMod"))
	fmt.Println(floorMod(ctx, -7, 3))
	// Output: 2 <nil>
}

func ExampleInvoke() {
	indexOf := must(must(shared.Class(ctx, "java.lang.String")).Method(ctx, "indexOf(II)I"))
	fmt.Println(bromo.Invoke[int](ctx, indexOf, bromo.Arg("bromo"), bromo.Arg('o'), bromo.Arg(3)))
	// Output: 4 <nil>
}

func ExampleMethods() {
	left := 3
	countdown := must(must(shared.Class(ctx, "java.util.Iterator")).Convert(ctx, bromo.Methods{
		"hasNext": func() bool { return left > 0 },
		"next":    func() int { left--; return left + 1 },
	}))
	must(countdown.Call(ctx, "forEachRemaining", func(n int) { fmt.Println(n) }))
	// Output:
	// 3
	// 2
	// 1
}

func ExampleClass_SetNative() {
	callbacks := must(shared.Class(ctx, "api.Callbacks")) // which declares static native int twice(int n)
	check(callbacks.SetNative(ctx, "twice", func(n int) int { return 2 * n }))
	fmt.Println(callbacks.Call(ctx, "twice", 21))
	// Output: 42 <nil>
}

func ExampleException() {
	_, err := must(shared.Class(ctx, "java.net.URI")).New(ctx, "two words")
	if e, ok := errors.AsType[*bromo.Exception](err); ok && e.InstanceOf("java.net.URISyntaxException") {
		fmt.Println(e.Message)
		fmt.Println(e.Object.Call(ctx, "getIndex"))
	}
	// Output:
	// Illegal character in path at index 3: two words
	// 3 <nil>
}
