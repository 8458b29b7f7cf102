package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"

	"github.com/bromo-vm/bromo/internal/image"
	"github.com/bromo-vm/bromo/internal/launch"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

// withDraft lends use an executable that is quick to make, and runs on this machine whatever the target.
func (b *builder) withDraft(layer image.Layer, use func(draft string) error) error {
	parts, err := b.assemble(layer, quick)
	if err != nil {
		return err
	}
	own, err := ownProgram()
	if err == nil {
		_, err = b.write(own, parts, use)
	}
	return err
}

// checkModules has a draft resolve a modular program and find its main method, by the class library's own rules.
func (b *builder) checkModules() error {
	_, hasModulePath := b.Options.Property("jdk.module.path")
	_, bootsOwnCode := b.Options.Property("java.system.class.loader")
	if !hasModulePath && b.Options.Mode != options.ModeModule || bootsOwnCode {
		return nil
	}
	return b.withDraft(image.Layer{}, func(draft string) error {
		run := exec.Command(draft)
		run.Env = []string{launch.DryRunVariable + "=1", "LC_ALL=C.UTF-8"}
		said, err := run.CombinedOutput()
		if _, ran := errors.AsType[*exec.ExitError](err); ran {
			return fmt.Errorf("%s cannot be launched\n%s", b.Options.Main, bytes.TrimSpace(said))
		} else if err != nil { // the output's file system may forbid it
			b.warn("the modules were not checked: %v", err)
		}
		return nil
	})
}
