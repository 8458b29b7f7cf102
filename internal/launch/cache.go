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
func cacheFor(opts *options.Options) (image.Caches, error) {
	if err := mustBoot(opts); err != nil {
		return image.Caches{}, err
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

// ProgramRecipe is Recipe for the image of the command line's own program, if it is to have one.
func ProgramRecipe(opts *options.Options, jdk classpath.JDK) *image.Recipe {
	recipe := Recipe(opts, jdk)
	if opts.Cache == options.CacheAll && usesSavedCode(opts) {
		recipe.Program = programName(opts)
	}
	return recipe
}

// restore returns a VM with the program's image, or else with the library's. With save it makes that if need be.
func (l *learner) restore(create image.NewMachine, save bool) (machine *vm.VM, err error) {
	if l.recipe.Program != "" {
		if machine, l.image, err = l.caches.Programs.Restore(l.recipe, create); err == nil {
			return machine, nil
		} else if errors.Is(err, image.ErrRefused) {
			l.recipe = l.recipe.WithoutProgram()
		}
	}
	if save {
		machine, l.image, err = l.caches.Library.Obtain(l.recipe.WithoutProgram(), create)
	} else {
		machine, l.image, err = l.caches.Library.Restore(l.recipe.WithoutProgram(), create)
	}
	return machine, err
}

// restoreOrCreate returns a VM with the image that it holds, or else one that has to boot.
func (l *launcher) restoreOrCreate(jdk classpath.JDK) (*vm.VM, *image.Image, error) {
	create := func() (*vm.VM, error) { return newMachine(l.opts, jdk) }
	if caches, err := cacheFor(l.opts); err == nil {
		cache := &learner{caches: caches, recipe: ProgramRecipe(l.opts, jdk), waits: os.Getenv(learnVariable) == "wait"}
		if machine, err := cache.restore(create, true); err == nil {
			if usesSavedCode(l.opts) && os.Getenv(learnVariable) != "off" {
				l.learner = cache
			}
			return machine, cache.image, nil
		}
	}
	machine, err := create()
	return machine, nil, err
}

// FindImage returns the image that a command line would start from, or why it would boot.
// With warm it first makes the library's, with its code.
func FindImage(opts *options.Options, jdk classpath.JDK, warm bool) (*image.Image, error) {
	caches, err := cacheFor(opts)
	if err == nil && warm {
		err = caches.Library.Warm(Recipe(opts, jdk))
	}
	if err != nil {
		return nil, err
	}
	cache := &learner{caches: caches, recipe: ProgramRecipe(opts, jdk)}
	machine, err := cache.restore(func() (*vm.VM, error) { return newMachine(opts, jdk) }, false)
	if err != nil {
		return nil, err
	}
	return cache.image, machine.Heap.Close()
}
