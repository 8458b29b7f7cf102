package explain

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// quickCall is the longest that a call may take, for it to be made again when break-even is measured.
const quickCall = 2 * time.Millisecond

// call is a frame whose return is awaited.
type call struct {
	of       *method
	args     []vm.Value
	started  time.Time
	recorded bool
}

type recording struct {
	steps    []Step
	limit    int
	returned bool
}

func (r *recorder) called(e event.Called) {
	r.sampling.Do(func() { go r.sample() }) // by now the VM has its compiler
	m := r.method(r.view(e.Method))
	r.inMain = r.inMain || m.isMain
	if delete(r.frames, e.Frame); !m.watched { // an earlier frame there has thrown
		return
	}
	c := call{of: m, started: time.Now(), recorded: !m.called && r.steps > 0}
	for _, arg := range e.Args {
		c.args = append(c.args, vm.Value(arg.Bits))
	}
	if m.called = true; c.recorded {
		m.recording = &recording{limit: stepsOfCall}
		if r.filter != "" {
			m.recording.limit = filteredSteps
		}
		e.Record(m.recording.limit)
	}
	r.frames[e.Frame] = c
}

func (r *recorder) returned(e event.Returned) {
	c, ok := r.frames[e.Frame]
	if !ok {
		return
	}
	delete(r.frames, e.Frame)
	took := time.Since(c.started)
	if c.recorded {
		c.of.recording.returned = true
	} else {
		c.of.callTimes = append(c.of.callTimes, took)
	}
	if took < quickCall {
		c.of.quickCalls = append(c.of.quickCalls, c.args)
	}
}

func (r *recorder) stepped(e event.Stepped) {
	m := r.method(r.view(e.At.Method))
	step := Step{bci: m.view.Body().Origins.Of(e.At.BCI)}
	for slot, local := range e.Locals {
		if classfile.Kind(local.Kind) != classfile.Void {
			step.Locals = append(step.Locals, Local{Slot: slot, Value: r.describeValue(local)})
		}
	}
	for _, operand := range e.Stack {
		step.Stack = append(step.Stack, r.describeValue(operand))
	}
	m.recording.steps = append(m.recording.steps, step)
	r.steps--
}

func (r *recorder) describeValue(v event.Value) string {
	switch value := vm.Value(v.Bits); classfile.Kind(v.Kind) {
	case classfile.Void:
		return "?"
	case classfile.Long:
		return fmt.Sprintf("%dL", int64(v.Bits))
	case classfile.Float:
		return classfile.FloatString(float64(value.Float()), 32) + "f"
	case classfile.Double:
		return classfile.FloatString(value.Double(), 64) + "d"
	case classfile.Reference:
		return r.describeObject(value.Ref())
	default:
		return fmt.Sprint(value.Int())
	}
}

// describeObject runs no Java, so it shows no more than a class, a length or a short text.
func (r *recorder) describeObject(obj heap.Ref) string {
	const longestText = 80
	if obj == 0 {
		return "null"
	}
	machine := r.machine
	c := machine.Class(machine.ClassOf(obj))
	if c.Element != nil {
		return strings.Replace(simpleType(c.Name), "[]", fmt.Sprintf("[%d]", machine.Length(obj)), 1)
	}
	if c == machine.Known.String {
		if bytes := machine.GetRef(obj, "value"); bytes != 0 && machine.Length(bytes) <= longestText {
			return strconv.Quote(machine.GoString(obj))
		}
	}
	if host, _, ok := strings.Cut(c.Name, "$$Lambda"); ok && c.IsHidden() {
		return "a lambda from " + simpleType("L"+host+";")
	}
	return "an object of " + simpleType("L"+c.Name+";")
}

// tell takes the row of each instruction.
func (rec *recording) tell(m *vm.Method, rows map[int]int) *Recording {
	told := &Recording{Steps: rec.steps, End: "The call did not return from here: it threw an exception, or the program ended."}
	if len(rec.steps) == rec.limit {
		told.End = fmt.Sprintf("The recording stops after %d steps.", rec.limit)
	} else if rec.returned {
		told.End = "The call returns."
	}
	for i, step := range told.Steps {
		told.Steps[i].Row = rows[step.bci]
	}
	told.nameLocals(m.Class.File, m.Member, func(bci int) int { return bci })
	return told
}

// nameLocals takes what names a class file has, and where in that file each instruction is.
func (rec *Recording) nameLocals(file *classfile.File, member *classfile.Member, inFile func(bci int) int) {
	code := file.Code(member)
	for _, step := range rec.Steps {
		for i, local := range step.Locals {
			if name := file.LocalVariableName(code, local.Slot, inFile(step.bci)); name != "" {
				step.Locals[i].Name = strings.Clone(classfile.ToGoString(name))
			} else if local.Slot == 0 && !member.Access.Has(classfile.AccStatic) {
				step.Locals[i].Name = "this"
			}
		}
	}
}
