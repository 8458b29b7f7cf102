package needs

import (
	"path"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classpath"
)

// tinyProgram is how many classes of the JDK a program may name for its executable's size to matter more than a
// millisecond of decompressing.
const tinyProgram = 32

// IsTiny reports whether the program uses so little of the JDK that only that is worth preparing.
func (p *Program) IsTiny() bool { return len(p.mentioned) <= tinyProgram && !p.usesLocales() }

// Likely returns a test for the files of the JDK that the program will probably read: the classes that it
// names and, unless it is tiny, the packages that most programs reach through those.
func (p *Program) Likely() func(classpath.ResourceName) bool {
	isTiny := p.IsTiny()
	return func(file classpath.ResourceName) bool {
		return p.mentioned[outermost(strings.TrimSuffix(file.Name, ".class"))] || !isTiny && isCommon(file)
	}
}

// Neighbourhood returns a test for the classes of the JDK that the program names, or that work for those. The classes
// of a package work together, but for the packages that nearly every program names.
func (p *Program) Neighbourhood() func(class string) bool {
	packages := map[string]bool{}
	for class := range p.mentioned {
		packages[path.Dir(class)] = true
	}
	for _, pkg := range []string{"java/lang", "java/io", "java/lang/invoke"} {
		delete(packages, pkg)
	}
	return func(class string) bool { return p.mentioned[outermost(class)] || packages[path.Dir(class)] }
}

func outermost(class string) string {
	name, _, _ := strings.Cut(class, "$")
	return name
}

func isCommon(file classpath.ResourceName) bool {
	pkg := path.Dir(file.Name)
	switch file.Module {
	case "java.logging":
		return true
	case "jdk.localedata":
		return path.Base(pkg) == "provider" // which say what locales there are
	case "java.base":
		switch pkg {
		case "java/lang", "java/security", "sun/security/jca", "sun/security/provider", "sun/text", "sun/net/www":
			return true
		}
		return slices.ContainsFunc([]string{
			"java/io/", "java/lang/annotation/", "java/lang/invoke/", "java/lang/ref", "java/math/", "java/net/UR", "java/nio/", "java/text/",
			"java/time/", "java/util/", "jdk/internal/loader/", "jdk/internal/math/", "jdk/internal/module/", "jdk/internal/reflect/",
			"jdk/internal/util/", "sun/invoke/", "sun/net/www/protocol/j", "sun/net/www/protocol/file/", "sun/nio/ch/", "sun/nio/cs/Stream",
			"sun/nio/cs/UTF", "sun/nio/fs/", "sun/reflect/", "sun/text/resources/", "sun/util/",
		}, func(prefix string) bool { return strings.HasPrefix(file.Name, prefix) })
	}
	return false
}
