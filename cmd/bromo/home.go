package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/bromo-vm/bromo/internal/classpath"
)

// homeMark is the file that tells a folder which makeHome may write over from any other.
const homeMark = "bromo.txt"

const homeMarkText = `bromo jdk home made this JAVA_HOME. bin/java is a copy of bromo, and the other commands are links to it.
The rest are links into a JDK. Run the same command again after upgrading bromo.
`

// makeHome fills dir with the commands of a JDK, all of them this executable, and links to the rest of jdk.
func makeHome(dir string, jdk classpath.JDK) error {
	if entries, err := os.ReadDir(dir); len(entries) > 0 && !exists(filepath.Join(dir, homeMark)) {
		return fmt.Errorf("%s is not empty, and bromo did not make it", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	bin := filepath.Join(dir, "bin")
	err := cmp.Or(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, homeMark), []byte(homeMarkText), 0o644), os.MkdirAll(bin, 0o755)) //nolint:gosec // a JDK is for every user
	if err != nil {
		return err
	}
	for _, name := range []string{"release", "lib", "conf", "legal", "include", "jmods"} {
		if target, missing := filepath.EvalSymlinks(filepath.Join(jdk.Home, name)); missing == nil {
			err = errors.Join(err, relink(filepath.Join(dir, name), target))
		}
	}
	for _, name := range append(slices.Collect(maps.Keys(toolMains())), "javac") {
		err = errors.Join(err, relink(filepath.Join(bin, name), "java"))
	}
	// It is no link, because start scripts find their JAVA_HOME by following links to the end.
	return errors.Join(err, copyExecutable(filepath.Join(bin, "java")))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// relink makes path a symbolic link, unless the user has put a file or folder of their own there.
func relink(path, target string) error {
	if _, err := os.Readlink(path); err == nil {
		return errors.Join(os.Remove(path), os.Symlink(target, path))
	}
	if exists(path) {
		return nil
	}
	return os.Symlink(target, path)
}

// copyExecutable replaces path in one step, since it may be running.
func copyExecutable(path string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	content, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	draft := path + ".new"
	if err := os.WriteFile(draft, content, 0o755); err != nil { //nolint:gosec // it is a program
		return errors.Join(err, os.Remove(draft))
	}
	return os.Rename(draft, path)
}
