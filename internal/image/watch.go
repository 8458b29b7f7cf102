package image

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// propertyWatch records which system properties the library reads and removes. It takes the place
// of the compiler, and claims to have code for the methods that do so: the VM then hands it their
// calls, which it passes on to the interpreter. That costs other VMs nothing.
type propertyWatch struct {
	vm.Compiler   // nil: the methods left to it are for frames of generated code
	guard         *guard
	watched       []*vm.Method
	read, removed []string
}

// ClassDefined implements vm.Compiler. The last argument of each watched method is a property's name.
func (w *propertyWatch) ClassDefined(_ *vm.Thread, c *vm.Class, _ []*vm.Method) {
	if c.Name != "java/util/Properties" && c.Name != "jdk/internal/misc/VM" {
		return
	}
	for m := range c.Methods() {
		switch m.Name {
		case "getProperty", "get", "containsKey", "remove", "getSavedProperty":
			if len(m.Signature().Params) == 1 || !m.IsStatic() && len(m.Signature().Params) == 2 {
				w.watch(m)
			}
		case "setProperty", "getSavedProperties", "entrySet", "keySet", "stringPropertyNames":
			w.watch(m)
		}
	}
}

func (w *propertyWatch) watch(m *vm.Method) {
	m.Entry.Store(heap.CodeStart + 1)
	w.watched = append(w.watched, m)
}

// Call implements vm.Compiler.
func (w *propertyWatch) Call(t *vm.Thread, m *vm.Method, args []vm.Value) (vm.Value, error) {
	switch m.Name {
	case "getProperty", "get", "containsKey", "getSavedProperty":
		w.read = addName(w.read, t, args)
	case "remove":
		w.read, w.removed = addName(w.read, t, args), addName(w.removed, t, args)
	default:
		return 0, w.guard.object("booting calls " + m.String())
	}
	return t.VM.Interpreter.Run(t, m, args)
}

func addName(names []string, t *vm.Thread, args []vm.Value) []string {
	if last := args[len(args)-1].Ref(); t.VM.Known.String.IsInstance(last) {
		if name := t.VM.GoString(last); !slices.Contains(names, name) {
			return append(names, name)
		}
	}
	return names
}

// HotCall implements vm.Compiler.
func (*propertyWatch) HotCall(*vm.Thread, *vm.Method) {}

// HotLoop implements vm.Compiler.
func (*propertyWatch) HotLoop(*vm.Thread, *vm.Method, int) bool { return false }

func (w *propertyWatch) stop(machine *vm.VM) {
	for _, m := range w.watched {
		m.Entry.Store(heap.CodeStart)
	}
	machine.Compiler = nil
}
