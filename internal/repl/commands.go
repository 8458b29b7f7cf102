package repl

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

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
	const context = "[-class-path <path>] [-module-path <path>] [-add-modules <modules>] [-add-exports <module/package>]"
	return []command{
		{"/list", choice, "list the source that you have typed", (*repl).listCommand},
		{"/vars", choice, "list the variables and their values", (*repl).varsCommand},
		{"/methods", choice, "list the methods", (*repl).methodsCommand},
		{"/types", choice, "list the classes and interfaces", (*repl).typesCommand},
		{"/imports", "", "list the imports", (*repl).importsCommand},
		{"/bytecode", "[-v] [<name or id>]", "show the bytecode of a snippet; by default, of the last", (*repl).bytecodeCommand},
		{"/edit", choice, "change snippets in the editor that JSHELLEDITOR, VISUAL or EDITOR names", (*repl).editCommand},
		{"/drop", "<name or id>", "delete a declaration or an import", (*repl).dropCommand},
		{"/open", "<file>", "run the snippets and commands of a file", (*repl).open},
		{"/save", "[-all|-history|-start] <file>", "save the snippets in a file", (*repl).saveCommand},
		{"/history", "", "list the lines that you have typed", (*repl).historyCommand},
		{"/env", context, "show the options of the VM, or reload with other classes and modules", (*repl).envCommand},
		{"/reset", context, "start again with nothing", (*repl).resetCommand},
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

func (r *repl) historyCommand(string) error {
	fmt.Fprintln(r.Stdout, "\n"+strings.Join(r.history, "\n"))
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
