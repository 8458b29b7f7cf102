package bundle

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/launch/source"
)

// compiledFolder holds the classes of a program that was given as source.
const compiledFolder = "compiled"

// compile carries the classes of a source program, and returns the one to launch.
func (b *builder) compile() (main string, err error) {
	b.progress("Compiling %s", b.Options.Main)
	compiled, main, err := CompileSource(b.Options, b.JDK)
	if err != nil {
		return "", err
	}
	var classes [][]byte
	for _, name := range slices.Sorted(maps.Keys(compiled)) {
		classes = append(classes, compiled[name])
		b.tree.add(path.Join(compiledFolder, name+".class"), treeFile{data: compiled[name]})
	}
	b.needs.ScanClasses(filepath.Base(b.Options.Main), classes)
	return main, nil
}

// CompileSource returns all the classes of a source program by internal name, and the one to launch (JEP 458).
func CompileSource(opts *options.Options, jdk classpath.JDK) (classes map[string][]byte, main string, err error) {
	program, err := source.Compile(opts, jdk)
	if err == nil {
		err = compileRest(program)
	}
	if err != nil {
		return nil, "", err
	}
	classes = map[string][]byte{}
	for _, name := range program.Names() {
		classes[name] = program.Compiled(name)
	}
	main = program.Declared[0]
	namesake := path.Join(path.Dir(main), strings.TrimSuffix(filepath.Base(program.File), ".java"))
	if !hasMain(program.Compiled(main)) && hasMain(program.Compiled(namesake)) {
		main = namesake
	}
	return classes, classfile.BinaryName(main), nil
}

func hasMain(class []byte) bool {
	file, err := classfile.Parse(class)
	return err == nil && file.DeclaresMain()
}

// compileRest compiles the sources that a source launch would leave until their classes are loaded.
func compileRest(program *java.Program) error {
	followed := map[string]bool{}
	for len(followed) < len(program.Names()) {
		for _, name := range program.Names() {
			if followed[name] {
				continue
			}
			followed[name] = true
			for _, class := range loadableBy(program.Compiled(name)) {
				if _, err := program.Class(class); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// loadableBy lists the classes that a class refers to and, if it loads any by name, its strings.
func loadableBy(class []byte) (names []string) {
	file, err := classfile.Parse(class)
	if err != nil {
		return nil
	}
	var texts []string
	loadsByName := false
	for i := range uint16(file.Pool.Len()) {
		switch file.Pool.Tag(i) {
		case classfile.TagClass:
			names = append(names, file.Pool.ClassName(i))
		case classfile.TagString:
			texts = append(texts, strings.ReplaceAll(file.Pool.StringValue(i), ".", "/"))
		case classfile.TagMethodref:
			loadsByName = loadsByName || slices.Contains([]string{"forName", "loadClass"}, file.Pool.Ref(i).Name)
		}
	}
	if loadsByName {
		names = append(names, texts...)
	}
	return names
}
