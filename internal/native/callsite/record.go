package callsite

import (
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// component is a field of a record.
type component struct {
	classfile.Ref
	typ *vm.Class
}

// planRecordMethod makes toString, hashCode or equals (JLS 8.10.3).
func (s *site) planRecordMethod() (*vm.Adapter, error) {
	record, err := s.takeClass()
	if err != nil {
		return nil, err
	}
	names, err := s.takeString()
	if err != nil || record != s.caller {
		return nil, errUnusual
	}
	components := make([]component, len(s.arguments))
	for i := range components {
		if components[i], err = s.takeComponent(); err != nil {
			return nil, err
		}
	}

	var write func(method)
	switch receiver := "(" + record.Descriptor(); s.name + s.descriptor {
	case "hashCode" + receiver + ")I":
		write = func(m method) { m.hashComponents(components) }
	case "equals" + receiver + "Ljava/lang/Object;)Z":
		write = func(m method) { m.compareComponents(record, components) }
	case "toString" + receiver + ")" + text:
		if pieces := labels(record, names, len(components)); pieces != nil {
			write = func(m method) { m.join(pieces, 1, func(i int) *vm.Class { return m.get(0, components[i]) }) }
		}
	}
	if write == nil {
		return nil, errUnusual
	}
	return s.adapter("$$Record", func(class *classfile.Builder, _ string) {
		write(s.entry(class, joinStack, joinLocals+2*len(components)))
	}), nil
}

func (s *site) takeComponent() (component, error) {
	index, err := s.take(classfile.TagMethodHandle)
	if err != nil {
		return component{}, err
	}
	kind, member := s.pool.MethodHandle(index)
	ref := s.pool.Ref(member)
	field := s.caller.File.Field(ref.Name, ref.Descriptor)
	if kind != classfile.RefGetField || ref.Class != s.caller.Name || field == nil || field.Access.Has(classfile.AccStatic) {
		return component{}, errUnusual
	}
	getter, err := s.resolve("()" + ref.Descriptor)
	return component{ref, getter.result}, err
}

// labels returns the text around the values in a record's string, or nil if there is not a name for each.
func labels(record *vm.Class, names string, count int) []string {
	simpleName := record.Name[strings.LastIndexByte(record.Name, '/')+1:]
	if entry := record.Nesting().Entry; entry != nil {
		simpleName = entry.Name
	}
	if count == 0 && names == "" {
		return []string{simpleName + "[]"}
	}
	pieces, before := strings.Split(names, ";"), simpleName+"["
	if len(pieces) != count || slices.Contains(pieces, "") {
		return nil
	}
	for i, name := range pieces {
		pieces[i], before = before+name+"=", ", "
	}
	return append(pieces, "]")
}

// get pushes a component of the record in a local.
func (m method) get(local int, c component) *vm.Class {
	m.load(classfile.Reference, local)
	m.Field(classfile.Getfield, c.Class, c.Name, c.Descriptor)
	return c.typ
}

func (m method) hashComponents(components []component) {
	m.Push(0)
	for _, c := range components {
		m.Push(31)
		m.Op(classfile.Imul)
		if kind := m.get(0, c).Primitive; kind == classfile.Reference {
			m.callStatic("java/util/Objects", "hashCode", "(Ljava/lang/Object;)I")
		} else {
			m.callStatic(vm.BoxName(kind), "hashCode", "("+c.Descriptor+")I")
		}
		m.Op(classfile.Iadd)
	}
	m.Op(classfile.Ireturn)
}

func (m method) compareComponents(record *vm.Class, components []component) {
	equal, unequal := m.NewLabel(), m.NewLabel()
	m.Op(classfile.Aload0, classfile.Aload1)
	m.Branch(classfile.IfAcmpeq, equal)
	m.Op(classfile.Aload1)
	m.Type(classfile.Instanceof, record.Name)
	m.Branch(classfile.Ifeq, unequal)
	for _, c := range slices.Backward(components) { // as the library does, which an equals method can tell
		m.get(0, c)
		switch kind := m.get(1, c).Primitive; kind {
		case classfile.Reference:
			m.callStatic("java/util/Objects", "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z")
			m.Branch(classfile.Ifeq, unequal)
		case classfile.Float, classfile.Double:
			m.callStatic(vm.BoxName(kind), "compare", "("+c.Descriptor+c.Descriptor+")I")
			m.Branch(classfile.Ifne, unequal)
		case classfile.Long:
			m.Op(classfile.Lcmp)
			m.Branch(classfile.Ifne, unequal)
		default:
			m.Branch(classfile.IfIcmpne, unequal)
		}
	}
	m.Bind(equal)
	m.Op(classfile.Iconst1, classfile.Ireturn)
	m.Bind(unequal)
	m.Op(classfile.Iconst0, classfile.Ireturn)
}
