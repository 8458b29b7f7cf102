package launch

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/image"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/native"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Built is what a stand-alone executable has in place of a JDK and a cache.
type Built struct {
	JDK classpath.JDK
	// Boot has no size if the program's options call for booting.
	Boot image.Section
	// ExplainMissing returns advice on a class that was not found, or "".
	ExplainMissing func(class string) string
	// Check is called when the main thread has thrown, and ends the process if the executable is damaged.
	Check func()
}

// Run is the package's Run for a stand-alone executable. It leaves the cache alone.
func (b *Built) Run(opts *options.Options) (exitStatus int, err error) {
	l := &launcher{opts: opts, built: b}
	return l.run(func() (*vm.VM, *image.Image, error) {
		create := func() (*vm.VM, error) { return newMachine(opts, b.JDK) }
		if b.Boot.Size != 0 && mustBoot(opts) == nil {
			machine, saved, err := b.Boot.Restore(Recipe(opts, b.JDK), create)
			if err == nil || errors.Is(err, image.ErrDamaged) {
				return machine, saved, err
			}
		}
		machine, err := create()
		return machine, nil, err
	})
}

// RulesOutImage says why options call for booting, if that is plain without trying.
func RulesOutImage(opts *options.Options) error {
	return cmp.Or(mustBoot(opts), Recipe(opts, classpath.JDK{}).RulesOutImage())
}

// BootPlan says how to make the content of Built.Boot.
type BootPlan struct {
	JDK classpath.JDK
	// CommonFrom is the home of a JDK whose list of common classes is to be loaded, if any.
	CommonFrom string
	// Wrap returns the library that the VM is to use, given the JDK's.
	Wrap  func(vm.Library) vm.Library
	Layer image.Layer
}

// Encode returns the content of Built.Boot, or image.ErrRefused if the options call for booting.
func (p BootPlan) Encode(opts *options.Options) ([]byte, error) {
	if err := RulesOutImage(opts); err != nil {
		return nil, fmt.Errorf("%w: %w", image.ErrRefused, err)
	}
	recipe := Recipe(opts, p.JDK)
	recipe.JDK.Home = cmp.Or(p.CommonFrom, p.JDK.Home)
	recipe.Prepare = func(*vm.Thread) error { return nil } // no source is launched
	recipe.Library = func(properties []native.Property) (vm.Library, error) {
		config, err := libraryConfig(neutralOptions(recipe, properties), p.JDK)
		if err != nil {
			return nil, err
		}
		config.Host.SetEnviron([]string{"LC_ALL=C.UTF-8"})
		return p.Wrap(native.New(config)), nil
	}
	return image.Encode(recipe, p.Layer)
}

// reportUncaught prints what the main thread has thrown, and any advice on a missing class among its causes.
func (l *launcher) reportUncaught(t *vm.Thread, err error) {
	var advice string
	if l.built != nil {
		l.built.Check()
		thrown := t.Hold(t.Catch(err))
		advice, err = l.adviceOn(t, thrown), t.Throw(thrown.Ref())
	}
	t.ReportUncaught(err)
	fmt.Fprint(os.Stderr, advice)
}

func (l *launcher) adviceOn(t *vm.Thread, thrown vm.Handle) string {
	const deepest = 16 // causes can form a cycle
	for depth, cause := 0, thrown.Ref(); cause != 0 && depth < deepest; depth, cause = depth+1, t.VM.GetRef(cause, "cause") {
		if class := t.ClassOf(cause).Name; class == "java/lang/ClassNotFoundException" || class == vm.NoClassDefFoundError {
			return l.built.ExplainMissing(classfile.BinaryName(t.VM.GoString(t.VM.GetRef(cause, "detailMessage"))))
		}
	}
	return ""
}
