package image

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/bromo-vm/bromo/internal/account"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit"
	"github.com/bromo-vm/bromo/internal/native"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Section is an image that is part of a larger file, which also holds the bromo and the class library that
// it was made with. Offset is a multiple of heap.SavedAlign.
type Section struct {
	File         *os.File
	Offset, Size int64
}

// ErrDamaged is Section.Restore's error for an image that is not as it was saved.
var ErrDamaged = errDamaged

// The content of a Section is booted in a UTF-8 locale, and Resume adapts it to the bare "C" locale.
const sectionEncoding, plainEncoding = "UTF-8", "ANSI_X3.4-1968"

// Layer is what a Section holds beyond the booted VM: nothing, if there are no accounts.
type Layer struct {
	// Accounts are those of the program, the latest first.
	Accounts []*account.Account
	// Library is the part of LibraryAccount that is wanted, or nil for all.
	Library *account.Account
	// Gathers spends room on having the classes of the first account lie together.
	Gathers bool
	// Target is the processor that the code is for, if not this one. Nothing else in an image depends on it.
	Target jit.Target
}

// Encode returns the content of a Section, or ErrRefused. The recipe's library must be in a UTF-8 locale.
func Encode(r *Recipe, layer Layer) ([]byte, error) {
	key, err := r.sectionKey()
	if err != nil {
		return nil, err
	}
	var content bytes.Buffer
	p := plan{generation: 1, accounts: layer.Accounts, library: layer.Library, gathers: layer.Gathers, target: layer.Target, forgets: true, bare: layer.Accounts == nil}
	if err := dump(&content, r, key, p); err != nil {
		return nil, err
	}
	m, err := readManifest(bytes.NewReader(content.Bytes()))
	if err == nil && m.refusal != "" {
		return nil, fmt.Errorf("%w: %s", ErrRefused, m.refusal)
	}
	return content.Bytes(), err
}

// sectionKey leaves open what the larger file settles.
func (r *Recipe) sectionKey() ([]string, error) {
	options, err := r.optionsKey()
	return append(make([]string, commonKeyLines), options...), err
}

// Restore is Cache.Restore for a section.
func (s Section) Restore(r *Recipe, newMachine NewMachine) (*vm.VM, *Image, error) {
	key, err := r.sectionKey()
	if err != nil {
		return nil, nil, err
	}
	img := &Image{path: s.File.Name(), reencode: r.Encoding != sectionEncoding}
	if img.reencode && (r.Encoding != plainEncoding || slices.Contains(r.Properties, native.Property{Key: "file.encoding", Value: "COMPAT"})) {
		return nil, nil, fmt.Errorf("the image does not serve the encoding %s", r.Encoding)
	}
	content := io.NewSectionReader(s.File, s.Offset, s.Size)
	if img.manifest, err = readManifest(content); err != nil {
		return nil, nil, err
	} else if !slices.Equal(img.key, key) {
		return nil, nil, errors.New("the image was saved for other options")
	}
	if err := img.suits(r); err != nil {
		return nil, nil, err
	}
	machine, err := newMachine()
	if err != nil {
		return nil, nil, err
	}
	memory, err := machine.Heap.Restore(img.extent)
	if err == nil {
		read, _ := content.Seek(0, io.SeekCurrent) // which cannot fail
		err = img.mapRange(s.File, s.Offset+read, s.Offset+s.Size, memory)
	}
	if err != nil {
		return nil, nil, errors.Join(err, machine.Heap.Close())
	}
	return machine, img, nil
}

// reencode follows System.initPhase1 in making the standard streams, for this process's encoding. Nothing
// else that booting initialises depends on it, but for the properties that refresh has replaced.
func reencode(t *vm.Thread) error {
	p := &patcher{t: t}
	for _, stream := range []string{"out", "err"} {
		encoding := t.Hold(p.property("std" + stream + ".encoding"))
		file := p.construct(system+"$Out", "(Ljava/io/FileDescriptor;)V", vm.Object(*static[heap.Ref](p, descriptor, stream)))
		printer := p.call(system, "newPrintStream", "(Ljava/io/OutputStream;Ljava/lang/String;)Ljava/io/PrintStream;", file, encoding.Value())
		encoding.Release()
		p.setStatic(system, stream, printer.Ref())
	}
	p.setStatic(system, "initialErr", *static[heap.Ref](p, system, "err"))
	return p.err
}
