package bind

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
)

var errMisplaced = errors.New("holds another class")

// finder finds classes as the application's loader does: in the JDK, and then on the class path.
type finder struct {
	jdk     *classpath.Image
	path    classpath.Path
	warn    func(format string, args ...any)
	files   map[string]*classfile.File
	missing map[string]bool // the supertypes that have been warned of
}

func newFinder(jdk *classpath.Image, classPath []string, warn func(string, ...any)) (*finder, error) {
	f := &finder{jdk: jdk, warn: warn, files: map[string]*classfile.File{}, missing: map[string]bool{}}
	for _, entry := range classPath {
		if _, err := f.add(entry); err != nil {
			return nil, errors.Join(err, f.close())
		}
	}
	return f, nil
}

func (f *finder) close() error { return f.path.Close() }

// add appends to the class path an entry, and what its manifest leads to.
func (f *finder) add(file string) (entry *classpath.Entry, err error) {
	if file, err = filepath.EvalSymlinks(file); err != nil { // as the class loader does
		return nil, fmt.Errorf("the class path: %w", err)
	}
	if i := slices.IndexFunc(f.path, func(e *classpath.Entry) bool { return e.Path == file }); i >= 0 {
		return f.path[i], nil
	}
	if entry, err = classpath.OpenEntry(file); err != nil {
		return nil, err
	}
	if f.path = append(f.path, entry); !entry.IsJar() {
		return entry, nil
	}
	references, err := entry.MainAttribute("Class-Path")
	for _, neighbour := range classpath.Neighbours(file, references) {
		_, _ = f.add(neighbour) // the loader passes over those that it cannot open
	}
	return entry, err
}

// find takes a name in internal form. It returns nil if there is no such class.
func (f *finder) find(name string) (file *classfile.File, err error) {
	if file = f.files[name]; file != nil {
		return file, nil
	}
	resource := classfile.ToGoString(name) + ".class"
	var data []byte
	if module, ok := f.jdk.ModuleOf(path.Dir(resource)); ok {
		data, err = f.jdk.Resource(module, resource)
	} else {
		data, _, err = f.path.Resource(resource)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		file, err = classfile.ParseChecked(data, classfile.CheckOptions{Name: name, AnyName: true, Preview: true})
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", resource, err)
	} else if file.Name() != name {
		return nil, fmt.Errorf("%s %w, %s", resource, errMisplaced, spellClass(file.Name()))
	}
	f.files[name] = file
	return file, nil
}

// named takes a name as Java's source has it, or as Class.getName gives it.
func (f *finder) named(dotted string) (*classfile.File, error) {
	for name := classfile.FromGoString(strings.ReplaceAll(dotted, ".", "/")); ; {
		if file, err := f.find(name); file != nil || err != nil {
			return file, err
		}
		i := strings.LastIndexByte(name, '/')
		if i < 0 {
			return nil, fmt.Errorf("there is no class %s in the JDK or on the class path", dotted)
		}
		name = name[:i] + "$" + name[i+1:]
	}
}

// inPackage lists the classes whose names start with a prefix, which is empty or ends in a slash. With none, those of
// the JDK are left out.
func (f *finder) inPackage(prefix string, withSubpackages bool) (names []string, err error) {
	for file, err := range f.jdk.Names() {
		if err != nil {
			return nil, err
		} else if name, ok := strings.CutSuffix(file.Name, ".class"); ok && prefix != "" && strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	for _, entry := range f.path {
		names = append(names, classesIn(entry, path.Clean(prefix))...)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return !withSubpackages && strings.Contains(strings.TrimPrefix(name, classfile.FromGoString(prefix)), "/")
	}), nil
}

// supertypes lists a class and its superclasses, and then their interfaces, each before those that it extends.
func (f *finder) supertypes(file *classfile.File) ([]*classfile.File, error) {
	var classes, interfaces []*classfile.File
	seen := map[string]bool{"": true}
	var visit func(name string) error
	visit = func(name string) error {
		if seen[name] {
			return nil
		}
		seen[name] = true
		super, err := f.find(name)
		if super == nil {
			if err == nil && !f.missing[name] {
				f.missing[name] = true
				f.warn("%s, a supertype of %s, is not on the class path, so its members are left out", spellClass(name), spellClass(file.Name()))
			}
			return err
		}
		err = visit(super.SuperName())
		for _, direct := range super.Interfaces {
			err = errors.Join(err, visit(super.Pool.ClassName(direct)))
		}
		if isInterface(super) {
			interfaces = append(interfaces, super)
		} else {
			classes = append(classes, super)
		}
		return err
	}
	err := visit(file.Name())
	slices.Reverse(classes)
	if slices.Reverse(interfaces); isInterface(file) {
		return append(interfaces, classes...), err
	}
	return append(classes, interfaces...), err
}

func isInterface(file *classfile.File) bool { return file.Access.Has(classfile.AccInterface) }
