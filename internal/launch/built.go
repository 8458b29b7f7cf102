package launch

import (
	"errors"
	"fmt"
	"os"
	"strings"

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
}

// Run is the package's Run for a stand-alone executable. It leaves the cache alone.
func (b *Built) Run(opts *options.Options) (exitStatus int, err error) {
	l := &launcher{opts: opts, explainMissing: b.ExplainMissing}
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

// EncodeBoot returns the content of Built.Boot, or nil if the options call for booting. The classes to
// preload are those that installed lists. loaded is told of each class file that the image refers to.
func EncodeBoot(opts *options.Options, jdk, installed classpath.JDK, loaded func(classpath.ResourceName)) ([]byte, error) {
	recipe := Recipe(opts, jdk)
	if mustBoot(opts) != nil || recipe.RulesOutImage() != nil {
		return nil, nil
	}
	recipe.JDK = installed
	recipe.Prepare = func(*vm.Thread) error { return nil } // no source is launched
	recipe.Library = func(properties []native.Property) (vm.Library, error) {
		config, err := libraryConfig(neutralOptions(recipe, properties), jdk)
		if err != nil {
			return nil, err
		}
		config.Host.SetEnviron([]string{"LC_ALL=C.UTF-8"})
		return observedLibrary{native.New(config), loaded}, nil
	}
	return image.Encode(recipe, nil)
}

type observedLibrary struct {
	vm.Library
	loaded func(classpath.ResourceName)
}

// BootClass implements vm.Library.
func (l observedLibrary) BootClass(module, name string) (data []byte, source string, err error) {
	l.loaded(classpath.ResourceName{Module: strings.Clone(module), Name: name + ".class"}) // module lies in the VM
	return l.Library.BootClass(module, name)
}

// reportUncaught prints what the main thread has thrown, and any advice on a missing class among its causes.
func (l *launcher) reportUncaught(t *vm.Thread, err error) {
	var advice string
	if l.explainMissing != nil {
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
			return l.explainMissing(classfile.BinaryName(t.VM.GoString(t.VM.GetRef(cause, "detailMessage"))))
		}
	}
	return ""
}
