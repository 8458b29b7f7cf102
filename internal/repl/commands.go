package repl

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/repl/engine"
)

// command is a line that starts with a slash. Any unique start of its name will do.
type command struct {
	name, arguments, summary string
	run                      func(r *repl, argument string) error
}

func commands() []command {
	const choice = "[<name or id>|-all|-start]"
	return []command{
		{"/list", choice, "list the source that you have typed", (*repl).listCommand},
		{"/vars", choice, "list the variables and their values", (*repl).varsCommand},
		{"/methods", choice, "list the methods", (*repl).methodsCommand},
		{"/types", choice, "list the classes and interfaces", (*repl).typesCommand},
		{"/imports", "", "list the imports", (*repl).importsCommand},
		{"/bytecode", "[-v] [<name or id>]", "show the bytecode of a snippet; by default, of the last", (*repl).bytecodeCommand},
		{"/drop", "<name or id>", "delete a declaration or an import", (*repl).dropCommand},
		{"/open", "<file>", "run the snippets and commands of a file", (*repl).open},
		{"/save", "[-all|-history|-start] <file>", "save the snippets in a file", (*repl).saveCommand},
		{"/history", "", "list the lines that you have typed", (*repl).historyCommand},
		{"/env", "[-class-path <path>]", "show the options of the VM, or reload with another class path", (*repl).envCommand},
		{"/reset", "[-class-path <path>]", "start again with nothing", (*repl).resetCommand},
		{"/reload", "[-restore] [-quiet]", "reset, and enter the snippets again; with -restore, those from before the last reset", (*repl).reloadCommand},
		{"/set", "feedback " + strings.ReplaceAll(modeNames, " ", "|"), "choose how much is reported", (*repl).setCommand},
		{"/exit", "[<integer expression>]", "leave, with an exit status", (*repl).exitCommand},
		{"/help", "[<command>]", "describe the commands", (*repl).helpCommand},
	}
}

func isCommand(line string) bool {
	return strings.HasPrefix(line, "/") && !strings.HasPrefix(line, "//") && !strings.HasPrefix(line, "/*")
}

func commandsLike(start string) []command {
	return slices.DeleteFunc(commands(), func(c command) bool { return !strings.HasPrefix(c.name, start) })
}

// firstWord cuts text at its first blank.
func firstWord(text string) (word, rest string) {
	if i := strings.IndexAny(text, " \t"); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

// refusal is a command's error, worded as a sentence for the user.
type refusal string

func (r refusal) Error() string { return string(r) }

func (r *repl) command(line string) {
	name, argument := firstWord(strings.Replace(line, "/?", "/help", 1))
	var err error
	switch matches := commandsLike(name); {
	case name == "/!" || len(name) > 1 && strings.Trim(name[1:], "-0123456789") == "":
		err = r.rerun(name[1:])
	case len(matches) == 0:
		err = refusal("Invalid command: " + name + "\nType /help for help.")
	case len(matches) > 1:
		names := join(matches, ", ", func(c command) string { return c.name })
		err = refusal("Command: '" + name + "' is ambiguous: " + names + "\nType /help for help.")
	default:
		err = matches[0].run(r, argument)
	}
	if err != nil {
		r.complain(err.Error())
	}
}

func (r *repl) helpCommand(topic string) error {
	matches := commandsLike("/" + strings.TrimPrefix(topic, "/"))
	if topic == "" || topic == "intro" {
		matches = commands()
		r.say("Type a Java expression, statement, declaration or import. Tab completes, and Ctrl-C stops.\nOr type a command:")
		defer r.say("/!, /<id>, /-<n>\n\trun again the last snippet, one by its id, or the n-th from the end")
	} else if len(matches) == 0 {
		return refusal("No commands start with: " + topic)
	}
	for _, c := range matches {
		r.say(strings.TrimSpace(c.name+" "+c.arguments) + "\n\t" + c.summary)
	}
	return nil
}

// rerun takes "!", an id, a range of them, or a negative number.
func (r *repl) rerun(which string) (err error) {
	var chosen []*snippet
	if back, failure := strconv.Atoi(strings.Replace(which, "!", "-1", 1)); failure != nil || back >= 0 {
		chosen, err = r.choose(which)
	} else if i := len(r.snippets) + back; i >= 0 {
		chosen = r.snippets[i : i+1]
	} else {
		return refusal("Out of range")
	}
	for _, s := range chosen {
		fmt.Fprintln(r.Stdout, s.listed)
		r.evaluateAll([]string{s.listed})
	}
	return err
}

func (r *repl) dropCommand(argument string) error {
	if argument == "" || argument[0] == '-' {
		return refusal("In the /drop argument, please specify an import, variable, method, or class to drop.\n" +
			"Specify by ID or name. Use /list to see IDs. Use /reset to reset all state.")
	}
	chosen, err := r.choose(argument)
	if err != nil {
		return refusal(err.Error() + "\nSee /types, /methods, /vars, or /list")
	}
	st := r.state
	for _, s := range chosen {
		switch {
		case r.state != st:
			return nil
		case s.status != active:
			r.complain("This command does not accept the snippet '" + s.id + "' : " + s.listed)
			continue
		case s.kind == action:
			s.status = dropped
		default:
			u := r.newUpdate(nil, s)
			if problems := u.plan(); problems != nil {
				return errors.New(problems[0].message)
			}
			r.request(u.commit())
			r.remark("dropped " + s.title())
			r.reportDeclaration(u)
		}
		st.replay = append(st.replay, "/drop "+s.id)
	}
	return nil
}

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

func (r *repl) historyCommand(string) error {
	fmt.Fprintln(r.Stdout, "\n"+strings.Join(r.history, "\n"))
	return nil
}

// setClassPath takes the arguments of a command, which may be none.
func (r *repl) setClassPath(argument string) error {
	option, path := firstWord(argument)
	if argument == "" {
		return nil
	} else if option = strings.TrimLeft(option, "-"); path == "" || option != "cp" && !strings.HasPrefix("class-path", option) {
		return refusal("Unknown option: " + argument)
	}
	opened, err := classpath.OpenPath(classpath.Split(r.fileName(path)))
	if err != nil {
		return err
	} else if len(opened) == 0 {
		return refusal("File '" + path + "' for '--class-path' is not found.")
	}
	r.vmArgs = append(r.vmArgs, "--class-path", r.fileName(path))
	return opened.Close()
}

func (r *repl) envCommand(argument string) error {
	if argument == "" {
		if r.vmArgs != nil {
			r.say("   " + strings.Join(r.vmArgs, " "))
		}
		return nil
	}
	err := r.setClassPath(argument)
	if err == nil {
		r.remark("Setting new options and restoring state.")
		err = r.reload(r.replay, true)
	}
	return err
}

func (r *repl) resetCommand(argument string) error {
	err := cmp.Or(r.mayRestart(), r.setClassPath(argument))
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

func (r *repl) setCommand(argument string) error {
	setting, name := firstWord(argument)
	if !strings.HasPrefix("feedback", setting) {
		return refusal("Invalid '/set' argument: " + setting + "\nOnly feedback can be set.")
	} else if name == "" {
		r.say("/set feedback " + r.mode.String())
		return nil
	}
	chosen, err := parseMode(name)
	if err == nil {
		r.mode = chosen
		r.remark("Feedback mode: " + name)
	}
	return err
}

func (r *repl) exitCommand(argument string) error {
	status := 0
	if argument != "" {
		text, nodes, errors := syntax.ParseSnippet(argument)
		if errors != nil || len(nodes) != 1 || !is[*syntax.ExprStmt](nodes[0]) {
			return refusal("The argument to /exit must be a valid integer expression: " + argument)
		}
		s := newSnippet(text, nodes[0])
		c, problems := r.compileAction(r.unitFor(s, r.newClassName()).value("int", nodes[0].(*syntax.ExprStmt).X))
		if problems != nil {
			r.reportProblems(s, problems)
			return nil
		}
		value, ok := r.perform(s, c, engine.Request{Show: true})
		if s.status = dropped; !ok {
			return nil
		}
		status, _ = strconv.Atoi(value) // it is an int's
	}
	r.exitStatus = &status
	r.remark("Goodbye" + when(status != 0, fmt.Sprintf(" (%d)", status)))
	return nil
}

func is[N syntax.Node](n syntax.Node) bool {
	_, ok := n.(N)
	return ok
}
