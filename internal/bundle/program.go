package bundle

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/launch/hint"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

// carryProgram adds the program's files, learns what they need, and writes the command line that runs them.
func (b *builder) carryProgram() (err error) {
	opts := b.Options
	classPath := strings.Split(opts.ClassPath(), string(filepath.ListSeparator))
	switch {
	case opts.Mode == options.ModeJar:
		if _, err := mainClassOf(opts.Main); err != nil {
			return b.unlaunchable()
		}
		classPath = []string{opts.Main}
	case opts.Mode == options.ModeModule && opts.ClassPath() == "", opts.Mode == options.ModeSource && opts.ClassPath() == ".":
		classPath = nil
	}
	// Paths are respelled once the places of all inputs are known.
	kept := opts.Repeat()
	named := make([][]input, len(kept))
	for i, option := range kept {
		if named[i], err = b.inputs.addPath(option.Paths); err != nil {
			return err
		}
	}
	onClassPath, err := b.inputs.addPath(classPath)
	if err != nil {
		return err
	}
	for _, i := range b.inputs.list {
		if err := b.carryInput(i); err != nil {
			return err
		}
	}
	for i, option := range kept {
		b.settings.words = append(b.settings.words, option.With(b.inputs.mountedPath(named[i])))
	}
	if b.replaced != nil && slices.Contains([]string{".java", ".class", ".jar"}, filepath.Ext(b.Output)) && !isBuilt(b.Output) {
		return fmt.Errorf("%s holds Java code, which an executable is not to replace; -o names the file to make", b.Output)
	}
	return b.carryMain(b.inputs.mountedPath(onClassPath))
}

func joinPath(entries []string) string { return strings.Join(entries, string(filepath.ListSeparator)) }

func (b *builder) carryInput(i input) error {
	if info, err := os.Stat(i.path); err == nil && os.SameFile(info, b.replaced) {
		return fmt.Errorf("%s is part of the program, so it cannot be the output too", b.Output)
	}
	name := b.inputs.name(i)
	// A folder is often ".", with a repository's history, its secrets and earlier builds beside the classes.
	names, err := b.tree.copy(name, i.path, func(file string, info fs.FileInfo) bool {
		isHidden := filepath.Dir(file) == i.path && strings.HasPrefix(filepath.Base(file), ".")
		isExecutable := info.Mode().IsRegular() && info.Mode()&0o100 != 0
		return !isHidden && (!isExecutable || !isBuilt(file))
	})
	if err != nil {
		return fmt.Errorf("cannot carry %s: %w", i.path, err)
	}
	if i.pinned {
		b.settings.pinned = append(b.settings.pinned, i.path)
	}
	entry, err := classpath.OpenEntry(i.path)
	if err != nil {
		return err
	}
	if entry.IsJar() {
		b.progress("Carrying %s", i.path)
		names = entry.JarNames()
	} else {
		b.progress("Carrying %s, with %s", i.path, count(len(names), "file"))
		for n := range names {
			names[n] = strings.TrimPrefix(names[n], name+"/")
		}
	}
	return errors.Join(b.needs.Scan(filepath.Base(i.path), entry.Files, names), entry.Close())
}

// carryMain ends the command line.
func (b *builder) carryMain(classPath []string) (err error) {
	opts, main := b.Options, b.Options.Main
	launcher := []string{"-cp", joinPath(classPath), main}
	switch opts.Mode {
	case options.ModeModule:
		module, class, _ := strings.Cut(main, "/")
		b.main = strings.ReplaceAll(class, ".", "/")
		b.settings.words = append(b.settings.words, "-cp", joinPath(classPath), "-m", main)
		return b.require(module)
	case options.ModeJar:
		launcher = []string{"-jar", classPath[0]}
		main, err = mainClassOf(opts.Main)
	case options.ModeSource:
		main, err = b.compile()
		launcher = []string{"-cp", joinPath(slices.Insert(classPath, 0, path.Join(mountPoint, compiledFolder))), main}
	}
	if err != nil {
		return err
	}
	b.settings.words = append(b.settings.words, launcher...)
	b.main = strings.ReplaceAll(main, ".", "/")
	b.needs.Mention(b.main)
	launches := false
	if err := b.readingClasses(func(read classReader) { launches = b.mayLaunch(read) }); err != nil || launches {
		return err
	}
	return b.unlaunchable()
}

func mainClassOf(jar string) (string, error) {
	entry, err := classpath.OpenEntry(jar)
	if err != nil {
		return "", err
	}
	main, err := entry.MainAttribute("Main-Class")
	return main, errors.Join(err, entry.Close())
}

func (b *builder) unlaunchable() error {
	reason := hint.For(b.Options)
	if b.Options.Mode == options.ModeSource {
		reason = classfile.BinaryName(b.main) + " has no main method."
	}
	return errors.New(strings.TrimSpace(fmt.Sprintf("%s cannot be launched\n%s", b.Options.Main, reason)))
}
