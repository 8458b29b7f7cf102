package hint

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
)

// maxSearched bounds the search of one folder or jar, which may be the user's
// whole home.
const maxSearched = 100_000

// A class is a class file, and where it was found.
type class struct {
	parsed       *classfile.File // nil for a class too new to parse
	minor, major uint16
	entry        *classpath.Entry
	file         string // within entry
}

func readClass(entry *classpath.Entry, file string) (class, error) {
	content, err := entry.Resource(file)
	if err != nil {
		return class{}, err
	}
	c := class{entry: entry, file: file}
	if len(content) >= 8 && binary.BigEndian.Uint32(content) == classfile.Magic {
		c.minor, c.major = binary.BigEndian.Uint16(content[4:]), binary.BigEndian.Uint16(content[6:])
	}
	if c.parsed, err = classfile.Parse(content); err != nil && c.major <= classfile.MaxMajor {
		return class{}, fmt.Errorf("%s in %s is damaged: %w", file, entry.Path, err)
	}
	return c, nil
}

// name returns the name that the class gives itself, with slashes.
func (c class) name() string {
	if c.parsed == nil {
		return strings.TrimSuffix(c.file, ".class")
	}
	return c.parsed.Name()
}

func (c class) binaryName() string { return classfile.BinaryName(c.name()) }
func (c class) release() int       { return int(c.major) - classfile.Java25 + 25 }
func (c class) usesPreview() bool {
	return c.major >= classfile.Java12 && c.minor == classfile.PreviewMinor
}

func (c class) hasMain() bool { return c.parsed != nil && c.parsed.DeclaresMain() }

// root returns the class path entry that makes the class loadable. There is
// none if the file is not in folders named after its package.
func (c class) root() (root string, ok bool) {
	if c.entry.IsJar() {
		return c.entry.Path, c.file == c.name()+".class"
	}
	file := filepath.Join(c.entry.Path, c.file)
	root = filepath.Join(filepath.Dir(file), strings.Repeat("../", strings.Count(c.name(), "/")))
	found, foundErr := os.Stat(file)
	expected, expectedErr := os.Stat(filepath.Join(root, c.name()+".class"))
	return root, foundErr == nil && expectedErr == nil && os.SameFile(found, expected)
}

// place names the jar or the folder that holds the class.
func (c class) place() string {
	if c.entry.IsJar() {
		return c.entry.Path
	}
	if folder := filepath.Join(c.entry.Path, path.Dir(c.file)); folder != "." {
		return folder
	}
	return "this folder"
}

// load finds a class as a class loader would.
func (d *diagnosis) load(name string) (class, error) {
	for _, entry := range d.entries {
		if c, err := readClass(entry, name+".class"); !errors.Is(err, fs.ErrNotExist) {
			return c, err
		}
	}
	return class{}, fs.ErrNotExist
}

// lineage returns c and those of its supertypes that are on the class path, or
// else says which of them is damaged.
func (d *diagnosis) lineage(c class) (classes []class, problem string) {
	classes = []class{c}
	seen := map[string]bool{c.name(): true}
	for i := 0; i < len(classes); i++ {
		for _, name := range classes[i].supertypes() {
			if seen[name] {
				continue
			}
			seen[name] = true
			if super, err := d.load(name); err == nil {
				classes = append(classes, super)
			} else if !errors.Is(err, fs.ErrNotExist) {
				return nil, say("%v.", err)
			}
		}
	}
	return classes, ""
}

func (c class) supertypes() []string {
	if c.parsed == nil {
		return nil
	}
	names := []string{c.parsed.SuperName()}
	for _, index := range c.parsed.Interfaces {
		names = append(names, c.parsed.Pool.ClassName(index))
	}
	return names
}

// locate returns the classes that the user may have meant: the file of that
// path, or else those of the same simple name, in any case, on the class path
// or below the working folder. Those with a main method are preferred.
func (d *diagnosis) locate(typed string) []class {
	if c, err := readClass(folder(filepath.Dir(typed)), filepath.Base(typed)+".class"); err == nil {
		return []class{c}
	}
	wanted := path.Base(internalName(typed)) + ".class"
	matches := func(file string) bool { return strings.EqualFold(path.Base(file), wanted) }
	var found []class
	for _, entry := range d.entries {
		found = append(found, classesIn(entry, matches)...)
	}
	if len(found) == 0 {
		found = classesIn(folder("."), matches)
	}
	if slices.ContainsFunc(found, class.hasMain) {
		return slices.DeleteFunc(found, func(c class) bool { return !c.hasMain() })
	}
	return found
}

func folder(dir string) *classpath.Entry { return &classpath.Entry{Path: dir, Files: os.DirFS(dir)} }

func mainClasses(entry *classpath.Entry) []class {
	all := classesIn(entry, func(file string) bool { return strings.HasSuffix(file, ".class") })
	return slices.DeleteFunc(all, func(c class) bool { return !c.hasMain() })
}

func classesIn(entry *classpath.Entry, matches func(file string) bool) []class {
	var found []class
	for file := range filesIn(entry.Files) {
		if !matches(file) {
			continue
		}
		if c, err := readClass(entry, file); err == nil {
			found = append(found, c)
		}
	}
	return found
}

// filesIn yields files breadth first, skipping hidden and unreadable folders.
func filesIn(files fs.FS) iter.Seq[string] {
	return func(yield func(string) bool) {
		queue := []string{"."}
		for searched := 0; len(queue) > 0 && searched < maxSearched; queue = queue[1:] {
			children, _ := fs.ReadDir(files, queue[0])
			searched += len(children)
			for _, child := range children {
				switch name := path.Join(queue[0], child.Name()); {
				case strings.HasPrefix(child.Name(), "."):
				case child.IsDir():
					queue = append(queue, name)
				case !yield(name):
					return
				}
			}
		}
	}
}
