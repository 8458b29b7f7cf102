package types

import (
	"strconv"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// ParameterNames returns a name for each of Params: those in the source or the class file, or else arg0 and so on.
func (m *Method) ParameterNames() []string {
	names := make([]string, len(m.Params))
	recorded := m.recordedNames()
	for i := range names {
		switch from := len(recorded) - len(names); {
		case m.ParamVars != nil:
			names[i] = m.ParamVars[i].Name
		case from >= 0 && recorded[from+i] != "":
			names[i] = text(recorded[from+i])
		default:
			names[i] = "arg" + strconv.Itoa(i)
		}
	}
	return names
}

// recordedNames returns what the class file calls the method's parameters, an enclosing instance included.
func (m *Method) recordedNames() (names []string) {
	f, written := m.Owner.file, m.MethodType
	if f == nil {
		return nil
	}
	if m.IsConstructor() && m.Owner.HasOuterInstance {
		written.Params = append([]Type{m.Owner.Outer.Raw()}, m.Params...)
	}
	descriptor := written.Descriptor()
	for i := range f.Methods {
		member := &f.Methods[i]
		if text(member.Name) != m.Name || text(member.Descriptor) != descriptor {
			continue
		}
		parameters, _ := f.MethodParameters(member)
		code, slot := f.Code(member), 1
		if m.Flags.Has(Static) {
			slot = 0
		}
		for t := range classfile.Parameters(member.Descriptor) {
			name := ""
			if len(names) < len(parameters) {
				name = parameters[len(names)].Name
			}
			if name == "" && code != nil {
				name = f.LocalVariableName(code, slot, 0)
			}
			names, slot = append(names, name), slot+classfile.ParameterSlots("("+t+")V")
		}
	}
	return names
}
