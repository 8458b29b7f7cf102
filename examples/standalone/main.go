//go:build packed

// Standalone carries Java's class library, and so runs where there is no JDK. It has a build tag because it cannot be built
// until that has been packed:
//
//	go generate -tags packed ./examples/standalone
//	go build -tags packed ./examples/standalone
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log"

	"github.com/bromo-vm/bromo"
)

//go:generate go run github.com/bromo-vm/bromo/cmd/bromo pack -o java.pack --minimal
//go:embed java.pack
var packed []byte

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) (err error) {
	pack, err := bromo.OpenPack(packed)
	if err != nil {
		return err
	}
	if !pack.IsCurrent() {
		log.Print("java.pack is from another build of bromo, so go generate would make this start sooner")
	}
	vm, err := bromo.New(ctx, bromo.Config{Pack: pack, Properties: map[string]string{"user.language": "de"}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, vm.Close()) }()
	class, err := vm.Class(ctx, "java.lang.String")
	if err != nil {
		return err
	}
	text, err := bromo.Call[string](ctx, class, "format", "Der Bromo ist %,d Meter hoch.", 2329)
	if err == nil {
		fmt.Println(text)
	}
	return err
}
