package bundle

import (
	"path"
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
)

// A classReader returns one of the program's class files, or nil for one that is not there or cannot be read.
type classReader func(name string) []byte

// readingClasses keeps the inputs open while use runs.
func (b *builder) readingClasses(use func(classReader)) error {
	var paths []string
	for _, i := range b.inputs.list {
		paths = append(paths, i.path)
	}
	classPath, err := classpath.OpenPath(paths)
	if err != nil {
		return err
	}
	use(func(name string) []byte {
		data := b.tree[path.Join(compiledFolder, name+".class")].data
		if data == nil && b.needs.Declares(name) {
			data, _, _ = classPath.Resource(b.needs.FileOf(name))
		}
		return slices.Clone(data)
	})
	return classPath.Close()
}

// mayLaunch reports whether the main class is there, and has a main method or may inherit one (JLS 12.1.4).
func (b *builder) mayLaunch(read classReader) bool {
	for i, lineage := 0, []string{b.main}; i < len(lineage); i++ {
		name := lineage[i]
		data := read(name)
		if module, ok := b.index.Packages[path.Dir(name)]; ok && data == nil {
			data, _ = b.image.Resource(module, name+".class")
		}
		file, err := classfile.Parse(data)
		if err != nil {
			return i > 0 // a supertype may be in a folder of the machine that runs the program
		} else if file.DeclaresMain() {
			return true
		}
		for _, index := range append([]uint16{file.SuperClass}, file.Interfaces...) {
			if index != 0 && !slices.Contains(lineage, file.Pool.ClassName(index)) {
				lineage = append(lineage, file.Pool.ClassName(index))
			}
		}
	}
	return false
}
