package lang

import (
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/vm"
)

func moduleNatives() vm.Natives {
	return vm.Natives{
		"defineModule0": defineModule,
		"addExportsToAll0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return 0, t.VM.ExportToAll(a.Ref(0), internalName(t, a.Ref(1)))
		},
		// For these the VM asks java.lang.Module, and keeps no copy.
		"addReads0":               glue.Nothing,
		"addExports0":             glue.Nothing,
		"addExportsToAllUnnamed0": glue.Nothing,
	}
}

func defineModule(t *vm.Thread, a vm.Args) (vm.Value, error) {
	var packages []string
	if a.Ref(4) != 0 {
		for _, name := range heap.Elements[heap.Ref](t.Space, a.Ref(4)) {
			packages = append(packages, internalName(t, name))
		}
	}
	return 0, t.VM.DefineModule(a.Ref(0), a.Bool(1), a.String(2), a.String(3), packages)
}
