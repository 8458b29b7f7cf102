// Package hint explains why a program could not be launched, and gives the
// command that would work.
//
// It runs only after the JDK's launcher has failed, so it may take its time:
// it opens jars and looks around the working folder. It changes nothing.
package hint

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

// For returns advice on a failed launch, as lines that each end in a newline,
// or "" if it finds nothing wrong.
func For(opts *options.Options) string {
	d := &diagnosis{opts: opts}
	defer func() { _ = d.entries.Close() }()
	switch opts.Mode {
	case options.ModeClass:
		return d.ofClass()
	case options.ModeJar:
		return d.ofJar()
	}
	return ""
}

type diagnosis struct {
	opts *options.Options
	// entries is the part of the class path that could be opened.
	entries classpath.Path
	// unusable says what is wrong with each of the other entries.
	unusable []string
}

func (d *diagnosis) open(paths []string) {
	for _, path := range paths {
		entry, err := classpath.OpenEntry(filepath.Clean(path))
		switch {
		case err == nil:
			d.entries = append(d.entries, entry)
		case errors.Is(err, fs.ErrNotExist):
			d.unusable = append(d.unusable, say("The class path names %s, which does not exist.", path))
		default:
			d.unusable = append(d.unusable, say("%v.", err))
		}
	}
}

func (d *diagnosis) ofClass() string {
	typed := d.opts.Main
	switch {
	case strings.HasSuffix(typed, ".jar") && isFile(typed):
		return say("%s is a jar, not a class.", typed) + try(d.command("-jar", typed))
	case strings.HasSuffix(typed, ".java"):
		return d.ofMissingFile(typed)
	case strings.EqualFold(filepath.Ext(typed), ".java") && isFile(typed):
		return say("The name of a source file ends in .java, in lower case.") + try(d.command("--source", strconv.Itoa(classpath.Release), typed))
	case strings.HasSuffix(typed, ".qs") && isFile(typed):
		return say("%s is QuipScript, not a class.", typed) + try("bromo quip "+quote(typed))
	case strings.HasSuffix(typed, ".tomb") && isFile(typed):
		return say("%s describes a diagram, and is not a class.", typed) + try("bromo tombstone "+quote(typed))
	case strings.HasSuffix(typed, ".jsh") && isFile(typed):
		return say("%s is a script for the REPL, not a class.", typed) + try("bromo repl "+quote(typed))
	}
	d.open(filepath.SplitList(d.opts.ClassPath()))
	if stem, isFileName := strings.CutSuffix(typed, ".class"); isFileName {
		if found := d.locate(stem); len(found) > 0 {
			return say("%s is a file name; name the class instead.", typed) + try(d.commandsFor(found)...)
		}
		return d.ofMissingClass(stem)
	}
	c, err := d.load(internalName(typed))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return d.ofMissingClass(typed)
	case err != nil:
		return say("%v.", err)
	case c.name() != internalName(typed):
		return say("%s holds the class %s. Use its full name, with the folder above its package on the class path.",
			filepath.Join(c.entry.Path, c.file), c.binaryName()) + try(d.commandsFor([]class{c})...)
	}
	return d.ofMainClass(c)
}

func (d *diagnosis) ofMissingClass(typed string) string {
	problems := strings.Join(d.unusable, "")
	if found := d.locate(typed); len(found) > 0 {
		return problems + say("There is no class %s on the class path, but there is %s in %s.", typed, found[0].binaryName(), found[0].place()) +
			try(d.commandsFor(found)...)
	}
	if source := internalName(typed) + ".java"; isFile(source) {
		return problems + say("%s has not been compiled, but it can be run as it is.", source) + try(d.command(source))
	}
	return problems + say("There is no class %s on the class path (%s).", typed, quote(d.opts.ClassPath()))
}

// ofMainClass looks at a class that is where it should be.
func (d *diagnosis) ofMainClass(c class) string {
	lineage, problem := d.lineage(c)
	if problem != "" {
		return problem
	}
	for _, ancestor := range lineage {
		switch {
		case ancestor.major > classfile.MaxMajor:
			return say("%s in %s was compiled for Java %d, but bromo runs Java %d and older.",
				ancestor.binaryName(), ancestor.place(), ancestor.release(), classpath.Release) +
				say("Use a build for an older Java, or compile it again with javac --release %d.", classpath.Release)
		case ancestor.usesPreview() && ancestor.major < classfile.MaxMajor:
			return say("%s in %s uses preview features of Java %d, which no other release runs. Compile it again with JDK %d.",
				ancestor.binaryName(), ancestor.place(), ancestor.release(), classpath.Release)
		case ancestor.usesPreview() && !d.opts.EnablePreview:
			return say("%s uses preview features.", ancestor.binaryName()) +
				try(d.command(append([]string{"--enable-preview"}, d.launchedAs()...)...))
		}
	}
	for _, ancestor := range lineage {
		if ancestor.hasMain() {
			return strings.Join(d.unusable, "")
		}
	}
	return say("%s has no main method.", c.binaryName()) + try(d.commandsFor(mainClasses(c.entry))...)
}

// ofMissingFile looks for a source file or a jar in the folders below this one.
// The flags go before its name in the command.
func (d *diagnosis) ofMissingFile(typed string, flags ...string) string {
	base := filepath.Base(typed)
	var commands []string
	for file := range filesIn(os.DirFS(".")) {
		if name := filepath.Base(file); strings.EqualFold(name, base) || strings.EqualFold(name, base+".jar") {
			commands = append(commands, d.command(append(flags, file)...))
		}
	}
	return say("There is no file %s.", typed) + try(commands...)
}

func say(format string, args ...any) string { return fmt.Sprintf(format, args...) + "\n" }

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func internalName(typed string) string { return strings.ReplaceAll(typed, ".", "/") }
