package bromo

import (
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// choice is the overload for some types of argument.
type choice struct {
	*operation
	// spread says that the last arguments go in an array.
	spread bool

	onInstance bool
	types      []argumentType
}

// maxChoices bounds how many are remembered for one name.
const maxChoices = 64

// choose returns the most specific method that is applicable (JLS 15.12.2).
func (t *thread) choose(class *vm.Class, name string, onInstance bool, types []argumentType) (*choice, error) {
	cache := &stateOf(class).choices
	known := cache.get(name)
	for _, c := range known {
		if c.onInstance == onInstance && slices.Equal(c.types, types) {
			return c, nil
		}
	}
	c := &choice{onInstance: onInstance, types: slices.Clone(types)}
	if err := t.decide(c, class, name); err != nil {
		return nil, err
	}
	if len(known) == maxChoices {
		known = known[1:]
	}
	cache.put(name, append(slices.Clip(known), c))
	return c, nil
}

func (t *thread) decide(c *choice, class *vm.Class, name string) error {
	methods := methodsNamed(class, name)
	if len(methods) == 0 || c.onInstance && methods[0].IsConstructor() {
		return noMethod(class, name)
	}
	var public, all []*operation
	for _, m := range methods {
		if !c.onInstance && !m.IsStatic() && !m.IsConstructor() {
			continue
		}
		op, err := t.operationOf(m)
		if all = append(all, op); err != nil {
			return err
		} else if m.Access.Has(classfile.AccPublic) {
			public = append(public, op)
		}
	}
	if len(all) == 0 {
		return noMember("%s.%s is not static", class, name)
	}
	phases := [...]struct {
		worst  fit
		spread bool
	}{{strict, false}, {loose, false}, {loose, true}, {lenient, false}, {lenient, true}}
	for _, candidates := range [...][]*operation{public, all} {
		for _, phase := range phases {
			c.spread = phase.spread
			applicable := slices.DeleteFunc(slices.Clone(candidates), func(op *operation) bool { return t.worstFit(c, op) > phase.worst })
			if len(applicable) != 0 {
				return c.takeMostSpecific(applicable)
			}
		}
	}
	return noMember("%s has no %s for %s, only %s", class, name, c.spellTypes(), spellAll(methods))
}

func (c *choice) spellTypes() string {
	names := make([]string, len(c.types))
	for i, typ := range c.types {
		names[i] = typ.String()
	}
	return "(" + strings.Join(names, ", ") + ")"
}

func (op *operation) declared() []javaType {
	if op.hasReceiver {
		return op.params[1:]
	}
	return op.params
}

// param returns the type of parameter i, or with spread that of the i'th variable arity parameter (JLS 15.12.2.4).
func (op *operation) param(i int, spread bool) javaType {
	params := op.declared()
	if last := len(params) - 1; spread && i >= last {
		return typeOfClass(params[last].class.Element)
	}
	return params[i]
}

func (t *thread) worstFit(c *choice, op *operation) (worst fit) {
	params := op.declared()
	if last := len(params) - 1; c.spread {
		if !op.method.Access.Has(classfile.AccVarargs) || last < 0 || len(c.types) < last || params[last].class == nil || params[last].class.Element == nil {
			return unfit
		}
	} else if len(c.types) != len(params) {
		return unfit
	}
	for i, typ := range c.types {
		param := op.param(i, c.spread)
		worst = max(worst, t.fit(typ, &param))
	}
	return worst
}

// takeMostSpecific is JLS 15.12.2.5.
func (c *choice) takeMostSpecific(applicable []*operation) error {
	var best, rivals []*vm.Method
	for _, op := range applicable {
		if rivals = append(rivals, op.method); !slices.ContainsFunc(applicable, func(other *operation) bool { return !c.isAsSpecific(op, other) }) {
			best, c.operation = append(best, op.method), op
		}
	}
	if len(best) != 1 {
		return noMember("for %s, no method of %s is the most specific among %s; name one with its descriptor", c.spellTypes(), rivals[0].Class, spellAll(rivals))
	}
	return nil
}

func (c *choice) isAsSpecific(op, other *operation) bool {
	for i := range max(len(c.types), len(other.declared())) {
		mine, theirs := op.param(i, c.spread), other.param(i, c.spread)
		switch {
		case mine.kind != classfile.Reference || theirs.kind != classfile.Reference:
			// Only a lenient conversion can reach both a primitive and a box, and prefers the first.
			if !mine.kind.WidensTo(theirs.kind) && (theirs.kind != classfile.Reference || !c.needsCast(i, mine.kind)) {
				return false
			}
		case mine.class == nil || theirs.class == nil:
			if theirs.class != nil || mine.class == nil && mine.missing != theirs.missing {
				return false
			}
		case !mine.class.IsSubtypeOf(theirs.class):
			return false
		}
	}
	return true
}

func (c *choice) needsCast(i int, to classfile.Kind) bool {
	return i < len(c.types) && primitiveFit(c.types[i].kind, to) == lenient
}
