package bundle

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
)

// train runs an executable once. How the program ends is its own affair: many exit with a failure by design.
func (b *builder) train(executable string) error {
	b.progress("Running the program once")
	run := exec.Command(executable, b.Options.Args...)
	run.Stdin, run.Stdout, run.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := run.Run()
	if ended, ok := errors.AsType[*exec.ExitError](err); ok {
		b.warn("the program ended with %v", ended)
	} else if err != nil {
		return fmt.Errorf("cannot run the program: %w", err)
	}
	return nil
}
