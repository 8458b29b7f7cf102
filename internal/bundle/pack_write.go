package bundle

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal"
	"github.com/bromo-vm/bromo/internal/account"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/image"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

// WritePack is Build for a pack, whose Options name no program. Their class path is not carried, and only helps to choose modules.
// A minimal pack has no others but those that are added.
func WritePack(r Request, minimal bool) (size int64, err error) {
	b, err := newBuilder(r)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, b.image.Close()) }()
	if err := b.gather(func() error { return b.surveyHost(minimal) }); err != nil {
		return 0, err
	}
	b.settings.words = nil // a VM has its own options, and these may hold secrets
	b.tree.add(settingsFile, treeFile{data: b.settings.encode()})
	b.progress("Compiling ahead of time")
	parts, err := b.assemble(image.Layer{Accounts: []*account.Account{{}}, Target: b.Target}, smallest)
	if err != nil {
		return 0, err
	}
	parts = append(parts, bytesPart(originSection, []byte(internal.Fingerprint(string(b.Target)))))
	return b.write(packHeader{}, parts, func(draft string) error { return b.cannotWrite(os.Rename(draft, b.Output)) })
}

// surveyHost learns what a Go program may need of the JDK.
func (b *builder) surveyHost(minimal bool) error {
	b.settings.words = slices.DeleteFunc(slices.Concat(options.EmbeddedDefaults(), b.Options.VMArgs), func(option string) bool {
		return strings.HasPrefix(option, "--add-modules") // a VM has the carried ones without asking
	})
	b.needs.Mention("java/util/Locale") // since Go can format text without any class to show it
	if !minimal {
		b.needs.LoadsByName()
	}
	if _, err := b.inputs.addPath(filepath.SplitList(b.Options.ClassPath())); err != nil {
		return err
	}
	for _, i := range b.inputs.list {
		if info, err := os.Stat(i.path); err == nil && os.SameFile(info, b.replaced) {
			return errors.New(b.Output + " is on the class path, so it cannot be the output too")
		}
		entry, err := classpath.OpenEntry(i.path)
		if err != nil {
			return err
		}
		if err := errors.Join(b.needs.Scan(filepath.Base(i.path), entry.Files, entry.NamesIn(".")), entry.Close()); err != nil {
			return err
		}
	}
	return nil
}

// packHeader is what a pack has in place of a program.
type packHeader struct{}

func (packHeader) mode() fs.FileMode { return 0o666 }

func (packHeader) write(file *os.File, parts []part) error {
	table, err := writeContainer(file, packHeaderSize, parts)
	if err != nil {
		return err
	}
	le := binary.LittleEndian
	header := le.AppendUint64(le.AppendUint64(le.AppendUint32([]byte(packMagic), packVersion), table.offset), table.size)
	_, err = file.WriteAt(appendChecksum(header), 0)
	return err
}
