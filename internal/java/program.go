package java

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java/modules"
	"github.com/bromo-vm/bromo/internal/java/syntax"
)

// ErrCompilation says that a program's sources have errors, which have been reported.
var ErrCompilation = errors.New("compilation failed")

// Program is a source file that is run as it is, and the tree of sources around it (JEP 458).
// It is safe for concurrent use.
type Program struct {
	File string // absolute
	Root string // the folder of the unnamed package
	// Declared has the binary names of the file's top-level classes, in order and in internal form.
	Declared []string

	image  *classpath.Image
	errors io.Writer
	colour bool

	mu      sync.Mutex
	options Options // whose Classes are all that have been compiled
}

// CompileProgram compiles a file and the sources that it needs. Diagnostics go to w, now and later.
// Errors are worded as the java command's are.
func CompileProgram(file string, options Options, image *classpath.Image, w io.Writer, colour bool) (*Program, error) {
	return compileProgram(file, &Program{image: image, errors: w, colour: colour, options: options}, nil)
}

func compileProgram(file string, p *Program, inspect Inspector) (*Program, error) {
	options := p.options
	source, isScript, err := readProgram(file, options.Encoding)
	if err != nil {
		return nil, err
	}
	p.options.Classes, p.options.PreferSource = modules.Memory{}, true
	p.options.Lint = slices.Concat(options.Lint, []string{"deprecation", "unchecked"}) // as java's source launcher asks
	if p.File, err = absolute(file); err != nil {
		return nil, err
	}
	first := p.options
	c := newCompilation(&first)
	c.known[c.key(file)], c.inspect = 0, inspect
	if err := c.parse([]Source{source}, nil); err != nil {
		return nil, err
	}
	if c.failed() {
		return nil, p.keep(c.result())
	}
	if err := p.locate(c.units[0].File, file); err != nil {
		return nil, err
	}
	if !isScript {
		p.options.SourcePath, first.SourcePath = []string{p.Root}, []string{p.Root}
	}
	if declaration := filepath.Join(p.Root, moduleSource); isFile(declaration) {
		if c.units[0].File.Package == nil {
			return nil, errors.New("unnamed package is not allowed in named modules")
		}
		first.Files = []string{declaration}
	}
	result, err := c.run(p.image)
	if err == nil && result.Errors > 0 && len(c.units) > 1 {
		first.Sources = []Source{source}
		result, err = p.compileAlone(first)
	}
	if err != nil {
		return nil, err
	}
	return p, p.keep(result)
}

// readProgram reads the file that is launched. One that is not named *.java may start with a #! line.
func readProgram(file, encoding string) (source Source, isScript bool, err error) {
	if _, err := os.Stat(file); err != nil {
		return Source{}, false, fmt.Errorf("source file not found: %s", file)
	}
	diags, err := readSource(file, encoding) // java lets bytes that the encoding lacks pass
	if err != nil {
		return Source{}, false, err
	}
	text := diags.Source.Text
	if isScript = !strings.HasSuffix(file, ".java") && strings.HasPrefix(text, "#!"); isScript {
		text = text[strings.IndexAny(text+"\n", "\r\n"):]
	}
	return Source{Name: file, Text: text, AnyName: true}, isScript, nil
}

// absolute keeps the dots of a path, as Path.toAbsolutePath does.
func absolute(file string) (string, error) {
	if filepath.IsAbs(file) {
		return file, nil
	}
	here, err := syscall.Getwd() // os.Getwd would prefer $PWD, with its symbolic links
	return strings.TrimSuffix(here, "/") + "/" + file, err
}

// locate finds the root of the source tree from the file's package.
func (p *Program) locate(tree *syntax.File, file string) error {
	folder, name := filepath.Dir(p.File), ""
	if tree.Package != nil {
		name = syntax.QualifiedName(tree.Package.Name)
	}
	pkg := strings.ReplaceAll(name, ".", "/")
	for _, class := range tree.Classes {
		p.Declared = append(p.Declared, path.Join(pkg, class.Name))
	}
	if p.Declared == nil {
		return errors.New("no class declared in source file")
	}
	root, matches := strings.CutSuffix(folder, filepath.Join("/", pkg))
	if pkg != "" && !matches {
		return fmt.Errorf("end of path to source file does not match its package name %s: %s", name, file)
	}
	p.Root = filepath.Join("/", root)
	return nil
}

// compileAlone leaves the code of the sources that are found unchecked. Compiling them all at once is quicker,
// but a mistake in one must not stop a run that never loads it.
func (p *Program) compileAlone(options Options) (*Result, error) {
	options.OnlyNamed = true
	return Compile(&options, p.image)
}

func (p *Program) keep(result *Result) error {
	if !result.Report(p.errors, &p.options, p.colour) {
		return ErrCompilation
	}
	for _, class := range result.Classes {
		if p.options.Classes.Get(class.Name) == nil {
			p.options.Classes.Add(class.Name, class.Bytes)
		}
	}
	return nil
}

// Compiled returns a class file that has been made, by its name in internal form, or nil.
func (p *Program) Compiled(name string) []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.options.Classes.Get(name)
}

// Names returns those for which Compiled has a class file, in order.
func (p *Program) Names() (names []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, classes := range p.options.Classes {
		names = slices.AppendSeq(names, maps.Keys(classes))
	}
	slices.Sort(names)
	return names
}

// Class is Compiled, but first compiles the class's source if the tree has one.
func (p *Program) Class(name string) ([]byte, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if class := p.options.Classes.Get(name); class != nil {
		return class, nil
	}
	file := p.sourceOf(name)
	if file == "" {
		return nil, nil
	}
	// A program that loads one class by name may load many, so from now on the jars stay open.
	p.options.archives = cmp.Or(p.options.archives, &modules.Opener{Release: p.options.Emit.Release})
	options := p.options
	options.Files = []string{file}
	result, err := Compile(&options, p.image)
	if err == nil && result.Errors > 0 {
		result, err = p.compileAlone(options)
	}
	if err == nil {
		err = p.keep(result)
	}
	return p.options.Classes.Get(name), err
}

// sourceOf tries the name, and then each class that it might be nested in.
func (p *Program) sourceOf(name string) string {
	for fs.ValidPath(name) {
		if file := filepath.Join(p.Root, name+".java"); isFile(file) {
			return file
		}
		nested := strings.LastIndexByte(name, '$')
		if nested <= strings.LastIndexByte(name, '/') {
			break
		}
		name = name[:nested]
	}
	return ""
}
