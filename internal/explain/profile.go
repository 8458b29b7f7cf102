package explain

import (
	"fmt"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/profile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// listProfile says what a method's profiling code counted.
func (x teller) listProfile(m *vm.Method, lines lineTable) (rows []Row) {
	p, bytecode := x.compiler.ProfileOf(m), m.Body().Bytecode
	if calls, _ := p.Count(0, profile.Entries); calls > 0 {
		rows = append(rows, Row{Text: fmt.Sprintf("Its profiling code was called %s.", times(uint64(calls)))})
	}
	for in := range classfile.Instructions(bytecode) {
		counted := x.describeClasses(p.ClassesAt(in.BCI))
		if counts := p.Counters(in.BCI, profile.Outcomes, 2); in.Op.Has(classfile.Branches) && counts != nil && counts[0]|counts[1] != 0 {
			counted = fmt.Sprintf("jumped %s, and went straight on %s", times(uint64(counts[1])), times(uint64(counts[0])))
		}
		if counted != "" {
			rows = append(rows, Row{Text: fmt.Sprintf("%d: %s %s.", m.Body().Origins.Of(in.BCI), in.Op, counted), Line: lines.of(in.BCI)})
		}
	}
	return rows
}

func (x teller) describeClasses(seen profile.Seen) string {
	var met []string
	for _, row := range seen.Rows {
		met = append(met, simpleType(x.machine.Class(row.Class).Descriptor())+" "+times(uint64(row.Count)))
	}
	if seen.Others > 0 {
		met = append(met, "other classes "+times(seen.Others))
	}
	if seen.Nulls > 0 {
		met = append(met, "null "+times(seen.Nulls))
	}
	if met == nil {
		return ""
	}
	return "met " + strings.Join(met, ", ")
}
