package lang

import (
	"github.com/bromo-vm/bromo/internal/elementary"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Substitutes returns what replaces methods of a class, or nil.
func Substitutes(class string) vm.Natives {
	if class != "java/lang/Math" {
		return nil
	}
	return vm.Natives{"exp": elementaryFunction, "log": elementaryFunction, "pow": elementaryFunction}
}

func elementaryFunction(t *vm.Thread, a vm.Args) (vm.Value, error) {
	m := a.Method()
	x, y := a.Value(0), a.Value(int(m.ArgCount)-1)
	var calculator elementary.Calculator
	if result := elementary.Function[float64](m.Name)(&calculator, x.Double(), y.Double()); !calculator.Refused {
		return vm.Double(result), nil
	}
	return t.CallStatic("java/lang/StrictMath", m.Name, m.Descriptor, []vm.Value{x, y}[:m.ArgCount]...)
}
