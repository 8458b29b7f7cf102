package flow

import (
	"testing"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

// synchronized emits what javac makes of a synchronized block on local 0.
func synchronized(m *cf.MethodBuilder, local int, body func()) {
	m.Op(cf.Aload0, cf.Dup)
	m.Local(cf.Astore, local)
	m.Op(cf.Monitorenter)
	start, after := m.Here(), m.NewLabel()
	exit := func() cf.Label {
		m.Local(cf.Aload, local)
		m.Op(cf.Monitorexit)
		return m.Here()
	}
	body()
	end := exit()
	m.Branch(cf.Goto, after)
	handler := m.Here()
	m.Catch(start, end, handler, 0)
	m.Catch(handler, exit(), handler, 0)
	m.Op(cf.Athrow)
	m.Bind(after)
}

func TestPairsMonitors(t *testing.T) {
	const enter, exit = cf.Monitorenter, cf.Monitorexit
	call := func(m *cf.MethodBuilder) { m.Invoke(cf.Invokestatic, "Subject", "run", "()V") }
	for name, test := range map[string]struct {
		body func(m *cf.MethodBuilder)
		want bool
	}{
		"nested in a loop": {func(m *cf.MethodBuilder) {
			top := m.Here()
			synchronized(m, 1, func() { call(m); synchronized(m, 2, func() { call(m) }); call(m) })
			m.Op(cf.Aload0)
			m.Branch(cf.Ifnull, top)
		}, true},
		"no copy":          {func(m *cf.MethodBuilder) { m.Op(cf.Aload0, enter, cf.Aload0, exit) }, true},
		"only an operand":  {func(m *cf.MethodBuilder) { m.Push(int16(enter)) }, true},
		"never exited":     {func(m *cf.MethodBuilder) { m.Op(cf.Aload0, enter) }, false},
		"never entered":    {func(m *cf.MethodBuilder) { m.Op(cf.Aload0, exit) }, false},
		"another object":   {func(m *cf.MethodBuilder) { m.Op(cf.Aload0, enter, cf.Aload1, exit) }, false},
		"no handler":       {func(m *cf.MethodBuilder) { m.Op(cf.Aload0, enter); call(m); m.Op(cf.Aload0, exit) }, false},
		"copy overwritten": {func(m *cf.MethodBuilder) { synchronized(m, 1, func() { m.Op(cf.Aload2, cf.Astore1) }) }, false},
		"entered in a loop": {func(m *cf.MethodBuilder) {
			top := m.Here()
			m.Op(cf.Aload0, enter, cf.Aload0)
			m.Branch(cf.Ifnull, top)
			m.Op(cf.Aload0, exit)
		}, false},
	} {
		if got := PairsMonitors(build(t, func(m *cf.MethodBuilder) { test.body(m); m.Op(cf.Return) })); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
