package bundle

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/bromo-vm/bromo/internal/account"
	"github.com/bromo-vm/bromo/internal/bundle/needs"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/jit"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

// Request says what to build.
type Request struct {
	Output string
	// Options are the program's command line. Its Args are only for training.
	Options *options.Options
	JDK     classpath.JDK
	// Target is the processor that runs the executable, if not this one.
	Target jit.Target
	// Runtime says where the target's bromo is, as cross.Request.From does.
	Runtime string
	// Train has a draft of the executable run once, with this process's standard streams, to learn from.
	Train bool
	// Cached is what the cache has learned of the program, or nil. The build changes it.
	Cached *account.Account
	// Log gets a line for each step, and warnings.
	Log io.Writer
}

type builder struct {
	Request
	replaced fs.FileInfo // what Output names now, or nil
	image    *classpath.Image
	index    *needs.Library
	needs    *needs.Program
	inputs   inputs
	tree     tree
	settings settings
	// runOptions are those that the executable has in an empty environment.
	runOptions *options.Options
	main       string // the class to launch, in internal form, or "" if a module names it
}

// newBuilder opens the JDK's image, which the caller closes.
func newBuilder(r Request) (b *builder, err error) {
	r.Target = cmp.Or(r.Target, jit.Host)
	b = &builder{Request: r, tree: tree{}}
	b.inputs.warn = b.warn
	if err = b.checkOutput(); err == nil {
		b.image, err = classpath.OpenImage(r.JDK.ImagePath())
	}
	return b, err
}

// Build writes a stand-alone executable, and returns its size. Output is replaced whole or not at all.
func Build(r Request) (size int64, err error) {
	b, err := newBuilder(r)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, b.image.Close()) }()
	if err := b.gather(b.carryProgram); err != nil {
		return 0, err
	}
	if err := b.checkModules(); err != nil {
		return 0, err
	}
	runtime, err := b.obtainRuntime()
	if err != nil {
		return 0, err
	} else if !runtime.isStatic() {
		b.warn("bromo was built with cgo, so the executable needs the C library too; build bromo with CGO_ENABLED=0")
	}
	layer, err := b.planLayer()
	if err != nil {
		return 0, err
	}
	layer.Target = b.Target
	parts, err := b.assemble(layer, compact)
	if err != nil {
		return 0, err
	}
	return b.write(runtime, parts, func(draft string) error { return b.cannotWrite(os.Rename(draft, b.Output)) })
}

func (b *builder) checkOutput() (err error) {
	if b.replaced, err = os.Stat(b.Output); err == nil && !b.replaced.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: it is a folder or a device, and -o names the file to make", b.Output)
	}
	if main, err := os.Stat(b.Options.Main); err == nil && b.Options.Mode == options.ModeSource && os.SameFile(main, b.replaced) {
		return fmt.Errorf("%s is the program's source, so it cannot be the output too", b.Output)
	}
	trial, err := os.CreateTemp(filepath.Dir(b.Output), draftPrefix) // better to fail now than after compiling
	if err != nil {
		return b.cannotWrite(err)
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}

// gather settles all that is carried, but for the class library and the image.
func (b *builder) gather(program func() error) (err error) {
	if b.index, err = needs.Index(b.image); err != nil {
		return err
	}
	b.needs = needs.NewProgram(b.index)
	for _, step := range []func() error{program, b.chooseModules, b.carryHome, b.carryOwnNotices, b.adaptHome} {
		if err := step(); err != nil {
			return err
		}
	}
	for _, warning := range b.needs.Warnings {
		b.warn("%s", warning)
	}
	b.tree.add(settingsFile, treeFile{data: b.settings.encode()})
	b.runOptions, err = b.settings.options(nil, func(string) string { return "" })
	return err
}

// A head is what comes before the sections of a file, and leads to their table.
type head interface {
	mode() fs.FileMode
	write(*os.File, []part) error
}

const draftPrefix = ".bromo-build-"

// write makes a draft beside the output, which lasts until use returns.
func (b *builder) write(h head, parts []part, use func(draft string) error) (size int64, err error) {
	// A signal must not leave a draft behind. In training Ctrl-C is how a server is stopped, and the build goes on.
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, append(endingSignals(), os.Interrupt)...)
	defer signal.Stop(interrupted)
	draft, err := filepath.Abs(filepath.Join(filepath.Dir(b.Output), draftPrefix+rand.Text()))
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.Remove(draft) }() // it may have been renamed
	if size, err = writeFile(draft, h, parts); err != nil {
		return 0, b.cannotWrite(err)
	} else if len(interrupted) > 0 {
		return 0, errInterrupted
	}
	return size, use(draft)
}

func writeFile(path string, h head, parts []part) (size int64, err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, h.mode())
	if err != nil {
		return 0, err
	}
	if err = h.write(file, parts); err == nil {
		size, err = file.Seek(0, io.SeekEnd)
	}
	return size, errors.Join(err, file.Close())
}

// cannotWrite speaks of the output, where err may speak of the draft.
func (b *builder) cannotWrite(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok && strings.HasPrefix(filepath.Base(failure.Path), draftPrefix) {
		err = failure.Err
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", b.Output, err)
	}
	return nil
}

func (b *builder) progress(format string, args ...any) { fmt.Fprintf(b.Log, format+"\n", args...) }

func (b *builder) warn(format string, args ...any) { b.progress("Warning: "+format, args...) }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
