package hint

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/launch/options"
)

const maxSuggestions = 8

// try introduces the commands that would work, if there are any.
func try(commands ...string) string {
	if len(commands) == 0 {
		return ""
	}
	text := "Try:\n"
	if len(commands) > 1 {
		text = "Try one of:\n"
	}
	for _, command := range commands[:min(len(commands), maxSuggestions)] {
		text += say("    %s", command)
	}
	if more := len(commands) - maxSuggestions; more > 0 {
		text += say("    (and %d more)", more)
	}
	return text
}

// command puts what to run between the user's own options and arguments.
func (d *diagnosis) command(what ...string) string {
	words := slices.Concat([]string{"bromo"}, d.opts.VMArgs, what, d.opts.Args)
	for i, word := range words {
		words[i] = quote(word)
	}
	return strings.Join(words, " ")
}

// launchedAs returns what the user asked to run.
func (d *diagnosis) launchedAs() []string {
	if d.opts.Mode == options.ModeJar {
		return []string{"-jar", d.opts.Main}
	}
	return withClassPath(d.opts.ClassPath(), d.opts.Main)
}

// commandsFor returns a command for each class that can be run.
func (d *diagnosis) commandsFor(classes []class) []string {
	var commands []string
	for _, c := range classes {
		root, ok := c.root()
		preparation := ""
		if !ok {
			if c.entry.IsJar() {
				continue
			}
			// javac without -d leaves classes beside their source, whatever their package.
			root = filepath.Join(c.entry.Path, path.Dir(c.file))
			home := filepath.Join(root, path.Dir(c.name()))
			preparation = fmt.Sprintf("mkdir -p %s && cp %s/*.class %[1]s && ", quote(home), quote(root))
			if home == root { // the file was renamed
				preparation = fmt.Sprintf("cp %s %s && ", quote(filepath.Join(c.entry.Path, c.file)), quote(filepath.Join(root, c.name()+".class")))
			}
		}
		if command := preparation + d.command(withClassPath(d.classPathWith(root), c.binaryName())...); !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	return commands
}

// classPathWith keeps the user's class path, which may hold libraries, and adds root.
func (d *diagnosis) classPathWith(root string) string {
	var paths []string
	for _, entry := range d.entries {
		paths = append(paths, entry.Path)
	}
	if slices.Equal(paths, []string{"."}) { // only the default
		return root
	}
	if !slices.Contains(paths, root) {
		paths = slices.Insert(paths, 0, root)
	}
	return strings.Join(paths, string(filepath.ListSeparator))
}

func withClassPath(classPath, class string) []string {
	if classPath == "." {
		return []string{class}
	}
	return []string{"-cp", classPath, class}
}

// quote makes a word safe to paste into a POSIX shell.
func quote(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\r\n\"'`$\\|&;<>()[]{}*?#~!") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
