package types

import (
	"cmp"
	"slices"
)

// Dependencies returns the unresolved variables that the given ones reach through their bounds, themselves first.
func Dependencies(vars ...*InferenceVar) []*InferenceVar {
	reached := slices.Clone(vars)
	for i := 0; i < len(reached); i++ {
		for _, bounds := range reached[i].bounds {
			for _, b := range bounds {
				reached = FreeVars(reached, b)
			}
		}
	}
	return reached
}

// Resolve instantiates v, and first the variables that it depends on (JLS 18.4).
func (s *Solver) Resolve(v *InferenceVar) bool {
	for v.Inst == nil {
		if !s.ResolveStep(v) {
			return false
		}
	}
	return true
}

// ResolveStep instantiates one group of mutually dependent variables that v depends on, and that need no others.
func (s *Solver) ResolveStep(v *InferenceVar) bool {
	group := Dependencies(v)
	for i := len(group) - 1; i > 0; i-- {
		if smaller := Dependencies(group[i]); len(smaller) < len(group) {
			group, i = smaller, len(smaller)
		} else if len(group) > 32 {
			break // A group this large is nearly always one cycle, and proving so is quadratic.
		}
	}
	mark := s.Mark()
	s.Conflict = nil
	if s.resolveByBounds(group) {
		return true
	}
	conflict := s.Conflict
	s.Undo(mark)
	if s.resolveByFreshVars(group) {
		return true
	}
	s.Conflict = conflict
	return false
}

// resolveByBounds follows javac's order: equality bounds, then lower bounds, and upper bounds only when nothing
// else applies to any variable of the group.
func (s *Solver) resolveByBounds(group []*InferenceVar) bool {
	candidates := make([]Type, len(group))
	for r := equal; r <= upper; r++ {
		progress, done := false, true
		for i, v := range group {
			if candidates[i] = nil; v.Inst == nil {
				candidates[i], done = s.candidate(v, r), false
				progress = progress || candidates[i] != nil
			}
		}
		if done {
			return true
		}
		if progress {
			return s.instantiate(group, candidates) && s.resolveByBounds(group)
		}
	}
	return false
}

func (s *Solver) properBounds(v *InferenceVar, r relation) (proper []Type) {
	for _, b := range v.bounds[r] {
		if IsProper(b) {
			proper = append(proper, s.u.Instantiate(b))
		}
	}
	return proper
}

// candidate returns the instantiation that v's proper bounds of one kind suggest, or nil.
func (s *Solver) candidate(v *InferenceVar, r relation) Type {
	u, proper := s.u, s.properBounds(v, r)
	switch {
	case r == upper && v.Throws && all(proper, func(b Type) bool { return u.IsSubtype(u.RuntimeException, b) }):
		return u.RuntimeException
	case r == upper && len(proper) == 0 && (v.declared == 0 || len(v.bounds[upper]) == 0):
		return u.Object
	case len(proper) == 0:
		return nil
	case len(proper) == 1 || r == equal:
		return proper[0]
	case r == lower:
		return u.Lub(proper...)
	}
	if glb := u.Glb(proper...); glb != Invalid {
		return glb
	}
	v.conflict(upper, upper)
	return proper[0] // which the other bounds will reject
}

// instantiate sets the variables that have a candidate, and then checks each against its bounds.
func (s *Solver) instantiate(group []*InferenceVar, candidates []Type) bool {
	for i, v := range group {
		if candidates[i] != nil {
			v.Inst = candidates[i]
			s.trail = append(s.trail, change{v: v, inst: true})
		}
	}
	for i, v := range group {
		if candidates[i] != nil && !v.incorporate(equal, v.Inst) {
			return false
		}
	}
	return true
}

// resolveByFreshVars is the second attempt of JLS 18.4, for variables whose bounds mention each other.
func (s *Solver) resolveByFreshVars(group []*InferenceVar) bool {
	candidates, unknown := make([]Type, len(group)), &Wildcard{}
	for i, v := range group {
		if all(v.bounds[upper], IsProper) {
			candidates[i] = s.candidate(v, upper)
		} else {
			candidates[i] = &TypeVar{Name: v.Param.Name, Bound: s.u.Object, Wildcard: unknown}
		}
	}
	for i, v := range group {
		v.Inst = candidates[i]
	}
	for _, v := range group {
		if fresh, ok := v.Inst.(*TypeVar); ok && fresh.Wildcard == unknown {
			bounds := slices.DeleteFunc(s.properBounds(v, upper), func(b Type) bool { return reaches(b, fresh) })
			if glb := s.u.Glb(bounds...); glb != Invalid {
				fresh.Bound = glb
			}
		}
	}
	return s.instantiate(group, candidates)
}

// InferSubtype returns the parameterization of class c that an instance of it must have if it is also of type t
// (JLS 18.5.5), or nil if there is none. An argument that t does not determine is a wildcard.
func (u *Universe) InferSubtype(t Type, c *Class) *ClassType {
	if len(c.TypeParams) == 0 {
		return c.Raw()
	}
	args := make([]Type, len(c.TypeParams))
	for _, part := range Components(UpperBound(t)) {
		known, ok := UpperBound(part).(*ClassType)
		if !ok {
			continue
		}
		if super := u.AsSuper(c.This, known.Class()); super != nil && !matchParameters(super, known, c.TypeParams, args) {
			return nil
		}
	}
	for i, arg := range args {
		if arg == nil {
			args[i] = &Wildcard{}
		}
	}
	return c.Parameterize(c.This.Outer, args...)
}

// InferFunctional returns the parameterization of a functional interface type with wildcards that the parameter
// types of an explicitly typed lambda imply (JLS 18.5.3), or nil if there is none.
func (u *Universe) InferFunctional(target Type, params []Type) Type {
	if _, both := target.(*Intersection); both {
		return mapParts(target, func(part Type) Type { return cmp.Or(u.InferFunctional(part, params), part) })
	}
	t, ok := target.(*ClassType)
	if !ok || !t.HasWildcards() {
		return target
	}
	c := t.Class()
	m, declared := u.FunctionType(c.This)
	if m == nil || len(declared.Params) != len(params) || len(t.Args) != len(c.TypeParams) {
		return target
	}
	args := make([]Type, len(t.Args))
	for i, param := range params {
		if !matchParameters(declared.Params[i], param, c.TypeParams, args) && !IsErroneous(param) {
			return nil
		}
	}
	for i, arg := range t.Args {
		if _, wild := arg.(*Wildcard); !wild || args[i] == nil || IsPrimitive(args[i]) {
			args[i] = arg
		}
	}
	return c.Parameterize(t.Outer, args...)
}

// matchParameters finds the args that make pattern, which mentions params, agree with t.
func matchParameters(pattern, t Type, params []*TypeVar, args []Type) bool {
	if v, ok := pattern.(*TypeVar); ok {
		if i := slices.Index(params, v); i >= 0 {
			if _, wild := args[i].(*Wildcard); args[i] == nil || wild || IsCaptured(args[i]) {
				args[i] = t
			}
			return true
		}
	}
	_, wild := t.(*Wildcard)
	return !MentionsAny(pattern, params) || sameStructure(pattern, t, func(p, t Type) bool { return matchParameters(p, t, params, args) }) ||
		wild || vague(t) || Erasure(pattern) == t
}
