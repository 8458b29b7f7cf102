package bundle

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/image"
	"github.com/bromo-vm/bromo/internal/launch"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/vm"
)

// packing says what matters most about the class library.
type packing uint8

const (
	quick    packing = iota // to write
	compact                 // but for what is likely to be read
	smallest                // for a pack, whose plain part has to be copied
)

// assemble returns the sections of an executable.
func (b *builder) assemble(layer image.Layer, how packing) (parts []part, err error) {
	boot, held, err := b.bootOrExplain(layer, how)
	if err != nil {
		return nil, err
	} else if boot != nil {
		parts = append(parts, bytesPart(bootSection, boot))
	}
	isLikely := b.needs.Likely()
	plain, others := held.names, []classpath.ResourceName(nil)
	for _, name := range b.index.Files {
		switch {
		case !b.carries(name.Module) || held.places[name] != nil:
		case how == quick || how == compact && isLikely(name):
			plain = append(plain, name)
		default:
			others = append(others, name)
		}
	}
	draft, err := draftLibrary(b.image, plain, others)
	if err != nil {
		return nil, err
	}
	b.tree.add(path.Join(jdkFolder, "lib/modules"), treeFile{kind: libraryKind, size: draft.size()})
	if how != quick {
		b.progress("Compressing the class library")
	}
	return append(parts, part{librarySection, draft.write}, part{filesSection, b.tree.write}), nil
}

// bootOrExplain returns the best image that can be made, if any, and the classes that starting reads.
func (b *builder) bootOrExplain(layer image.Layer, how packing) (boot []byte, held *shelf, err error) {
	boot, held, err = b.boot(b.runOptions, layer)
	if refusal := err; errors.Is(refusal, image.ErrRefused) && layer.Accounts != nil {
		if boot, held, err = b.boot(b.runOptions, image.Layer{}); err == nil {
			b.warn("nothing is compiled ahead of time: %v", refusal)
		}
	}
	if errors.Is(err, image.ErrRefused) {
		if how != quick {
			b.progress("The executable boots and compiles at each start: %v", err)
		}
		_, held, err = b.boot(new(options.Options), image.Layer{})
	}
	return boot, held, err
}

func (b *builder) boot(opts *options.Options, layer image.Layer) (boot []byte, held *shelf, err error) {
	plan := launch.BootPlan{Layer: layer, Wrap: func(library vm.Library) vm.Library {
		held = &shelf{Library: library, carries: b.carries, data: make([]byte, 0, shelfSize), places: map[classpath.ResourceName][]byte{}}
		return held
	}}
	if !b.needs.IsTiny() {
		plan.CommonFrom = b.JDK.Home
	}
	if plan.JDK, err = b.settings.carriedJDK(b.image.Bytes(), func(_, _ uint64) error { return nil }); err == nil {
		boot, err = plan.Encode(opts)
	}
	return boot, held, err
}

// shelfSize is several times what the largest programs use of the JDK.
const shelfSize = 64 << 20

// A shelf is the library of the VM that is saved. An image refers to class files by their place, and reads them
// unannounced. So the shelf lays them end to end as they are loaded, and the carried library starts with the same.
type shelf struct {
	vm.Library
	carries func(module string) bool
	data    []byte
	names   []classpath.ResourceName // in the order of data
	places  map[classpath.ResourceName][]byte
}

// Image implements vm.Library.
func (s *shelf) Image() []byte { return s.data[:cap(s.data)] }

// BootClass implements vm.Library.
func (s *shelf) BootClass(module, class string) (data []byte, source string, err error) {
	if data, source, err = s.Library.BootClass(module, class); err != nil {
		return nil, "", err
	}
	name := classpath.ResourceName{Module: strings.Clone(module), Name: class + ".class"} // module lies in the VM
	if s.places[name] == nil {
		start := len(s.data)
		if !s.carries(module) || start+len(data) > cap(s.data) {
			return nil, "", fs.ErrNotExist
		}
		s.data, s.names = append(s.data, data...), append(s.names, name)
		s.places[name] = s.data[start:len(s.data):len(s.data)]
	}
	return s.places[name], source, nil
}
