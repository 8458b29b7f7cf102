package opt

import (
	"testing"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// The classes of these tests. Only a square is also something else.
const (
	shape = 8 * (iota + 1)
	square
	circle
	weakReference
)

type shapes struct{}

func (shapes) IsSubtype(class, of int64) bool { return class == of || class == square && of == shape }
func (s shapes) AreDisjoint(a, b int64) bool  { return !s.IsSubtype(a, b) && !s.IsSubtype(b, a) }
func (shapes) IsReference(class int64) bool   { return class == weakReference }

func (s *sketch) holding(x ssa.ID) ssa.StateID {
	state := s.state()
	s.Hold(0, x)
	return state
}

// cell allocates an object with one int.
func (s *sketch) cell(class int32, value ssa.ID) ssa.ID {
	object := s.Emit(ssa.Value{Op: ssa.New, Type: ssa.Ref, Aux: 16, State: s.state()}, s.Int(class))
	s.Emit(ssa.Value{Op: ssa.Store, Kind: classfile.Int, Aux: heap.HeaderSize}, object, ssa.None, value)
	return object
}

func (s *sketch) content(cell ssa.ID) ssa.ID {
	return s.Emit(ssa.Value{Op: ssa.Load, Type: ssa.Int, Kind: classfile.Int, Aux: heap.HeaderSize}, cell, ssa.None)
}

func (s *sketch) publish(x ssa.ID) {
	s.Emit(ssa.Value{Op: ssa.Checkpoint, State: s.holding(x)})
	s.Emit(ssa.Value{Op: ssa.Store, Kind: classfile.Reference, Aux: 12}, s.object, ssa.None, x)
}

func (s *sketch) box(x ssa.ID) ssa.ID {
	return s.Emit(ssa.Value{Op: ssa.Box, Type: ssa.Ref, Kind: classfile.Int, Aux: 16, State: s.state()}, s.Int(circle), x, s.ObjectConstant(0), s.Int(256))
}

// synchronize locks an object as an inlined method would.
func (s *sketch) synchronize(x ssa.ID, body func()) {
	state := s.state()
	s.Hold(code.MonitorSlot, x)
	s.Emit(ssa.Value{Op: ssa.Lock, State: state}, x)
	body()
	s.Emit(ssa.Value{Op: ssa.Unlock, State: state}, x)
}

func TestEscapes(t *testing.T) {
	positive := func(s *sketch) ssa.Test { return ssa.If(s.n, ssa.Gt, s.Int(0)) }
	checkPasses(t, Optimizing(), []example{
		{"a locked object that only a state holds", "Guard Return", func(s *sketch) {
			cell := s.cell(square, s.n)
			s.synchronize(cell, func() { s.Emit(ssa.Value{Op: ssa.Guard, Cond: ssa.Gt, State: s.holding(cell)}, s.n, s.Int(0)) })
			s.ret(s.content(cell))
		}},
		{"the collector must see a reference", "New Store Guard Return", func(s *sketch) {
			cell := s.cell(weakReference, s.n)
			s.Emit(ssa.Value{Op: ssa.Guard, Cond: ssa.Gt, State: s.holding(cell)}, s.n, s.Int(0))
			s.ret(s.n)
		}},
		{"only the path that escapes allocates", "Branch New Store Store Return Return", func(s *sketch) {
			cell := s.cell(square, s.n)
			escapes, stays := s.fork(positive(s))
			s.Current = escapes
			s.publish(cell)
			s.ret(s.n)
			s.Current = stays
			s.ret(s.content(cell))
		}},
		{"an object that may have escaped stays where it is", "New Store Branch Store Store Return", func(s *sketch) {
			cell := s.cell(square, s.n)
			escapes, stays := s.fork(positive(s))
			merge := s.NewBlock()
			s.Current = escapes
			s.publish(cell)
			s.Goto(merge)
			s.Current = stays
			s.Goto(merge)
			s.Current = merge
			s.Emit(ssa.Value{Op: ssa.Store, Kind: classfile.Reference, Aux: 16}, s.object, ssa.None, cell)
			s.ret(s.n)
		}},
		{"a loop's objects become its variables", "Phi Branch Mul Return", func(s *sketch) {
			first, header := s.cell(square, s.n), s.NewBlock()
			s.Goto(header)
			s.Current = header
			cell := s.Emit(ssa.Value{Op: ssa.Phi, Type: ssa.Ref}, first)
			inside, exit := s.fork(ssa.If(s.content(cell), ssa.Gt, s.Int(0)))
			s.Current = inside
			s.AddArg(cell, s.cell(square, s.With(ssa.Mul, s.content(cell), 3)))
			s.Goto(header)
			s.Current = exit
			s.ret(s.content(cell))
		}},
		{"unboxing undoes boxing", "Return", func(s *sketch) { s.ret(s.content(s.box(s.n))) }},
		{"a box that escapes comes from the cache if it can", "Add Branch Load New Store Phi Return", func(s *sketch) { s.ret(s.box(s.n)) }},
	})
}

func TestMemory(t *testing.T) {
	checkPasses(t, Optimizing(), []example{
		{"an overwritten store goes", "Store Return", func(s *sketch) {
			s.store(12, s.Int(1))
			s.store(12, s.n)
			s.ret(s.n)
		}},
		{"unless the interpreter could see it", "Store Guard Store Return", func(s *sketch) {
			s.store(12, s.Int(1))
			s.guard(ssa.If(s.n, ssa.Gt, s.Int(0)))
			s.store(12, s.n)
			s.ret(s.n)
		}},
		{"a new object is zero, and overlaps no other", "Load New Store Add Return", func(s *sketch) {
			before := s.content(s.object)
			s.publish(s.cell(weakReference, s.Int(0)))
			s.ret(s.Binary(ssa.Add, before, s.content(s.object)))
		}},
		{"a lock is kept between two methods", "Lock Store Store Unlock Return", func(s *sketch) {
			s.synchronize(s.object, func() { s.store(12, s.n) })
			s.synchronize(s.object, func() { s.store(16, s.n) })
			s.ret(s.n)
		}},
	})
}

func TestConditions(t *testing.T) {
	is := func(s *sketch, cond ssa.Cond, class int32) { s.guard(ssa.If(s.object, cond, s.Int(class))) }
	checkPasses(t, Optimizing(), []example{
		{"a class settles its supertypes and its rivals", "Guard Return", func(s *sketch) {
			is(s, ssa.Is, square)
			is(s, ssa.Fits, shape)
			is(s, ssa.IsNot, circle)
			s.guard(ssa.If(s.object, ssa.Ne, s.Null()))
			s.ret(s.n)
		}},
		{"but not its subtypes", "Guard Guard Return", func(s *sketch) {
			is(s, ssa.Is, shape)
			is(s, ssa.Is, square)
			s.ret(s.n)
		}},
		{"a cast takes over the null check after it", "Guard Return", func(s *sketch) {
			is(s, ssa.Fits, shape)
			s.guard(ssa.If(s.object, ssa.Ne, s.Null()))
			s.ret(s.n)
		}},
		{"a masked hash is in a table that is not empty", "Load Guard Add And Return", func(s *sketch) {
			length := s.load(heap.LengthOffset, ssa.Immutable)
			s.guard(ssa.If(length, ssa.Ne, s.Int(0)))
			index := s.Binary(ssa.And, s.With(ssa.Add, length, -1), s.n)
			s.guard(ssa.If(index, ssa.Below, length))
			s.ret(index)
		}},
		{"the remainder of a natural number is a mask", "Guard And Return", func(s *sketch) {
			s.guard(ssa.If(s.n, ssa.Ge, s.Int(0)))
			s.ret(s.Emit(ssa.Value{Op: ssa.Rem, Type: ssa.Int}, s.n, s.Int(8)))
		}},
		{"two shifts make a rotation", "RotateLeft Return", func(s *sketch) {
			s.ret(s.Binary(ssa.Or, s.With(ssa.ShrUnsigned, s.n, 27), s.With(ssa.Shl, s.n, 5)))
		}},
		{"a loop that only restarts at a later case is no loop", "Store Store Return", func(s *sketch) {
			header := s.NewBlock()
			s.Goto(header)
			s.Current = header
			key := s.Emit(ssa.Value{Op: ssa.Phi, Type: ssa.Int}, s.Int(0), s.Int(1))
			first, second := s.fork(ssa.If(key, ssa.Eq, s.Int(0)))
			s.Current = first
			s.store(12, key)
			s.Emit(ssa.Value{Op: ssa.Poll, State: s.state()})
			s.Goto(header)
			s.Current = second
			s.store(16, key)
			s.ret(key)
		}},
	})
}
