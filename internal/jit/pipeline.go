package jit

import (
	"errors"
	"fmt"
	"time"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/opt"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

var (
	errOutdated = errors.New("a class that it must consider was loaded meanwhile")
	errExcluded = errors.New("excluded")
)

// pipeline holds the memory of one compilation, for the next to reuse.
type pipeline struct {
	f         ssa.Func
	builder   build.Builder
	optimizer opt.Optimizer
	allocator regalloc.Allocator
	emitter   *emit.Emitter

	text        []byte
	relocations []code.Relocation
	calls       []event.Call // if anybody listens
}

func (p *pipeline) noteCall(depth, bci int, callee *vm.Method, verdict build.Verdict) {
	call := event.Call{Depth: depth, BCI: bci, Callee: methodName(callee), Verdict: verdict.String()}
	if callee.HasBytecode() {
		call.Bytes = len(callee.Class.File.Code(callee.Member).Bytecode)
	}
	p.calls = append(p.calls, call)
}

// statistics are the totals of a compiler's work.
type statistics struct {
	Methods, Traps int
	// Bytecode counts inlined methods too.
	Bytecode, MachineCode int
	// Novel estimates the part of Time that saved code could have spared.
	Time, Novel time.Duration
}

// Finish shows the totals, if the switches ask for them.
func (c *Compiler) Finish() {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.options.Debug.showStatistics(c.statistics)
}

// begin returns an idle pipeline, and the code that it is to fill in.
func (c *Compiler) begin(task task) (*pipeline, *compiled) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.lastID++
	method := &compiled{entrance: task.entrance, id: c.lastID, Request: build.Request{
		Method: task.method, Entry: task.bci, Level: task.level, Ticks: stateOf(task.method).ticks, Compilations: task.compilations,
	}}
	if n := len(c.pipelines); n > 0 {
		p := c.pipelines[n-1]
		c.pipelines = c.pipelines[:n-1]
		return p, method
	}
	p := &pipeline{emitter: emit.NewEmitter(c.target, c.stubs)}
	p.builder.Func, p.builder.Stubs, p.builder.History = &p.f, c.stubs, c
	p.builder.Saving, p.builder.Supports = c.options.saving, c.target.Supports
	p.optimizer.Classes, p.optimizer.Constants = classes{c.vm}, &p.builder
	p.optimizer.Vectors = c.target.Vectors()
	p.allocator.Machine, p.emitter.Fuse = c.machine, c.fuse.addr
	if c.vm.Events.Wants(event.Inlining | event.Code) {
		p.builder.Explain = p.noteCall
	}
	p.emitter.Marking = c.vm.Events.Wants(event.Code)
	return p, method
}

// compile carries out a pending task on a running thread, and reports whether the code is installed. Objects may move.
func (c *Compiler) compile(t *vm.Thread, task task) bool {
	started := time.Now()
	p, method := c.begin(task)
	err := errExcluded
	if p.calls = nil; c.options.Debug.allows(method) && !c.IsExcluded(task.method) {
		err = c.generate(t, p, method)
	}
	installed, sweep := c.finish(p, method, err, time.Since(started))
	if sweep {
		c.sweep(t)
	}
	return installed
}

// finish installs what a pipeline has made, unless it failed, and frees the pipeline.
func (c *Compiler) finish(p *pipeline, method *compiled, err error, took time.Duration) (installed, wantsSweep bool) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if err == nil && method.isNovel() {
		c.statistics.Novel += time.Duration(len(p.text)) * compileTimePerByte // a clock would count waiting too
	}
	if err == nil {
		err = c.install(method, p.text, p.relocations)
	}
	e, state := method.entrance, stateOf(method.Request.Method)
	switch e.pending = false; {
	case errors.Is(err, errCacheFull): // it has to get hot again, by when there may be room
		e.method.Calls, e.method.Loops, state.ripe = 0, 0, 2*state.ticks
	case err != nil && !errors.Is(err, errOutdated):
		e.failed = method.Level
	}
	c.pipelines = append(c.pipelines, p)
	c.statistics.Time += took
	if err != nil {
		c.report(method, "COMPILE SKIPPED: "+err.Error())
		c.freeCells(method)
		return false, c.cache.wantsSweep()
	}
	c.statistics.Methods++
	c.statistics.MachineCode += method.size
	for _, scope := range method.Scopes {
		c.statistics.Bytecode += len(c.vm.Method(vm.MethodID(scope.Method)).Body().Bytecode)
	}
	c.report(method, "")
	c.reportCode(p, method, took)
	c.options.Debug.showCode(c.target, c.address(method.address), method, p.text)
	if p.calls != nil {
		c.vm.Events.Report(event.InliningJudged{Calls: p.calls})
	}
	return true, c.cache.wantsSweep()
}

// generate runs the stages. The interpreter can run any method, so a fault in the compiler only loses it its code.
func (c *Compiler) generate(t *vm.Thread, p *pipeline, method *compiled) (err error) {
	defer func() {
		if fault := recover(); fault != nil && c.options.Verify {
			panic(fmt.Sprintf("compiling %s: %v", method.name(), fault))
		} else if fault != nil {
			err = fmt.Errorf("internal error: %v", fault)
		}
	}()
	handles := t.Hold(0)
	defer handles.Release()
	if err := p.builder.Build(t, method.Request); err != nil {
		return err
	}
	passes := opt.Baseline()
	if method.Level == build.Optimized {
		passes = opt.Optimizing()
	}
	for _, pass := range c.options.Debug.limitPasses(method, passes) {
		t.Poll()
		p.optimizer.Run(pass, &p.f)
		c.options.Debug.showGraph(method, pass.Name, &p.f)
		c.reportGraph(method, pass.Name, &p.f)
		if !c.options.Verify {
			continue
		}
		if err := p.f.Check(); err != nil {
			panic(fmt.Sprintf("after %q: %v", pass.Name, err))
		}
	}
	method.mortals = p.builder.Mortals()
	if method.cells, err = p.builder.BindObjects(); err != nil {
		return err
	}

	t.BecomeSafe()
	defer t.BecomeRunning()
	p.allocator.Allocate(&p.f)
	p.emitter.CallsItself = method.Entry == build.WholeMethod && (method.Level == build.Optimized || method.Level == build.Baseline)
	p.text, p.relocations, method.Method = p.emitter.Emit(&p.f, &p.allocator, method.Entry == build.WholeMethod)
	method.NotOverridden, method.presumed = p.builder.NotOverridden(), p.builder.Presumed()
	return nil
}

func methodName(m *vm.Method) string { return m.Class.String() + "::" + classfile.ToGoString(m.Name) }

func (method *compiled) name() string { return methodName(method.Request.Method) }

func (c *Compiler) report(method *compiled, note string) {
	if !c.vm.Events.Wants(event.Compilations) {
		return
	}
	m := method.Request.Method
	c.vm.Events.Report(event.Compiled{
		ID: method.id, Level: int(method.Level), Method: method.name(), Bytes: len(m.Body().Bytecode), LoopBCI: method.Entry,
		Synchronized: m.Access.Has(classfile.AccSynchronized), HasHandlers: len(m.Body().Handlers) > 0, Note: note,
	})
}

// reportNative tells of the first call from generated code to a native method. HotSpot compiles a wrapper then; here
// the bridge serves them all.
func (c *Compiler) reportNative(m *vm.Method) {
	if m.CompilerState.Load() != nil {
		return
	}
	stateOf(m)
	c.lock.Lock()
	defer c.lock.Unlock()
	c.lastID++
	c.vm.Events.Report(event.Compiled{
		ID: c.lastID, Method: methodName(m), LoopBCI: build.WholeMethod, Synchronized: m.Access.Has(classfile.AccSynchronized), Native: true,
	})
}
