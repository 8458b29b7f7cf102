package lower

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/java/types"
)

// Bridge is a method with the erased type of Overridden that calls Target (JLS 15.12.4.5).
type Bridge struct{ Overridden, Target *types.Method }

// Bridges lists the bridge methods that c must declare.
func Bridges(u *types.Universe, c *types.Class) []Bridge {
	b := bridges{u: u, c: c}
	for _, m := range c.Methods() {
		if isVirtual(m) {
			b.toDeclared(m)
		}
	}
	if c.Super != nil && c.Super != u.Object {
		b.toInherited()
		b.toHidden()
	}
	return b.list
}

// bridges gathers those of class c.
type bridges struct {
	u    *types.Universe
	c    *types.Class
	list []Bridge
}

func (b *bridges) add(overridden, target *types.Method) {
	same := func(m *types.Method) bool { return m.Name == overridden.Name && sameDescriptor(m, overridden) }
	if !slices.ContainsFunc(b.c.MethodsNamed(overridden.Name), same) &&
		!slices.ContainsFunc(b.list, func(other Bridge) bool { return same(other.Overridden) }) {
		b.list = append(b.list, Bridge{overridden, target})
	}
}

// toDeclared leads to m from each method that it overrides with another erasure.
func (b *bridges) toDeclared(m *types.Method) {
	for _, ancestor := range b.c.Ancestors()[1:] {
		if ancestor == b.u.Object && b.c.Flags.Has(types.Interface) {
			continue
		}
		for _, other := range ancestor.Class().MethodsNamed(m.Name) {
			if isVirtual(other) && !sameDescriptor(m, other) && b.u.Overrides(m, other, b.c) {
				b.add(other, m)
			}
		}
	}
}

// toInherited leads to the inherited methods that implement an interface which their own class does not.
func (b *bridges) toInherited() {
	super := b.c.Super.Class()
	for _, ancestor := range b.c.Ancestors() {
		owner := ancestor.Class()
		if !owner.Flags.Has(types.Interface) || super.IsSubclass(owner) && (!super.Flags.Has(types.Abstract) || !b.c.Super.IsParameterized()) {
			continue
		}
		for _, m := range owner.Methods() {
			if target := b.u.Implementation(b.c, m); isVirtual(m) && target != nil && !target.Owner.IsSubclass(owner) && !sameDescriptor(m, target) {
				b.add(m, target)
			}
		}
	}
}

// toHidden lets reflection call the public methods that a public class inherits from a hidden one, as javac does.
func (b *bridges) toHidden() {
	for super := b.c.Super.Class(); b.c.Flags.Has(types.Public) && !super.Flags.Has(types.Public); super = super.Super.Class() {
		for _, m := range super.Methods() {
			if m.Flags&(types.Public|types.Final|types.Abstract) == types.Public && isVirtual(m) && b.u.Implementation(b.c, m) == m {
				b.add(m, m)
			}
		}
	}
}

func isVirtual(m *types.Method) bool {
	return !m.Flags.Has(types.Static|types.Private) && !m.IsConstructor()
}

func sameDescriptor(a, b *types.Method) bool {
	return types.SameErasure(a.Params, b.Params) && types.Identical(types.Erasure(a.Result), types.Erasure(b.Result))
}
