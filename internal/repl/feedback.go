package repl

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bromo-vm/bromo/internal/repl/engine"
)

// mode says how much feedback there is. Errors and exceptions are reported in all.
type mode uint8

const (
	silent mode = iota
	concise
	normal
	verbose
)

const modeNames = "silent concise normal verbose"

func parseMode(name string) (mode, error) {
	if i := slices.Index(strings.Fields(modeNames), name); i >= 0 {
		return mode(i), nil
	}
	return normal, fmt.Errorf("no feedback mode %q; the modes are %s", name, modeNames)
}

func (m mode) String() string { return strings.Fields(modeNames)[m] }

// feedback is the mode in effect: files are run silently.
func (r *repl) feedback() mode {
	if r.hushed > 0 {
		return silent
	}
	return r.mode
}

func (r *repl) print(w io.Writer, text string) {
	var b strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		b.WriteString(when(!r.scripted, "|  ") + line + "\n")
	}
	fmt.Fprint(w, b.String())
}

// say prints what was asked for.
func (r *repl) say(text string) { r.print(r.Stdout, text) }

// remark prints what may be left out.
func (r *repl) remark(text string) {
	if r.feedback() >= normal {
		r.say(text)
	}
}

// complain prints an error, which in a script is kept apart from the program's output.
func (r *repl) complain(text string) {
	if r.scripted {
		r.print(r.Stderr, text)
	} else {
		r.say(text)
	}
}

func indented(text, margin string) string {
	return margin + strings.ReplaceAll(text, "\n", "\n"+margin)
}

func (r *repl) reportProblems(s *snippet, problems []problem) {
	for _, p := range problems {
		r.complain("Error:\n" + p.explain(s.listed))
	}
}

// explain gives the message, the line of text where the problem starts, and marks under it.
func (p problem) explain(text string) string {
	start := min(max(int(p.start), 0), len(text))
	lineStart := strings.LastIndexByte(text[:start], '\n') + 1
	line, _, _ := strings.Cut(text[lineStart:], "\n")
	end := min(max(int(p.end), start), len(text))
	margin := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, text[lineStart:start])
	marked, _, continues := strings.Cut(text[start:end], "\n")
	marks := "^"
	if width := utf8.RuneCountInString(marked); continues {
		marks += strings.Repeat("-", max(width-1, 0)) + "..."
	} else if width > 1 {
		marks += strings.Repeat("-", width-2) + "^"
	}
	return p.message + "\n" + line + "\n" + margin + marks
}

// obstacle says why a declaration with problems cannot be used.
func obstacle(s *snippet) string {
	text := "cannot be invoked until "
	if s.brokenHeader {
		text = "cannot be referenced until "
	} else if s.kind == class {
		text = "cannot be instantiated or its methods invoked until "
	}
	if !onlyMissing(s.problems) {
		text += cmp.Or(when(len(s.problems) == 1, "this error is"), "these errors are") + " corrected: \n"
		return text + indented(join(s.problems, "\n", func(p problem) string { return p.explain(s.listed) }), "    ")
	}
	var missing []string
	for _, p := range s.problems {
		if !slices.Contains(missing, p.missing()) {
			missing = append(missing, p.missing())
		}
	}
	last := len(missing) - 1
	if last == 0 {
		return text + missing[0] + " is declared"
	}
	return text + strings.Join(missing[:last], ", ") + ", and " + missing[last] + " are declared"
}

func (r *repl) showsValueOf(s *snippet) bool {
	return r.feedback() >= normal || r.feedback() == concise && !s.isDeclared()
}

// reportValue shows less of a value that was only being stored.
func (r *repl) reportValue(name, value string, stored bool) {
	limit := engine.MaxShown
	if stored && r.feedback() < verbose {
		limit = 80
	}
	fmt.Fprintf(r.Stdout, "%s ==> %s\n", name, shorten(value, limit))
}

func shorten(value string, limit int) string {
	const gap = " ... "
	runes := []rune(value)
	if len(runes) <= limit {
		return value
	}
	tail := limit / 3
	return string(runes[:limit-tail-len(gap)]) + gap + string(runes[len(runes)-tail:])
}

// change describes what an update has done to a declaration.
func change(d *draft, isNew bool) string {
	verb, title := "modified ", d.title()
	if isNew {
		verb = "created " + when(d.kind == variable && !d.isDeclared(), "scratch ")
	} else if d.holder != d.before.holder {
		verb = "replaced "
	}
	if d.problems != nil {
		return verb + title + ", however, it " + obstacle(d.snippet)
	}
	return verb + title
}

func (r *repl) reportDeclaration(u *update) {
	isVerbose := r.feedback() == verbose
	typed := func(s *snippet) string {
		return when(isVerbose && s.kind == variable && s.problems == nil, " : "+s.shownType)
	}
	if d := u.drafted[u.entering]; d != nil && d.problems != nil && r.feedback() > silent {
		r.say(change(d, u.leaving == nil))
	} else if d != nil && (d.kind != variable || isVerbose) {
		r.remark(change(d, u.leaving == nil) + typed(d.snippet))
	}
	for _, d := range u.drafts {
		switch {
		case d.snippet == u.entering:
		case d.kind == variable && d.holder != d.before.holder && d.problems == nil:
			r.remark("  update " + change(d, false) + ", reset to null")
		case isVerbose && d.kind != variable, d.kind == variable && d.holder != d.before.holder:
			r.remark("  update " + change(d, false))
		}
	}
	if old := u.leaving; isVerbose && old != nil && u.entering != nil && old.kind != importation {
		r.say("  update overwrote " + old.title() + typed(old))
	}
}

// reportThrown prints an exception and its causes, each without the frames that it shares with the one before.
func (r *repl) reportThrown(chain []engine.Throwable) {
	if frames := chain[0].Frames; len(frames) > 0 && chain[0].Class == "java.lang.IllegalStateException" {
		if s := r.ownerOf(frames[0].Class); s != nil && s.kind == method && s.holder == frames[0].Class {
			if s.problems != nil {
				r.complain("attempted to call " + s.title() + " which " + obstacle(s))
			} else {
				r.complain("attempted to call " + s.title() + " which has been dropped")
			}
			return
		}
	}
	var lines, outer []string
	for i, thrown := range chain {
		heading := cmp.Or(when(i == 0, "Exception "), "Caused by: ") + thrown.Class
		if thrown.Message != nil {
			heading += ": " + *thrown.Message
		}
		frames := r.spellFrames(thrown.Frames)
		own := len(frames)
		for shared := len(outer); own > 0 && shared > 0 && frames[own-1] == outer[shared-1]; shared-- {
			own--
		}
		lines = append(append(lines, unwrap(heading)), frames[:own]...)
		if outer = frames; own < len(frames) {
			lines = append(lines, "      ...")
		}
	}
	r.complain(strings.Join(lines, "\n"))
}

func (r *repl) spellFrames(frames []engine.Frame) (lines []string) {
	for _, f := range frames {
		class, _, _ := strings.Cut(f.Class, patchSuffix)
		name := unwrap(simpleName(class) + "." + f.Method)
		place := cmp.Or(when(f.Line == -2, "Native Method"), f.File, "Unknown Source")
		if s := r.ownerOf(f.Class); s != nil {
			if s.kind == method && s.holder == f.Class || f.Line <= 0 { // these only pass a call on
				continue
			}
			place, name = "#"+s.id, when(name != engine.RunMethod, strings.Replace(name, "$"+engine.RunMethod, "", 1))
		}
		if f.Line > 0 {
			place += ":" + strconv.Itoa(f.Line)
		}
		lines = append(lines, "      at "+name+when(name != "", " ")+"("+place+")")
	}
	return lines
}
