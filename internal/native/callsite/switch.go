package callsite

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// maxLabels keeps every jump of a switch's method within reach of a short branch.
const maxLabels = 1000

// label is a class or else a string that a case matches.
type label struct {
	class *vm.Class
	text  string
}

// planTypeSwitch makes the method that finds the first label, from the one in its second argument on, that matches its
// first (JLS 14.11.3). That is -1 for null, and the number of labels if none does.
func (s *site) planTypeSwitch() (adapter *vm.Adapter, err error) {
	params := s.typ.params
	if len(params) != 2 || params[0].IsPrimitive() || params[1].Primitive != classfile.Int || s.typ.result.Primitive != classfile.Int ||
		len(s.arguments) > maxLabels {
		return nil, errUnusual
	}
	labels := make([]label, len(s.arguments))
	for i := range labels {
		if s.pool.Tag(s.arguments[0]) == classfile.TagString {
			labels[i].text, err = s.takeString()
		} else {
			labels[i].class, err = s.takeClass()
		}
		if err != nil {
			return nil, err
		}
	}
	adapter = s.adapter("$$TypeSwitch", func(class *classfile.Builder, _ string) { s.entry(class, 2, 0).match(labels) })
	adapter.Inline = true // the caller's own switch on the result then folds into these tests
	return adapter, nil
}

func (m method) match(labels []label) {
	cases, present := make([]classfile.SwitchCase, len(labels)+1), m.NewLabel()
	for i := range cases {
		cases[i] = classfile.SwitchCase{Key: int32(i), Target: m.NewLabel()}
	}
	m.Op(classfile.Iload1)
	m.Push(int16(len(cases)))
	m.callStatic("java/util/Objects", "checkIndex", "(II)I")
	m.Op(classfile.Pop, classfile.Aload0)
	m.Branch(classfile.Ifnonnull, present)
	m.Op(classfile.IconstM1, classfile.Ireturn)
	m.Bind(present)
	m.Op(classfile.Iload1)
	m.Switch(classfile.Tableswitch, cases[len(labels)].Target, cases[:len(labels)])
	for i, l := range labels {
		m.Bind(cases[i].Target)
		if l.class != nil {
			m.Op(classfile.Aload0)
			m.Type(classfile.Instanceof, l.class.Name)
		} else {
			m.LdcString(l.text)
			m.Op(classfile.Aload0)
			m.Invoke(classfile.Invokevirtual, stringClass, "equals", "(Ljava/lang/Object;)Z")
		}
		m.Branch(classfile.Ifeq, cases[i+1].Target)
		m.Push(int16(i))
		m.Op(classfile.Ireturn)
	}
	m.Bind(cases[len(labels)].Target)
	m.Push(int16(len(labels)))
	m.Op(classfile.Ireturn)
}
