package launch

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/vm"
)

// logEvents prints the events that the options ask for, laid out as HotSpot does it.
func logEvents(machine *vm.VM, log options.Log, out io.Writer) {
	var topics event.Topic
	if log.ClassLoad {
		topics |= event.ClassLoading
	}
	if log.ClassUnload {
		topics |= event.ClassUnloading
	}
	if log.GC {
		topics |= event.Collections
	}
	if log.Compilation {
		topics |= event.Compilations
	}
	if log.Inlining {
		topics |= event.Inlining
	}
	machine.Events.Listen(topics, func(e event.Event) {
		_, _ = io.WriteString(out, logLine(e, time.Since(machine.Started))) // a log must not stop the program
	})
}

func logLine(e event.Event, uptime time.Duration) string {
	switch e := e.(type) {
	case event.ClassLoaded:
		return fmt.Sprintf("[%.3fs][info][class,load] %s source: %s\n", uptime.Seconds(), e.Name, e.Source)
	case event.ClassUnloaded:
		return fmt.Sprintf("[%.3fs][info][class,unload] unloading class %s 0x%016x\n", uptime.Seconds(), e.Name, e.ID)
	case event.Collected:
		return fmt.Sprintf("[%.3fs][info][gc] GC(%d) Pause %s (%s) %dM->%dM(%dM) %.3fms\n", uptime.Seconds(), e.Number,
			choose(e.Full, "Full", "Young"), e.Cause, e.Before>>20, e.After>>20, e.Capacity>>20, e.Pause.Seconds()*1000)
	case event.Compiled:
		osr := e.LoopBCI >= 0
		marks := choose(osr, "%", " ") + choose(e.Synchronized, "s", " ") + choose(e.HasHandlers, "!", " ") + choose(e.Native, " n", "  ")
		return fmt.Sprintf("%7d %4d %s   %d       %s%s (%s)%s\n", uptime.Milliseconds(), e.ID, marks, e.Level, e.Method,
			choose(osr, fmt.Sprint(" @ ", e.LoopBCI), ""), choose(e.Native, "native", fmt.Sprint(e.Bytes, " bytes")), choose(e.Note != "", "   "+e.Note, ""))
	case event.InliningJudged:
		var lines strings.Builder
		for _, call := range e.Calls {
			fmt.Fprintf(&lines, "%*s@ %d   %s (%d bytes)   %s\n", 30+2*call.Depth, "", call.BCI, call.Callee, call.Bytes, call.Verdict)
		}
		return lines.String()
	}
	return ""
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
