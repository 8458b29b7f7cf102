package launch

import (
	"errors"
	"fmt"
	"os"

	"github.com/bromo-vm/bromo/internal/jit"
	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/vm"
)

// compilerSwitches names the variable that holds the compiler's debugging switches.
const compilerSwitches = "BROMO_JIT"

// attachCompiler gives the VM the compiler that the options ask for, if any, and if there is one for this machine.
func attachCompiler(machine *vm.VM, opts *options.Options) error {
	if opts.Execution == options.Interpreted || opts.StopAtLevel == 0 {
		return nil
	}
	debug, err := jit.ParseDebug(os.Getenv(compilerSwitches))
	if err != nil {
		return fmt.Errorf("%s: %w", compilerSwitches, err)
	}
	debug.Output = os.Stderr
	if debug.Symbols {
		// The path is the one that perf reads. The file stays open for as long as the process compiles.
		if debug.SymbolMap, err = os.Create(fmt.Sprintf("/tmp/perf-%d.map", os.Getpid())); err != nil {
			return err
		}
	}
	compiler, err := jit.New(machine, jit.Options{Eager: opts.Execution == options.Compiled, Verify: opts.Stress.Verify, TopLevel: build.Level(opts.StopAtLevel), Debug: debug})
	if err == nil {
		machine.Compiler = compiler
	} else if !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

// finishCompiler lets the compiler of a VM that has halted show its totals.
func finishCompiler(machine *vm.VM) {
	if compiler, ok := machine.Compiler.(*jit.Compiler); ok {
		compiler.Finish()
	}
}
