package launch

import (
	"errors"
	"fmt"
	"os"

	"github.com/bromo-vm/bromo/internal/jit"
	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/vm"
)

// compilerSwitches names the variable that holds the compiler's debugging switches.
const compilerSwitches = "BROMO_JIT"

// attachCompiler gives the VM the compiler that the options ask for, if any, and if there is one for this machine.
func attachCompiler(machine *vm.VM, opts *options.Options) error {
	tiers := &opts.Tiers
	if tiers.PrintFlags {
		_, _, maxHeap := machine.Heap.Usage()
		tiers.WriteFlags(os.Stdout, maxHeap)
	}
	if !usesSavedCode(opts) {
		jit.DropSavedCode(machine)
	}
	if opts.Execution == options.Interpreted || tiers.StopAtLevel == 0 {
		return nil
	}
	debug, err := jit.ParseDebug(os.Getenv(compilerSwitches))
	if err != nil {
		return fmt.Errorf("%s: %w", compilerSwitches, err)
	}
	debug.Output = host.Stderr
	if debug.Symbols {
		// The path is the one that perf reads. The file stays open for as long as the process compiles.
		if debug.SymbolMap, err = os.Create(fmt.Sprintf("/tmp/perf-%d.map", os.Getpid())); err != nil {
			return err
		}
	}
	settings := jit.Options{
		Eager: opts.Execution == options.Compiled, Batch: !tiers.Background, TopLevel: build.Level(tiers.StopAtLevel),
		Tier3: jit.Threshold(tiers.Tier3), Tier4: jit.Threshold(tiers.Tier4), CodeCache: int(tiers.CodeCache),
		Verify: opts.Stress.Verify, FailGuards: opts.Stress.Deopt, Debug: debug, AVX512: tiers.AVX >= options.AVX512,
	}
	if len(tiers.Excluded) > 0 {
		settings.Excludes = tiers.Excludes
	}
	compiler, err := jit.New(machine, settings)
	if err == nil {
		machine.Compiler = compiler
	} else if !errors.Is(err, errors.ErrUnsupported) {
		return err
	} else {
		jit.DropSavedCode(machine)
	}
	return nil
}

// usesSavedCode reports whether a run leaves it to the VM how its methods come to be compiled. One that sets the tiers,
// or watches them, starts every method in the interpreter.
func usesSavedCode(opts *options.Options) bool {
	debug, _ := jit.ParseDebug(os.Getenv(compilerSwitches)) // attachCompiler reports a mistake
	debug.Traps, debug.Statistics = false, false
	return opts.Execution == options.Mixed && opts.Tiers.AreDefault() && !opts.Stress.Deopt && !opts.Watched &&
		!opts.Log.Compilation && !opts.Log.Inlining && debug == jit.Debug{}
}

// finishCompiler lets the compiler of a VM that has halted show its totals.
func finishCompiler(machine *vm.VM) {
	if compiler, ok := machine.Compiler.(*jit.Compiler); ok {
		compiler.Finish()
	}
}
