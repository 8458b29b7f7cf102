package build

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/vm"
)

// keep notes a class that the builder has learned of other than through one that it knows: from a profile, the
// hierarchy or a constant object. The class then outlives the compilation, and the code does not outlive the class.
func (b *Builder) keep(c *vm.Class) {
	if c.IsMortal() && !slices.Contains(b.mortals, c) {
		b.mortals = append(b.mortals, c)
		b.t.Hold(c.Mirror)
	}
}

// Mortals returns classes that keep alive all that the latest graph may name and that could be unloaded.
func (b *Builder) Mortals() []*vm.Class { return b.mortals }
