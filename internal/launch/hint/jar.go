package hint

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/bromo-vm/bromo/internal/classpath"
)

func (d *diagnosis) ofJar() string {
	path := d.opts.Main
	jar, err := classpath.OpenEntry(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return d.ofMissingFile(path, "-jar")
	case errors.Is(err, fs.ErrPermission):
		return say("%v.", err)
	case err != nil && (strings.HasSuffix(path, ".java") || strings.HasSuffix(path, ".class")):
		return d.ofProgramGivenAsJar()
	case err != nil:
		return say("%v.", err) + say("It may have been cut short; build or download it again.")
	}
	d.entries = classpath.Path{jar}
	if !jar.IsJar() {
		return say("%s is a folder, not a jar.", path) + try(d.commandsFor(mainClasses(jar))...)
	}
	name, err := jar.MainAttribute("Main-Class")
	if err != nil {
		return say("%v.", err)
	}
	if name == "" {
		commands := d.commandsFor(mainClasses(jar))
		if len(commands) == 0 {
			return say("%s names no Main-Class and has no class with a main method: it is a library, for the class path of a program.", path)
		}
		return say("%s names no Main-Class in its manifest, so name the class to run.", path) + try(commands...)
	}
	beside, _ := jar.MainAttribute("Class-Path") // the manifest has been read once
	d.openBeside(path, strings.Fields(beside))
	c, err := d.load(internalName(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return strings.Join(d.unusable, "") + say("%s names the Main-Class %s, which it does not hold.", path, name) +
			try(d.commandsFor(mainClasses(jar))...)
	case err != nil:
		return say("%v.", err)
	}
	return d.ofMainClass(c)
}

func (d *diagnosis) ofProgramGivenAsJar() string {
	path := d.opts.Main
	commands := []string{d.command(path)}
	if stem, isClass := strings.CutSuffix(path, ".class"); isClass {
		commands = d.commandsFor(d.locate(stem))
	}
	return say("%s is not a jar.", path) + try(commands...)
}

// openBeside opens the entries of a manifest's Class-Path, which are relative to the jar.
func (d *diagnosis) openBeside(jar string, paths []string) {
	for i, path := range paths {
		if !filepath.IsAbs(path) {
			paths[i] = filepath.Join(filepath.Dir(jar), path)
		}
	}
	d.open(paths)
}
