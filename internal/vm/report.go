package vm

import (
	"time"

	"github.com/bromo-vm/bromo/internal/event"
)

// IsJDK reports whether the class is one of the JDK's, or one that the boot loader has defined.
func (c *Class) IsJDK() bool { return c.Loader.IsBoot() || c.Flags&InImage != 0 }

// IsRunning reports whether the thread is at work, and not blocked or stopped. Any thread may ask.
func (t *Thread) IsRunning() bool { return t.status.Load() == running }

// FrameID names the innermost frame for events.
func (t *Thread) FrameID() event.Frame { return event.Frame(t.id)<<32 | event.Frame(t.Top) }

// timeStage does the work of a stage, and reports it.
func (t *Thread) timeStage(c *Class, stage event.Stage, work func(*Thread, *Class) error) error {
	if !t.VM.Events.Wants(event.ClassStages) {
		return work(t, c)
	}
	started := time.Now()
	err := work(t, c)
	t.VM.Events.Report(event.ClassAdvanced{
		Class: event.ClassID(c.ID), Stage: stage, Took: time.Since(started), Failed: err != nil, Cause: t.cause(),
	})
	return err
}

func (t *Thread) reportStage(c *Class, stage event.Stage) {
	if t.VM.Events.Wants(event.ClassStages) {
		t.VM.Events.Report(event.ClassAdvanced{Class: event.ClassID(c.ID), Stage: stage, Cause: t.cause()})
	}
}

// cause returns what event.ClassAdvanced calls so.
func (t *Thread) cause() (found event.Position) {
	const farthest = 100
	depth := 0
	for frame := range t.Frames() {
		own := !frame.Method.Class.IsJDK() && !frame.Method.Class.IsHidden()
		if frame.BCI >= 0 && (own || found.Method == 0) {
			found = event.Position{Method: event.MethodID(frame.Method.ID), BCI: frame.BCI}
		}
		if depth++; own || depth == farthest {
			break
		}
	}
	return found
}
