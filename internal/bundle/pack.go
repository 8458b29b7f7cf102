package bundle

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"runtime"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/image"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/platform"
)

// A pack is a class library for a Go program to embed. It has the sections of an executable, after this header:
//
//	magic, version (32 bits), offset and size of the table (64 bits each), checksum
//
// Users keep packs, so every later bromo must read this version of all the sections, but for boot. That one is used only if
// origin has this program's fingerprint.
const (
	packMagic      = "bromo pack\r\n" // which a change of line endings spoils
	packVersion    = 1
	packHeaderSize = uint64(len(packMagic)) + 4 + 8 + 8 + 4
	originSection  = "origin"
)

// Pack is an open pack. Any number of VMs may share it. Its memory goes back once none of them, and nothing else, can reach it.
type Pack struct {
	// Boot has no size unless this program can start from it.
	Boot image.Section

	jdk      classpath.JDK
	files    *files
	settings *settings
}

// OpenPack checks all of a pack, which must not change afterwards.
func OpenPack(data []byte) (*Pack, error) {
	sections, err := readPack(data)
	if err != nil {
		return nil, err
	}
	checked := make(chan error, 1)
	go func() { checked <- sections.verifyInPlace() }()
	p := new(Pack)
	library, err := p.mapSections(sections)
	if failure := <-checked; failure != nil || errors.Is(err, errBadBlock) {
		return nil, damagedPack(errors.Join(failure, err))
	} else if err != nil {
		return nil, fmt.Errorf("cannot open the pack: %w", err)
	}
	if err := p.readFiles(sections.section(filesSection).data, library); err != nil {
		return nil, damagedPack(err)
	}
	if p.jdk, err = p.settings.carriedJDK(library.data, library.fill); err != nil {
		return nil, damagedPack(err)
	}
	return p, nil
}

func damagedPack(cause error) error {
	return fmt.Errorf("the pack is damaged, so make it again with bromo pack: %w", cause)
}

func readPack(data []byte) (container, error) {
	if !bytes.HasPrefix(data, []byte(packMagic)) {
		return nil, fmt.Errorf("this is not what bromo pack writes: it starts with %q", data[:min(len(data), 40)])
	}
	header, ok := span{0, packHeaderSize}.in(data)
	if !ok {
		return nil, damagedPack(errCutShort)
	} else if header, ok = cutChecksum(header); !ok {
		return nil, damagedPack(errChecksum)
	}
	le, fields := binary.LittleEndian, header[len(packMagic):]
	if version := le.Uint32(fields); version != packVersion {
		return nil, fmt.Errorf("the pack has version %d, and this bromo reads only version %d; make it again with this bromo", version, packVersion)
	}
	sections, err := readContainer(data, span{le.Uint64(fields[4:]), le.Uint64(fields[12:])})
	if err != nil {
		return nil, damagedPack(err)
	}
	return sections, nil
}

func (c container) verifyInPlace() error {
	if slices.ContainsFunc(c, func(s section) bool { return crc32.ChecksumIEEE(s.data) != s.checksum }) {
		return errChecksum
	}
	return nil
}

// mapSections copies what has to be mapped to a file in memory, because a linker does not align what it embeds.
func (p *Pack) mapSections(sections container) (*library, error) {
	stored, boot := sections.section(librarySection), sections.section(bootSection)
	_, plain, _, err := readLibrary(stored.data)
	if err != nil {
		return nil, err
	}
	if string(sections.section(originSection).data) != internal.Fingerprint(runtime.GOARCH) {
		boot = section{}
	}
	fd, err := unix.MemfdCreate("bromo-pack", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "the pack") // which closes when it is dropped
	p.Boot = image.Section{File: file, Offset: boot.offset, Size: int64(len(boot.data))}
	if _, err := file.WriteAt(boot.data, boot.offset); err != nil {
		return nil, err
	}
	if _, err := file.WriteAt(stored.data[:alignSection(plain)], stored.offset); err != nil {
		return nil, err
	}
	library, err := mapLibrary(file, stored)
	if err == nil {
		runtime.AddCleanup(library, func(memory platform.Reservation) { _ = memory.Close() }, library.memory)
	}
	return library, err
}

func (p *Pack) readFiles(section []byte, library *library) (err error) {
	if p.files, err = readFiles(section); err != nil {
		return err
	}
	p.files.damaged, p.files.library = damagedPack, library.whole
	encoded, err := fs.ReadFile(p.files, settingsFile)
	p.settings = decodeSettings(encoded)
	return err
}

// IsCurrent reports whether this program can start from the pack's image.
func (p *Pack) IsCurrent() bool { return p.Boot.Size != 0 }

// Fit has the options of a VM lead to the pack's files and modules, and returns the JDK that it is to use.
func (p *Pack) Fit(opts *options.Options) (classpath.JDK, error) {
	if opts.Mounts == nil {
		opts.Mounts = map[string]fs.FS{}
	}
	opts.Mounts[mountPoint] = p.files
	return p.jdk, p.settings.limitModules(opts)
}
