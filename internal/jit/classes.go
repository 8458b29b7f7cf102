package jit

import (
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// classes implements opt.Classes.
type classes struct{ vm *vm.VM }

func (c classes) class(id int64) *vm.Class { return c.vm.Class(vm.ClassID(id)) }

func (c classes) IsSubtype(class, of int64) bool { return c.class(class).IsSubtypeOf(c.class(of)) }

func (c classes) AreDisjoint(a, b int64) bool {
	x, y := c.class(a), c.class(b)
	return !x.Innermost().IsInterface() && !y.Innermost().IsInterface() && !x.IsSubtypeOf(y) && !y.IsSubtypeOf(x)
}

func (c classes) IsReference(class int64) bool { return c.class(class).Kind >= heap.SoftReference }
