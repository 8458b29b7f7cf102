package bromo

import (
	"context"

	"github.com/bromo-vm/bromo/internal/vm"
)

// DefineClass adds a class file to the application's class loader, as if it had been found on the class path. So a Go package
// can bring some Java of its own to a VM that it is given.
func (v *VM) DefineClass(ctx context.Context, file []byte) (class *Class, err error) {
	err = v.run(ctx, func(t *thread) error {
		c, err := t.DefineClass(vm.Definition{Loader: v.machine.Loader, Bytes: file, Source: "Go"})
		if err == nil {
			class, err = t.newClass(c)
		}
		return err
	})
	return unlessFailed(class, err)
}
