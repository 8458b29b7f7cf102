package regalloc

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// crampedMachine has five registers, and a Div that needs two particular ones.
func crampedMachine() *Machine {
	return &Machine{
		General: Bank{Allocatable: SetOf(0, 1, 2, 3, 4), Arguments: []Reg{1, 2}, Result: 0},
		Callee:  0, Scratch: 5,
		Needs: func(f *ssa.Func, id ssa.ID) Needs {
			if f.Value(id).Op == ssa.Div {
				return Needs{Clobbers: SetOf(0, 1), Result: SetOf(1)}
			}
			return Needs{Constants: 2, Memory: 2}
		},
	}
}

// generator makes a function of nested branches and loops over a set of variables.
type generator struct {
	ssa.Cursor
	*rand.Rand
	variables []ssa.ID
}

func (g *generator) operand() ssa.ID {
	if g.IntN(8) == 0 {
		return g.Constant(ssa.Ref, g.Int64N(4))
	}
	return g.variables[g.IntN(len(g.variables))]
}

func (g *generator) state() ssa.StateID {
	state := g.NewState(code.Position{}, 0, 0)
	g.Hold(0, g.operand())
	g.Hold(1, g.operand())
	return state
}

func (g *generator) statements(depth int) {
	for range 1 + g.IntN(5) {
		target := g.IntN(len(g.variables))
		switch choice := g.IntN(8); {
		case choice == 0 && depth > 0:
			g.conditional(depth - 1)
		case choice == 1 && depth > 0:
			g.loop(depth - 1)
		case choice == 2:
			g.variables[target] = g.Emit(ssa.Value{Op: ssa.Call, Type: ssa.Ref, State: g.state()}, g.operand(), g.operand(), g.operand(), g.operand())
		case choice == 3:
			g.variables[target] = g.operand()
		case choice == 4:
			g.Emit(ssa.Value{Op: ssa.Poll, State: g.state()})
		default:
			g.variables[target] = g.Emit(ssa.Value{Op: []ssa.Op{ssa.Add, ssa.Div}[choice%2], Type: ssa.Ref}, g.operand(), g.operand())
		}
	}
}

func (g *generator) conditional(depth int) {
	left, right := g.Fork(ssa.Value{Op: ssa.Branch}, g.operand(), g.operand())
	g.Block(left).Cold = g.IntN(4) == 0
	before, merge := g.variables, g.NewBlock()
	var arms [2][]ssa.ID
	for i, arm := range []ssa.BlockID{left, right} {
		g.Current, g.variables = arm, slices.Clone(before)
		g.statements(depth)
		g.Goto(merge)
		arms[i] = g.variables
	}
	g.Current = merge
	for i := range g.variables {
		if arms[0][i] != arms[1][i] {
			g.variables[i] = g.Emit(ssa.Value{Op: ssa.Phi, Type: ssa.Ref}, arms[0][i], arms[1][i])
		}
	}
}

func (g *generator) loop(depth int) {
	header := g.NewBlock()
	g.Goto(header)
	g.Current = header
	for i := range g.IntN(len(g.variables)) {
		g.variables[i] = g.Emit(ssa.Value{Op: ssa.Phi, Type: ssa.Ref}, g.variables[i])
	}
	atHeader := slices.Clone(g.variables)
	body, exit := g.Fork(ssa.Value{Op: ssa.Branch}, g.operand(), g.operand())
	g.Current = body
	g.statements(depth)
	for i, phi := range g.Phis(header) {
		g.AddArg(phi, g.variables[i])
	}
	g.Goto(header)
	g.Current, g.variables = exit, atHeader
}

// simulator follows one path through allocated code. Each result is a fresh token, which must be where it is wanted.
type simulator struct {
	*testing.T
	*Allocator
	tokens map[ssa.ID]int
	places map[Loc]int
	last   int
}

func (s *simulator) tokenOf(id ssa.ID) int {
	if s.f.IsConstant(id) {
		return -int(id)
	}
	return s.tokens[id]
}

func (s *simulator) read(l Loc) int {
	if l.Kind == Constant {
		return -int(l.Index)
	}
	return s.places[l]
}

func (s *simulator) expect(user ssa.ID, ids []ssa.ID, places []Loc) {
	for i, id := range ids {
		if s.read(places[i]) != s.tokenOf(id) {
			s.Fatalf("%s does not find v%d in %v:\n%s", s.f.Describe(user), id, places[i], s.f)
		}
	}
}

func (s *simulator) define(id ssa.ID, l Loc) {
	s.last++
	s.tokens[id], s.places[l] = s.last, s.last
}

func (s *simulator) execute(id ssa.ID) {
	v, step := s.f.Value(id), s.Step(id)
	for _, m := range s.MovesBefore(id) {
		s.places[m.To] = s.read(m.From)
	}
	if v.Op == ssa.Phi || v.Op == ssa.Param {
		return
	}
	s.expect(id, s.f.Args(id), s.Operands(id))
	if v.Op.IsSafepoint() { // as a collection would, spoil every reference that is not reported
		maps.DeleteFunc(s.places, func(l Loc, _ int) bool {
			if l.Kind == Register {
				return v.Op == ssa.Call || !step.refRegs.has(l.Reg())
			}
			return !slices.Contains(s.snapshots[step.refSlots.start:step.refSlots.end], l)
		})
		for _, l := range s.snapshots[step.refSlots.start:step.refSlots.end] {
			if s.places[l] == 0 {
				s.Fatalf("%s reports %v, which is stale:\n%s", s.f.Describe(id), l, s.f)
			}
		}
		s.expect(id, s.f.In(s.f.States[v.State].Values), s.snapshots[step.state.start:step.state.end])
	}
	for r := range s.Machine.Needs(s.f, id).Clobbers.All() {
		delete(s.places, In(r))
	}
	if v.Type != ssa.Void {
		s.define(id, In(step.Result))
	}
}

func (s *simulator) run(random *rand.Rand, params []ssa.ID) {
	for _, param := range params {
		l := s.incomingLoc(param)
		if l.Kind == Frame {
			l.Index += s.FrameWords + 1
		}
		s.define(param, l)
	}
	for b := ssa.Entry; ; {
		for _, id := range s.f.Block(b).Values {
			s.execute(id)
		}
		succs := s.f.Block(b).Succs
		if len(succs) == 0 {
			return
		}
		arriving := map[ssa.ID]int{}
		for phi, arg := range s.phiArgs(b) {
			arriving[phi] = s.tokenOf(arg)
		}
		maps.Copy(s.tokens, arriving)
		b = succs[random.IntN(len(succs))]
	}
}

func TestEveryUseFindsItsValue(t *testing.T) {
	allocator := &Allocator{Machine: crampedMachine()}
	f := new(ssa.Func)
	for seed := range uint64(1500) {
		f.Reset()
		g := &generator{Cursor: ssa.Cursor{Func: f, Current: ssa.Entry}, Rand: rand.New(rand.NewPCG(seed, 0))}
		for i := range 2 + g.Int64N(8) {
			g.variables = append(g.variables, g.Emit(ssa.Value{Op: ssa.Param, Type: ssa.Ref, Aux: i}))
		}
		params := slices.Clone(g.variables)
		g.statements(3)
		g.loop(2)
		g.Emit(ssa.Value{Op: ssa.Return}, g.operand())
		if f.Analyze(); f.Check() != nil {
			t.Fatal(f.Check())
		}
		allocator.Allocate(f)
		for range 6 {
			(&simulator{T: t, Allocator: allocator, tokens: map[ssa.ID]int{}, places: map[Loc]int{}}).run(g.Rand, params)
		}
	}
}

func TestLoopIsFreeOfSpills(t *testing.T) {
	c := ssa.Cursor{Func: new(ssa.Func), Current: ssa.Entry}
	c.Reset()
	var params []ssa.ID // more than there are registers, and live throughout
	for i := range int64(8) {
		params = append(params, c.Emit(ssa.Value{Op: ssa.Param, Type: ssa.Int, Aux: i}))
	}
	header := c.NewBlock()
	c.Goto(header)
	c.Current = header
	i := c.Emit(ssa.Value{Op: ssa.Phi, Type: ssa.Int}, params[0])
	body, exit := c.Fork(ssa.Value{Op: ssa.Branch}, params[7], i)
	c.Current = body
	c.AddArg(i, c.Binary(ssa.Add, i, params[6]))
	c.Goto(header)
	c.Current = exit
	c.Emit(ssa.Value{Op: ssa.Call, State: c.NewState(code.Position{}, 0, 0)}, params...)
	c.Emit(ssa.Value{Op: ssa.Return})
	c.Analyze()

	allocator := &Allocator{Machine: crampedMachine()}
	allocator.Allocate(c.Func)
	for _, id := range slices.Concat(c.Block(header).Values[1:], c.Block(body).Values) {
		if len(allocator.MovesBefore(id)) > 0 || slices.ContainsFunc(allocator.Operands(id), func(l Loc) bool { return l.Kind != Register }) {
			t.Errorf("%s has moves %v and operands %v", c.Describe(id), allocator.MovesBefore(id), allocator.Operands(id))
		}
	}
}
