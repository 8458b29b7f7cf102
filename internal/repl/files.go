package repl

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bromo-vm/bromo/internal/textfile"
)

// The commands here move snippets between the session and files.

// fileName reads a command's argument, in which quotes are optional and ~ is the home folder.
func (r *repl) fileName(argument string) string {
	if n := len(argument); n > 1 && argument[0] == argument[n-1] && strings.ContainsRune(`"'`, rune(argument[0])) {
		argument = argument[1 : n-1]
	}
	if rest, ok := strings.CutPrefix(argument, "~/"); ok {
		return filepath.Join(r.Getenv("HOME"), rest)
	}
	return argument
}

func (r *repl) open(argument string) error {
	name := r.fileName(argument)
	if name == "" {
		return refusal("'/open' requires a filename argument.")
	} else if slices.Contains(r.opening, name) {
		return refusal("File '" + name + "' opens itself.")
	}
	data, err := os.ReadFile(name)
	if text, ok := builtInScript(name); ok && err != nil {
		data = []byte(text)
	} else if errors.Is(err, fs.ErrNotExist) {
		return refusal("File '" + name + "' for '/open' is not found.")
	} else if err != nil {
		return err
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return err
	}
	if strings.HasPrefix(text, "#!") {
		text = "//" + text
	}
	r.opening = append(r.opening, name)
	defer func() { r.opening = r.opening[:len(r.opening)-1] }()
	r.readHushed(newPlainReader(strings.NewReader(text)))
	return nil
}

func (r *repl) saveCommand(argument string) error {
	option, name := firstWord(argument)
	if !strings.HasPrefix(option, "-") {
		option, name = "", argument
	}
	if name = r.fileName(name); name == "" {
		return refusal("'/save' requires a filename argument.")
	}
	lines := r.history
	if option != "-history" {
		chosen, err := r.choose(option)
		if err != nil {
			return err
		}
		lines = nil
		for i, s := range chosen {
			// The variables of one declaration share its text.
			if !s.isDeclared() || i == 0 || chosen[i-1].text != s.text {
				lines = append(lines, s.listed)
			}
		}
	}
	return os.WriteFile(name, []byte(join(lines, "", func(line string) string { return line + "\n" })), 0o666)
}

// editCommand enters what the user changes or adds in an editor. What is deleted there stays, as in jshell.
func (r *repl) editCommand(argument string) error {
	chosen, err := r.choose(argument)
	if err != nil {
		return err
	}
	// A snippet's text has its semicolon, and the variables of one declaration share theirs.
	var texts []string
	for _, s := range chosen {
		texts = append(texts, s.text+"\n")
	}
	before := strings.Join(slices.Compact(texts), "")
	after, err := r.runEditor(before)
	if err != nil || after == before {
		return err
	}
	unchanged := map[string]bool{}
	old, _ := splitLines(before)
	for _, text := range old {
		unchanged[text] = true
	}
	snippets, rest := splitLines(after)
	r.evaluateAll(slices.DeleteFunc(snippets, func(text string) bool { return unchanged[text] }))
	r.finish(rest)
	return nil
}

// splitLines cuts text into snippets as if it were typed.
func splitLines(text string) (snippets []string, rest string) {
	var pending pendingInput
	for line := range strings.Lines(text) {
		snippets = append(snippets, pending.add(strings.TrimSuffix(line, "\n"))...)
	}
	return snippets, pending.String()
}

// runEditor returns text as the user saves it.
func (r *repl) runEditor(text string) (string, error) {
	editor := cmp.Or(r.Getenv("JSHELLEDITOR"), r.Getenv("VISUAL"), r.Getenv("EDITOR"))
	if editor == "" {
		return "", refusal("There is no editor. Name one in the environment variable EDITOR.")
	}
	folder, err := os.MkdirTemp("", "bromo-edit")
	if err != nil {
		return "", err
	}
	file := filepath.Join(folder, "snippets.java")
	defer os.Remove(folder) //nolint:errcheck // it stays if it has the user's work
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		return "", err
	}
	command := exec.Command("/bin/sh", "-c", editor+` "$1"`, "sh", file) // the variable may have options
	if command.Stdout, command.Stderr = r.Stdout, r.Stderr; r.interactive {
		command.Stdin = r.Stdin
	}
	err = command.Run()
	r.interrupted.Store(false) // Ctrl-C was for the editor
	if err != nil {
		return "", errors.Join(refusal("The editor failed, so nothing has changed: "+err.Error()), os.RemoveAll(folder))
	}
	saved, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer saved.Close() //nolint:errcheck // it was only read
	var edited strings.Builder
	if err := textfile.EachLine(saved, func(_ int, line string) error { _, err := edited.WriteString(line + "\n"); return err }); err != nil {
		return "", fmt.Errorf("%s, %w", file, err)
	}
	return edited.String(), os.RemoveAll(folder)
}
