// Package bundle writes stand-alone executables, and runs the one that this process is. It also writes and opens packs,
// which have the same sections for a Go program to embed (pack.go).
//
//	bromo + JDK + program ── Build ──► bromo's code │ library │ boot │ files ── Run ──► a running VM
//
// Invariants:
//   - Building runs none of the program, unless it is asked to train.
//   - Running needs no other file and writes none. It reads only what it uses of the executable, and
//     checks that on first use, but for the image and the uncompressed classes, which it checks later.
//   - Of what the cache knows, only the program's own classes reach an executable.
//   - The program sees the JDK's files and its own as read-only files under mountPoint.
package bundle

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime/debug"
	"strings"
	"time"

	"github.com/bromo-vm/bromo/internal/image"
	"github.com/bromo-vm/bromo/internal/launch"
)

// IsRunning reports whether this process is a stand-alone executable. It makes no system call.
func IsRunning() bool {
	_, ok := ownTable()
	return ok
}

// Process is what a stand-alone executable takes from its surroundings.
type Process struct {
	Args           []string
	Getenv         func(string) string
	Stdout, Stderr io.Writer
	// Abort ends the process, when damage comes to light while the program runs.
	Abort func(error)
}

// checkDelay is how old a run is when checking all of the executable has become cheap beside it.
const checkDelay = 3 * time.Second

// Run runs the program in this process's executable, and returns its exit status.
func Run(p Process) (exitStatus int, err error) {
	b, err := openOwn(p.Abort)
	if err != nil {
		return 1, err
	} else if p.Getenv(NoticesVariable) != "" {
		return 0, printNotices(p.Stdout, b.files)
	}
	opts, err := b.settings.options(p.Args, p.Getenv)
	if err != nil {
		return 1, err
	}
	for _, note := range opts.Notes {
		fmt.Fprintln(p.Stderr, note)
	}
	if opts.Mounts, err = b.settings.mounts(b.files); err != nil {
		return 1, err
	}
	boot := b.sections.section(bootSection)
	built := launch.Built{
		Boot:           image.Section{File: b.file, Offset: boot.offset, Size: int64(len(boot.data))},
		ExplainMissing: b.explainMissing, Check: b.check,
	}
	// The image and the mapped classes are too large to check at each start. Damage there shows as a failure or a hang.
	time.AfterFunc(checkDelay, b.check)
	ended := false
	debug.SetPanicOnFault(true)
	defer func() {
		if !ended || err != nil {
			b.check()
		}
	}()
	if built.JDK, err = b.settings.carriedJDK(b.library.data, b.fill); err == nil {
		exitStatus, err = built.Run(opts)
	}
	ended = true
	return exitStatus, err
}

// bundle is an open executable. It stays open and mapped until the process ends.
type bundle struct {
	file     *os.File
	sections container
	library  *library
	files    *files
	settings *settings
	abort    func(error)
}

func openOwn(abort func(error)) (b *bundle, err error) {
	b = &bundle{abort: abort}
	var data []byte
	if b.file, err = openSelf(); err == nil {
		data, err = mapFile(b.file)
	}
	if err != nil {
		return nil, fmt.Errorf("this executable must be able to read itself: %w", err)
	}
	table, _ := ownTable()
	if b.sections, err = readContainer(data, table); err != nil {
		return nil, damaged(err)
	}
	if b.library, err = mapLibrary(b.file, b.sections.section(librarySection)); errors.Is(err, errBadBlock) {
		return nil, damaged(err)
	} else if err != nil {
		return nil, err
	}
	if b.files, err = readFiles(b.sections.section(filesSection).data); err != nil {
		return nil, damaged(err)
	}
	b.files.damaged, b.files.library = b.giveUp, b.library.whole
	encoded, err := fs.ReadFile(b.files, settingsFile)
	b.settings = decodeSettings(encoded)
	return b, err
}

func (b *bundle) fill(offset, size uint64) error {
	if err := b.library.fill(offset, size); err != nil {
		return b.giveUp(err)
	}
	return nil
}

// check reads the whole executable, and ends the run if it is damaged.
func (b *bundle) check() {
	if err := b.sections.verify(b.file); errors.Is(err, errChecksum) {
		b.abort(damaged(err))
	}
}

// giveUp ends the run, because a program could take a damaged file for a missing one and carry on without it.
func (b *bundle) giveUp(cause error) error {
	err := damaged(cause)
	b.abort(err)
	return err
}

func damaged(cause error) error {
	return fmt.Errorf("%s is damaged, so copy or build it again: %w", ownName(), cause)
}

func (b *bundle) explainMissing(class string) string {
	absent, _ := fs.ReadFile(b.files, absentFile) // Build always writes it
	for line := range strings.Lines(string(absent)) {
		if module, ok := strings.CutPrefix(line, path.Dir(strings.ReplaceAll(class, ".", "/"))+" "); ok {
			return fmt.Sprintf("%s is in the module %s, which this executable does not carry. Build it again with --add-modules %[2]s.\n",
				class, strings.TrimSpace(module))
		}
	}
	return ""
}
