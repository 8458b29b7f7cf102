package bromo_test

import (
	"testing"

	"github.com/bromo-vm/bromo"
	"github.com/bromo-vm/bromo/internal/classfile"
)

func TestDefineClass(t *testing.T) {
	vm, file := newVM(t, bromo.Config{}), must(classfile.NewBuilder("late/Comer", "java/util/Random").Bytes())
	throws(t, failure(vm.Class(ctx, "late.Comer")), "java.lang.ClassNotFoundException")
	defined := must(vm.DefineClass(ctx, file))
	if found := classIn(vm, "late.Comer"); !must(must(bromo.As[*bromo.Object](ctx, found)).Same(ctx, must(bromo.As[*bromo.Object](ctx, defined)))) {
		t.Error("another class has its name")
	}
	throws(t, failure(vm.DefineClass(ctx, file)), "java.lang.LinkageError")
	throws(t, failure(vm.DefineClass(ctx, file[:20])), "java.lang.ClassFormatError")
	throws(t, failure(vm.DefineClass(ctx, nil)), "java.lang.ClassFormatError")
}
