package util

import (
	"runtime"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/vm"
)

// architecture returns this processor's name in os.arch, and its constant in jdk.internal.util.Architecture.
func architecture() (property, constant string) {
	switch runtime.GOARCH {
	case "amd64":
		return "amd64", "X64"
	case "arm64":
		return "aarch64", "AARCH64"
	}
	return runtime.GOARCH, "OTHER"
}

// Substitutes has the library name the processor that runs it, where its bytecode names the one that it was built for.
// So the class library of either processor serves on both, and a saved VM holds no trace of the one that saved it.
func Substitutes(class string) vm.Natives {
	if class != "jdk/internal/util/Architecture" {
		return nil
	}
	_, running := architecture()
	return vm.Natives{
		"isX64":     glue.Constant(vm.Bool(running == "X64")),
		"isAARCH64": glue.Constant(vm.Bool(running == "AARCH64")),
		"current": func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
			return vm.Object(*vm.StaticField[heap.Ref](a.Method().Class, running)), nil
		},
	}
}
