package launch

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/image"
	"github.com/bromo-vm/bromo/internal/interp"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/native"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/util"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Embedding says how a VM fits into a Go program.
type Embedding struct {
	Embedder vm.Embedder
	// Boot stands in for the cache if the JDK is carried. It may have no size.
	Boot image.Section
	// Wrap returns the library that the VM is to use, given the JDK's.
	Wrap func(vm.Library) vm.Library
	// Log gets what the options ask to have logged, and Warnings what the VM itself has to say.
	Log, Warnings io.Writer
}

// Embedded is a VM that shares its process. Unlike a launched one, it changes no setting of Go's runtime, starts no
// process to fill the cache, and can be given back.
type Embedded struct {
	VM   *vm.VM
	Host *host.Host

	saved   *image.Image // nil if it has to boot
	closers []io.Closer
}

// Embed makes a VM that has no threads yet. It comes from the library's image if that can be had.
func Embed(opts *options.Options, jdk classpath.JDK, how Embedding) (_ *Embedded, err error) {
	e := new(Embedded)
	defer func() {
		if err != nil {
			err = errors.Join(err, e.Close())
		}
	}()
	isPacked := jdk.Carried != nil
	if jdk, err = e.openOnce(jdk); err != nil {
		return nil, err
	}
	library, err := libraryConfig(opts, jdk)
	e.Host, e.closers = library.Host, append(e.closers, library.Host, library.BootPath)
	for _, patch := range library.Patches {
		e.closers = append(e.closers, patch)
	}
	if err != nil {
		return nil, err
	}
	e.Host.IsGuest = true
	config := machineConfig(opts)
	config.Embedder, config.Warnings = how.Embedder, how.Warnings
	create := func() (*vm.VM, error) { return vm.New(config, how.Wrap(native.New(library)), interp.New()) }
	// After a miss it boots.
	if isPacked && how.Boot.Size != 0 && mustBoot(opts) == nil {
		e.VM, e.saved, _ = how.Boot.Restore(guestRecipe(opts, jdk), create)
	} else if caches, miss := cacheFor(opts); miss == nil && !isPacked {
		e.VM, e.saved, _ = caches.Library.Obtain(guestRecipe(opts, jdk), create)
	}
	if e.VM == nil {
		e.saved = nil
		if e.VM, err = create(); err != nil {
			return nil, err
		}
	}
	e.closers = append(e.closers, e.VM.Heap)
	logEvents(e.VM, opts.Log, how.Log)
	err = attachCompiler(e.VM, opts)
	if compiler, ok := e.VM.Compiler.(io.Closer); ok {
		e.closers = append(e.closers, compiler)
	}
	return e, err
}

// guestRecipe boots the VM that is saved as a guest too, since that can change its encoding.
func guestRecipe(opts *options.Options, jdk classpath.JDK) *image.Recipe {
	recipe := Recipe(opts, jdk)
	recipe.Encoding = util.GuestEncoding(recipe.Encoding)
	recipe.Library = func(properties []native.Property) (vm.Library, error) {
		config, err := libraryConfig(neutralOptions(recipe, properties), jdk)
		if err != nil {
			return nil, err
		}
		config.Host.IsGuest = true
		return native.New(config), nil
	}
	return recipe
}

// openOnce maps the class library for this VM, and for any that is booted in order to save it.
func (e *Embedded) openOnce(jdk classpath.JDK) (_ classpath.JDK, err error) {
	if jdk.Carried == nil {
		if jdk.Carried, err = jdk.OpenLibrary(); err == nil {
			e.closers = append(e.closers, jdk.Carried)
		}
	}
	return jdk, err
}

// Start brings up the class library on t, a new thread that becomes the main one.
func (e *Embedded) Start(t *vm.Thread) error {
	start := (*vm.Thread).Boot
	if e.saved != nil {
		start = e.saved.Resume
	}
	if err := start(t); err != nil {
		return cmp.Or(e.VM.FindDamage(), fmt.Errorf("the class library failed to start: %w", err))
	}
	return nil
}

// Close gives back the memory and descriptors of a VM that has no threads.
func (e *Embedded) Close() (err error) {
	for _, closer := range e.closers {
		err = errors.Join(err, closer.Close())
	}
	e.closers = nil
	return err
}

// Precompile saves the library's image with its machine code, as a launched VM leaves another process to do.
func Precompile(opts *options.Options, jdk classpath.JDK) error {
	if jdk.Carried != nil { // which comes with its code, and has no use for the cache
		return nil
	}
	caches, err := cacheFor(opts)
	if err != nil {
		return err
	}
	e := new(Embedded)
	if jdk, err = e.openOnce(jdk); err == nil {
		err = caches.Library.Warm(guestRecipe(opts, jdk))
	}
	return errors.Join(err, e.Close())
}
