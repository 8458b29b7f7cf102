package explain

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java"
	"github.com/bromo-vm/bromo/internal/java/check"
	"github.com/bromo-vm/bromo/internal/java/emit"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/launch/source"
)

// maxMistakes is javac's limit too.
const maxMistakes = 100

// sources is what the source compiler shows of a program's files. It compiles them apart from the run, and with the
// names of local variables, which would change the run's messages.
type sources struct {
	Request
	settings *java.Options
	image    *classpath.Image
	// rejected says that the file which is launched does not compile.
	rejected bool

	lock    sync.Mutex
	files   map[string]*sourceFile // by key
	classes map[string]compiledClass
}

type compiledClass struct {
	bytes []byte
	from  *sourceFile
}

// readSources reads a file that is launched before it runs, since the run may change it.
func readSources(request Request) (*sources, error) {
	s := &sources{Request: request, files: map[string]*sourceFile{}, classes: map[string]compiledClass{}}
	launched := request.Options.Mode == options.ModeSource
	if !launched && request.SourcePath == nil {
		return s, nil
	}
	for _, folder := range request.SourcePath {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("--source-path %s: there is no such folder", folder)
		}
	}
	var err error
	if s.settings, err = source.CompilerOptions(request.Options); err != nil {
		return nil, err
	}
	if s.image, err = classpath.OpenImage(request.JDK.ImagePath()); err != nil {
		return nil, err
	}
	if s.settings.Emit.Vars = true; launched {
		err = java.InspectProgram(request.Options.Main, *s.settings, s.image, s.inspect)
	}
	if main := s.files[key(request.Options.Main)]; main != nil { // whose tree has the classes that are loaded by name
		s.SourcePath = append(s.SourcePath, source.Root(main.name(), main.packageName()))
	}
	if s.settings.ForJDK != "" { // whose compiler has the last word
		return s, nil
	}
	if s.rejected = errors.Is(err, java.ErrCompilation); s.rejected {
		return s, nil
	}
	return s, err
}

func (s *sources) inspect(unit check.Unit, info *types.Info, classes []emit.Class) {
	file := &sourceFile{tree: unit.File, diags: unit.Diags}
	if info != nil {
		file.types = listTypes(info)
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	s.files[key(file.name())] = file
	for _, class := range classes {
		s.classes[class.Name] = compiledClass{class.Bytes, file}
	}
}

// inOrder returns the files, with the one that is launched first.
func (s *sources) inOrder() []*sourceFile {
	return slices.SortedFunc(maps.Values(s.files), func(a, b *sourceFile) int {
		return cmp.Or(trueFirst(a.name() == s.Options.Main, b.name() == s.Options.Main), cmp.Compare(a.name(), b.name()))
	})
}

func (s *sources) errors() (mistakes []Mistake) {
	if s.settings == nil || s.settings.ForJDK != "" {
		return nil
	}
	for _, file := range s.inOrder() {
		for _, d := range file.errors() {
			if len(mistakes) < maxMistakes {
				mistakes = append(mistakes, Mistake{file.name(), stageName(d.Stage), d.String(), file.line(d.Pos)})
			}
		}
	}
	return mistakes
}

// asMethods returns the file that is launched and those that have errors, each as one Method with some of its parts.
func (s *sources) asMethods(parts func(*sourceFile) []syntax.Node) (files []*Method) {
	for i, file := range s.inOrder() {
		if (i == 0 || file.diags.Errors() > 0) && len(files) < maxMethods {
			m := &Method{Name: file.name(), HasLines: true}
			file.show(m, parts(file)...)
			files = append(files, m)
		}
	}
	return files
}

func whole(f *sourceFile) []syntax.Node { return []syntax.Node{f.tree} }

// declared returns the methods in the sources that a filter names.
func (s *sources) declared(filter Filter) (methods []*Method) {
	for _, file := range s.inOrder() {
		for class, decl := range file.methods() {
			if filter.matches(class, decl.Name, true) {
				m := &Method{Name: class + "." + decl.Name, HasLines: true}
				file.show(m, decl)
				methods = append(methods, m)
			}
		}
	}
	return methods
}

// complete gives a method that ran the stages before its bytecode, if its source is known.
func (s *sources) complete(m *Method) {
	at := m.place
	if !m.HasLines {
		return
	}
	if origin := s.Origin; origin != nil && filepath.Base(at.file) == filepath.Base(origin.Name) {
		m.Source = origin.list(at.lines[0], at.lines[len(at.lines)-1])
		return
	}
	file := s.classes[at.class].from
	if file == nil {
		if file = s.search(path.Join(path.Dir(classfile.ToGoString(at.class)), classfile.ToGoString(at.file))); file == nil {
			return
		}
	}
	parts := file.origins(at)
	file.show(m, parts...)
	compiled, err := classfile.Parse(s.classes[at.class].bytes)
	if err != nil {
		m.Story += " Its source does not compile here, so types may be missing."
		return
	}
	same := compiled.Method(at.name, at.descriptor)
	var positions map[int]int
	if same != nil && slices.Equal(linesOf(compiled, same), at.lines) {
		positions = align([]byte(at.bytecode), compiled.Code(same).Bytecode)
	}
	if positions == nil {
		m.Story += " Its source compiles to other code: it has changed, or another compiler made the class."
		return
	}
	if parts == nil {
		m.Story += " It is not in the source: the source compiler added it."
	}
	if m.Recording != nil {
		m.Recording.nameLocals(compiled, same, func(bci int) int { return positions[bci] })
	}
}

// align gives the position in b of each instruction of a, or nil if they are not the same instructions. Their constant
// pools can differ, and so whether an ldc is wide.
func align(a, b []byte) map[int]int {
	positions, other := map[int]int{}, classfile.Instruction{}
	for in := range classfile.Instructions(a) {
		if other.Decode(b, other.Next); in.Op != other.Op || in.Value != other.Value || in.Local != other.Local {
			return nil
		}
		positions[in.BCI] = other.BCI
	}
	if other.Next != len(b) {
		return nil
	}
	return positions
}

// search returns the first file of that name on the source path, if there is one. It compiles it once.
func (s *sources) search(name string) *sourceFile {
	if !fs.ValidPath(name) || !strings.HasSuffix(name, ".java") {
		return nil
	}
	for _, folder := range s.SourcePath {
		file := filepath.Join(folder, name)
		if _, err := os.Stat(file); err != nil {
			continue
		}
		if s.files[key(file)] == nil {
			_ = java.InspectProgram(file, *s.settings, s.image, s.inspect) // as far as it gets
		}
		return s.files[key(file)]
	}
	return nil
}

// key gives a file one name, however it was reached.
func key(file string) string {
	absolute, _ := filepath.Abs(file)
	return cmp.Or(absolute, file)
}
