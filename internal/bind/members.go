package bind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// member is a public field, method or constructor that a class declares or inherits.
type member struct {
	*classfile.Member
	holder *classfile.File
	params []string // descriptors
	// name is its Go name, with the class's unless it belongs to an instance. setter is "" unless it is a field that can change.
	name, setter     string
	wanted, nullable bool
}

func (m *member) isField() bool       { return m.Descriptor[0] != '(' }
func (m *member) isStatic() bool      { return m.Access.Has(classfile.AccStatic) }
func (m *member) isConstructor() bool { return m.Name == classfile.ConstructorName }
func (m *member) hasReceiver() bool   { return !m.isStatic() && !m.isConstructor() }

// javaName is what a pattern calls the member.
func (m *member) javaName() string {
	if m.isConstructor() {
		return "new"
	}
	return classfile.ToGoString(m.Name)
}

// signature is what a method shares with those that it overrides or hides, and a field with those that it hides.
func (m *member) signature() string {
	if m.isField() {
		return m.Name
	}
	return m.Name + "(" + strings.Join(m.params, "") + ")"
}

// membersOf takes class.supertypes. The order of its result does not depend on that of the class files.
func membersOf(supertypes []*classfile.File) (members []*member) {
	hidden, bridged := map[string]bool{}, map[string]bool{}
	for _, holder := range supertypes {
		var bridges []string
		for _, declared := range slices.Concat(holder.Fields, holder.Methods) {
			m := &member{Member: &declared, holder: holder}
			if !m.isField() {
				m.params = slices.Collect(classfile.Parameters(m.Descriptor))
			}
			if m.Access.Has(classfile.AccSynthetic) {
				bridges = append(bridges, m.signature())
				continue
			}
			// A bridge stands for an override with narrower types, or only makes public what a hidden class implements.
			isOverridden := bridged[m.signature()] && (holder.Access.Has(classfile.AccPublic) || m.Access.Has(classfile.AccAbstract))
			if !hidden[m.signature()] && !isOverridden && isOffered(m, supertypes[0]) {
				members = append(members, m)
			}
			hidden[m.signature()] = true
		}
		for _, signature := range bridges {
			bridged[signature] = true
		}
	}
	slices.SortFunc(members, func(a, b *member) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), strings.Compare(a.Name, b.Name),
			cmp.Compare(len(a.params), len(b.params)), strings.Compare(a.Descriptor, b.Descriptor))
	})
	return members
}

func (m *member) rank() int {
	return slices.Index([]bool{m.isConstructor(), m.isField() && m.isStatic(), m.isStatic(), m.isField(), true}, true)
}

// isOffered reports whether the wrapper of a class has a member that nothing hides.
func isOffered(m *member, class *classfile.File) bool {
	isOwn := m.holder == class
	switch {
	case !m.Access.Has(classfile.AccPublic) || m.Name == classfile.ClassInitializerName:
		return false
	case m.isConstructor():
		return isOwn && !class.Access.Has(classfile.AccAbstract)
	case m.isStatic() && !isOwn: // the holder's own wrapper is the place for it, if that can be named
		return !m.holder.Access.Has(classfile.AccPublic) && (m.isField() || !isInterface(m.holder))
	case m.holder.Name() == classfile.ObjectName: // wait and the like
		return isOwn || !m.Access.Has(classfile.AccFinal)
	}
	isPolymorphic := m.Access.Has(classfile.AccNative) && m.Access.Has(classfile.AccVarargs) // JVMS 2.9.3
	return !isPolymorphic || !strings.HasPrefix(m.holder.Name(), "java/lang/invoke/")
}

// parameterNames returns "" for each that the class file does not tell.
func (m *member) parameterNames() []string {
	names := make([]string, len(m.params))
	declared, _ := m.holder.MethodParameters(m.Member)
	code, slot := m.holder.Code(m.Member), 1
	if m.isStatic() {
		slot = 0
	}
	for i, descriptor := range m.params {
		if len(declared) == len(names) {
			names[i] = declared[i].Name
		}
		if names[i] == "" && code != nil {
			names[i] = m.holder.LocalVariableName(code, slot, 0)
		}
		slot += classfile.KindOf(descriptor).Slots()
	}
	return names
}
