package jit

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/opt"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Debug holds the switches for those who work on the compiler. A filter matches the methods that have it in their
// name, which is spelled "java.lang.String::hashCode".
type Debug struct {
	// Exclude, Graphs and Assembly are filters: for what not to compile, and what to show after each pass or at the end.
	Exclude, Graphs, Assembly string
	// Limit, if not zero, is the last compilation to carry out. Bisecting it finds the first one that is wrong.
	Limit int
	// Passes, if not zero, is how many passes that last compilation gets. Bisecting it finds the first that is wrong.
	Passes int
	// Traps shows each trap as it is taken.
	Traps bool
	// Statistics shows the totals at the end.
	Statistics bool
	// Symbols asks whoever makes the compiler to set SymbolMap.
	Symbols bool

	Output io.Writer
	// SymbolMap, if not nil, gets a line for each piece of code, in the format that perf reads.
	SymbolMap io.Writer
}

// ParseDebug reads a list of switches such as "asm=String::hashCode,traps".
func ParseDebug(switches string) (d Debug, err error) {
	for item := range strings.FieldsFuncSeq(switches, func(r rune) bool { return r == ',' }) {
		switch name, value, _ := strings.Cut(item, "="); name {
		case "exclude":
			d.Exclude = value
		case "ir":
			d.Graphs = value
		case "asm":
			d.Assembly = value
		case "limit":
			d.Limit, err = strconv.Atoi(value)
		case "passes":
			d.Passes, err = strconv.Atoi(value)
		case "traps":
			d.Traps = true
		case "stats":
			d.Statistics = true
		case "perf":
			d.Symbols = true
		default:
			return d, fmt.Errorf("unknown switch %q: use exclude=, ir=, asm=, limit=, passes=, traps, stats or perf", name)
		}
		if err != nil {
			return d, fmt.Errorf("%q needs a number", item)
		}
	}
	return d, nil
}

func matches(filter string, method *compiled) bool {
	return filter != "" && strings.Contains(method.name(), filter)
}

func (d *Debug) printf(format string, args ...any) { _, _ = fmt.Fprintf(d.Output, format, args...) }

func (d *Debug) allows(method *compiled) bool {
	return (d.Limit == 0 || method.id <= d.Limit) && !matches(d.Exclude, method)
}

// limitPasses cuts the pipeline of the last compilation short, and says where.
func (d *Debug) limitPasses(method *compiled, passes []opt.Pass) []opt.Pass {
	if d.Passes > 0 && method.id == d.Limit {
		n := min(d.Passes, len(passes))
		d.printf("%d %s at level %d ends with the pass %q\n", method.id, method.name(), method.Level, passes[n-1].Name)
		return opt.Shortened(passes, n)
	}
	return passes
}

func (d *Debug) showGraph(method *compiled, pass string, f *ssa.Func) {
	if matches(d.Graphs, method) {
		d.printf("%d %s after %s\n%s\n", method.id, method.name(), pass, f)
	}
}

func (d *Debug) showCode(target emit.Target, address uintptr, method *compiled, text []byte) {
	if matches(d.Assembly, method) {
		d.printf("%d %s at %#x\n%s\n", method.id, method.name(), address, emit.Disassemble(target, text))
	}
	if d.SymbolMap != nil {
		d.announce(address, len(text), fmt.Sprintf("%s #%d", method.name(), method.id))
	}
}

func (d *Debug) announce(address uintptr, size int, name string) {
	if d.SymbolMap != nil {
		_, _ = fmt.Fprintf(d.SymbolMap, "%x %x %s\n", address, size, name)
	}
}

func (d *Debug) logTrap(method *compiled, m *vm.Method, at trapSite) {
	if d.Traps {
		d.printf("%d %s traps at %s @ %d: %s\n", method.id, method.name(), methodName(m), at.bci, at.reason)
	}
}

func (d *Debug) showStatistics(s statistics) {
	if d.Statistics {
		d.printf("compiled %d methods in %.3f s: %d bytes of bytecode (%.0f a second) to %d of machine code; %d traps\n",
			s.Methods, s.Time.Seconds(), s.Bytecode, float64(s.Bytecode)/max(s.Time, 1).Seconds(), s.MachineCode, s.Traps)
	}
}
