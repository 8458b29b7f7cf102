package emit

import (
	"slices"
	"strconv"
	"strings"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/bytecode"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// helper is a synthetic class that holds static state on behalf of a top-level class and those nested in it.
type helper struct {
	class      *types.Class
	switchMaps []*switchMap
	asserts    bool // for interfaces, which cannot hide a field
}

// switchMap numbers the constants of an enum that switches mention, from 1. The enum's own ordinals may change
// when it is compiled again (JLS 13.4.26).
type switchMap struct {
	enum      *types.Class
	constants []*types.Var
}

func (w *classWriter) helper() *helper {
	top := w.class.Outermost()
	for n := 1; w.helpers[top] == nil; n++ {
		name := top.Name + "$" + strconv.Itoa(n)
		if !slices.ContainsFunc(w.info.Classes, func(c *types.Class) bool { return c.Name == name }) {
			c := w.synthesize(name, top.Package, types.Static)
			c.Nesting, c.Outer = types.Anonymous, top
			w.helpers[top] = &helper{class: c}
		}
	}
	return w.helpers[top]
}

func (h *helper) switchMap(enum *types.Class) *switchMap {
	for _, m := range h.switchMaps {
		if m.enum == enum {
			return m
		}
	}
	h.switchMaps = append(h.switchMaps, &switchMap{enum: enum})
	return h.switchMap(enum)
}

func (m *switchMap) key(constant *types.Var) int32 {
	if !slices.Contains(m.constants, constant) {
		m.constants = append(m.constants, constant)
	}
	return int32(slices.Index(m.constants, constant) + 1)
}

func (w *classWriter) switchMapField(h *helper, enum *types.Class) bytecode.Member {
	return w.member(h.class.Raw(), "$SwitchMap$"+strings.ReplaceAll(enum.Name, "/", "$"), "[I")
}

func (w *classWriter) writeHelper(h *helper) {
	w = w.newClassWriter(h.class, w.pos)
	if h.asserts {
		w.addAssertionsField()
	}
	for _, m := range h.switchMaps {
		w.pool.AddField(cf.AccStatic|cf.AccFinal|cf.AccSynthetic, w.switchMapField(h, m.enum).Name, "[I")
	}
	w.add(method{flags: cf.AccStatic, name: "<clinit>", descriptor: "()V", pos: w.pos}, func(g *generator) {
		g.code.Enter()
		if h.asserts {
			g.initializeAssertions()
		}
		for _, m := range h.switchMaps {
			g.fillSwitchMap(w.switchMapField(h, m.enum), m)
		}
		g.code.Return("V")
	})
	w.finish()
}

func (g *generator) fillSwitchMap(field bytecode.Member, m *switchMap) {
	const missing = "java/lang/NoSuchFieldError"
	enum := m.enum.Raw()
	g.code.Invoke(cf.Invokestatic, g.member(enum, "values", "()["+g.descriptor(enum)))
	g.code.Op(cf.Arraylength)
	g.code.NewArray("[I", 1)
	g.code.Field(cf.Putstatic, field)
	for _, constant := range m.constants {
		g.catching(missing, func() {
			g.code.Field(cf.Getstatic, field)
			g.code.Field(cf.Getstatic, g.member(enum, constant.Name, g.descriptor(enum)))
			g.code.Invoke(cf.Invokevirtual, g.member(enum, "ordinal", "()I"))
			g.code.Int(m.key(constant))
			g.code.StoreElement("I")
		}, g.code.Pop)
	}
}

const assertionsDisabled = "$assertionsDisabled"

// assertionsField is the flag that assert statements test. It is set when the class is initialized (JLS 14.10).
func (w *classWriter) assertionsField() bytecode.Member {
	w.asserts = true
	if !w.class.Flags.Has(types.Interface) {
		return w.own(assertionsDisabled, "Z")
	}
	h := w.helper()
	h.asserts = true
	return w.member(h.class.Raw(), assertionsDisabled, "Z")
}

func (w *classWriter) addAssertionsField() {
	w.pool.AddField(cf.AccStatic|cf.AccFinal|cf.AccSynthetic, assertionsDisabled, "Z")
}

func (g *generator) initializeAssertions() {
	if g.class.Flags.Has(types.Interface) {
		g.code.Field(cf.Getstatic, g.assertionsField())
		g.code.Pop()
		return
	}
	g.code.Class(g.descriptor(g.class.Outermost().Raw()))
	g.code.Invoke(cf.Invokevirtual, library("java/lang/Class", "desiredAssertionStatus", "()Z"))
	g.code.Int(1)
	g.code.Op(cf.Ixor)
	g.code.Field(cf.Putstatic, g.assertionsField())
}
