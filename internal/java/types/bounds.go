package types

import "slices"

// InferenceVar stands for a type that is being inferred (JLS 18.1.1). The relations between types add its bounds,
// and each bound is incorporated (JLS 18.3) as it is added.
type InferenceVar struct {
	Param  *TypeVar
	Inst   Type // nil until resolved
	Throws bool // it appears in a throws clause
	// Unchecked is set, and never undone, once two of its bounds have agreed only by an unchecked conversion.
	Unchecked bool

	solver   *Solver
	bounds   [3][]Type
	declared int // how many of the upper bounds come from the declaration
}

type relation uint8

const (
	equal relation = iota
	lower
	upper
)

func (*InferenceVar) isType() {}

// Solver makes inference variables, and keeps a trail of their changes so that an attempt can be undone.
type Solver struct {
	u     *Universe
	trail []change
	depth int
	// captures gives a bound the same capture whichever variable it is compared through.
	captures map[*ClassType]Type
	// Conflict is the last contradiction among the bounds of a variable.
	Conflict *Conflict
}

// Conflict is a variable with the bounds that it had when they contradicted each other.
type Conflict struct {
	Var    *InferenceVar
	bounds [3][]Type // in javac's order
	kinds  [2]relation
	inst   Type // if set, what does not meet the bounds of the second kind
}

// conflict notes a contradiction between two kinds of bound, unless it follows from one already noted.
func (v *InferenceVar) conflict(a, b relation) {
	if v.solver.Conflict != nil {
		return
	}
	c := &Conflict{Var: v, kinds: [2]relation{a, b}, inst: v.Inst}
	for r, bounds := range v.bounds {
		declared := 0
		if relation(r) == upper {
			declared = min(v.declared, len(bounds))
		}
		c.bounds[r] = slices.Concat(bounds[declared:], bounds[:declared])
		slices.Reverse(c.bounds[r][:len(bounds)-declared])
	}
	v.solver.Conflict = c
}

// Explain returns javac's words for the conflict, as a format for Sprintf and its arguments.
func (c *Conflict) Explain() (format string, args []any) {
	names := [...]string{"equality constraints", "lower bounds", "upper bounds"}
	switch a, b := c.kinds[0], c.kinds[1]; {
	case c.inst != nil:
		name := [...]string{"equality constraint(s)", "lower bound(s)", "upper bound(s)"}[b]
		return "inferred type does not conform to " + name + "\n    inferred: %s\n    " + name + ": %s", []any{c.inst, c.bounds[b]}
	case a == b:
		return "inference variable %s has incompatible " + names[a] + " %s", []any{c.Var.Param, c.bounds[a]}
	default:
		a, b = min(a, b), max(a, b)
		return "inference variable %s has incompatible bounds\n    " + names[a] + ": %s\n    " + names[b] + ": %s",
			[]any{c.Var.Param, c.bounds[a], c.bounds[b]}
	}
}

// change is a bound that was added or, if inst is set, an instantiation.
type change struct {
	v        *InferenceVar
	relation relation
	inst     bool
}

// NewSolver returns a solver for one goroutine.
func NewSolver(u *Universe) *Solver { return &Solver{u: u} }

// Mark returns the point to which Undo goes back.
func (s *Solver) Mark() int { return len(s.trail) }

// Undo takes back every bound and instantiation since mark.
func (s *Solver) Undo(mark int) {
	for _, c := range slices.Backward(s.trail[mark:]) {
		if bounds := &c.v.bounds[c.relation]; c.inst {
			c.v.Inst = nil
		} else {
			*bounds = (*bounds)[:len(*bounds)-1]
		}
	}
	s.trail = s.trail[:mark]
}

// Forget drops the trail. No inference may be in progress.
func (s *Solver) Forget() { s.trail, s.captures = s.trail[:0], nil }

// Fresh makes a variable for each type parameter, with the declared bounds as outer sees them (JLS 18.1.3).
// It returns them, and outer extended to replace the parameters by them.
func (s *Solver) Fresh(params []*TypeVar, outer Subst) ([]Type, Subst) {
	store, vars := make([]InferenceVar, len(params)), make([]Type, len(params))
	for i, param := range params {
		store[i] = InferenceVar{Param: param, solver: s}
		vars[i] = &store[i]
	}
	subst := outer.With(params, vars)
	for i, param := range params {
		if !isObject(param.Bound) {
			for _, bound := range Components(param.Bound) {
				store[i].bound(upper, subst.Apply(bound))
			}
		}
		store[i].declared = len(store[i].bounds[upper])
	}
	return vars, subst
}

// solved looks through a resolved inference variable.
func solved(t Type) Type {
	if v, ok := t.(*InferenceVar); ok && v.Inst != nil {
		return v.Inst
	}
	return t
}

// IsProper reports whether t mentions no unresolved inference variable.
func IsProper(t Type) bool { return !anyFree(t, func(*InferenceVar) bool { return true }, 0) }

// FreeVars adds the unresolved inference variables of t to a set.
func FreeVars(set []*InferenceVar, t Type) []*InferenceVar {
	anyFree(t, func(v *InferenceVar) bool {
		if !slices.Contains(set, v) {
			set = append(set, v)
		}
		return false
	}, 0)
	return set
}

// anyFree also looks into the bounds of variables captured from types under inference, which may be cyclic.
func anyFree(t Type, match func(*InferenceVar) bool, depth int) bool {
	return Mentions(t, func(t Type) bool {
		switch t := t.(type) {
		case *InferenceVar:
			return t.Inst == nil && match(t)
		case *TypeVar:
			return t.open && depth < 3 && (anyFree(t.Bound, match, depth+1) || t.Lower != nil && anyFree(t.Lower, match, depth+1))
		}
		return false
	})
}

// Instantiate replaces the resolved inference variables in t by their instantiations.
func (u *Universe) Instantiate(t Type) Type {
	switch t := t.(type) {
	case Basic:
		return t
	case *InferenceVar:
		return solved(t)
	case *TypeVar:
		if t.open && IsProper(t) {
			t.open = false
			t.Bound = u.Instantiate(t.Bound)
			if glb := u.Glb(t.Bound); glb != Invalid {
				t.Bound = glb
			}
			if t.Lower != nil {
				t.Lower = u.Instantiate(t.Lower)
			}
		}
		return t
	}
	return mapParts(t, u.Instantiate)
}

// bound adds a bound, and reports whether the bound set still holds.
func (v *InferenceVar) bound(r relation, t Type) bool {
	s := v.solver
	if r == upper && isObject(t) || slices.ContainsFunc(v.bounds[r], func(have Type) bool { return Identical(have, t) }) {
		return true
	}
	if s.depth > maxDepth {
		return true
	}
	v.bounds[r] = append(v.bounds[r], t)
	s.trail = append(s.trail, change{v: v, relation: r})
	if s.depth++; s.depth == 1 {
		s.Conflict = nil
	}
	ok := v.incorporate(r, t)
	if other, is := t.(*InferenceVar); is && ok && other.Inst == nil {
		ok = other.bound([...]relation{equal, upper, lower}[r], v)
	}
	s.depth--
	return ok
}

// incorporate checks a new bound against the others (JLS 18.3.1).
func (v *InferenceVar) incorporate(r relation, t Type) bool {
	s, bounds := v.solver, v.bounds
	for other := range bounds {
		for _, b := range bounds[other] {
			ok := true
			switch other := relation(other); {
			case b == t:
			case r == equal && other == equal:
				ok = s.u.IsSame(b, t)
			case r == upper && other == upper:
				ok = s.sameParameterizations(b, t)
			case r == other:
			case r == lower || other == upper:
				ok = v.below(t, b)
			default:
				ok = v.below(b, t)
			}
			if !ok {
				v.conflict(r, relation(other))
				return false
			}
		}
	}
	return true
}

// below relates two bounds. As in javac, an unchecked conversion will do.
func (v *InferenceVar) below(low, high Type) bool {
	s := v.solver
	if low, high = solved(low), solved(high); s.u.IsUnchecked(low, high) {
		v.Unchecked = true
		return true
	}
	c, ok := low.(*ClassType)
	if !ok || !c.HasWildcards() || ClassOf(high) == nil || !IsGeneric(high) || hasCaptureOf(high, c) {
		return s.u.IsSubtype(low, high)
	}
	if s.captures == nil {
		s.captures = map[*ClassType]Type{}
	}
	if s.captures[c] == nil {
		s.captures[c] = s.u.capture(c)
	}
	return Identical(low, high) || s.u.IsSubtype(s.captures[c], high)
}

// hasCaptureOf reports whether an argument of t has come to be a capture of one of the wildcards of other. No value of
// type other need have that capture.
func hasCaptureOf(t Type, other *ClassType) bool {
	c, ok := t.(*ClassType)
	return ok && slices.ContainsFunc(c.Args, func(arg Type) bool {
		v, ok := solved(arg).(*TypeVar)
		return ok && v.Wildcard != nil && slices.Contains(other.Args, Type(v.Wildcard))
	})
}

// sameParameterizations equates the type arguments that two upper bounds give to the nearest classes that both extend.
func (s *Solver) sameParameterizations(a, b Type) bool {
	for _, c := range s.u.minimalCandidates([]Type{solved(a), solved(b)}) {
		x, y := s.u.AsSuper(a, c), s.u.AsSuper(b, c)
		for i := range min(len(x.Args), len(y.Args)) {
			_, xWild := x.Args[i].(*Wildcard)
			_, yWild := y.Args[i].(*Wildcard)
			if !xWild && !yWild && !s.u.IsSame(x.Args[i], y.Args[i]) {
				return false
			}
		}
	}
	return true
}

// NeedsEagerResolution reports whether a variable that is a method's return type must be resolved before it is
// compared with the target (JLS 18.5.2.1).
func (v *InferenceVar) NeedsEagerResolution(target Type) bool {
	u := v.solver.u
	if IsPrimitive(target) {
		return slices.ContainsFunc(slices.Concat(v.bounds[:]...), func(b Type) bool { return IsPrimitive(u.Unbox(solved(b))) })
	}
	known := v.LowerBounds()
	if slices.ContainsFunc(known, func(b Type) bool { return u.IsUnchecked(b, target) }) {
		return true
	}
	if c, ok := target.(*ClassType); ok && c.HasWildcards() {
		return false
	}
	for i, b := range known {
		if c, ok := solved(b).(*ClassType); ok && c.HasWildcards() {
			return true
		}
		for _, other := range known[max(i+1, len(v.bounds[equal])):] {
			if i >= len(v.bounds[equal]) && IsProper(b) && IsProper(other) && u.differentParameterizations(b, other) {
				return true
			}
		}
	}
	return false
}

func (u *Universe) differentParameterizations(a, b Type) bool {
	return slices.ContainsFunc(u.minimalCandidates([]Type{solved(a), solved(b)}), func(c *Class) bool {
		return !Identical(u.AsSuper(a, c), u.AsSuper(b, c))
	})
}

// LowerBounds returns the types that the variable is so far known to be above or equal to.
func (v *InferenceVar) LowerBounds() []Type { return slices.Concat(v.bounds[equal], v.bounds[lower]) }

// IsDetermined reports whether the variable is known to equal a proper type.
func (v *InferenceVar) IsDetermined() bool { return slices.ContainsFunc(v.bounds[equal], IsProper) }
