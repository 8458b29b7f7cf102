package image

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/account"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/interp"
	"github.com/bromo-vm/bromo/internal/jit"
	"github.com/bromo-vm/bromo/internal/native"
	"github.com/bromo-vm/bromo/internal/vm"
)

// placeholder stands for each value that belongs to one process. It keeps its spelling as a language, too.
const placeholder = "bromounset"

// dumpEden is large enough that nothing is collected before the end, so that timing has no say in an image.
const dumpEden = 64 << 20

// plan says what an image gets beyond the booted VM.
type plan struct {
	// generation is zero for nothing. It counts the images that the accounts have been through.
	generation uint32
	accounts   []*account.Account
	// library stands for the library's whole account, unless it is nil.
	library *account.Account
	// forgets leaves out the merged account, which only the next generation needs.
	forgets bool
	// gathers copies the JDK's classes of the latest account into the image. A run then needs less memory.
	gathers bool
	// bare leaves out the layer, where adding that has failed.
	bare bool
	// target is the processor that the code is for, if not this one.
	target jit.Target
	// overrun, if it is not nil, tells when to give up.
	overrun <-chan error
}

// dump boots a VM of its own, and writes it. If that VM cannot be saved it writes the reason.
func dump(w io.Writer, r *Recipe, key []string, p plan) (err error) {
	// Booting fails in a deleted folder, which is no reason to keep for other runs.
	if _, err := unix.Getwd(); err != nil {
		return fmt.Errorf("there is no working folder: %w", err)
	}
	properties := r.KeyedProperties()
	for _, name := range placeholderProperties() {
		properties = append(properties, native.Property{Key: name, Value: "/" + placeholder})
	}
	library, err := r.Library(properties)
	if err != nil {
		return err
	}
	g := newGuard(library)
	machine, err := vm.New(vm.Config{
		Heap:          heap.Config{MaxSize: 4 * dumpEden, YoungSize: dumpEden},
		EnablePreview: r.EnablePreview, Warnings: io.Discard,
	}, g, interp.New())
	if err != nil {
		return err
	}
	abandoned := false // to a goroutine that still uses its memory
	defer func() {
		if !abandoned {
			err = errors.Join(err, machine.Heap.Close())
		}
	}()
	t, err := machine.NewThread(0)
	if err != nil {
		return err
	}

	m := manifest{key: key, generation: p.generation}
	var told []byte
	var suspended vm.Suspended
	prepared := make(chan error, 1)
	go func() { // which never ends if the VM fails
		var err error
		t.BecomeRunning()
		var merged *account.Account
		if suspended, merged, err = g.prepare(t, r, p, &m); err != nil {
			err = errors.New(t.Describe(err))
		} else if p.accounts != nil && !p.forgets {
			told = merged.Append(nil)
		}
		prepared <- err
	}()
	select {
	case err = <-prepared:
	case <-machine.Halted():
		err = errors.New("the VM failed")
	case err = <-p.overrun:
		abandoned = true
	}
	if !abandoned && g.objection != "" {
		err = errors.New(g.objection) // which explains whatever failed next
	}
	if err != nil {
		return writeImage(w, manifest{key: key, refusal: err.Error(), generation: p.generation}, nil, nil)
	}
	m.extent = suspended.Extent
	return writeImage(w, m, suspended.Parts, told)
}

// prepare takes a new VM to the state that is saved.
func (g *guard) prepare(t *vm.Thread, r *Recipe, p plan, m *manifest) (suspended vm.Suspended, merged *account.Account, err error) {
	// A damaged JDK can break a VM. The boot that follows a miss is what explains it.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the VM broke: %v", cause)
		}
	}()
	watch := &propertyWatch{guard: g}
	t.VM.Compiler = watch
	if err := t.Boot(); err != nil {
		return suspended, nil, err
	}
	if err := g.stage.rehearseLaunch(t); err != nil {
		return suspended, nil, err
	}
	if err := warmUp(t); err != nil {
		return suspended, nil, err
	}
	if err := r.Prepare(t); err != nil {
		return suspended, nil, err
	}
	watch.stop(t.VM)
	for _, keyed := range r.KeyedProperties() {
		if slices.Contains(watch.removed, keyed.Key) {
			m.consumed = append(m.consumed, keyed.Key)
		}
	}
	m.assumed = slices.DeleteFunc(watch.read, func(name string) bool { return isKeyed(name) || isRefreshed(name) })

	// A rehearsal links the code that every run starts with.
	varying, err := refresh(t, m.consumed)
	if err != nil {
		return suspended, nil, err
	}
	if err := errors.Join(preload(t, r.JDK.Home), forget(t)); err != nil {
		return suspended, nil, err
	}
	if p.generation > 0 && !p.bare {
		if merged, err = addLayer(t, p, varying); err != nil {
			return suspended, nil, err
		}
	}
	suspended, err = t.PutToRest(g.unstarted)
	// A program's classes may spell the placeholder, and change nothing that booting has left.
	if p.accounts == nil && slices.ContainsFunc(suspended.Parts, func(part []byte) bool { return bytes.Contains(part, []byte(placeholder)) }) {
		err = errors.New("the class library keeps a copy of a property that differs between runs")
	}
	return suspended, merged, err
}

// preload loads and links the classes that the JDK lists as common. It initialises only those for which that is quiet.
func preload(t *vm.Thread, home string) error {
	list, _ := os.ReadFile(filepath.Join(home, "lib", "classlist")) // a JDK need not have one
	for line := range strings.Lines(string(list)) {
		name, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		if name == "" || name[0] == '#' || name[0] == '@' {
			continue
		}
		c, err := t.FindBootClass(name)
		if err == nil {
			err = t.Link(c)
		}
		if c != nil && err == nil {
			err = t.InitializeQuietly(c)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
