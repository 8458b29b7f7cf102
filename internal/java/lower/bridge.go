package lower

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/java/types"
)

// Bridge is a method with the erased type of Overridden that calls Target (JLS 15.12.4.5).
type Bridge struct{ Overridden, Target *types.Method }

// Bridges lists the bridge methods that c must declare.
func Bridges(u *types.Universe, c *types.Class) (bridges []Bridge) {
	add := func(overridden, target *types.Method) {
		same := func(m *types.Method) bool { return m.Name == overridden.Name && sameDescriptor(m, overridden) }
		if !slices.ContainsFunc(c.MethodsNamed(overridden.Name), same) &&
			!slices.ContainsFunc(bridges, func(b Bridge) bool { return same(b.Overridden) }) {
			bridges = append(bridges, Bridge{overridden, target})
		}
	}
	for _, m := range c.Methods() {
		if !isVirtual(m) {
			continue
		}
		for _, ancestor := range c.Ancestors() {
			if ancestor == u.Object && c.Flags.Has(types.Interface) {
				continue
			}
			for _, other := range ancestor.Class().MethodsNamed(m.Name) {
				if other.Owner != c && isVirtual(other) && !sameDescriptor(m, other) && u.Overrides(m, other, c) {
					add(other, m)
				}
			}
		}
	}
	if c.Super == nil || c.Super == u.Object {
		return bridges
	}
	super := c.Super.Class()
	for _, ancestor := range c.Ancestors() {
		// An inherited method may implement an interface that its own class does not.
		owner := ancestor.Class()
		if !owner.Flags.Has(types.Interface) || super.IsSubclass(owner) && (!super.Flags.Has(types.Abstract) || !c.Super.IsParameterized()) {
			continue
		}
		for _, m := range owner.Methods() {
			if target := u.Implementation(c, m); isVirtual(m) && target != nil && !target.Owner.IsSubclass(owner) && !sameDescriptor(m, target) {
				add(m, target)
			}
		}
	}
	// As javac does, let reflection call the public methods that a public class inherits from a hidden one.
	for ; c.Flags.Has(types.Public) && !super.Flags.Has(types.Public); super = super.Super.Class() {
		for _, m := range super.Methods() {
			if m.Flags&(types.Public|types.Final|types.Abstract) == types.Public && isVirtual(m) && u.Implementation(c, m) == m {
				add(m, m)
			}
		}
	}
	return bridges
}

func isVirtual(m *types.Method) bool {
	return !m.Flags.Has(types.Static|types.Private) && !m.IsConstructor()
}

func sameDescriptor(a, b *types.Method) bool {
	return types.SameErasure(a.Params, b.Params) && types.Identical(types.Erasure(a.Result), types.Erasure(b.Result))
}
