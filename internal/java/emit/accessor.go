package emit

import (
	"fmt"
	"slices"
	"strings"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/bytecode"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// hasNestmates reports whether the VM lets nested classes use each other's private members (JEP 181).
func (o Options) hasNestmates() bool { return o.Release >= 11 }

// accessor is a method that runs one instruction for a nested class, which the VM would not let run it: one on a
// protected member that the outer class inherits from another package, `Outer.super.m()`, or without nestmates, one
// on a private member. It is static, but for that of a constructor, which is a constructor with one more parameter.
type accessor struct {
	op     cf.Opcode
	member bytecode.Member
}

// access runs a field or invoke instruction with the rights of class host.
func (g *generator) access(host *types.Class, op cf.Opcode, member bytecode.Member) {
	if host == g.class {
		if op.Has(cf.Invokes) {
			g.code.Invoke(op, member)
		} else {
			g.code.Field(op, member)
		}
		return
	}
	a := accessor{op, member}
	if !slices.Contains(g.accessors[host], a) {
		g.accessors[host] = append(g.accessors[host], a)
	}
	if op = cf.Invokestatic; member.Name == constructor {
		op = cf.Invokespecial
		g.code.Null()
	}
	g.code.Invoke(op, g.accessorMethod(host, slices.Index(g.accessors[host], a)))
}

func (w *classWriter) accessorMethod(host *types.Class, i int) bytecode.Member {
	a := w.accessors[host][i]
	if a.member.Name == constructor { // no source can name the helper, so no other constructor has this descriptor
		return w.member(host.Raw(), constructor, strings.TrimSuffix(a.member.Descriptor, ")V")+w.descriptor(w.helper().class.Raw())+")V")
	}
	rest := a.member.Descriptor[1:]
	switch a.op {
	case cf.Getfield, cf.Getstatic:
		rest = ")" + a.member.Descriptor
	case cf.Putfield, cf.Putstatic:
		rest = a.member.Descriptor + ")V"
	}
	if a.op != cf.Getstatic && a.op != cf.Putstatic && a.op != cf.Invokestatic {
		rest = w.descriptor(host.Raw()) + rest
	}
	return w.member(host.Raw(), fmt.Sprintf("access$%d00", i), "("+rest)
}

func (w *classWriter) writeAccessors() {
	for i, a := range w.accessors[w.class] {
		m, flags := w.accessorMethod(w.class, i), cf.AccStatic
		switch {
		case m.Name == constructor:
			flags = 0
		case w.class.Flags.Has(types.Interface) && w.hasNestmates():
			flags |= cf.AccPrivate
		case w.class.Flags.Has(types.Interface):
			flags |= cf.AccPublic
		}
		w.addSynthetic(flags, m.Name, m.Descriptor, func(g *generator, params []bytecode.Local) {
			if m.Name == constructor {
				g.code.Load(0)
				params = params[:len(params)-1]
			}
			g.loadAll(params)
			g.access(w.class, a.op, a.member)
			g.code.Return(cf.ReturnType(m.Descriptor))
		})
	}
}

// siteIn is the type through which host names a member of site. An access method's receiver is only known to be a host.
func (w *classWriter) siteIn(host *types.Class, site types.Type) types.Type {
	if host != w.class && w.u.AsSuper(site, host) != nil {
		return host.Raw()
	}
	return site
}

// host is the class whose rights allow the use of a member of owner through a receiver of type site (JLS 6.6.2).
func (w *classWriter) host(flags types.Flags, owner *types.Class, site types.Type) *types.Class {
	if flags.Has(types.Private) && !w.hasNestmates() {
		return owner
	}
	if !flags.Has(types.Protected) || owner.Package == w.class.Package {
		return w.class
	}
	for c := w.class; c != nil; c = c.Outer {
		if c.IsSubclass(owner) && (flags.Has(types.Static) || w.u.AsSuper(site, c) != nil) {
			return c
		}
	}
	return w.class
}
