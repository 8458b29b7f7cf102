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
	"github.com/bromo-vm/bromo/internal/java/diag"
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
	files   map[string]*sourceFile // by name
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
	s.files[unit.File.Source.Name] = file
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
		found := slices.Clone(file.diags.All())
		slices.SortStableFunc(found, func(a, b diag.Diagnostic) int { return cmp.Compare(a.Pos, b.Pos) })
		for _, d := range found {
			if d.Severity == diag.Error && len(mistakes) < maxMistakes {
				mistakes = append(mistakes, Mistake{file.name(), stageName(d.Stage), d.String(), file.line(d.Pos)})
			}
		}
	}
	return mistakes
}

// wholeFiles returns the file that is launched and those that have errors, each as one Method.
func (s *sources) wholeFiles() (files []*Method) {
	for i, file := range s.inOrder() {
		if (i == 0 || file.diags.Errors() > 0) && len(files) < maxMethods {
			m := &Method{Name: file.name(), HasLines: true}
			file.show(m, file.tree)
			files = append(files, m)
		}
	}
	return files
}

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
		m.Source = listLines(origin.Text, 1)
		return
	}
	class, ok := s.classes[at.class]
	if !ok {
		s.search(path.Join(path.Dir(at.class), at.file))
		if class, ok = s.classes[at.class]; !ok {
			return
		}
	}
	class.from.showMethod(m)
	if file, err := classfile.Parse(class.bytes); err == nil && m.Recording != nil {
		if same := file.Method(at.name, at.descriptor); same != nil && hasSameSteps(file.Code(same), at.bytecode) {
			m.Recording.nameLocals(file, same)
		}
	}
}

// hasSameSteps compares two methods but for the numbers in their constant pools.
func hasSameSteps(code *classfile.Code, other string) bool {
	steps := func(bytecode []byte) (steps []classfile.Instruction) {
		for in := range classfile.Instructions(bytecode) {
			in.Index = 0
			steps = append(steps, in)
		}
		return steps
	}
	return code != nil && slices.Equal(steps(code.Bytecode), steps([]byte(other)))
}

// search compiles the first file of that name on the source path, once.
func (s *sources) search(name string) {
	if !fs.ValidPath(name) || !strings.HasSuffix(name, ".java") {
		return
	}
	for _, folder := range s.SourcePath {
		file := filepath.Join(folder, name)
		if _, err := os.Stat(file); err == nil && s.files[file] == nil {
			_ = java.InspectProgram(file, *s.settings, s.image, s.inspect) // a file that does not compile is not shown
			return
		}
	}
}

// sourceFile is one file at each stage of the source compiler.
type sourceFile struct {
	tree  *syntax.File
	diags *diag.List
	types []placedRow
}
