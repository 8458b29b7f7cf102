package launch

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/image"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/launch/source"
	"github.com/bromo-vm/bromo/internal/native"
	"github.com/bromo-vm/bromo/internal/native/util"
	"github.com/bromo-vm/bromo/internal/vm"
)

// smallestRestoredHeap leaves a program with a tiny heap the room that the warm-up's objects would take.
const smallestRestoredHeap = 16 << 20

// Recipe returns what picks the image for a command line.
func Recipe(opts *options.Options, jdk classpath.JDK) *image.Recipe {
	recipe := &image.Recipe{
		JDK: jdk, Encoding: util.Encoding(os.Getenv),
		SystemAssertions: opts.Assertions.System, EnablePreview: opts.EnablePreview,
		Prepare: func(t *vm.Thread) error { return source.DefineLoader(t, jdk) },
	}
	for _, p := range opts.Properties {
		recipe.Properties = append(recipe.Properties, native.Property(p))
	}
	recipe.Library = func(properties []native.Property) (vm.Library, error) {
		return openLibrary(neutralOptions(recipe, properties), jdk)
	}
	return recipe
}

// neutralOptions are those of the VM that is saved.
func neutralOptions(recipe *image.Recipe, properties []native.Property) *options.Options {
	neutral := &options.Options{Assertions: options.Assertions{System: recipe.SystemAssertions}}
	for _, p := range properties {
		neutral.Properties = append(neutral.Properties, options.Property(p))
	}
	return neutral
}

// cacheFor returns the cache, or why these options call for booting.
func cacheFor(opts *options.Options) (image.Cache, error) {
	if err := mustBoot(opts); err != nil {
		return image.Cache{}, err
	}
	return image.Locate(os.Getenv)
}

// mustBoot says why these options call for booting, if they do.
func mustBoot(opts *options.Options) error {
	rules := slices.Concat(opts.Assertions.Classes, opts.Assertions.Packages)
	switch limit := maxHeap(opts); {
	case opts.Cache == options.CacheOff:
		return errors.New("the options turn the cache off")
	case opts.Execution == options.Compiled:
		return errors.New("-Xcomp compiles the code that boots")
	case opts.Verify == options.VerifyAll:
		return errors.New("-Xverify:all verifies the classes that boot")
	case limit != 0 && limit < smallestRestoredHeap:
		return fmt.Errorf("the heap is smaller than %d MB", smallestRestoredHeap>>20)
	case slices.ContainsFunc(rules, concernsBooting):
		return errors.New("an assertion option names part of the JDK")
	}
	return nil
}

func concernsBooting(rule options.AssertionRule) bool {
	top, _, _ := strings.Cut(rule.Name, ".")
	return top == "java" || top == "jdk" || top == "sun"
}

// restoreOrCreate returns a VM with the image that it holds, or else one that has to boot.
func restoreOrCreate(opts *options.Options, jdk classpath.JDK) (*vm.VM, *image.Image, error) {
	create := func() (*vm.VM, error) { return newMachine(opts, jdk) }
	if cache, err := cacheFor(opts); err == nil {
		if machine, saved, err := cache.Obtain(Recipe(opts, jdk), create, false); err == nil {
			return machine, saved, nil
		}
	}
	machine, err := create()
	return machine, nil, err
}

// FindImage returns the file that a command line would start from, or why it would boot.
// With save it makes the image, as a run would.
func FindImage(opts *options.Options, jdk classpath.JDK, save bool) (path string, err error) {
	cache, err := cacheFor(opts)
	if err != nil {
		return "", err
	}
	create := func() (*vm.VM, error) { return newMachine(opts, jdk) }
	var machine *vm.VM
	var saved *image.Image
	if save {
		machine, saved, err = cache.Obtain(Recipe(opts, jdk), create, true)
	} else {
		machine, saved, err = cache.Restore(Recipe(opts, jdk), create)
	}
	if err != nil {
		return "", err
	}
	return saved.Path(), machine.Heap.Close()
}
