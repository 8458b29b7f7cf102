package opt

import (
	"slices"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// anyVectors is a processor that can do everything with vectors of eight ints.
type anyVectors struct{}

func (anyVectors) Saturates() bool              { return false }
func (anyVectors) Size() int                    { return 32 }
func (anyVectors) Supports(ssa.Value, int) bool { return true }

// loopSketch builds "for (i = 0; i < limit; i++) x = body(i, x); return x", as the builder would.
type loopSketch struct {
	*sketch
	limit   ssa.ID
	trips   float32
	guesses int64
}

func (s *loopSketch) repeat(start ssa.ID, body func(i, x ssa.ID) ssa.ID) {
	s.Emit(ssa.Value{Op: ssa.LoopEntry, Aux: s.guesses, State: s.state()})
	header := s.NewBlock()
	s.Goto(header)
	s.Current = header
	i, x := s.Emit(ssa.Value{Op: ssa.Phi, Type: ssa.Int}, s.Int(0)), s.Emit(ssa.Value{Op: ssa.Phi, Type: s.TypeOf(start)}, start)
	inside, exit := s.fork(ssa.If(i, ssa.Lt, s.limit))
	s.Block(inside).Weight, s.Block(exit).Weight = s.trips, 1
	s.Current = inside
	s.AddArg(x, body(i, x))
	s.AddArg(i, s.With(ssa.Add, i, 1))
	s.Emit(ssa.Value{Op: ssa.Poll, State: s.state()})
	s.Goto(header)
	s.Current = exit
	s.ret(x)
}

func (s *loopSketch) element(op ssa.Op, t ssa.Type, index ssa.ID, data ...ssa.ID) ssa.ID {
	s.guard(ssa.If(index, ssa.Below, s.load(heap.LengthOffset, ssa.Immutable)))
	v := ssa.Value{Op: op, Type: t, Kind: classfile.Int, Shift: 2, Aux: heap.ElementsOffset, Flags: ssa.Element}
	return s.Emit(v, append([]ssa.ID{s.object, index}, data...)...)
}

func (s *loopSketch) get(index ssa.ID) ssa.ID { return s.element(ssa.Load, ssa.Int, index) }
func (s *loopSketch) set(index, x ssa.ID)     { s.element(ssa.Store, ssa.Void, index, x) }

// summary lists what each loop does, apart from arithmetic and control. An operation on vectors is starred.
func (s *loopSketch) summary() string {
	var loops []string
	for _, loop := range s.Loops[1:] {
		var ops []string
		for _, b := range s.Order[loop.First : loop.Last+1] {
			for _, id := range s.Block(b).Values {
				if op := s.Value(id).Op; op.IsAccess() && s.UsesVectors(id) {
					ops = append(ops, op.String()+"*")
				} else if op.IsAccess() || op == ssa.Guard || op == ssa.Poll {
					ops = append(ops, op.String())
				}
			}
		}
		loops = append(loops, "{"+strings.Join(ops, " ")+"}")
	}
	slices.Sort(loops)
	return strings.Join(loops, " ")
}

func TestLoopPasses(t *testing.T) {
	const field, few = 24, 5.5
	sum := func(term func(s *loopSketch, i ssa.ID) ssa.ID) func(*loopSketch) {
		return func(s *loopSketch) {
			s.repeat(s.Int(0), func(i, x ssa.ID) ssa.ID { return s.Binary(ssa.Add, x, term(s, i)) })
		}
	}
	sumOfElements := sum((*loopSketch).get)
	shift := func(by int64) func(*loopSketch) {
		return sum(func(s *loopSketch, i ssa.ID) ssa.ID { s.set(s.With(ssa.Add, i, by), s.get(i)); return s.Int(0) })
	}
	for _, test := range []struct {
		name, want string
		trips      float32
		failed     code.Reason
		build      func(*loopSketch)
	}{
		{"checks and polls leave a counted loop", "{Load}", few, 0, sumOfElements},
		{"a failed guess at the range is not repeated", "{Guard Load}", few, code.LoopRange, sumOfElements},
		{"a loop that proved long polls", "{Load Poll}", few, code.LoopLength, sumOfElements},
		{"a short loop is bounded by its array", "{Guard Load}", 2.5, 0, sumOfElements},
		{"an unknown index is checked", "{Load Guard Load}", few, 0, sum(func(s *loopSketch, i ssa.ID) ssa.ID { return s.get(s.get(i)) })},
		{"an invariant element is read once", "{}", few, 0, sum(func(s *loopSketch, _ ssa.ID) ssa.ID { return s.get(s.n) })},
		{"a volatile field is read each time", "{Load}", few, 0, sum(func(s *loopSketch, _ ssa.ID) ssa.ID { return s.load(field, ssa.Volatile) })},
		{"a load stays behind a check that stays", "{Guard Load}", few, code.LoopInvariant, sum(func(s *loopSketch, _ ssa.ID) ssa.ID {
			s.guard(ssa.If(s.object, ssa.Ne, s.Null()))
			return s.load(field, 0)
		})},
		{"also if its object was read at a fixed address", "{Guard Load}", few, code.LoopInvariant, sum(func(s *loopSketch, _ ssa.ID) ssa.ID {
			s.object = s.Emit(ssa.Value{Op: ssa.Load, Type: ssa.Ref, Kind: classfile.Reference, Flags: ssa.Immutable}, s.Int(4096), ssa.None)
			s.guard(ssa.If(s.object, ssa.Ne, s.Null()))
			return s.load(field, 0)
		})},
		{"or if it reads a record whose address may be zero", "{Guard Load}", few, code.LoopInvariant, sum(func(s *loopSketch, _ ssa.ID) ssa.ID {
			s.object = s.With(ssa.Xor, s.n, 64)
			s.guard(ssa.If(s.object, ssa.Ne, s.Int(0)))
			return s.load(field, ssa.Immutable)
		})},
		{"an invariant branch gets two loops", "{Store} {}", few, 0, sum(func(s *loopSketch, i ssa.ID) ssa.ID {
			holds, fails := s.fork(ssa.If(s.n, ssa.AnyBits, s.Int(1)))
			merge := s.NewBlock()
			s.Current = holds
			s.store(field, i)
			for _, s.Current = range []ssa.BlockID{holds, fails} {
				s.Goto(merge)
			}
			s.Current = merge
			return i
		})},
		{"a few trips need no loop", "", 3, 0, func(s *loopSketch) { s.limit = s.Int(3); sumOfElements(s) }},
		{"nor do as few as there always were", "", 3, 0, sumOfElements},
		{"unless that guess has failed", "{Load}", 3, code.LoopTrips, sumOfElements},
		{"a static field is read once", "{}", few, 0, sum(func(s *loopSketch, _ ssa.ID) ssa.ID {
			s.object = s.Constant(ssa.Ref, 8)
			return s.load(field, 0)
		})},
		{"an element that gathers a sum is read once", "{Store}", few, 0, sum(func(s *loopSketch, i ssa.ID) ssa.ID {
			s.set(s.n, s.Binary(ssa.Add, s.get(s.n), i))
			return i
		})},
		{"a long vector loop polls between strips", "{Load Poll} {Load* Poll} {Load*}", 100, code.LoopLength, sumOfElements},
		{"a sum is vectorised", "{Load*} {Load}", 100, 0, sumOfElements},
		{"a sum of floats keeps its order", "{Load Load Load Load} {Load}", 100, 0, func(s *loopSketch) {
			s.repeat(s.Floating(ssa.Float, 0), func(i, x ssa.ID) ssa.ID { return s.Binary(ssa.Add, x, s.Convert(ssa.Float, s.get(i))) })
		}},
		{"a store may be a vector ahead of a load", "{Load Store} {Load* Store*}", 15, 0, shift(8)},
		{"but not less", "{Load Store Load Store} {Load Store}", 15, 0, shift(7)},
	} {
		s := &loopSketch{sketch: newSketch(), trips: test.trips, guesses: ^(1 << test.failed)}
		s.limit = s.n
		test.build(s)
		o := Optimizer{Vectors: anyVectors{}}
		for _, pass := range Optimizing() {
			if o.Run(pass, s.Func); s.Check() != nil {
				t.Fatalf("%s: after %s: %v", test.name, pass.Name, s.Check())
			}
		}
		if got := s.summary(); got != test.want {
			t.Errorf("%s: got %s, want %s, in\n%s", test.name, got, test.want, s.Func)
		}
	}
}
