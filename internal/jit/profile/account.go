package profile

import (
	"math"
	"slices"

	"github.com/bromo-vm/bromo/internal/account"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Names gives classes and methods their places in an account. Some can have none.
type Names interface {
	ClassIndex(vm.ClassID) (account.ClassIndex, bool)
	MethodIndex(vm.MethodID) (account.MethodIndex, bool)
}

// Meanings finds what an account refers to, or returns nil.
type Meanings interface {
	Class(account.ClassIndex) *vm.Class
	Method(account.MethodIndex) *vm.Method
}

// Tell returns the counts for an account. Counters that are all zero are kept, since they say that the code never ran.
func (p *Profile) Tell(names Names) (told account.Profile) {
	p.open()
	sites, callees := p.sites, slices.Clone(p.callees)
	p.lock.Unlock()
	for _, s := range sites {
		switch {
		case s.addr == 0 || s.kind == Ticks:
		case s.kind == Classes:
			told.Classes = append(told.Classes, tellClasses(s.bci, *heap.At[ClassRows](p.owner.VM.Space, s.addr), names))
		default:
			values := slices.Clone(heap.SliceAt[uint32](p.owner.VM.Space, s.addr, int(s.counters)))
			told.Counts = append(told.Counts, account.Counts{BCI: uint32(s.bci), Kind: uint32(s.kind), Values: values})
		}
	}
	for _, c := range callees {
		if index, ok := names.MethodIndex(c.method); ok {
			told.Callees = append(told.Callees, account.Callee{BCI: uint32(c.bci), Method: index, Profile: c.profile.Tell(names)})
		}
	}
	return told
}

func tellClasses(bci uint16, rows ClassRows, names Names) account.Classes {
	told := account.Classes{BCI: uint32(bci), Others: rows.Others, Nulls: rows.Nulls}
	for _, row := range rows.Rows {
		if row.Class == 0 {
			continue
		}
		if index, ok := names.ClassIndex(row.Class); ok {
			told.Rows = append(told.Rows, account.Row{Class: index, Count: row.Count})
		} else {
			told.Others += row.Count
		}
	}
	return told
}

// Learn takes in the counts of an account. A later run's include those of an earlier, so each becomes the greater of the two.
func (p *Profile) Learn(told *account.Profile, meanings Meanings) {
	for _, counts := range told.Counts {
		if kind := Kind(counts.Kind); kind == Ticks || kind >= Classes || len(counts.Values) > math.MaxUint16 {
			continue
		}
		p.Site(int(counts.BCI), Kind(counts.Kind), len(counts.Values))
		counters := p.Counters(int(counts.BCI), Kind(counts.Kind), len(counts.Values))
		for i := range counters {
			counters[i] = max(counters[i], min(counts.Values[i], largestCount))
		}
	}
	for _, seen := range told.Classes {
		if addr := p.Site(int(seen.BCI), Classes, RowsSize); addr != 0 {
			heap.At[ClassRows](p.owner.VM.Space, addr).learn(seen, meanings)
		}
	}
	for i, c := range told.Callees {
		if m := meanings.Method(c.Method); m != nil {
			p.Callee(int(c.BCI), m, true).Learn(&told.Callees[i].Profile, meanings)
		}
	}
}

// largestCount leaves room to go on counting.
const largestCount = 1 << 30

func (r *ClassRows) learn(told account.Classes, meanings Meanings) {
	others := told.Others
	for _, row := range told.Rows {
		c := meanings.Class(row.Class)
		i := slices.IndexFunc(r.Rows[:], func(own Row) bool { return c != nil && (own.Class == c.ID || own.Class == 0) })
		if i < 0 {
			others += row.Count
		} else {
			r.Rows[i] = Row{c.ID, max(r.Rows[i].Count, min(row.Count, largestCount))}
		}
	}
	r.Others, r.Nulls = max(r.Others, min(others, largestCount)), max(r.Nulls, min(told.Nulls, largestCount))
}
