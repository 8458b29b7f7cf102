package loops

import "github.com/bromo-vm/bromo/internal/jit/ssa"

// reduction is a phi that only gathers numbers, by an operation that may take them in any order. Floating-point sums
// are not among them, since their rounding depends on the order.
type reduction struct {
	op ssa.Op // Add, And, Or, Xor, Min, Max, FloatMin or FloatMax
	// factor is what each iteration multiplies a sum by. It is not one in a polynomial hash.
	factor int64
}

// partial is a value on the way from the phi of a reduction to its next value.
type partial struct {
	phi    ssa.ID
	factor int64
}

// findReductions returns the phis that are not linear, if each is a reduction.
func (s *counted) findReductions() (map[ssa.ID]reduction, bool) {
	reductions, partials := map[ssa.ID]reduction{}, map[ssa.ID]partial{}
	for _, phi := range s.Phis(s.header) {
		if s.TypeOf(phi) == ssa.Ref {
			return nil, false
		}
		if !s.isLinear(phi) {
			reductions[phi], partials[phi] = reduction{}, partial{phi, 1}
		}
	}
	for _, id := range s.body {
		phi := ssa.None
		for _, arg := range s.Args(id) {
			if p := partials[arg].phi; p != ssa.None && phi != ssa.None && p != phi {
				return nil, false
			} else if p != ssa.None {
				phi = p
			}
		}
		if phi == ssa.None {
			continue
		}
		op, factor, ok := s.gathers(id, partials)
		if earlier := reductions[phi].op; !ok || op != earlier && op != ssa.Select && earlier != ssa.Invalid {
			return nil, false
		}
		if partials[id] = (partial{phi, factor}); op != ssa.Select {
			reductions[phi] = reduction{op: op}
		}
	}
	for phi, r := range reductions {
		last := partials[s.next(phi)]
		if last.phi != phi || r.op == ssa.Invalid {
			return nil, false
		}
		reductions[phi] = reduction{r.op, last.factor}
	}
	return reductions, true
}

// gathers returns the kind of reduction that a value with partial results among its arguments belongs to, or Select if
// it only chooses between two of them.
func (s *counted) gathers(id ssa.ID, partials map[ssa.ID]partial) (op ssa.Op, factor int64, ok bool) {
	args := s.Args(id)
	if len(args) < 2 {
		return op, 0, false
	}
	x, y := partials[args[0]], partials[args[1]]
	onlyOne := x.phi != y.phi
	n, isConstant := s.ConstantBits(args[1])
	if op = s.Value(id).Op; s.TypeOf(id).IsFloating() {
		return op, 1, onlyOne && (op == ssa.FloatMin || op == ssa.FloatMax)
	}
	switch op {
	case ssa.Add:
		return ssa.Add, x.factor + y.factor, true
	case ssa.Sub:
		return ssa.Add, x.factor - y.factor, true
	case ssa.Mul:
		return ssa.Add, x.factor * n, isConstant
	case ssa.Shl:
		return ssa.Add, x.factor << (n & (s.TypeOf(id).Bits() - 1)), isConstant
	case ssa.And, ssa.Or, ssa.Xor:
		return op, 1, onlyOne
	case ssa.Select:
		if extreme := s.Extreme(id); extreme != ssa.Invalid {
			return extreme, 1, onlyOne
		}
		return op, partials[args[2]].factor, x.phi == ssa.None && y.phi == ssa.None && partials[args[2]] == partials[args[3]]
	}
	return op, 0, false
}
