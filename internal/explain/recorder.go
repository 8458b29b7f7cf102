package explain

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/vm"
)

// The bounds on what a run keeps.
const (
	maxMoments = 100_000
	// Lines of graphs are listed as the compiler works, which slows it.
	graphLines                 = 25_000
	stepsOfCall, filteredSteps = 400, 2000
	maxSteps                   = 30_000
)

// recorder listens to a run. Its lock is never held across a safepoint.
type recorder struct {
	filter   Filter
	machine  *vm.VM
	sampling sync.Once

	lock                    sync.Mutex
	methods                 map[*vm.Method]*method // by view, since ids are used again once a class is unloaded
	ownClasses              map[*vm.Class]bool
	compilations            map[int]*compilation
	frames                  map[event.Frame]call
	timeline                []Moment
	untold, samples         int
	tiers                   [numTiers]time.Duration
	compiling               time.Duration
	lines, codeLines, steps int // that may still be kept
	// inMain is set once a main method has been called.
	inMain bool
	// ended is set once the program has. Only what is compiled on request is heard after that.
	ended, rehearsing bool
	report            *Report
}

// method is what has been heard of a method. Its view is good only while its class is loaded.
type method struct {
	view         *vm.Method
	name         string
	own, watched bool
	isMain       bool
	called       bool
	time         time.Duration
	compilations []*compilation
	traps        []*trap
	recording    *recording
	// callTimes has how long some interpreted calls took.
	callTimes []time.Duration
	// quickCalls has the arguments of some calls that soon returned.
	quickCalls [][]vm.Value
}

// compilation is what has been heard of one. CodeMade is zero until it has succeeded.
type compilation struct {
	event.CodeMade
	of        *method
	onRequest bool
	time      time.Duration // that its code ran

	followed bool
	graph    []event.Line
	indices  map[event.Line]int
	passes   []Pass
	listing  time.Duration // that listening added to Took
}

// trap is a place and a reason at which some code was deoptimised. That of an invalidation has no place.
type trap struct {
	code   *compilation
	at     event.Position
	reason string
	text   string
	count  int
}

func newRecorder(filter Filter) *recorder {
	r := &recorder{
		filter: filter, ownClasses: map[*vm.Class]bool{}, steps: maxSteps,
		methods: map[*vm.Method]*method{}, compilations: map[int]*compilation{}, frames: map[event.Frame]call{},
	}
	r.lines = r.room(graphLines)
	return r
}

// room returns a bound on lines, which is higher for methods that are asked for by name.
func (r *recorder) room(lines int) int {
	if r.filter != "" {
		return 20 * lines
	}
	return lines
}

func (r *recorder) attach(machine *vm.VM) {
	r.machine = machine
	machine.Events.Listen(event.ClassStages|event.Collections|event.Code|event.Deoptimizations|event.Calls, r.hear)
	machine.Events.Listen(event.Passes, func(e event.Event) { r.passRan(e.(event.PassRan)) })
	machine.Events.Listen(event.Halt, func(e event.Event) { r.report = r.tell(e.(event.Halting).Thread.(*vm.Thread)) })
}

func (r *recorder) hear(e event.Event) {
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.ended && (!r.rehearsing || e.Topic() != event.Code) {
		return
	}
	switch e := e.(type) {
	case event.ClassAdvanced:
		r.classAdvanced(e)
	case event.Collected:
		r.collected(e)
	case event.CodeMade:
		r.codeMade(e)
	case event.Trapped:
		r.trapped(e)
	case event.Invalidated:
		r.invalidated(e)
	case event.Called:
		r.called(e)
	case event.Stepped:
		r.stepped(e)
	case event.Returned:
		r.returned(e)
	}
}

// isOwn reports whether somebody wrote the class for this program.
func isOwn(c *vm.Class) bool { return !c.IsJDK() && !c.IsHidden() }

func (r *recorder) method(view *vm.Method) *method {
	m := r.methods[view]
	if m == nil {
		m = &method{view: view, name: nameOf(view), own: isOwn(view.Class), isMain: view.Name == "main"}
		m.watched = r.shows(view)
		r.methods[view] = m
	}
	return m
}

// shows reports whether a method is among those that are asked for.
func (r *recorder) shows(m *vm.Method) bool {
	if r.filter == "" {
		return isOwn(m.Class)
	}
	return r.filter.matches(m.Class.String(), classfile.ToGoString(m.Name), isOwn(m.Class))
}

func (r *recorder) view(id event.MethodID) *vm.Method { return r.machine.Method(vm.MethodID(id)) }

func (r *recorder) compilation(id int, of event.MethodID) *compilation {
	c := r.compilations[id]
	if c == nil {
		c = &compilation{of: r.method(r.view(of)), onRequest: r.rehearsing}
		c.followed = r.rehearsing || c.of.watched && r.lines > 0
		r.compilations[id] = c
	}
	return c
}

func (r *recorder) note(m Moment) {
	// The classes of a big program must leave room for what happens later.
	if n := len(r.timeline); n >= maxMoments || n >= maxMoments*3/4 && slices.Contains(stageNames()[:], m.Kind) {
		r.untold++
		return
	}
	m.At = time.Since(r.machine.Started)
	r.timeline = append(r.timeline, m)
}

func stageNames() *[4]string { return &[...]string{"load", "verify", "link", "initialise"} }

func (r *recorder) classAdvanced(e event.ClassAdvanced) {
	c := r.machine.Class(vm.ClassID(e.Class))
	if isOwn(c) {
		r.ownClasses[c] = true
	}
	var parts []string
	if e.Failed {
		parts = append(parts, "failed")
	}
	if e.Stage == event.Loaded {
		parts = append(parts, "by the loader "+r.machine.LoaderName(c.Loader))
	}
	switch {
	case isOwn(c) && !r.inMain && (e.Cause.Method == 0 || !isOwn(r.view(e.Cause.Method).Class)):
		parts = append(parts, "for the launcher, on its way to main")
	case e.Cause.Method == 0:
		parts = append(parts, "for the VM")
	default:
		parts = append(parts, "for "+describePosition(r.view(e.Cause.Method), e.Cause.BCI))
	}
	r.note(Moment{Kind: stageNames()[e.Stage], Took: e.Took, Subject: strings.Clone(c.String()), What: strings.Join(parts, ", "), Own: isOwn(c)})
}

func (r *recorder) collected(e event.Collected) {
	r.tiers[collecting] += e.Pause
	subject := "Young objects"
	if e.Full {
		subject = "The whole heap"
	}
	r.note(Moment{Kind: "collect", Took: e.Pause, Subject: subject, Own: true,
		What: fmt.Sprintf("%s: from %d KB to %d KB", e.Cause, e.Before>>10, e.After>>10)})
}

// passRan lists the graph outside the lock, so that the program does not wait for it.
func (r *recorder) passRan(e event.PassRan) {
	started := time.Now()
	r.lock.Lock()
	c := r.compilation(e.Compilation, e.Method)
	r.lock.Unlock()
	if !c.followed {
		return
	}
	lines := e.List()
	if c.indices == nil {
		c.indices = map[event.Line]int{}
	}
	rows := make([]int, len(lines))
	for i, line := range lines {
		index, known := c.indices[line]
		if !known {
			index, c.indices[line], c.graph = len(c.graph), len(c.graph), append(c.graph, line)
		}
		rows[i] = index
	}
	if n := len(c.passes); n == 0 || !slices.Equal(c.passes[n-1].Rows, rows) {
		c.passes = append(c.passes, Pass{e.Pass, rows})
	}
	c.listing += time.Since(started)
	r.lock.Lock()
	defer r.lock.Unlock()
	r.lines -= len(lines)
}

func (r *recorder) codeMade(e event.CodeMade) {
	c := r.compilation(e.Compilation, e.Method)
	e.Took -= c.listing
	c.CodeMade, c.indices = e, nil
	c.of.compilations = append(c.of.compilations, c)
	if c.onRequest {
		return
	}
	r.compiling += e.Took
	kind := "compile"
	if e.LoopBCI != build.WholeMethod {
		kind = "replace"
	}
	r.note(Moment{Kind: kind, Took: e.Took, Subject: c.of.name, What: c.title(), Own: c.of.own})
}

func (r *recorder) trapped(e event.Trapped) {
	c := r.compilations[e.Compilation]
	if c == nil {
		return
	}
	for _, known := range c.of.traps {
		if known.code == c && known.at == e.At && known.reason == e.Reason {
			known.count++
			return
		}
	}
	r.deoptimized(&trap{code: c, at: e.At, reason: e.Reason,
		text: fmt.Sprintf("gave up at %s: %s", describePosition(r.view(e.At.Method), e.At.BCI), explainTrap(e.Reason))})
}

func (r *recorder) invalidated(e event.Invalidated) {
	c := r.compilations[e.Compilation]
	if c != nil && !slices.ContainsFunc(c.of.traps, func(t *trap) bool { return t.code == c && t.at.Method == 0 }) {
		r.deoptimized(&trap{code: c, text: fmt.Sprintf("was thrown away: it counted on a method having no other implementation, "+
			"and %s has just been loaded with one", r.machine.Class(vm.ClassID(e.By)))})
	}
}

func (r *recorder) deoptimized(t *trap) {
	m := t.code.of
	t.count, t.text = 1, fmt.Sprintf("#%d (%s) %s", t.code.Compilation, levelName(t.code.Level), t.text)
	m.traps = append(m.traps, t)
	r.note(Moment{Kind: "deoptimise", Subject: m.name, What: t.text, Own: m.own})
}
