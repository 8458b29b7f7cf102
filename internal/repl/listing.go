package repl

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/disasm"
	"github.com/bromo-vm/bromo/internal/java/emit"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/repl/engine"
)

func (st *state) where(wanted func(*snippet) bool) []*snippet {
	return slices.DeleteFunc(slices.Clone(st.snippets), func(s *snippet) bool { return !wanted(s) })
}

func (s *snippet) cameWithStart() bool { return s.id[0] == 's' }

// choose returns the snippets that a command's argument names: by default, the user's active ones.
func (st *state) choose(argument string) (chosen []*snippet, err error) {
	switch {
	case argument == "":
		return st.where(func(s *snippet) bool { return s.status == active && !s.cameWithStart() }), nil
	case len(argument) > 1 && strings.HasPrefix("-all", argument):
		return slices.Clone(st.snippets), nil
	case len(argument) > 1 && strings.HasPrefix("-start", argument):
		return st.where((*snippet).cameWithStart), nil
	}
	for word := range strings.FieldsSeq(argument) {
		first, last, _ := strings.Cut(word, "-")
		low, _ := strconv.Atoi(first)
		high, _ := strconv.Atoi(last)
		found := st.where(func(s *snippet) bool {
			number, _ := strconv.Atoi(s.id)
			return s.id == word || s.name == word && s.status == active || 0 < low && low <= number && number <= high
		})
		if len(found) == 0 {
			return nil, refusal("No such snippet: " + word)
		}
		chosen = append(chosen, found...)
	}
	return chosen, nil
}

func (r *repl) listCommand(argument string) error {
	chosen, err := r.choose(argument)
	for i, s := range chosen {
		fmt.Fprintf(r.Stdout, "%s%4s : %s\n", when(i == 0, "\n"), s.id, strings.ReplaceAll(s.listed, "\n", "\n       "))
	}
	return err
}

// listKind shows the chosen declarations of one kind. By default, those of the start-up script are among them.
func (r *repl) listKind(argument string, k kind, describe func(*snippet) string) error {
	chosen, err := r.choose(argument)
	if argument == "" {
		chosen = r.where(func(s *snippet) bool { return s.status == active })
	}
	st := r.state
	for _, s := range chosen {
		if s.kind != k || s.status == rejected || r.state != st || r.interrupted.Load() {
			continue
		}
		if r.say("  " + describe(s)); s.problems != nil && s.status == active {
			r.say("     which " + strings.ReplaceAll(obstacle(s), "\n", "\n    "))
		}
	}
	return err
}

func (r *repl) varsCommand(argument string) error {
	return r.listKind(argument, variable, func(s *snippet) string {
		value := "(not-active)"
		if s.status == active && s.holder != "" {
			text, ok := r.request(engine.Request{Load: s.holder, Show: true})
			value = cmp.Or(when(!ok, "(cannot be shown)"), shorten(text, engine.MaxShown))
		}
		typ := s.shownType
		if decl, ok := s.node.(*syntax.VarDecl); ok && decl.Type != nil {
			typ = s.typeText(decl.Type)
		}
		return typ + " " + s.name + " = " + value
	})
}

func (r *repl) methodsCommand(argument string) error {
	return r.listKind(argument, method, func(s *snippet) string {
		return s.typeText(s.node.(*syntax.MethodDecl).Result) + " " + s.label()
	})
}

func (r *repl) typesCommand(argument string) error {
	return r.listKind(argument, class, func(s *snippet) string { return strings.Replace(s.title(), "annotation ", "@", 1) })
}

func (r *repl) importsCommand(string) error {
	for _, s := range r.imports {
		r.say("  import " + when(s.node.(*syntax.Import).Static, "static ") + s.name)
	}
	return nil
}

func (r *repl) bytecodeCommand(argument string) error {
	options := disasm.Options{Code: true}
	if option, rest := firstWord(argument); option == "-v" {
		options.Verbose, argument = true, rest
	}
	chosen, err := r.choose(argument)
	if err != nil {
		return err
	}
	if chosen = slices.DeleteFunc(chosen, func(s *snippet) bool { return r.classes.Get(s.code) == nil || s.problems != nil }); len(chosen) == 0 {
		return refusal("There is no bytecode to show.")
	} else if argument == "" {
		chosen = chosen[len(chosen)-1:]
	}
	for _, s := range chosen {
		for _, class := range r.classesOf(s) {
			text, err := showClass(class, options)
			if err != nil {
				return err
			}
			fmt.Fprint(r.Stdout, unwrap(text))
		}
	}
	return nil
}

// classesOf returns a snippet's classes, outermost first. A method is compiled again, as the static one that it seems.
func (st *state) classesOf(s *snippet) (classes []emit.Class) {
	if s.kind == method {
		c, _ := st.compileAction(st.unitFor(s, s.code).methodBody(""))
		classes = c.classes
	} else {
		for name, bytes := range st.classes[packageName] {
			if name == s.code || strings.HasPrefix(name, s.code+"$") {
				classes = append(classes, emit.Class{Name: name, Bytes: bytes})
			}
		}
	}
	slices.SortFunc(classes, func(a, b emit.Class) int { return strings.Compare(a.Name, b.Name) })
	return classes
}

// showClass shows of a wrapper only the methods that have the user's code.
func showClass(class emit.Class, options disasm.Options) (string, error) {
	if !strings.Contains(class.Name[len(classPrefix):], "$") {
		text, err := disasm.FormatMethods(class.Bytes, options, func(m *classfile.Member) bool { return m.Name != classfile.ConstructorName })
		return string(text), err
	}
	text, err := disasm.Format(disasm.Class{Bytes: class.Bytes}, options)
	_, after, _ := strings.Cut(string(text), ".java\"\n") // which ends the lines about the wrapper's file
	return after, err
}
