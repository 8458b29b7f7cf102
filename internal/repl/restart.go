package repl

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java/modules"
)

// The commands here start a new engine.

func (r *repl) envCommand(argument string) error {
	if argument == "" {
		if r.vmArgs != nil {
			r.say("   " + strings.Join(r.vmArgs, " "))
		}
		return nil
	}
	err := r.setContext(argument)
	if err == nil {
		r.remark("Setting new options and restoring state.")
		err = r.reload(r.replay, true)
	}
	return err
}

func (r *repl) resetCommand(argument string) error {
	err := cmp.Or(r.mayRestart(), r.setContext(argument))
	if err == nil {
		r.remark("Resetting state.")
		r.start()
	}
	return err
}

func (r *repl) mayRestart() error {
	if r.starting {
		return refusal("A start-up script cannot reset the state.")
	}
	return nil
}

func (r *repl) reloadCommand(argument string) error {
	replay, quiet, message := r.replay, false, "Restarting and restoring state."
	for option := range strings.FieldsSeq(argument) {
		switch {
		case len(option) > 1 && strings.HasPrefix("-quiet", option):
			quiet = true
		case len(option) < 2 || !strings.HasPrefix("-restore", option):
			return refusal("Unknown option: " + option)
		case r.previous == nil:
			return refusal("No previous history to restore")
		default:
			replay, message = r.previous, "Restarting and restoring from previous state."
		}
	}
	r.remark(message)
	return r.reload(replay, quiet)
}

func (r *repl) reload(replay []string, quiet bool) error {
	if err := r.mayRestart(); err != nil {
		return err
	}
	r.start()
	r.hushed++
	defer func() { r.hushed-- }()
	for _, text := range replay {
		if !quiet && r.mode >= normal && r.hushed == 1 {
			fmt.Fprintln(r.Stdout, "-: "+strings.ReplaceAll(text, "\n", "\n   "))
		}
		if isCommand(text) {
			r.command(text)
		} else {
			r.evaluateAll([]string{text})
		}
	}
	return nil
}

// setContext takes a command's options for where classes are found, which may be none. If they cannot be used,
// nothing changes.
func (r *repl) setContext(argument string) error {
	next := r.settings
	for argument != "" {
		word, rest := firstWord(argument)
		value, after := cutValue(rest)
		option := contextOption(word)
		if option == "" || value == "" {
			return refusal("Unknown option: " + argument)
		}
		value, argument = r.fileName(value), after
		if strings.HasSuffix(option, "-path") && !slices.ContainsFunc(classpath.Split(value), exists) {
			return refusal("File '" + value + "' for '" + option + "' is not found.")
		}
		next.setContext(option, value)
	}
	var archives modules.Opener
	_, _, err := next.openClasses(&archives, r.image, r.Getenv)
	if err = errors.Join(err, archives.Close()); err == nil {
		r.settings = next
	}
	return err
}

// cutValue cuts text at its next option. A value in quotes can hold anything.
func cutValue(text string) (value, rest string) {
	from := 0
	if strings.IndexAny(text, `"'`) == 0 {
		from = 1 + strings.IndexByte(text[1:], text[0])
	}
	if i := strings.Index(text[from:], " -"); i >= 0 {
		return strings.TrimSpace(text[:from+i]), text[from+i+1:]
	}
	return text, ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
