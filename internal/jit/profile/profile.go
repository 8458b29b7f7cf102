// Package profile holds what profiling code counts, for the optimising tier to read.
//
// A method that profiling code inlined has a Profile of its own under its caller's. So what one caller passes to a
// small shared method says nothing about another, as it would if counts were kept by method alone.
//
// Counters lie in metadata. Threads race on them, and lose only accuracy.
package profile

import (
	"cmp"
	"slices"
	"sync"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Kind says what a site counts.
type Kind uint32

// The kinds of site.
const (
	// Entries counts the calls of the method.
	Entries Kind = iota
	// Ticks counts down the calls and loop iterations of compiled code, to its next report.
	Ticks
	// Visits counts the runs of the block that starts at the site.
	Visits
	// Outcomes has a counter for each successor of a branch or switch.
	Outcomes
	// Classes is a ClassRows for the object that an instruction examines.
	Classes
)

// ClassRows counts the first few classes seen at a site.
type ClassRows struct {
	Rows [4]Row
	// Others counts the classes for which there was no row.
	Others, Nulls uint32
}

// Row is a class and how often it was seen.
type Row struct {
	Class vm.ClassID
	Count uint32
}

// CounterSize is the size of a counter in bytes.
const CounterSize = 4

// RowsSize is the size of a ClassRows in counters.
const RowsSize = int(unsafe.Sizeof(ClassRows{}) / CounterSize)

// Profile is the counts of one method, as called from one place or from anywhere. A nil Profile has none.
type Profile struct {
	owner *store

	lock    sync.Mutex
	sites   []site
	callees []callee
	unread  *Saved
}

type site struct {
	addr          heap.Addr
	bci, counters uint16
	kind          Kind
}

type callee struct {
	bci     int
	method  vm.MethodID
	profile *Profile
}

// New returns an empty profile for a method as called from anywhere.
func New(m *vm.Method) *Profile { return &Profile{owner: &store{Class: m.Class}} }

func (p *Profile) find(bci int, kind Kind, n int) heap.Addr {
	for _, s := range p.sites {
		if int(s.bci) == bci && s.kind == kind && int(s.counters) == n {
			return s.addr
		}
	}
	return 0
}

// Site returns the counters of a site, making n if it has none yet. It returns zero if there is no room.
func (p *Profile) Site(bci int, kind Kind, n int) heap.Addr {
	p.open()
	defer p.lock.Unlock()
	addr := p.find(bci, kind, n)
	if addr == 0 {
		addr = p.owner.newCounters(n)
		p.sites = append(p.sites, site{addr, uint16(bci), uint16(n), kind})
	}
	return addr
}

// Counters returns the n counters of a site, or nil if it has none.
func (p *Profile) Counters(bci int, kind Kind, n int) []uint32 {
	if p == nil {
		return nil
	}
	p.open()
	defer p.lock.Unlock()
	if addr := p.find(bci, kind, n); addr != 0 {
		return heap.SliceAt[uint32](p.owner.VM.Space, addr, n)
	}
	return nil
}

// Count returns the one counter of a site, and whether there is any.
func (p *Profile) Count(bci int, kind Kind) (uint32, bool) {
	if counters := p.Counters(bci, kind, 1); counters != nil {
		return counters[0], true
	}
	return 0, false
}

// Seen is a reading of a ClassRows.
type Seen struct {
	// Rows has the most frequent class first.
	Rows                 []Row
	Total, Others, Nulls uint64
}

// ClassesAt returns the classes that the instruction at bci has seen.
func (p *Profile) ClassesAt(bci int) (seen Seen) {
	counters := p.Counters(bci, Classes, RowsSize)
	if counters == nil {
		return seen
	}
	rows := *(*ClassRows)(unsafe.Pointer(&counters[0]))
	seen = Seen{Total: uint64(rows.Others), Others: uint64(rows.Others), Nulls: uint64(rows.Nulls)}
	for _, row := range rows.Rows {
		if seen.Total += uint64(row.Count); row.Class != 0 && p.owner.VM.IsDormant(row.Class) {
			seen.Others += uint64(row.Count) // an earlier run met it
		} else if row.Class != 0 {
			seen.Rows = append(seen.Rows, row)
		}
	}
	slices.SortStableFunc(seen.Rows, func(a, b Row) int { return cmp.Compare(b.Count, a.Count) })
	return seen
}

// Callee returns the profile of m as inlined at bci. If there is none it makes one, or else returns nil.
func (p *Profile) Callee(bci int, m *vm.Method, create bool) *Profile {
	if p == nil {
		return nil
	}
	p.open()
	defer p.lock.Unlock()
	for _, c := range p.callees {
		if c.bci == bci && c.method == m.ID {
			return c.profile
		}
	}
	if !create {
		return nil
	}
	p.callees = append(p.callees, callee{bci, m.ID, &Profile{owner: p.owner}})
	return p.callees[len(p.callees)-1].profile
}
