package loops

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// A vector loop holds addresses and vectors, and so cannot stop for the collector. One that may be long does a strip
// of iterations at a time, and starts afresh after a poll.

// stripLength is a multiple of any number of lanes.
const stripLength = 1 << 18

func (p *plan) limitToStrip(iterations ssa.ID) ssa.ID {
	if p.poll == ssa.None {
		return iterations
	}
	limit := p.Constant(p.TypeOf(iterations), stripLength)
	return p.Choose(ssa.If(iterations, ssa.Below, limit), iterations, limit)
}

// phiBecoming returns the position of a phi whose next value is x, or -1.
func (l *loop) phiBecoming(x ssa.ID) int {
	return slices.IndexFunc(l.Phis(l.header), func(phi ssa.ID) bool { return l.next(phi) == x })
}

// canResume reports whether the phis give all that the poll's state needs.
func (p *plan) canResume() bool {
	ok := true
	p.Uses(p.poll, func(held ssa.ID) { ok = ok && (p.isInvariant(held) || p.phiBecoming(held) >= 0) })
	return ok
}

// addStrips emits a vector loop within one that repeats it for as long as it does a whole strip.
func (p *plan) addStrips(lanes int) draft {
	top, phis := p.openLoop()
	p.rejoin(&detour{}, phis)
	d, _ := p.draftLoop(lanes)
	p.Goto(d.start)
	p.Current = d.end
	again, exit := p.Fork(ssa.Value{Op: ssa.Branch, Cond: ssa.Eq}, d.iterations, p.Constant(p.TypeOf(d.iterations), stripLength))

	poll := *p.Value(p.poll)
	poll.State = p.RenameState(poll.State, func(held ssa.ID) ssa.ID {
		if p.isInvariant(held) {
			return held
		}
		return d.results[p.phiBecoming(held)]
	})
	p.Current = again
	p.Emit(poll)
	p.Goto(top)
	for i, phi := range phis {
		p.AddArg(phi, d.results[i])
	}
	p.Current = exit
	return d
}
