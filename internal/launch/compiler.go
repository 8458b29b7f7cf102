package launch

import (
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/vm"
)

// attachCompiler gives the VM the compiler that the options ask for, if any.
func attachCompiler(*vm.VM, *options.Options) error { return nil }
