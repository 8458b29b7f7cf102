package opt

import (
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// sketch builds a function of an object and an int.
type sketch struct {
	ssa.Cursor
	object, n ssa.ID
}

func newSketch() *sketch {
	s := &sketch{Cursor: ssa.Cursor{Func: new(ssa.Func), Current: ssa.Entry}}
	s.Reset()
	s.object, s.n = s.Emit(ssa.Value{Op: ssa.Param, Type: ssa.Ref}), s.Emit(ssa.Value{Op: ssa.Param, Type: ssa.Int, Aux: 1})
	return s
}

func (s *sketch) state() ssa.StateID { return s.NewState(code.Position{}, 0, 0) }

func (s *sketch) guard(t ssa.Test) {
	v := t.Value(ssa.Guard, ssa.Void)
	v.State = s.state()
	s.Emit(v, t.X, t.Y)
}

func (s *sketch) fork(t ssa.Test) (holds, fails ssa.BlockID) {
	return s.ForkOn(t)
}

func (s *sketch) load(offset int64, flags ssa.Flags) ssa.ID {
	return s.Emit(ssa.Value{Op: ssa.Load, Type: ssa.Int, Kind: classfile.Int, Aux: offset, Flags: flags}, s.object, ssa.None)
}

func (s *sketch) store(offset int64, x ssa.ID) {
	s.Emit(ssa.Value{Op: ssa.Store, Kind: classfile.Int, Aux: offset}, s.object, ssa.None, x)
}

func (s *sketch) ret(x ssa.ID) { s.Emit(ssa.Value{Op: ssa.Return}, x) }

// either returns a phi of two values, chosen by a test.
func (s *sketch) either(t ssa.Test, ifTrue, ifFalse ssa.ID) ssa.ID {
	holds, fails := s.fork(t)
	merge := s.NewBlock()
	for _, s.Current = range []ssa.BlockID{holds, fails} {
		s.Goto(merge)
	}
	s.Current = merge
	return s.Emit(ssa.Value{Op: ssa.Phi, Type: ssa.Int}, ifTrue, ifFalse)
}

// count builds a loop that steps an index from start while it is below the object's length.
func (s *sketch) count(start ssa.ID, step int64, body func(i, length ssa.ID)) {
	length, header := s.load(heap.LengthOffset, ssa.Immutable), s.NewBlock()
	s.Goto(header)
	s.Current = header
	i := s.Emit(ssa.Value{Op: ssa.Phi, Type: ssa.Int}, start)
	inside, exit := s.fork(ssa.If(i, ssa.Lt, length))
	s.Current = inside
	body(i, length)
	s.AddArg(i, s.With(ssa.Add, i, step))
	s.Goto(header)
	s.Current = exit
	s.ret(i)
}

func TestBaselinePasses(t *testing.T) {
	checkIndex := func(s *sketch) func(i, length ssa.ID) {
		return func(i, length ssa.ID) { s.guard(ssa.If(i, ssa.Below, length)) }
	}
	checkPasses(t, Baseline(), []example{
		{"a branch settles a later guard", "Branch Return Guard Return", func(s *sketch) {
			test := ssa.If(s.object, ssa.Ne, s.Null())
			holds, fails := s.fork(test)
			for _, s.Current = range []ssa.BlockID{holds, fails} {
				s.guard(test)
				s.ret(s.n)
			}
		}},
		{"loads survive stores to other fields", "Load Store Add Add Return", func(s *sketch) {
			first := s.load(12, 0)
			s.store(16, s.n)
			s.ret(s.Binary(ssa.Add, s.Binary(ssa.Add, first, s.load(12, 0)), s.load(16, 0)))
		}},
		{"loads do not survive a volatile one", "Load Load Load Add Return", func(s *sketch) {
			first := s.load(12, 0)
			s.load(16, ssa.Volatile)
			s.ret(s.Binary(ssa.Add, first, s.load(12, 0)))
		}},
		{"a loop carries what it stores", "Store Load Phi Phi Branch Add Store Add Return", func(s *sketch) {
			s.store(12, s.n)
			s.count(s.Int(0), 1, func(i, _ ssa.ID) { s.store(12, s.Binary(ssa.Add, s.load(12, 0), i)) })
		}},
		{"counting up from zero stays in bounds", "Load Phi Branch Add Return", func(s *sketch) { s.count(s.Int(0), 1, checkIndex(s)) }},
		{"a longer step may overflow", "Load Phi Branch Guard Add Return", func(s *sketch) { s.count(s.Int(0), 2, checkIndex(s)) }},
		{"an unknown start may be negative", "Load Phi Branch Guard Add Return", func(s *sketch) { s.count(s.n, 1, checkIndex(s)) }},
		{"a choice of values needs no branch", "Select Return", func(s *sketch) {
			s.ret(s.either(ssa.If(s.n, ssa.Lt, s.Int(9)), s.n, s.Int(9)))
		}},
		{"a predicate's result is never made", "Branch Return Return", func(s *sketch) {
			holds, fails := s.fork(ssa.If(s.either(ssa.If(s.n, ssa.Lt, s.Int(9)), s.Int(1), s.Int(0)), ssa.Ne, s.Int(0)))
			for _, s.Current = range []ssa.BlockID{holds, fails} {
				s.ret(s.n)
			}
		}},
	})
}

type example struct {
	name, want string // the operations that are left, without parameters and jumps
	build      func(*sketch)
}

func checkPasses(t *testing.T, passes []Pass, examples []example) {
	t.Helper()
	for _, test := range examples {
		s := newSketch()
		test.build(s)
		o := Optimizer{Classes: shapes{}}
		for _, pass := range passes {
			if o.Run(pass, s.Func); s.Check() != nil {
				t.Fatalf("%s: after %s: %v", test.name, pass.Name, s.Check())
			}
		}
		var left []string
		for _, b := range s.Order {
			for _, id := range s.Block(b).Values {
				if op := s.Value(id).Op; op != ssa.Param && op != ssa.Jump {
					left = append(left, op.String())
				}
			}
		}
		if got := strings.Join(left, " "); got != test.want {
			t.Errorf("%s: got %s, want %s, in\n%s", test.name, got, test.want, s.Func)
		}
	}
}
