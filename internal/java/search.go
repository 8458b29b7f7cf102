package java

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/bromo-vm/bromo/internal/classpath"
)

// sourcePath lists the folders in which the sources of classes that were not named are looked for.
type sourcePath []string

func newSourcePath(o *Options) sourcePath {
	folders := o.SourcePath
	if folders == nil {
		folders = o.ClassPath
	}
	return slices.DeleteFunc(slices.Concat(o.PatchPath, folders), func(folder string) bool {
		info, err := os.Stat(folder)
		return err != nil || !info.IsDir()
	})
}

// find returns the source file of a top-level class, named in internal form. Its info is nil if there is none.
func (p sourcePath) find(class string) (file string, info fs.FileInfo) {
	for _, folder := range p {
		file = filepath.Join(folder, class+".java")
		if info, err := os.Stat(file); err == nil && !info.IsDir() {
			return file, info
		}
	}
	return "", nil
}

// findAll returns the source files that exist for classes, in a fixed order.
func (p sourcePath) findAll(classes []string) (files []string) {
	for _, class := range classes {
		if file, info := p.find(class); info != nil {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return files
}

// openClassPath opens the places where the checker looks for classes. Like javac, it prefers a source file to an
// older class file, by hiding the class. The source folders come last, only so that their packages exist.
func openClassPath(o *Options, sources sourcePath) (classpath.Path, error) {
	path, err := classpath.OpenPath(slices.Concat(o.PatchPath, o.ClassPath))
	if err != nil {
		return nil, err
	}
	for _, entry := range path {
		if o.PreferSource {
			entry.Files = filtered{entry.Files, sources.has}
		} else if !entry.IsJar() {
			entry.Files = filtered{entry.Files, sources.outdates}
		}
	}
	if len(o.Classes) > 0 {
		memory := fstest.MapFS{}
		for name, bytes := range o.Classes {
			memory[name+".class"] = &fstest.MapFile{Data: bytes}
		}
		path = slices.Insert(path, 0, &classpath.Entry{Files: memory})
	}
	for _, folder := range sources {
		always := func(fs.FS, string) bool { return true }
		path = append(path, &classpath.Entry{Path: folder, Files: filtered{os.DirFS(folder), always}})
	}
	return path, nil
}

func (p sourcePath) has(_ fs.FS, classFile string) bool {
	_, source := p.find(strings.TrimSuffix(classFile, ".class"))
	return source != nil
}

const moduleSource = "module-info.java"

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func (p sourcePath) outdates(files fs.FS, classFile string) bool {
	class, err := fs.Stat(files, classFile)
	if err != nil {
		return false
	}
	_, source := p.find(strings.TrimSuffix(classFile, ".class"))
	return source != nil && source.ModTime().After(class.ModTime())
}

// filtered is a folder without some of its class files.
type filtered struct {
	fs.FS
	hides func(files fs.FS, classFile string) bool
}

func (f filtered) Open(name string) (fs.File, error) {
	if strings.HasSuffix(name, ".class") && f.hides(f.FS, name) {
		return nil, fs.ErrNotExist
	}
	return f.FS.Open(name)
}
