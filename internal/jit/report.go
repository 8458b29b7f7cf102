package jit

import (
	"slices"
	"time"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// reportGraph offers the listing of a graph, which costs nothing unless it is taken.
func (c *Compiler) reportGraph(method *compiled, pass string, f *ssa.Func) {
	if !c.vm.Events.Wants(event.Passes) {
		return
	}
	list := func() (lines []event.Line) {
		for id, text := range f.Lines() {
			line := event.Line{Text: text, BCI: -1}
			if id != ssa.None {
				line.BCI = outermost(f.Scopes, f.Value(id).At)
			}
			lines = append(lines, line)
		}
		return lines
	}
	c.vm.Events.Report(event.PassRan{Compilation: method.id, Method: event.MethodID(method.Request.Method.ID), Pass: pass, List: list})
}

// outermost returns the instruction of the compiled method itself through which a position is reached.
func outermost(scopes []code.Scope, at code.Position) int {
	for at.Scope != 0 {
		at = scopes[at.Scope].Caller
	}
	return int(at.BCI)
}

func (c *Compiler) reportCode(p *pipeline, method *compiled, took time.Duration) {
	if !c.vm.Events.Wants(event.Code) {
		return
	}
	text, marks, scopes := slices.Clone(p.text[:p.emitter.End]), slices.Clone(p.emitter.Marks), slices.Clone(method.Scopes)
	tables := slices.Clone(p.emitter.Tables)
	list := func() (lines []event.Line) {
		bci, marks := -1, marks
		for offset, instruction := range emit.Instructions(c.target, text, tables) {
			for ; len(marks) > 0 && int(marks[0].Offset) <= offset; marks = marks[1:] {
				bci = outermost(scopes, marks[0].At)
			}
			lines = append(lines, event.Line{Text: instruction, BCI: bci})
		}
		return lines
	}
	c.vm.Events.Report(event.CodeMade{
		Compilation: method.id, Level: int(method.Level), Method: event.MethodID(method.Request.Method.ID), LoopBCI: method.Entry,
		Size: len(p.text), Took: took, Calls: p.calls, List: list,
	})
}

// Rehearse compiles a method of a linked class for those who listen to events, and drops the code. Objects may move.
func (c *Compiler) Rehearse(t *vm.Thread, m *vm.Method, level build.Level) error {
	started := time.Now()
	p, method := c.begin(task{&entrance{method: m, bci: build.WholeMethod}, level})
	p.calls = nil
	err := c.generate(t, p, method)
	if err == nil {
		c.reportCode(p, method, time.Since(started))
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	c.freeCells(method)
	c.pipelines = append(c.pipelines, p)
	return err
}

// LevelOf returns the tier that calls of m go to.
func (c *Compiler) LevelOf(m *vm.Method) build.Level {
	if method := c.codeOf(m); method != nil {
		return method.Level
	}
	return build.Interpreted
}

// Innermost returns the compilation that the innermost frame of a CompiledRun record is in, if it has a frame.
func (c *Compiler) Innermost(run *vm.FrameHeader) (compilation int, ok bool) {
	for f := range c.frames(run) {
		return f.method.id, true
	}
	return 0, false
}
