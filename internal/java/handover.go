package java

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java/check"
	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/modules"
	"github.com/bromo-vm/bromo/internal/java/scan"
	"github.com/bromo-vm/bromo/internal/java/syntax"
)

// handOver runs the JDK's compiler on bromo, as the JDK's javac command would run it on HotSpot.
func (c Command) handOver(options *Options, args []string) int {
	launcher := []string{"--add-modules=ALL-DEFAULT"} // for the processors
	if path := c.Getenv("CLASSPATH"); path != "" {
		launcher = append(launcher, "-Denv.class.path="+path)
	}
	// javac finds the class path in this property's absence only if it knows that it is a command.
	launcher = append(launcher, "-Dapplication.home=")
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-J") })
	for i, arg := range args {
		if i > 0 && longName(args[i-1]) == "--class-path" && strings.Contains(arg, "*") { // which is the launcher's job
			args[i] = strings.Join(classpath.Split(arg), string(filepath.ListSeparator))
		}
	}
	return c.RunJava(slices.Concat(launcher, options.VMOptions, []string{"-m", "jdk.compiler/com.sun.tools.javac.Main"}, args))
}

// needsJDK reports whether the sources turn out to need what only the JDK's compiler does.
func (c *compilation) needsJDK() bool {
	return slices.ContainsFunc(c.units, func(unit check.Unit) bool {
		return c.headers != "" && unit.File != nil && hasNativeHeader(unit.File) ||
			c.Level < classpath.Release && slices.ContainsFunc(unit.Diags.All(), c.isAboutOldName)
	})
}

// hasPlugin reports whether a place has a plug-in, some of which javac starts without being asked.
func hasPlugin(l modules.Location) bool { return modules.Provides(l, "com.sun.source.util.Plugin") }

// hasNativeHeader reports whether -h has anything to write for a file.
func hasNativeHeader(file *syntax.File) (found bool) {
	syntax.Inspect(file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.MethodDecl:
			found = found || n.Mods.Flags&syntax.Native != 0
		case *syntax.Annotation:
			found = found || strings.HasSuffix("."+syntax.QualifiedName(n.Type), ".Native")
		}
		return !found
	})
	return found
}

// isAboutOldName reports whether an error is at a word that was an ordinary name at the language level.
// The parser knows only today's meaning.
func (c *compilation) isAboutOldName(d diag.Diagnostic) bool {
	if d.Severity != diag.Error || d.Pos < 0 {
		return false
	}
	rest := d.Source.Text[d.Pos:]
	word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, scan.IsNamePart))]
	return word == "_" && c.Level < 9 || word == "yield" && c.Level < 14
}
