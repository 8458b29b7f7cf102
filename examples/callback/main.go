// Callback has Java call Go functions, one of which calls back into Java.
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

var errTooLong = errors.New("that word is too long")

func run(ctx context.Context) (err error) {
	vm, err := bromo.New(ctx, bromo.Config{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, vm.Close()) }()

	// A function is a Comparator.
	class, err := vm.Class(ctx, "java.util.ArrayList")
	if err != nil {
		return err
	}
	words, err := class.New(ctx, []string{"volcano", "ash", "crater"})
	if err != nil {
		return err
	}
	if _, err := words.Call(ctx, "sort", func(a, b string) int { return len(a) - len(b) }); err != nil {
		return err
	}
	sorted, err := bromo.As[[]string](ctx, words)
	if err != nil {
		return err
	}
	fmt.Println(sorted)

	// This Consumer takes each word as a Java object, and calls it. Its error passes through Java as an exception.
	_, err = words.Call(ctx, "forEach", func(ctx context.Context, word *bromo.Object) error {
		upper, err := bromo.Call[string](ctx, word, "toUpperCase")
		if len(upper) > 6 {
			return errTooLong
		}
		fmt.Println(upper)
		return err
	})
	if !errors.Is(err, errTooLong) {
		return err
	}
	fmt.Println("stopped:", errTooLong)
	return nil
}
