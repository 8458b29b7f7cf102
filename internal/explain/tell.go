package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/disasm"
	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/jit"
	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/vm"
)

// The bounds on what is told.
const (
	maxHottest = 15
	maxMethods = 120
	// maxBytecode is for all the methods together, and leaves room for the largest that there can be.
	maxBytecode = 100_000
	// The methods that come first use up the lines of graphs that are made on request, and of machine code.
	requestedLines, codeLines = 50_000, 60_000
)

// teller makes the report, on the last thread of a VM. Nothing else then touches the recorder's methods.
type teller struct {
	*recorder
	t        *vm.Thread
	compiler *jit.Compiler // nil if there is none
}

func (r *recorder) tell(t *vm.Thread) *Report {
	r.lock.Lock()
	r.ended = true
	r.lines, r.codeLines = r.room(requestedLines), r.room(codeLines)
	report := &Report{Duration: time.Since(r.machine.Started), Compiling: r.compiling, Samples: r.samples, Timeline: r.timeline, Untold: r.untold}
	for i, spent := range r.tiers {
		report.Tiers = append(report.Tiers, Share{tier(i).String(), spent})
	}
	hottest := slices.SortedFunc(maps.Values(r.methods), hotterFirst)
	hottest = slices.DeleteFunc(hottest[:min(len(hottest), maxHottest)], func(m *method) bool { return m.time == 0 })
	for _, m := range hottest {
		report.Hottest = append(report.Hottest, Share{m.name, m.time})
	}
	chosen, unshown := r.choose(hottest)
	r.lock.Unlock()

	x := teller{recorder: r, t: t}
	x.compiler, _ = r.machine.Compiler.(*jit.Compiler)
	for _, m := range chosen {
		report.Methods = append(report.Methods, x.describe(m))
	}
	for i, m := range chosen { // last, because calling methods again adds to profiles
		report.Methods[i].BreakEven = x.breakEven(m)
	}
	report.Unshown = unshown
	return report
}

func hotterFirst(a, b *method) int {
	return cmp.Or(cmp.Compare(b.time, a.time), cmp.Compare(len(b.compilations), len(a.compilations)),
		trueFirst(a.isMain, b.isMain), trueFirst(a.called, b.called), cmp.Compare(a.name, b.name))
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// choose returns the methods to show: those that are asked for, hottest first, and then any other of the hottest.
func (r *recorder) choose(hottest []*method) (chosen []*method, unshown int) {
	var others []*method
	for _, c := range r.machine.Classes() {
		if isOwn(c) && !r.ownClasses[c] { // it has only warmed up the image
			continue
		}
		for view := range c.Methods() {
			switch m := r.methods[view]; {
			case !view.HasBytecode() || c.File == nil:
			case m != nil && m.watched:
				chosen = append(chosen, m)
			case m != nil && r.filter == "" && slices.Contains(hottest, m):
				others = append(others, m)
			case m != nil || !r.shows(view):
			case len(chosen) < maxMethods:
				chosen = append(chosen, r.method(view))
			default:
				unshown++
			}
		}
	}
	slices.SortFunc(chosen, hotterFirst)
	slices.SortFunc(others, hotterFirst)
	var kept []*method
	room := r.room(maxBytecode)
	for _, m := range chosen[:min(len(chosen), maxMethods)] {
		if size := len(m.view.Body().Bytecode); size <= room {
			kept, room = append(kept, m), room-size
		}
	}
	return append(kept, others...), unshown + len(chosen) - len(kept)
}

// lineTable gives the line of each of a method's instructions.
type lineTable struct {
	m *vm.Method
	// inFile is indexed by position in the class file's code.
	inFile []int
}

// newLineTable gives each instruction a line of its own if the class file has no lines.
func newLineTable(m *vm.Method, hasLines bool) lineTable {
	code := m.Class.File.Code(m.Member)
	lines := make([]int, len(code.Bytecode))
	for bci, line := range m.Class.File.LineNumbers(code) {
		if bci < len(lines) {
			lines[bci] = cmp.Or(lines[bci], line)
		}
	}
	current := 0
	for bci := range lines {
		if current = cmp.Or(lines[bci], current); !hasLines {
			current = bci + 1
		}
		lines[bci] = current
	}
	return lineTable{m, lines}
}

// of takes a position in the code that the engines run, or -1.
func (l lineTable) of(bci int) int {
	if bci < 0 || bci >= len(l.m.Body().Bytecode) {
		return 0
	}
	return l.inFile[l.m.Body().Origins.Of(bci)]
}

func (l lineTable) rows(lines []event.Line) []Row {
	rows := make([]Row, len(lines))
	for i, line := range lines {
		rows[i] = Row{Text: line.Text, Line: l.of(line.BCI)}
	}
	return rows
}

func (x teller) describe(m *method) *Method {
	view := m.view
	told := &Method{Name: m.name, Time: m.time, Story: x.story(m), asked: m.watched, place: placeOf(view.Class.File, view.Member)}
	told.HasLines = len(told.place.lines) > 0
	lines := newLineTable(view, told.HasLines)
	rows := told.listBytecode(view, lines)
	if m.recording != nil && len(m.recording.steps) > 0 {
		told.Recording = m.recording.tell(view, rows)
	}
	for _, trap := range m.traps {
		row := Row{Text: fmt.Sprintf("%s. This happened %s.", trap.text, times(uint64(trap.count)))}
		if trap.at.Method == event.MethodID(view.ID) {
			row.Line = lines.of(trap.at.BCI)
		}
		told.Deoptimizations = append(told.Deoptimizations, row)
	}
	if x.compiler != nil {
		told.Profile = x.listProfile(view, lines)
		told.Story += x.compileOnRequest(m)
	}
	for i, c := range m.compilations {
		// Once half the room has gone, the rest is for the last code that each method ran.
		superseded := slices.ContainsFunc(m.compilations[i+1:], func(later *compilation) bool { return !later.onRequest })
		listed := x.codeLines > x.room(codeLines)/2 || x.codeLines > 0 && !superseded
		told.Compilations = append(told.Compilations, x.describeCompilation(c, lines, listed))
	}
	return told
}

// listBytecode returns the row of each instruction.
func (told *Method) listBytecode(m *vm.Method, lines lineTable) map[int]int {
	// The VM has accepted the class, so there is no damage to report.
	text, _ := disasm.FormatMethods(m.Class.File.Bytes, disasm.Options{Code: true}, func(member *classfile.Member) bool {
		return member.Name == m.Name && member.Descriptor == m.Descriptor
	})
	_, listing, _ := strings.Cut(string(text), "Code:\n")
	rows, line := map[int]int{}, 0
	for text := range strings.Lines(listing) {
		number, rest, _ := strings.Cut(strings.TrimSpace(text), ": ")
		if bci, err := strconv.Atoi(number); err == nil && bci >= 0 && bci < len(lines.inFile) && rest != "" && rest[0] >= 'a' { // and not a case of a switch
			rows[bci], line = len(told.Bytecode), lines.inFile[bci]
		} else if strings.HasSuffix(text, "Exception table:\n") {
			line = 0
		}
		if instruction, remark, ok := strings.Cut(text, " // "); ok {
			text = strings.TrimRight(instruction, " ") + "  // " + remark
		}
		told.Bytecode = append(told.Bytecode, Row{Text: strings.TrimPrefix(strings.TrimSuffix(text, "\n"), "      "), Line: line})
	}
	return rows
}

// compileOnRequest makes the code that the run did not, or whose passes it did not keep. It returns what to add to the
// method's story.
func (x teller) compileOnRequest(m *method) string {
	levels := []build.Level{build.Optimized}
	switch {
	case slices.ContainsFunc(m.compilations, func(c *compilation) bool { return c.followed && c.Level == int(build.Optimized) }):
		return ""
	case m.view.Class.State() < vm.Linked:
		return " Its class was never linked, so it cannot be compiled."
	case x.lines <= 0:
		return " Name it with --method to have it compiled on request."
	case m.compilations == nil:
		levels = []build.Level{build.Baseline, build.Optimized}
	}
	x.setRehearsing(true)
	defer x.setRehearsing(false)
	for _, level := range levels {
		if err := x.compiler.Rehearse(x.t, m.view, level); err != nil {
			return fmt.Sprintf(" It cannot be compiled: %v.", err)
		}
	}
	return ""
}

func (r *recorder) setRehearsing(on bool) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.rehearsing = on
}

func (x teller) describeCompilation(c *compilation, lines lineTable, listed bool) *Compilation {
	told := &Compilation{Title: c.title(), Graph: lines.rows(c.graph), Passes: c.passes}
	switch {
	case c.onRequest:
		told.Note = "Compiled on request, after the run. This code never ran."
	case !listed:
		told.Note = "There is no room to list this code. Name the method with --method."
		return told
	}
	told.Code = lines.rows(c.List())
	line := 0
	for _, call := range c.Calls {
		if call.Depth == 0 {
			line = lines.of(call.BCI)
		}
		text := fmt.Sprintf("%s (%d bytes) %s.", strings.Replace(call.Callee, "::", ".", 1), call.Bytes, explainVerdict(call.Verdict))
		told.Inlining = append(told.Inlining, Row{text, line, call.Depth})
	}
	x.codeLines -= len(told.Code) + len(told.Inlining)
	return told
}

func (c *compilation) title() string {
	title := fmt.Sprintf("#%d %s", c.Compilation, levelName(c.Level))
	if c.onRequest {
		title = levelName(c.Level) + ", on request"
	} else if c.LoopBCI != build.WholeMethod {
		title += fmt.Sprintf(", entered in the loop at bytecode %d", c.LoopBCI)
	}
	return fmt.Sprintf("%s: %d bytes in %s", title, c.Size, duration(c.Took))
}

// story is for a method that has not yet been compiled on request.
func (x teller) story(m *method) string {
	switch {
	case m.compilations != nil:
	case m.view.Calls == 0 && !m.called && m.time == 0:
		return "It was never called."
	case x.compiler == nil:
		return "It was interpreted, since this run had no compiler."
	default:
		return "It had no machine code of its own: it never got hot, or the run ended first."
	}
	var stages []string
	for _, c := range m.compilations {
		stage := levelName(c.Level)
		if c.LoopBCI != build.WholeMethod {
			stage += " for a running loop"
		}
		stages = append(stages, stage)
	}
	return "It was given " + strings.Join(slices.Compact(stages), ", then ") + "."
}
