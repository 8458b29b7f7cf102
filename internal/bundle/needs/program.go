package needs

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
)

// Program is what has been learnt of a program's files.
type Program struct {
	// Warnings tell of native code that the program uses and bromo lacks.
	Warnings []string
	// Providers are the classes, in internal form, that it lists as providers of services.
	Providers []string

	library   *Library
	declared  map[string]int // its own classes, each with the latest release that a multi-release jar has it for, or 0
	digests   map[[sha256.Size]byte]bool
	mentioned map[string]bool // the classes of the JDK that it names
	roots     map[string]bool // modules
	// computesNames says that it can load classes that it does not name.
	computesNames bool
	// formats says that it names a method that formats text for a locale.
	formats bool
}

// NewProgram returns a program with no files.
func NewProgram(library *Library) *Program {
	return &Program{
		library: library, declared: map[string]int{}, digests: map[[sha256.Size]byte]bool{}, mentioned: map[string]bool{}, roots: map[string]bool{},
	}
}

// Declares reports whether the program has a class, whose name is in internal form.
func (p *Program) Declares(class string) bool {
	_, ok := p.declared[class]
	return ok
}

// FileOf returns the name of the file that one of the program's classes is most likely loaded from.
func (p *Program) FileOf(class string) string {
	if release := p.declared[class]; release != 0 {
		return fmt.Sprintf("%s%d/%s.class", versionsFolder, release, class)
	}
	return class + ".class"
}

const versionsFolder = "META-INF/versions/"

// releaseOf returns the release that a file of a multi-release jar is for, or 0 if it is for all or for a later one.
func releaseOf(name string) int {
	rest, isVersioned := strings.CutPrefix(name, versionsFolder)
	number, _, _ := strings.Cut(rest, "/")
	if release, err := strconv.Atoi(number); isVersioned && err == nil && release <= classpath.Release {
		return release
	}
	return 0
}

// Holds reports whether a class file is one of the program's.
func (p *Program) Holds(class []byte) bool { return p.digests[sha256.Sum256(class)] }

// LoadsByName notes that the program can load classes that it does not name.
func (p *Program) LoadsByName() { p.computesNames = true }

// Require adds a module, if it is one of the JDK's.
func (p *Program) Require(module string) {
	if p.library.HasModule(module) {
		p.roots[module] = true
	}
}

// Mention adds a class, in internal form, if its package is one of the JDK's.
func (p *Program) Mention(class string) {
	slash := strings.LastIndexByte(class, '/')
	if module, ok := p.library.Packages[class[:max(slash, 0)]]; ok && !p.mentioned[class] {
		p.mentioned[strings.Clone(class)], p.roots[module] = true, true
	}
}

// Scan adds the named files of a folder or a jar, and those of the jars among them. Warnings call it by its title.
func (p *Program) Scan(title string, files fs.FS, names []string) error {
	return p.scan(title, files, names, 0)
}

// ScanClasses adds class files that are in memory.
func (p *Program) ScanClasses(title string, classes [][]byte) {
	var natives nativeUse
	for _, class := range classes {
		p.scanClass(class, 0, &natives)
	}
	p.Warnings = append(p.Warnings, natives.warnings(title)...)
}

func (p *Program) scan(title string, files fs.FS, names []string, depth int) error {
	const deepestJar = 2
	var natives nativeUse
	for _, name := range names {
		switch base := path.Base(name); {
		case path.Dir(name) == "META-INF/services":
			p.Mention(strings.ReplaceAll(base, ".", "/"))
			list, _ := classpath.ReadResource(files, name) // it only guides what is compiled
			p.scanProviders(string(list))
		case strings.HasSuffix(base, ".so") || strings.Contains(base, ".so."):
			natives.library = cmp.Or(natives.library, base)
		case strings.HasSuffix(base, ".jar") && depth < deepestJar:
			if jar, err := classpath.OpenEntryIn(files, name, name); err == nil { // or else it is data
				if err := p.scan(base, jar.Files, jar.JarNames(), depth+1); err != nil {
					return err
				}
			}
		case strings.HasSuffix(base, ".class"):
			data, err := classpath.ReadResource(files, name)
			if err != nil {
				return fmt.Errorf("cannot read %s in %s: %w", name, title, err)
			}
			p.scanClass(data, releaseOf(name), &natives)
		}
	}
	p.Warnings = append(p.Warnings, natives.warnings(title)...)
	return nil
}

func (p *Program) scanProviders(list string) {
	for line := range strings.Lines(list) {
		if name, _, _ := strings.Cut(line, "#"); strings.TrimSpace(name) != "" {
			p.Providers = append(p.Providers, strings.ReplaceAll(strings.TrimSpace(name), ".", "/"))
		}
	}
}

func (p *Program) scanClass(data []byte, release int, natives *nativeUse) {
	file, err := classfile.Parse(data)
	if err != nil { // loading it fails, as it would on any VM
		return
	}
	p.declared[strings.Clone(file.Name())], p.digests[sha256.Sum256(data)] = max(release, p.declared[file.Name()]), true
	for _, module := range file.ModuleGraph().Requires {
		p.Require(strings.Clone(module))
	}
	for i := range uint16(file.Pool.Len()) {
		switch file.Pool.Tag(i) {
		case classfile.TagUtf8:
			p.scanText(file.Pool.Utf8(i))
		case classfile.TagMethodref, classfile.TagInterfaceMethodref:
			method := file.Pool.Ref(i)
			p.computesNames = p.computesNames || loadsClasses(method)
			natives.noteCall(file.Name(), method)
		}
	}
}

// scanText takes a class's name in either form, or a descriptor or signature with any number of them.
func (p *Program) scanText(text string) {
	p.formats = p.formats || text == "format" || text == "formatted" || text == "printf"
	if !strings.ContainsAny(text, ";<") {
		p.Mention(strings.ReplaceAll(text, ".", "/"))
		return
	}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' || r == '<' || r == ':' }) {
		if _, class, ok := strings.Cut(part, "L"); ok {
			p.Mention(class)
		}
	}
}

func loadsClasses(method classfile.Ref) bool {
	switch method.Name {
	case "forName":
		return method.Class == "java/lang/Class"
	case "loadClass", "findClass", "findSystemClass", "defineClass":
		return strings.HasSuffix(method.Descriptor, ")Ljava/lang/Class;")
	}
	return strings.HasPrefix(method.Name, "defineHiddenClass") || method.Class == "java/net/URLClassLoader"
}

// nativeUse holds an example of each way in which a jar or a folder needs native code.
type nativeUse struct{ library, loader, linker, desktop string }

func (n *nativeUse) noteCall(caller string, method classfile.Ref) {
	var example *string
	switch class := method.Class; {
	case (class == "java/lang/System" || class == "java/lang/Runtime") && (method.Name == "load" || method.Name == "loadLibrary"):
		example = &n.loader
	case class == "java/lang/foreign/Linker":
		example = &n.linker
	case strings.HasPrefix(class, "javax/swing/J"),
		slices.Contains([]string{"java/awt/Toolkit", "java/awt/Frame", "java/awt/Desktop", "java/awt/Graphics", "java/awt/Graphics2D"}, class):
		example = &n.desktop
	}
	if example != nil && *example == "" {
		*example = classfile.BinaryName(strings.Clone(caller))
	}
}

func (n *nativeUse) warnings(title string) (lines []string) {
	if n.loader != "" {
		lines = append(lines, fmt.Sprintf("%s loads a native library (in %s); bromo cannot load JNI libraries", title, n.loader))
	} else if n.library != "" {
		lines = append(lines, fmt.Sprintf("%s holds a native library (%s); bromo cannot load JNI libraries", title, n.library))
	}
	if n.linker != "" {
		lines = append(lines, fmt.Sprintf("%s calls native code through the foreign linker (in %s), which bromo lacks", title, n.linker))
	}
	if n.desktop != "" {
		lines = append(lines, fmt.Sprintf("%s uses AWT's windows or drawing (in %s), whose native libraries bromo lacks", title, n.desktop))
	}
	return lines
}
