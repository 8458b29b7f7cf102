// Hello calls Java's class library from Go.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/bromo-vm/bromo"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) (err error) {
	vm, err := bromo.New(ctx, bromo.Config{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, vm.Close()) }()

	// An object, and its methods.
	class, err := vm.Class(ctx, "java.lang.StringBuilder")
	if err != nil {
		return err
	}
	builder, err := class.New(ctx, "Hello from Java ")
	if err != nil {
		return err
	}
	if _, err := builder.Call(ctx, "append", 25); err != nil {
		return err
	}
	greeting, err := bromo.Call[string](ctx, builder, "toString")
	if err != nil {
		return err
	}
	fmt.Println(greeting)

	// A static method as a Go function, and an exception as its error.
	integer, err := vm.Class(ctx, "java.lang.Integer")
	if err != nil {
		return err
	}
	parse, err := bromo.Func2[string, int, int](ctx, integer, "parseInt")
	if err != nil {
		return err
	}
	fmt.Println(parse(ctx, "cafe", 16))
	fmt.Println(parse(ctx, "tea", 16))
	return nil
}
